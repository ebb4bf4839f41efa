package mojibake

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// This file spots sound typography that is valid UTF-8 by chance, such as the Ä– in KESÄ–ELOKUU.

const (
	breaks   = " \u00a0–—…"
	joiners  = breaks + "’´·•»\u00ad"          // can stand between letters
	closers  = breaks + "’´·•»«”“‘›‹®™©†‡¹²³°" // can end a word
	operands = "£€¥¢½¼¾§±∞∑∏∫∂πµΩ"             // can follow a symbol, as in 2×£10 or Ø½

	// garbledStarts begin the most common garbled sequences, and hardly ever stand alone before a sign.
	garbledStarts = "ÂÃĂâ¬┬├─"
	// oftenGarbled show as a capital and a rare sign, so TÃ© is far more likely to be Té than sound.
	oftenGarbled = "éëíóô«©"

	// typesetMargin is how much a repair must improve a typeset word, for each character it brings.
	typesetMargin = 4 * nat
	// maxTypesetLoss is small enough for a text that is garbled throughout to outweigh it.
	maxTypesetLoss = 2 * nat
)

// typesetGain is how far the repair of a typeset word exceeds the margin. The word's signs are left out
// of its price, since any repair would gain by swallowing them.
func (d *document) typesetGain(r *repair) cost {
	gain := -r.Least() - r.penalty - typesetMargin*(1+extraSequences(r.text))
	for letters := range bytes.FieldsFuncSeq(r.form.text, func(c rune) bool { return !isWordPart(c) }) {
		gain += d.appraiser.Appraise(letters).Least()
	}
	return max(gain, -maxTypesetLoss)
}

// isTypeset reports whether every UTF-8 sequence in a word could also be what its author typed.
func (p *page) isTypeset(word []byte) bool {
	end := 0 // of the last sequence
	for at := range string(word) {
		r, size, _ := p.sequence(word[at:])
		if at < end || size == 0 {
			continue
		}
		chars := []rune(string(word[at : at+size]))
		before, _ := utf8.DecodeLastRune(word[:at])
		after, _ := utf8.DecodeRune(word[at+size:])
		switch {
		case at == 0 && strings.ContainsRune(garbledStarts, chars[0]),
			at <= 1 && strings.ContainsRune(oftenGarbled, r),
			at > 0 && at == end && !unicode.IsSpace(before), // Chance rarely gives two in a row.
			!canFollow(before, chars[0]),
			!hasSignsInPlace(before, chars, after):
			return false
		}
		end = at + size
	}
	return true
}

// canFollow reports whether r keeps to the script and the case of a letter before it.
func canFollow(before, r rune) bool {
	switch {
	case !unicode.IsLetter(before), unicode.IsPunct(r), unicode.IsMark(r):
		return true
	case unicode.IsLower(before) && unicode.IsUpper(r):
		return false
	}
	return ngram.ScriptOf(before) == ngram.ScriptOf(r)
}

// hasSignsInPlace reports whether the characters after the first are signs where a writer would put them.
func hasSignsInPlace(before rune, chars []rune, after rune) bool {
	first, second, last := chars[0], chars[1], chars[len(chars)-1]
	switch {
	case len(chars) == 2 && unicode.IsPunct(first):
		return !unicode.IsLower(before) || !unicode.IsLower(second) // A quote or a dash, unless inside a word.
	case len(chars) == 2 && strings.ContainsRune(operands, second):
		startsWord := isWordPart(first) && isWordPart(after)
		return !isWordPart(before) && !startsWord
	case len(chars) == 2 && !isWordPart(first) && first != '×':
		return false // Other symbols, such as √, need an operand.
	case len(chars) > 2 && unicode.IsSpace(second):
		return isSign(chars[2])
	case len(chars) > 2 && second == '»':
		return strings.ContainsRune(breaks, last) // Many Vietnamese letters show as á» and a sign.
	case len(chars) > 2 && !strings.ContainsRune(closers, second):
		return false
	case isWordPart(after):
		return strings.ContainsRune(joiners, last)
	}
	return strings.ContainsRune(closers, last)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }
