package encodings

import (
	"fmt"
	"iter"
	"path"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/toolchain"
)

// A site's pages have the encoding that its code gives the browser and the database. Which files make
// up a page is often known only when it runs, so a site is all that lies below its index.php.

// encodingsLeft returns those that some file is in now, and is to leave.
func encodingsLeft(files []Conversion, to *charset.Encoding) map[*charset.Encoding]bool {
	left := map[*charset.Encoding]bool{}
	for _, file := range files {
		for _, encoding := range file.ties.readings {
			left[encoding] = true
		}
	}
	delete(left, to)
	return left
}

// holdForNaming holds back a file whose code names an encoding that is being left.
func (c *Conversion) holdForNaming(named *charset.Encoding) anchor {
	c.hold(fmt.Sprintf("its code names %s, which other files here are in", named), "change that name first")
	return anchor{file: c, cause: fmt.Sprintf("%s, whose code names %s", c.baseName(), named)}
}

// holdDecoders holds back the included files that convert text from an encoding that is being left.
func (in inclusions) holdDecoders(files []Conversion, left map[*charset.Encoding]bool) (anchors []anchor) {
	for i := range files {
		if file := &files[i]; left[file.ties.mentions.Decoded] && in.includedBy[file] != nil {
			anchors = append(anchors, file.holdForNaming(file.ties.mentions.Decoded))
		}
	}
	return anchors
}

// holdSites holds back each site whose code names an encoding that is being left. It returns the
// files that name one, and those that it held.
func holdSites(files []Conversion, left map[*charset.Encoding]bool) (anchors []anchor) {
	tops := map[string]bool{}
	for _, file := range files {
		if key := pathKey(file.Path); toolchain.StartsSite(path.Base(key)) {
			tops[path.Dir(key)] = true
		}
	}
	causes := map[string]string{} // by a site's directory
	for i := range files {
		file := &files[i]
		at := slices.IndexFunc(file.ties.mentions.Site, func(e *charset.Encoding) bool { return left[e] })
		if at < 0 {
			continue
		}
		naming := file.holdForNaming(file.ties.mentions.Site[at])
		anchors = append(anchors, naming)
		for dir := range dirsAbove(file.Path) {
			if tops[dir] && causes[dir] == "" {
				causes[dir] = naming.cause
			}
		}
	}
	for i := range files {
		file := &files[i]
		for dir := range dirsAbove(file.Path) {
			if cause := causes[dir]; cause != "" && toolchain.IsPartOfPages(file.baseName()) && file.holdWith(cause) {
				anchors = append(anchors, anchor{file: file, cause: cause})
			}
		}
	}
	return anchors
}

// holdScripts holds back the scripts and style sheets that a page tells the browser to read in an old encoding.
func holdScripts(files []Conversion, byPath map[string]*Conversion, to *charset.Encoding) {
	for _, page := range files {
		for _, script := range page.ties.resources {
			if script.Encoding == nil || script.Encoding == to {
				continue
			}
			if found := findIncluded(byPath, page.Path, script.Path); found != nil {
				found.hold(fmt.Sprintf("%s loads it as %s", page.baseName(), script.Encoding), "change the charset of its tag first")
			}
		}
	}
}

// dirsAbove yields the keys of the directories above a file, the nearest first.
func dirsAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for dir := pathKey(file); dir != path.Dir(dir); {
			dir = path.Dir(dir)
			if !yield(dir) {
				return
			}
		}
	}
}
