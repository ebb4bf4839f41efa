package toolchain

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Some data has no NUL, and so passes for text. Its readers count or compare its bytes.

// checkData judges a file by its start and its place. ASCII changes its bytes only if it is wide.
func (in *inspection) checkData(beyondASCII bool) {
	changesBytes := beyondASCII || in.From.UnitSize() > 1
	if !changesBytes || in.firstLine > 1 || in.FromBOM {
		return
	}
	if beyondASCII || bytes.ContainsFunc(in.Head, isOddControl) {
		if sign := in.signOfData(); sign != "" {
			in.report(0, Data, "leave the file as it is, unless you know it to be text", "%s, so its bytes may matter and not its characters", sign)
			return
		}
	}
	in.checkTestInput()
}

// signOfData says what makes the file's head look like data, or returns "".
func (in *inspection) signOfData() string {
	switch {
	case bytes.HasPrefix(in.Head, []byte("SVN-fs-dump-format-version:")):
		return "it is a Subversion dump"
	case in.From.UnitSize() > 1 && (bytes.ContainsFunc(in.Head, isOddControl) || !bytes.ContainsAny(in.Head, "\r\n")):
		return "it has wide characters, but neither a byte order mark nor plain lines"
	case hasControlsForLines(in.Head):
		return "it has control characters and hardly any lines"
	case !in.Proven && countOddControls(in.Head) >= fewControls:
		return "it has control characters and no real words beyond ASCII"
	case !in.From.SingleByte():
		return ""
	case startsWithSignature(in.Head), startsWithControl(in.Head):
		return "it starts with a signature"
	case isJumble(in.Head):
		return "it has neither words nor spaces"
	case !in.Proven && isUnbroken(in.Head) && !in.is(textKinds):
		return "it is one long line, with no spaces and no real words beyond ASCII"
	}
	return ""
}

// fewControls is how many are no longer a slip of the keyboard.
const fewControls = 3

// hasControlsForLines reports whether controls divide the text, as they do in records.
func hasControlsForLines(text []byte) bool {
	const perLine = 8
	controls, lineEnds := 0, 0
	for _, b := range text {
		switch {
		case b == '\n' || b == '\r':
			lineEnds++
		case b < ' ' && b != '\t' && b != '\b' && b != '\x1b': // Those lay out and colour text.
			controls++
		}
	}
	return controls >= fewControls && controls > perLine*lineEnds
}

// isOddControl leaves out the controls that lay out, colour or end a text.
func isOddControl(r rune) bool { return r < ' ' && !strings.ContainsRune("\b\t\n\f\r\x1a\x1b", r) }

func countOddControls(text []byte) (n int) {
	for _, b := range text {
		if isOddControl(rune(b)) {
			n++
		}
	}
	return n
}

// isUnbroken reports whether text is long and has no white space, as samples of sound may have none.
func isUnbroken(text []byte) bool {
	const long = 256
	return len(text) > long && !bytes.ContainsAny(text, " \t\r\n")
}

// startsWithControl reports whether there is a control where binary formats have a version or a length.
func startsWithControl(text []byte) bool {
	const reach = 4
	return bytes.ContainsFunc(text[:min(len(text), reach)], isOddControl)
}

// startsWithSignature reports whether a few characters that are no word or punctuation lead straight
// into a line of ASCII.
func startsWithSignature(text []byte) bool {
	const shortest, longest = 2, 4
	line, _, _ := bytes.Cut(text, []byte{'\n'})
	end := bytes.IndexFunc(line, func(r rune) bool { return r <= unicode.MaxASCII })
	if end < 0 || !unicode.IsLetter(rune(line[end])) || charset.ASCIIPrefix(line[end:]) < len(line[end:]) {
		return false
	}
	size := utf8.RuneCount(line[:end])
	return shortest <= size && size <= longest && bytes.ContainsFunc(line[:end], isOddBeforeAWord)
}

// isOddBeforeAWord leaves out what people put before a title or a name: rules, bullets and legal signs.
func isOddBeforeAWord(r rune) bool {
	isDrawing := '─' <= r && r <= '◿'
	return !isDrawing && !strings.ContainsRune("©®™", r) && !unicode.In(r, unicode.Letter, unicode.Punct, unicode.Space)
}

// isJumble reports whether text has signs beyond ASCII, but no space and no word of three different letters.
func isJumble(text []byte) bool {
	isSign := func(r rune) bool { return r > unicode.MaxASCII && !unicode.IsLetter(r) }
	if bytes.ContainsAny(text, " \t") || !bytes.ContainsFunc(text, isSign) || isTableOfNumbers(text) {
		return false
	}
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters := bytes.Runes(word)
		slices.Sort(letters)
		if len(slices.Compact(letters)) >= 3 {
			return false
		}
	}
	return true
}

// isTableOfNumbers reports whether text has lines after a first one, and a digit in each. The last
// may be cut short, so it needs none.
func isTableOfNumbers(text []byte) bool {
	rows := 0
	_, body, _ := bytes.Cut(text, []byte{'\n'})
	for line := range bytes.Lines(body) {
		switch {
		case bytes.ContainsFunc(line, unicode.IsDigit):
			rows++
		case len(bytes.TrimSpace(line)) > 0 && bytes.HasSuffix(line, []byte{'\n'}):
			return false
		}
	}
	return rows > 0
}
