package encodings

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
)

// ties are what binds a file to the encoding of other files.
type ties struct {
	includes []string
	// declared is what the file says its encoding is, and mentioned what its code names.
	declared  *charset.Encoding
	mentioned []*charset.Encoding
	// readings are the encodings that give its text.
	readings []*charset.Encoding
	// pinned says that it is held back for another file's sake.
	pinned bool
}

func tiesOf(file *textfile.File) ties {
	if file.Binary || !file.Encoding.ASCIICompatible() || file.Info.Size > maxLexedBytes {
		return ties{}
	}
	name := file.Path.Base()
	own, _ := declare.First(name, file.Bytes())
	t := ties{includes: toolchain.Includes(name, file.Bytes()), declared: own.Encoding, mentioned: toolchain.Mentioned(name, file.Bytes())}
	if !file.Assumed {
		t.readings = append(slices.Clone(file.Equivalent), file.Encoding)
	}
	return t
}

// A unit is a file and all that it includes, which are read or sent in one encoding.
type unit []*Conversion

// keepUnitsTogether holds back a whole unit if some of it binds it to the old encoding.
func keepUnitsTogether(files []Conversion, to *charset.Encoding) {
	units := unitsOf(files)
	releaseDeclared(units)
	// A file that is held back may belong to other units too.
	for again := true; again; {
		again = false
		for _, u := range units {
			if anchor, why := u.anchor(to); anchor != nil {
				again = u.holdFor(anchor, why) || again
			}
		}
	}
}

func pathKey(name string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

func unitsOf(files []Conversion) (units []unit) {
	included := inclusionsOf(files)
	for i := range files {
		u := unit{&files[i]}
		if included[u[0]] == nil {
			continue
		}
		seen := map[*Conversion]bool{u[0]: true}
		for next := 0; next < len(u); next++ {
			for _, found := range included[u[next]] {
				if !seen[found] {
					seen[found] = true
					u = append(u, found)
				}
			}
		}
		units = append(units, u)
	}
	return units
}

// inclusionsOf returns the files that each one includes directly.
func inclusionsOf(files []Conversion) map[*Conversion][]*Conversion {
	byPath := make(map[string]*Conversion, len(files))
	for i := range files {
		byPath[pathKey(files[i].Path)] = &files[i]
	}
	included := map[*Conversion][]*Conversion{}
	for i := range files {
		file := &files[i]
		for _, name := range file.ties.includes {
			if found := findIncluded(byPath, file.Path, name); found != nil && found != file {
				included[file] = append(included[file], found)
			}
		}
	}
	return included
}

// findIncluded looks beside the including file, and then above it, where its document or site starts.
func findIncluded(byPath map[string]*Conversion, from, name string) *Conversion {
	for dir := pathKey(from); dir != path.Dir(dir); {
		dir = path.Dir(dir)
		if found := byPath[path.Join(dir, strings.ToLower(name))]; found != nil {
			return found
		}
	}
	return nil
}

// releaseDeclared drops the hazard of having no declaration from the files that are included only by
// those which have one.
func releaseDeclared(units []unit) {
	included, undeclared := map[*Conversion]bool{}, map[*Conversion]bool{}
	for _, u := range units {
		for _, file := range u[1:] {
			included[file] = true
		}
	}
	for _, u := range units {
		for _, file := range u[1:] {
			undeclared[file] = undeclared[file] || u[0].ties.declared == nil && !included[u[0]]
		}
	}
	for file := range included {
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

func (c *Conversion) stays() bool { return c.State != Converted && c.State != Unchanged }

// anchor returns a file that keeps the unit in its old encoding, and how, or nil.
func (u unit) anchor(to *charset.Encoding) (anchor *Conversion, why string) {
	declaresOld := func(file *Conversion) bool { return file.ties.declared != nil && file.ties.declared != to }
	allMustMove := declaresOld(u[0]) && toolchain.ReadsAsOne(u[0].Path)
	for _, file := range u {
		binds := allMustMove || declaresOld(file) || file.ties.pinned || slices.ContainsFunc(file.Hazards, isUndeclared)
		if binds && file.stays() {
			return file, "which stays as it is"
		}
		for _, named := range file.ties.mentioned {
			if named != to && slices.ContainsFunc(u, func(other *Conversion) bool { return slices.Contains(other.ties.readings, named) }) {
				return file, fmt.Sprintf("whose code names %s", named)
			}
		}
	}
	return nil, ""
}

// holdFor reports whether it held back any file.
func (u unit) holdFor(anchor *Conversion, why string) (held bool) {
	for _, file := range u {
		if file.State != Converted || file.Named {
			continue
		}
		held = true
		file.State = HeldBack
		file.Reason = ""
		file.AddsBOM = false
		file.ties.pinned = true
		file.Hazards = append(file.Hazards, Hazard{Path: file.Path, Hazard: toolchain.Hazard{
			Line: 1, Kind: toolchain.Misdeclared, Cure: "deal with that file first",
			Detail: fmt.Sprintf("it shares one encoding with %s, %s", path.Base(strings.ReplaceAll(anchor.Path, `\`, "/")), why),
		}})
	}
	return held
}
