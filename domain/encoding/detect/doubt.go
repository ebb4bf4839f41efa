package detect

import (
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// This file decides whether the best reading is sure enough to convert a file by.

// question marks a result as doubtful or ambiguous, unless something bears it out.
func (t *trial) question(result *Result) {
	switch best := t.texts[0]; {
	case best.options[0].declared, result.Encoding == charset.UTF8:
	case best.wording().proves():
		t.questionProven(result)
	case t.hidesWesternSigns(best):
		result.Doubtful = true
		result.Evidence += ", but its characters stand where Western signs do"
		result.Candidates = t.candidates(loadModel().western.encoding)
	case !t.showsWesternSigns() && !t.isPlainlyEastAsian():
		t.questionUnproven(result)
	}
}

// questionProven allows for a rival that has the same words, and differs in a letter or a sign elsewhere.
func (t *trial) questionProven(result *Result) {
	if t.share(t.texts[0]) < sureShare || t.looksMisread() || t.hasWeakProof() {
		result.Doubtful = true
		result.Evidence += ", but another reading is plausible"
		result.Candidates = t.candidates(t.own.options[0].encoding)
	}
}

// hasWeakProof reports whether the best text's words do not tell it from its rivals.
func (t *trial) hasWeakProof() bool {
	rival, _ := t.find(t.rival())
	hasAsManyWords := rival != nil && rival.wording().real >= t.texts[0].wording().real
	return hasAsManyWords || t.restsOnShortWord() && !t.isBackedByWords()
}

// restsOnShortWord reports whether the best text has one short word, and is not far ahead. Such bytes
// often make a word in some other script too.
func (t *trial) restsOnShortWord() bool {
	const (
		shortWord = 8 // bytes
		farAhead  = 0.999
	)
	best := t.texts[0]
	return t.shape.makesWords() && best.wording().real < shortWord && t.share(best) < farAhead
}

// isPlainlyEastAsian reports whether the best text is sound double-byte text that no other reading
// comes near. It needs no real words: those scripts have no spaces, so one term that the model
// does not know spoils a whole phrase.
func (t *trial) isPlainlyEastAsian() bool {
	const (
		minLetters      = 4
		unrivalledShare = 0.99999
	)
	best := t.texts[0]
	if best != t.own || best.isSingleByte() || !best.orderly || t.share(best) < unrivalledShare {
		return false
	}
	e := best.options[0].encoding
	// The double-byte encodings share their codes, so a table in one can pass for text in another.
	isDoubleByte := func(other *charset.Encoding) bool { return other != nil && !other.SingleByte() }
	if isDoubleByte(t.rival()) || isDoubleByte(t.dissenter(e)) {
		return false
	}
	look := t.appearanceIn(e)
	flawed := look.damaged > 0 || look.hasLoneNarrows() || t.hasBorrowedKana(look) || HasControlsBesideHighBytes(t.data)
	return !flawed && look.letters >= minLetters && 2*look.letters > look.all && !look.isLoneCharacters()
}

// hasBorrowedKana reports whether the best text has many kana, in a page for Chinese. GBK has
// them where EUC-JP does, so it wins whenever a Japanese file has a few bytes that only GBK allows.
func (t *trial) hasBorrowedKana(look appearance) bool {
	e := t.texts[0].options[0].encoding
	return 4*look.kana > look.letters && e != charset.MustLookup("euc-jp") && e != charset.MustLookup("shift_jis")
}

// looksMisread reports whether the best text is in a single-byte page, and seems to have another
// page's letters in it.
func (t *trial) looksMisread() bool {
	best := t.texts[0]
	if !best.isSingleByte() {
		return false
	}
	words := best.wording()
	return words.isMarred() || words.isUnknownLanguage() || t.hasSignsForLetters() || t.hasWedgedSigns() || t.restsOnEuroSign()
}

// bestPage returns the page of the best text, or nil unless it is a single-byte one that the model knows.
func (t *trial) bestPage() *page {
	in := loadModel().find(t.texts[0].options[0].encoding)
	if in == nil || !in.isSingleByte() {
		return nil
	}
	return in
}

// hasWedgedSigns reports whether one sign stands inside several words, as in "Grö×e" and "Fu×note".
// It is then a letter in the file's true page, however good the other words are.
func (t *trial) hasWedgedSigns() bool {
	const several = 3
	in := t.bestPage()
	if in == nil {
		return false
	}
	return slices.ContainsFunc(t.high, func(b byte) bool {
		return in.glyphs[b].isNeverInWords() && t.wordsAround(b, in) >= several
	})
}

// wordsAround counts the different places in which a byte has two letters before it and a small one after.
func (t *trial) wordsAround(b byte, in *page) int {
	isLetter := func(b byte) bool { return in.glyphs[b].script != ngram.NotLetter }
	places := map[string]bool{}
	for text := range t.excerpts {
		for at := 2; at+1 < len(text); at++ {
			isInside := text[at] == b && isLetter(text[at-2]) && isLetter(text[at-1]) && in.glyphs[text[at+1]].lower
			if isInside && !joinsWords(text, at) {
				places[string(text[at-2:at+2])] = true
			}
		}
	}
	return len(places)
}

// joinsWords reports whether a byte has three ASCII letters on each side, as in "width×height".
func joinsWords(text []byte, at int) bool {
	const least = 3
	if at < least || at+least >= len(text) {
		return false
	}
	isOther := func(b byte) bool { return !isASCIILetter(b) }
	return !slices.ContainsFunc(text[at-least:at], isOther) && !slices.ContainsFunc(text[at+1:at+1+least], isOther)
}

// isNeverInWords leaves out the signs that join or elide words, and Catalan's dot.
func (g glyph) isNeverInWords() bool {
	switch g.sign {
	case copyright, degree, superscript, operator, commonSign, uncommonSign:
		return g.char != '·'
	}
	return false
}
