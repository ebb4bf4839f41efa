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

// holdSites holds back each site whose code names an encoding that is being left. It returns the
// files that name one, and those that it held.
func holdSites(files []Conversion, to *charset.Encoding) (anchors []anchor) {
	left := map[*charset.Encoding]bool{}
	tops := map[string]bool{}
	for _, file := range files {
		for _, encoding := range file.ties.readings {
			left[encoding] = true
		}
		if key := pathKey(file.Path); toolchain.StartsSite(path.Base(key)) {
			tops[path.Dir(key)] = true
		}
	}
	delete(left, to)
	causes := map[string]string{} // by a site's directory
	for i := range files {
		file := &files[i]
		at := slices.IndexFunc(file.ties.siteEncodings, func(e *charset.Encoding) bool { return left[e] })
		if at < 0 {
			continue
		}
		named := file.ties.siteEncodings[at]
		file.hold(fmt.Sprintf("its code names %s, which other files here are in", named), "change that name first")
		cause := fmt.Sprintf("%s, whose code names %s", file.baseName(), named)
		anchors = append(anchors, anchor{file: file, cause: cause})
		for dir := range dirsAbove(file.Path) {
			if tops[dir] && causes[dir] == "" {
				causes[dir] = cause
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
