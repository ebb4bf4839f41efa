package detect

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

const (
	// surveyLimit is how many bytes of words are looked at, however large the file.
	surveyLimit = 256 << 10
	// longestWord bounds both the ASCII start of a word and the rest of it.
	longestWord = 24
	// lowestTrail is the lowest second byte of a double-byte character.
	lowestTrail = 0x40
)

// A depth says how much to sample. Every new word is taken until the sample has budget bytes. After
// that, a word is taken only if it has a high byte that the sample holds fewer than perByte times.
type depth struct {
	budget, perByte int
	// spread shares the budget out over the file. The start of a sorted table is unlike the rest.
	spread bool
}

// budgetAt returns how much may have been taken some way into a text of this size.
func (d depth) budgetAt(offset, size int) int {
	if !d.spread {
		return d.budget
	}
	reach := min(size, surveyLimit)
	return 2 * d.budget * min(offset, reach) / reach
}

var (
	quickSample    = depth{budget: 256, perByte: 1}
	thoroughSample = depth{budget: 1024, perByte: 6}
)

// A sample is distinct words of a file that hold bytes outside ASCII.
type sample struct {
	data    []byte
	words   []span
	high    []byte // the distinct bytes outside ASCII, all of which occur in words
	partial bool   // there may be other words
	spread  bool   // it was taken from all over a table
}

type span struct{ start, end int }

func (s *sample) bytes(word span) []byte { return s.data[word.start:word.end] }

// takeSample looks for words from data[from:], before which all is ASCII.
func takeSample(data []byte, from int, d depth) *sample {
	s := &sample{data: data, spread: d.spread}
	var taken [256]int // how often each byte is in the sample
	wanted := func(b byte) bool { return b >= utf8.RuneSelf && taken[b] < d.perByte }
	var word span
	var surveyed, size int // bytes of the words seen, and of those taken
	for at := from; at < len(data) && surveyed < surveyLimit; {
		word = span{wordStart(data, at, word.end), wordEnd(data, at)}
		text := s.bytes(word)
		switch {
		case size >= d.budgetAt(at-from, len(data)-from) && !slices.ContainsFunc(text, wanted):
			s.partial = true
		case !s.has(text):
			s.words = append(s.words, word)
			size += len(text)
			for _, b := range text {
				taken[b]++
				if taken[b] == 1 && b >= utf8.RuneSelf {
					s.high = append(s.high, b)
				}
			}
		}
		surveyed += len(text)
		at = word.end + charset.ASCIIPrefix(data[word.end:])
	}
	return s
}

func (s *sample) has(text []byte) bool {
	return slices.ContainsFunc(s.words, func(word span) bool { return bytes.Equal(s.bytes(word), text) })
}

// wordStart goes back from data[at] over letters and digits, but not before floor.
func wordStart(data []byte, at, floor int) int {
	start := at
	for start > max(floor, at-longestWord) && isAlphanumeric(data[start-1]) {
		start--
	}
	// The n of \n and the s of %s are no part of the word.
	if floor < start && start < at && (data[start-1] == '\\' || data[start-1] == '%') {
		start++
	}
	return min(at, pastTerminalEscape(data, start))
}

// pastTerminalEscape returns the end of the sequence, such as ESC [1;31m, that data[at] lies in.
// It returns at if there is none.
func pastTerminalEscape(data []byte, at int) int {
	const parameters = "0123456789;"
	before := data[max(0, at-longestWord):at]
	if bytes.IndexByte(before, '\x1b') < 0 || !bytes.HasSuffix(bytes.TrimRight(before, parameters), []byte("\x1b[")) {
		return at
	}
	rest := head(data[at:], longestWord)
	return at + len(rest) - len(bytes.TrimLeft(rest, parameters)) + 1
}

// wordEnd keeps a high byte with what may be its trail byte, so that words
// start and end between characters in the double-byte encodings too.
func wordEnd(data []byte, at int) int {
	end := at
	for end < min(len(data), at+longestWord) {
		switch b := data[end]; {
		case b >= utf8.RuneSelf && end+1 < len(data) && data[end+1] >= lowestTrail:
			end += 2
		case b >= utf8.RuneSelf || isAlphanumeric(b):
			end++
		default:
			return end
		}
	}
	return end
}

func isASCIILetter(b byte) bool  { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool        { return '0' <= b && b <= '9' }
func isAlphanumeric(b byte) bool { return isASCIILetter(b) || isDigit(b) }
