package toolchain

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A misreading is something that a program which reads bytes gets wrong after a trail byte of 0x5C.
type misreading struct {
	// followers are what may come after that byte.
	followers []string
	// warning goes on from "X ends in the byte 0x5C".
	warning string
}

var (
	escapedQuote = misreading{
		followers: []string{`"`, `'`},
		warning:   "stands before a quote, which a program that reads bytes takes for an escaped one; if this file's does, put a backslash after it",
	}
	joinedLine = misreading{
		followers: []string{"\n", "\r\n"},
		warning:   "ends the line, so a compiler that reads bytes joins the next line to it; if this file's does, put a full stop after it",
	}
)

// TrailByteNote warns of the first place where new content has a 0x5C trail byte that may be taken for
// a backslash, on a line that the old content lacks. It returns "" if there is none, or the language has
// no backslash escapes. The new content comes in pieces of whole lines.
func TrailByteNote(name string, encoding *charset.Encoding, before []byte, after [][]byte) string {
	source := Source{Name: name}
	if source.is("pas pp dpr dpk lpr dfm bas cls frm ctl vb vbs asp bat cmd ps1 ini csv xml md") {
		return ""
	}
	note := escapedQuote.note(encoding, before, after)
	if note == "" && source.is(cKinds) {
		return joinedLine.note(encoding, before, after)
	}
	return note
}

func (m misreading) note(encoding *charset.Encoding, before []byte, after [][]byte) string {
	if !slices.ContainsFunc(after, m.mayBeIn) {
		return ""
	}
	var old map[string]bool
	number := 0
	for line := range bytes.Lines(bytes.Join(after, nil)) {
		number++
		char, found := m.find(encoding, line)
		if !found {
			continue
		}
		if old == nil {
			old = m.suspectLines(before)
		}
		if !old[string(line)] {
			return fmt.Sprintf("on line %d, %c ends in the byte 0x5C in %s and %s", number, char, encoding, m.warning)
		}
	}
	return ""
}

func (m misreading) mayBeIn(text []byte) bool {
	return slices.ContainsFunc(m.followers, func(follower string) bool { return bytes.Contains(text, []byte(`\`+follower)) })
}

func (m misreading) suspectLines(content []byte) map[string]bool {
	lines := map[string]bool{}
	for line := range bytes.Lines(content) {
		if m.mayBeIn(line) {
			lines[string(line)] = true
		}
	}
	return lines
}

// find returns the first character of a line that causes the misreading.
func (m misreading) find(encoding *charset.Encoding, line []byte) (rune, bool) {
	if !m.mayBeIn(line) {
		return 0, false
	}
	end := 0
	follows := func(follower string) bool { return bytes.HasPrefix(line[end:], []byte(follower)) }
	for char := range encoding.Chars(line) {
		end += char.Size
		if char.Size == 2 && line[end-1] == '\\' && slices.ContainsFunc(m.followers, follows) {
			return char.Rune, true
		}
	}
	return 0, false
}
