package detect

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file finds a word or two in a legacy encoding that happen to be valid UTF-8. One Chinese
// character in seven is, and so is "тип" in DOS 866.

const (
	// maxByChance is how many characters of a legacy file may all be valid UTF-8 by chance.
	maxByChance = 6
	// lowestLetter is where the small letters of DOS 866 start. The characters of EUC are above it too.
	lowestLetter = 0xa0
)

// validByChance returns the legacy reading of valid UTF-8, if the text makes no words as UTF-8 and
// the project uses that legacy encoding.
func validByChance(data []byte, from int, around Surroundings) (Result, bool) {
	if around == nil || !couldBeByChance(data[from:]) {
		return Result{}, false
	}
	p := &pricer{model: loadModel()}
	s := sampleOf(data)
	if p.wordingOf(p.read(p.find(charset.UTF8), s), s).proves() {
		return Result{}, false
	}
	t := legacyTrial(data, from, true, around)
	result := t.decide()
	if result.Ambiguous || result.Encoding == charset.UTF8 || !t.spellsBetterThanUTF8() {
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

// spellsBetterThanUTF8 reports whether the best text is a fair rival. A double-byte text must have one
// character for each of UTF-8's. A single-byte one must be all letters, and fit the bytes better.
func (t *trial) spellsBetterThanUTF8() bool {
	const firstLongLead = 0xe0 // of a character of three bytes in UTF-8
	best := t.texts[0]
	e := best.options[0].encoding
	if !e.SingleByte() {
		return slices.Min(t.high) >= lowestEUC && slices.Max(t.high) < firstLongLead
	}
	if isLatin(e) || isCyrillicBothWays(t.data, e) {
		return false
	}
	look := t.appearanceIn(e)
	asUTF8, _ := t.find(charset.UTF8)
	return look.letters == look.all && (asUTF8 == nil || best.likelihood > asUTF8.likelihood)
}

// isCyrillicBothWays spots what is likely a file of a Cyrillic project that was saved again in UTF-8.
func isCyrillicBothWays(data []byte, e *charset.Encoding) bool {
	isCyrillic := func(r rune) bool { return unicode.Is(unicode.Cyrillic, r) }
	return bytes.ContainsFunc(data, isCyrillic) && bytes.ContainsFunc(e.Decode(nil, data), isCyrillic)
}

// IsSurelyUTF8 reports whether [Detect] will find narrow text to be valid UTF-8, whatever its project says.
func IsSurelyUTF8(data []byte) bool {
	data = data[charset.ASCIIPrefix(data):]
	return utf8.Valid(data) && !couldBeByChance(data)
}

// couldBeByChance reports whether valid UTF-8 has only a few characters outside ASCII, all made of bytes
// that are letters elsewhere, none inside an ASCII word, and not all from Latin-1.
func couldBeByChance(data []byte) bool {
	beyondLatin1 := false
	for chars := 0; len(data) > 0; chars++ {
		r, size := utf8.DecodeRune(data)
		isInWord := size < len(data) && isASCIILetter(data[size])
		if chars == maxByChance || slices.Min(data[:size]) < lowestLetter || isInWord {
			return false
		}
		beyondLatin1 = beyondLatin1 || r > unicode.MaxLatin1
		data = data[size:]
		data = data[charset.ASCIIPrefix(data):]
	}
	return beyondLatin1
}
