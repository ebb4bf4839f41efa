package declare

import (
	"bytes"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// POD is the documentation in Perl's files. Its =encoding says nothing of the code around it.

// isASCIIOutsidePOD reports whether all of a text that goes beyond ASCII is documentation.
func isASCIIOutsidePOD(text []byte) bool {
	code := WithoutPOD(bytes.TrimPrefix(text, charset.UTF8.BOM()))
	return charset.ASCIIPrefix(code) == len(code)
}

// WithoutPOD returns Perl's text with empty lines in the place of its documentation, so that offsets stay.
func WithoutPOD(text []byte) []byte {
	code := make([]byte, 0, len(text))
	inPOD := false
	for line := range bytes.Lines(text) {
		if isPODCommand(line) {
			inPOD = !bytes.HasPrefix(line, []byte("=cut"))
		}
		if inPOD {
			line = bytes.Repeat([]byte{'\n'}, len(line))
		}
		code = append(code, line...)
	}
	return code
}

// allIfPOD is the scope in a file that may be POD, or may only show some as an example.
func allIfPOD(text []byte) int {
	if isPODCommand(bytes.TrimSpace(text)) {
		return len(text)
	}
	return 0
}

func isPODCommand(line []byte) bool {
	return len(line) > 1 && line[0] == '=' && 'a' <= line[1] && line[1] <= 'z'
}
