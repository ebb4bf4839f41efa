package toolchain

import (
	"bytes"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Patched returns the paths, as written, of the files to which a patch matches or adds text beyond
// ASCII. text must be ASCII-compatible.
func Patched(name string, text []byte) (paths []string) {
	if !listed("patch diff dpatch", kindOf(name)) {
		return nil
	}
	target := ""
	for line := range bytes.Lines(text) {
		if header, found := bytes.CutPrefix(line, []byte("+++ ")); found {
			path, _, _ := bytes.Cut(header, []byte{'\t'})
			target = string(bytes.TrimSpace(path))
			continue
		}
		isInHunk := target != "" && slices.Contains([]byte(" +-"), line[0])
		if isInHunk && charset.ASCIIPrefix(line) < len(line) {
			paths = append(paths, target)
			target = ""
		}
	}
	return paths
}
