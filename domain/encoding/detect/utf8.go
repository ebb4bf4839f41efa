package detect

import (
	"unicode"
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
	// maxByChance is how many characters of a legacy file may all be valid UTF-8 by chance.
	maxByChance = 6
	// lowestEUC is the lowest byte of a character in the EUC encodings, and of a common one in GBK.
	lowestEUC = 0xa1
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

// validByChance finds a word or two of Thai or a double-byte encoding that happen to be valid UTF-8, as one
// Chinese character in seven is. It takes nonsense in UTF-8, and a project that uses that encoding.
func validByChance(data []byte, from int, around Surroundings) (Result, bool) {
	if around == nil || !couldBeDoubleBytes(data[from:]) {
		return Result{}, false
	}
	p := &pricer{model: loadModel()}
	s := sampleOf(data)
	if p.wordingOf(p.read(p.find(charset.UTF8), s), s).proves() {
		return Result{}, false
	}
	t := legacyTrial(data, from, true, around)
	result := t.decide()
	isThai := result.Encoding == charset.MustLookup("windows-874")
	if result.Ambiguous || result.Encoding == charset.UTF8 || result.Encoding.SingleByte() && !isThai {
		return Result{}, false
	}
	if t.votes == nil {
		t.applyNeighbours()
	}
	if !t.texts[0].options[0].declared && t.usual() != result.Encoding {
		return Result{}, false
	}
	// It may still be a Greek letter in UTF-8, which a conversion must not take for Chinese.
	result.Doubtful = true
	result.Candidates = t.candidates(charset.UTF8)
	return result, true
}

// IsSurelyUTF8 reports whether [Detect] will find narrow text to be valid UTF-8, whatever its project says.
func IsSurelyUTF8(data []byte) bool {
	data = data[charset.ASCIIPrefix(data):]
	return utf8.Valid(data) && !couldBeDoubleBytes(data)
}

// couldBeDoubleBytes reports whether valid UTF-8 has only a few characters outside ASCII, all of two
// bytes in the range of EUC, none inside an ASCII word, and not all from Latin-1.
func couldBeDoubleBytes(data []byte) bool {
	beyondLatin1 := false
	for at, chars := 0, 0; at < len(data); chars++ {
		r, size := utf8.DecodeRune(data[at:])
		if chars == maxByChance || size != 2 || data[at+1] < lowestEUC || at+2 < len(data) && isASCIILetter(data[at+2]) {
			return false
		}
		beyondLatin1 = beyondLatin1 || r > unicode.MaxLatin1
		at += size
		at += charset.ASCIIPrefix(data[at:])
	}
	return beyondLatin1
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
