package detect

import (
	"bytes"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

const (
	wideWindow = 1024
	// charsPerFlaw allows for a terminating NUL, or a character that the window cuts.
	charsPerFlaw = 40
	// maxInvalid allows for a few halves of surrogate pairs. Compressed data has one in every 32 units.
	maxInvalid = 3
	// minFamiliarity is the average score that real text reaches and binary data does not.
	minFamiliarity = 0.75
	// asciiFamiliarity is above 1, so that ASCII beats the ideographs it becomes in the wrong byte order.
	asciiFamiliarity = 1.25
)

// wideEncoding returns the form of UTF-16 or UTF-32 in which data reads as text, or nil.
func wideEncoding(data []byte) *charset.Encoding {
	var best *charset.Encoding
	bestScore := minFamiliarity
	for _, e := range [...]*charset.Encoding{charset.UTF32LE, charset.UTF32BE, charset.UTF16LE, charset.UTF16BE} {
		if score := averageFamiliarity(e, head(data, wideWindow)); score > bestScore {
			best, bestScore = e, score
		}
	}
	if best == nil || lacksPauses(best, head(data, nulWindow)) {
		return nil
	}
	return best
}

// pauses part words, sentences and lines.
const pauses = " \t\r\n,.\u3000、。，．！？；：､｡།"

// lacksPauses reports a long stretch of characters beyond ASCII with next to no pause. Samples of
// sound, pixels and padding read like that. Even Thai, with its few spaces, has more.
func lacksPauses(e *charset.Encoding, data []byte) bool {
	const charsPerPause = 300
	var beyondASCII, paused int
	for c := range e.Chars(data) {
		switch {
		case strings.ContainsRune(pauses, c.Rune):
			paused++
		case c.Rune > unicode.MaxASCII:
			beyondASCII++
		}
	}
	return beyondASCII > charsPerPause*(paused+1)
}

// averageFamiliarity scores how much data, decoded as e, looks like text. It gives up and returns zero
// as soon as the score cannot reach minFamiliarity.
func averageFamiliarity(e *charset.Encoding, data []byte) float64 {
	if hasManyHalves(e, data) || hasManyFlaws(e, data) {
		return 0
	}
	units := len(data) / e.UnitSize()
	// slack is how far the scores may fall short of 1 in all. Each ASCII character scores above 1
	// and has a zero byte, so zero bytes add to it.
	slack := (1-minFamiliarity)*float64(units+1) + (asciiFamiliarity-1)*float64(bytes.Count(data, []byte{0}))
	var sum float64
	var chars int
	var previous rune
	for c := range e.Chars(data) {
		chars++
		if isFlaw(c) {
			continue
		}
		score := familiarity(c.Rune, previous)
		sum += score
		if c.Rune > unicode.MaxASCII {
			previous = c.Rune
			slack -= 1 - score
			if slack < 0 {
				return 0
			}
		}
	}
	return sum / float64(max(1, chars))
}

// hasManyHalves turns compressed data away without decoding it, by the surrogates that would lack
// their other half in UTF-16.
func hasManyHalves(e *charset.Encoding, data []byte) bool {
	const kindBits, leading, trailing = 0xfc, 0xd8, 0xdc
	if e.UnitSize() != 2 {
		return false
	}
	high := 0 // the offset of a unit's high byte
	if e == charset.UTF16LE {
		high = 1
	}
	halves := 0
	for ; len(data) >= 4 && halves <= maxInvalid; data = data[2:] {
		if (data[high]&kindBits == leading) != (data[high+2]&kindBits == trailing) {
			halves++
		}
	}
	return halves > maxInvalid
}

// hasManyFlaws turns most binary data away before any character is looked up in the model.
func hasManyFlaws(e *charset.Encoding, data []byte) bool {
	units := len(data) / e.UnitSize()
	var flaws, invalid int
	for c := range e.Chars(data) {
		if !isFlaw(c) {
			continue
		}
		flaws++
		if !c.Valid {
			invalid++
		}
		if flaws*charsPerFlaw > units || invalid > maxInvalid {
			return true
		}
	}
	return false
}

func isFlaw(c charset.Char) bool {
	if c.Rune < ' ' {
		return textControls&(1<<c.Rune) == 0
	}
	return !c.Valid || unicode.IsControl(c.Rune)
}

// familiarity says how much r looks like text. previous is the last character outside ASCII.
func familiarity(r, previous rune) float64 {
	const blockBits = 7 // An alphabet keeps to about 128 code points.
	if r <= unicode.MaxASCII {
		return asciiFamiliarity
	}
	switch s := classOf(r); {
	case s == pairOfASCII:
		return 0.4
	case s == familiar, s == familiarInItsBlock && r>>blockBits == previous>>blockBits:
		return 1
	}
	return 0
}

// charClass is how a character outside ASCII counts towards text.
type charClass uint32

const (
	unfamiliar  charClass = iota + 1
	pairOfASCII           // an ideograph that is two ASCII letters read as one unit
	familiarInItsBlock
	familiar
)

const classBits, classesPerWord = 4, 8

// classCache remembers the class of each character in the basic plane, since a search asks about every
// binary file of a tree. The classes are packed so that they fit in a core's cache.
var classCache [1 << 16 / classesPerWord]atomic.Uint32

func classOf(r rune) charClass {
	if int(r/classesPerWord) >= len(classCache) {
		return classify(r)
	}
	word := &classCache[r/classesPerWord]
	shift := r % classesPerWord * classBits
	s := charClass(word.Load() >> shift % (1 << classBits))
	if s == 0 {
		s = classify(r)
		word.Or(uint32(s) << shift)
	}
	return s
}

func classify(r rune) charClass {
	switch script := ngram.ScriptOf(r); {
	case script == ngram.EastAsian && isASCIILetter(byte(r>>8)) && isAlphanumeric(byte(r)):
		return pairOfASCII
	case script != ngram.NotLetter && loadTable().Knows(ngram.Fold(r)):
		return familiar
	case script == ngram.EastAsian, !unicode.IsGraphic(r):
		return unfamiliar
	case r > 0xffff, script == ngram.NotLetter && signKindOf(r) != rareSign:
		return familiar
	}
	return familiarInItsBlock
}
