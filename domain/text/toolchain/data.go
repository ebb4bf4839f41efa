package toolchain

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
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

// serialisedLength is what PHP writes before the text of a string.
var serialisedLength = pattern(`^s:\d+:\\?"`)

// checkSerialised finds the values that PHP has stored with their length in bytes.
func (in *inspection) checkSerialised() {
	const longestLength, longestText = 16, 4096
	if in.From.SingleByte() && in.To.SingleByte() {
		return
	}
	for at := range offsetsOf(in.text(), "s:") {
		rest := in.text()[at:min(at+longestText, len(in.text()))]
		follows := at == 0 || bytes.ContainsAny(in.text()[at-1:at], `;{'"`)
		if !follows || !serialisedLength().Match(rest[:min(len(rest), longestLength)]) {
			continue
		}
		value, _, _ := bytes.Cut(rest, []byte(`";`))
		if charset.ASCIIPrefix(value) < len(value) && in.regionAt(at).Kind != syntax.Comment {
			in.report(at, Data, "unserialize the values, convert them, and serialize them again",
				"PHP has stored the text with its length in bytes, which would be wrong")
			return
		}
	}
}

// hasFixedRecords reports whether the first lines all have one size and padding, and would not keep that size.
// A drawing or a boxed notice has such lines too, but no program counts them.
func (in *inspection) hasFixedRecords() bool {
	const fewest, shortest = 6, 20
	if !bytes.Contains(in.Head, []byte("   ")) || in.isCode() || in.From.EBCDIC() || bytes.ContainsFunc(in.Head, isDrawing) {
		return false
	}
	lines := bytes.FieldsFunc(in.Head, func(r rune) bool { return r == '\r' || r == '\n' })
	lines = slices.DeleteFunc(lines, func(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 })
	if len(lines) < fewest {
		return false
	}
	// The first line may be a header, and the last may be cut short.
	records := lines[1 : len(lines)-1]
	size, newSize := sizeIn(in.From, records[0]), sizeIn(in.To, records[0])
	isOther := func(line []byte) bool { return sizeIn(in.From, line) != size || endsInBorder(line) }
	wouldDiffer := func(line []byte) bool { return sizeIn(in.To, line) != newSize }
	return size >= shortest && !slices.ContainsFunc(records, isOther) && slices.ContainsFunc(records, wouldDiffer)
}

func endsInBorder(line []byte) bool { return bytes.ContainsAny(line[max(len(line)-2, 0):], "|*#") }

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
	case in.is("bin rom"):
		return "it is named as binary files are"
	case in.hasFixedRecords():
		return "its lines are padded to one size, which they would lose"
	case isPaddedRun(in.Head) && !in.isCode() && !in.is(textKinds):
		return "it has padding, but no lines"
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

// isPaddedRun reports whether text is long, and has fields filled up with spaces but no line ending.
func isPaddedRun(text []byte) bool {
	const long, several = 256, 4
	return len(text) > long && !bytes.ContainsAny(text, "\r\n") && bytes.Count(text, []byte("    ")) >= several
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
	return !isDrawing(r) && !strings.ContainsRune("©®™", r) && !unicode.In(r, unicode.Letter, unicode.Punct, unicode.Space)
}

func isDrawing(r rune) bool { return '─' <= r && r <= '◿' }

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
