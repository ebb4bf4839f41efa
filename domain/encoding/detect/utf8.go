package detect

import (
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

const (
	// censusLimit is how many characters outside ASCII are counted, however large the file.
	censusLimit = 1 << 16
	// hopelessLead is how far stray bytes may outnumber valid characters before counting stops.
	hopelessLead = 256

	// Up to a third of East Asian legacy characters are valid UTF-8 by accident.
	validPerStray = 4
	minValid      = 12
	// minValidInLine is how many characters a valid line needs to count as UTF-8, and not as chance.
	minValidInLine = 3
	// mixedWindow is how far into a file such lines are looked for.
	mixedWindow = 1 << 20
)

// utf8Census counts what lies outside ASCII in data that is not all valid UTF-8.
type utf8Census struct{ valid, stray int }

func countUTF8(data []byte) utf8Census {
	var c utf8Census
	data = data[charset.ASCIIPrefix(data):]
	for len(data) > 0 && c.valid+c.stray < censusLimit && !c.hopeless() {
		_, size := utf8.DecodeRune(data)
		if size == 1 && hasLostAByte(data) {
			size = 3
		}
		if size > 1 {
			c.valid++
		} else {
			c.stray++
		}
		data = data[size:]
		data = data[charset.ASCIIPrefix(data):]
	}
	return c
}

// hasLostAByte reports whether data starts with a character of three bytes, of which one has become
// a question mark. An editor does that to the bytes that its code page lacks.
func hasLostAByte(data []byte) bool {
	if len(data) < 3 || data[0]&0xf0 != 0xe0 {
		return false
	}
	return data[1] == '?' && !utf8.RuneStart(data[2]) || data[2] == '?' && !utf8.RuneStart(data[1])
}

func (c utf8Census) hopeless() bool { return c.stray-c.valid >= hopelessLead }

func (c utf8Census) clearlyUTF8() bool { return c.valid >= max(minValid, validPerStray*c.stray) }

// possiblyUTF8 reports whether the language model should consider UTF-8.
func (c utf8Census) possiblyUTF8() bool { return c.valid >= c.stray }

// withoutUTF8Lines returns a legacy file without the lines that an editor has since saved in UTF-8.
// They are nonsense in its real encoding, and would make another look better. valid is the number of
// characters outside ASCII in the removed lines.
func withoutUTF8Lines(data []byte) (rest []byte, valid int) {
	copied, end := 0, 0
	legacy := false
	for line := range highLines(data) {
		if line.start >= mixedWindow {
			break
		}
		end = line.end
		raw := data[line.start:line.end]
		if !utf8.Valid(raw) {
			legacy = true
		} else if inLine := countUTF8(raw).valid; inLine >= minValidInLine {
			valid += inLine
			rest = append(rest, data[copied:line.start]...)
			copied = line.end
		}
	}
	if copied == 0 || !legacy {
		return data, 0
	}
	return append(rest, data[copied:end]...), valid
}

// outweighs reports whether a file with this many valid characters is clearly UTF-8, even if every
// high byte of rest is a stray one.
func outweighs(valid int, rest []byte) bool {
	c := utf8Census{valid: valid}
	for i := 0; i < len(rest) && c.clearlyUTF8(); i++ {
		if rest[i] >= utf8.RuneSelf {
			c.stray++
		}
	}
	return c.clearlyUTF8()
}
