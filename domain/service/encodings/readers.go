package encodings

import (
	"fmt"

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
