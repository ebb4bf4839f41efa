package encodings

import (
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/toolchain"
)

// inclusions is which files of a conversion include which. A file and all that it includes are
// a unit, which is read or sent in one encoding.
type inclusions struct {
	includes, includedBy links
}

// links lead from each file to some others.
type links map[*Conversion][]*Conversion

// spread adds a file, and all that the links lead to from there, to seen. It returns those that are new.
func (l links) spread(from *Conversion, seen map[*Conversion]bool) (reached []*Conversion) {
	for waiting := []*Conversion{from}; len(waiting) > 0; waiting = waiting[1:] {
		if file := waiting[0]; !seen[file] {
			seen[file] = true
			reached = append(reached, file)
			waiting = append(waiting, l[file]...)
		}
	}
	return reached
}

func inclusionsOf(files []Conversion, byPath map[string]*Conversion) inclusions {
	in := inclusions{includes: links{}, includedBy: links{}}
	for i := range files {
		file := &files[i]
		for _, name := range file.ties.includes {
			in.link(file, findIncluded(byPath, file.Path, name))
		}
		for _, resource := range file.ties.resources {
			if found := findIncluded(byPath, file.Path, resource.Path); found != nil && resource.Encoding == nil && found.ties.dependsOnPage {
				in.link(file, found)
			}
		}
	}
	return in
}

func (in inclusions) link(file, included *Conversion) {
	if included != nil && included != file {
		in.includes[file] = append(in.includes[file], included)
		in.includedBy[included] = append(in.includedBy[included], file)
	}
}

func pathKey(name string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// findIncluded looks beside the including file, and then above it, where its document or site starts.
func findIncluded(byPath map[string]*Conversion, from, name string) *Conversion {
	for dir := range dirsAbove(from) {
		if found := byPath[path.Join(dir, strings.ToLower(name))]; found != nil {
			return found
		}
	}
	return nil
}

// keepUnitsTogether holds back each unit of which some part is bound to the old encoding.
func keepUnitsTogether(files []Conversion, to *charset.Encoding) {
	byPath := make(map[string]*Conversion, len(files))
	for i := range files {
		byPath[pathKey(files[i].Path)] = &files[i]
	}
	in := inclusionsOf(files, byPath)
	in.releaseDeclared(files)
	holdScripts(files, byPath, to)
	holdInstallerTexts(files, byPath, to)
	holdInputs(files, byPath, to)
	holdDictionaries(files)
	anchors := in.anchors(files, to)
	left := encodingsLeft(files, to)
	anchors = slices.Concat(holdSites(files, left), in.holdDecoders(files, left), anchors)
	// A unit needs holding only once, so all the anchors share these.
	including, included := map[*Conversion]bool{}, map[*Conversion]bool{}
	for ; len(anchors) > 0; anchors = anchors[1:] {
		first := anchors[0]
		for _, top := range in.includedBy.spread(first.file, including) {
			for _, file := range in.includes.spread(top, included) {
				// A file that is held back may belong to other units too.
				if file.holdWith(first.cause) {
					anchors = append(anchors, anchor{file: file, cause: first.cause})
				}
			}
		}
	}
	holdPatches(files, byPath)
}

// releaseDeclared drops the hazard of having no declaration from the files that are included only by
// those which have one.
func (in inclusions) releaseDeclared(files []Conversion) {
	undeclared := map[*Conversion]bool{}
	for i := range files {
		if top := &files[i]; in.includedBy[top] == nil && top.ties.declared == nil {
			in.includes.spread(top, undeclared)
		}
	}
	for file := range in.includedBy {
		if undeclared[file] {
			continue
		}
		file.Hazards = slices.DeleteFunc(file.Hazards, isUndeclared)
		if file.State == HeldBack && len(file.Hazards) == 0 {
			file.State = Converted
		}
	}
}

func isUndeclared(h Hazard) bool { return h.Undeclared }

// An anchor is a file that keeps its units in their old encoding.
type anchor struct {
	file *Conversion
	// cause names the file that is to blame, and says why.
	cause string
}

// anchors returns the files that stay as they are, in a unit whose declaration would change or is missing.
func (in inclusions) anchors(files []Conversion, to *charset.Encoding) (anchors []anchor) {
	declaring, governed := map[*Conversion]bool{}, map[*Conversion]bool{}
	for i := range files {
		if declared := files[i].ties.declared; declared == nil || declared == to {
			continue
		}
		for _, top := range in.includedBy.spread(&files[i], declaring) {
			in.includes.spread(top, governed)
		}
	}
	for i := range files {
		file := &files[i]
		if file.stays() && (governed[file] || slices.ContainsFunc(file.Hazards, isUndeclared)) {
			anchors = append(anchors, anchor{file: file, cause: file.baseName() + ", which stays as it is"})
		}
	}
	return anchors
}

// stays reports that the file will not be in the new encoding.
func (c *Conversion) stays() bool { return c.State != Converted && c.State != Unchanged }

func (c *Conversion) baseName() string { return path.Base(strings.ReplaceAll(c.Path, `\`, "/")) }

func (c *Conversion) holdWith(cause string) bool {
	return c.hold("it must have the same encoding as "+cause, "deal with that file first, or exclude it")
}

// hold reports whether it held the file back, as it does if that was to be converted and is not named.
func (c *Conversion) hold(detail, cure string) bool {
	if c.State != Converted || c.Named {
		return false
	}
	c.State = HeldBack
	c.Reason = ""
	c.AddsBOM = false
	c.Hazards = append(c.Hazards, Hazard{Path: c.Path, Hazard: toolchain.Hazard{Line: 1, Kind: toolchain.Misdeclared, Detail: detail, Cure: cure}})
	return true
}
