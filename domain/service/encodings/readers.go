package encodings

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Some files look like any other text, and only another file shows which program reads them.

// holdInstallerTexts holds back the texts that an installer would go on reading in a code page.
func holdInstallerTexts(files []Conversion, byPath map[string]*Conversion, to *charset.Encoding) {
	if to != charset.UTF8 {
		return
	}
	for _, script := range files {
		for _, name := range script.ties.shown {
			if text := findIncluded(byPath, script.Path, name); text != nil && text.ties.readings != nil && !text.hasBOM {
				text.hold(fmt.Sprintf("the installer that %s builds shows it, and sees UTF-8 only by a byte order mark", script.baseName()),
					"name the file to convert it, and ask for a byte order mark")
			}
		}
	}
}

// holdInputs holds back the files that a program reads in the encoding that they have now.
func holdInputs(files []Conversion, byPath map[string]*Conversion, to *charset.Encoding) {
	for _, program := range files {
		for _, input := range program.ties.mentions.Inputs {
			file := findIncluded(byPath, program.Path, input.Path)
			if file == nil || file.Path == program.Path {
				continue
			}
			isKept := func(e *charset.Encoding) bool { return e != to && slices.Contains(file.ties.readings, e) }
			if i := slices.IndexFunc(input.Encodings, isKept); i >= 0 {
				file.hold(fmt.Sprintf("%s may read it as %s", program.baseName(), input.Encodings[i]), "change that name in its code first")
			}
		}
	}
}

// holdPatches holds back each patch for a file that stays in its encoding, or is not among these.
func holdPatches(files []Conversion, byPath map[string]*Conversion) {
	for i := range files {
		patch := &files[i]
		for _, name := range patch.ties.patched {
			_, stripped, _ := strings.Cut(name, "/") // as patch -p1 reads it
			target := cmp.Or(findIncluded(byPath, patch.Path, name), findIncluded(byPath, patch.Path, stripped))
			if target == nil || target.stays() {
				patch.hold(fmt.Sprintf("it must have the same encoding as %s, which is not converted with it", path.Base(name)), "convert that file with it, or leave both")
			}
		}
	}
}

// holdDictionaries holds back the rules and the lists of words below a file that gives a spelling
// dictionary its code page.
func holdDictionaries(files []Conversion) {
	definers := map[string]string{} // by a dictionary's directory
	for _, file := range files {
		if !file.ties.definesDictionary {
			continue
		}
		dir := path.Dir(pathKey(file.Path))
		definers[dir] = file.baseName()
		// A dictionary for several checkers has a directory for each, beside its words.
		if slices.Contains([]string{"ispell", "aspell", "myspell", "hunspell"}, path.Base(dir)) {
			definers[path.Dir(dir)] = file.baseName()
		}
	}
	for i := range files {
		if !files[i].ties.mayBeOfDictionary {
			continue
		}
		for dir := range dirsAbove(files[i].Path) {
			if definer := definers[dir]; definer != "" {
				files[i].hold("a spelling checker reads it in the code page that "+definer+" is written for",
					"make that file declare the new encoding or its letters, and name the dictionary's files to convert them together")
			}
		}
	}
}
