package detect

import (
	"cmp"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// This file judges a text without real words, which only its project can bear out.

// A standing is how such a text looks, and what its project says against it.
type standing struct {
	*trial
	look appearance
	// rivalPage is the project's encoding, if that of the text is rare there. otherPage is one that
	// a good part of the project uses. Either may be nil.
	rivalPage, otherPage *charset.Encoding

	gibberish bool // it is mostly letters that make no words
	flawed    bool // it has damage, or no language explains it
	isTable   bool
	unbacked  bool // no nearby file proves its encoding, or most have another
	readable  bool // rivalPage reads the bytes about as well
	disputed  bool // the project has several pages, and otherPage is legible
}

func (t *trial) standing() standing {
	best := t.texts[0]
	e := best.options[0].encoding
	s := standing{trial: t, look: t.appearanceIn(e), otherPage: t.dissenter(e)}
	if rival := t.rival(); rival != nil && !t.agree(rival, e) {
		s.rivalPage = rival
		s.readable = t.appearanceIn(rival).rivals(s.look)
	}
	s.gibberish = best.wording().isGibberish()
	s.flawed = s.look.damaged > 0 || best.noise || s.look.hasLoneNarrows()
	s.isTable = t.isCodeChart() || t.isListOfSigns()
	s.unbacked = s.rivalPage != nil || !t.isBackedByWords()
	s.disputed = s.otherPage != nil && !s.look.doubleByte && t.usual() == nil
	return s
}

func (t *trial) questionUnproven(result *Result) {
	s := t.standing()
	switch {
	case s.isContestedLanguage():
		result.Doubtful = true
	case s.isAmbiguous() && t.isCodeChart() && t.shape == scattered:
		*result = t.asChart()
		return
	case s.isAmbiguous():
		result.Ambiguous = true
	case s.isDoubtful(), s.unbacked && s.needsBacking():
		result.Doubtful = true
	default:
		return
	}
	result.Evidence += ", without real words to prove it"
	result.Candidates = t.candidates(cmp.Or(s.rivalPage, s.otherPage, t.own.options[0].encoding))
}

// isContested reports whether the text is gibberish, and the project offers another reading.
func (s standing) isContested() bool { return s.gibberish && (s.readable || s.disputed) }

// isContestedLanguage reports whether it is likely right all the same, and only has rare words.
func (s standing) isContestedLanguage() bool {
	if !s.isContested() || s.flawed || s.isTable {
		return false
	}
	return s.isProse() || s.isFarAheadOfLatin(cmp.Or(s.rivalPage, s.otherPage))
}

func (s standing) isAmbiguous() bool {
	isDamaged := s.gibberish && s.rivalPage != nil && s.look.damaged > 0
	return s.isContested() || isDamaged || s.isTable && s.unbacked || s.isByChance(s.rivalPage)
}

// isDoubtful reports whether the text is in doubt even if nearby files have its encoding.
func (s standing) isDoubtful() bool {
	best := s.texts[0]
	if s.readable || s.gibberish && s.flawed || s.isOverruled() || s.share(best) < sureShare || s.looksMisread() {
		return true
	}
	wordless := best.wording().real == 0
	return wordless && (s.otherPage != nil || s.hasRareLetters() || HasControlsBesideHighBytes(s.data))
}

// needsBacking reports whether the text is in doubt unless they have.
func (s standing) needsBacking() bool {
	best := s.texts[0]
	if s.gibberish || best.isExotic() || s.isList() || s.hasBorrowedKana(s.look) || s.restsOnLoneLetters() {
		return true
	}
	wordless := best.wording().real == 0
	return wordless && (s.hasOtherAlphabet() || s.drawsOutsideDOS())
}

// isProse reports whether the best text is language, though most of its words are too rare to prove it.
func (t *trial) isProse() bool {
	const (
		someWords = 12 // bytes
		farAhead  = 0.9999
	)
	best := t.texts[0]
	proof := best.wording().real
	// Samples of sound can be fluent in an alphabet, but have not one real word.
	isFluent := best.fluent && (proof > 0 || !best.isSingleByte())
	return isFluent || proof >= someWords && t.share(best) >= farAhead
}

// isFarAheadOfLatin reports whether the best text is by far the likeliest, and the project's
// encoding is a Latin one that makes no words of the bytes either.
func (t *trial) isFarAheadOfLatin(rival *charset.Encoding) bool {
	const farAhead = 0.99
	return t.isClumpedLatin(rival) && t.share(t.texts[0]) >= farAhead
}

// drawsOutsideDOS reports whether the best text draws, in a single-byte page that few people drew in.
func (t *trial) drawsOutsideDOS() bool {
	e := t.texts[0].options[0].encoding
	return e.SingleByte() && !e.DOS() && t.appearanceIn(e).drawing > 0
}

// hasRareLetters reports whether the best text has lone letters that its project is unlikely to use,
// and that are no words. Other pages have common signs in their places.
func (t *trial) hasRareLetters() bool {
	const lastWesternSign = 0xbf
	best := t.texts[0]
	e := best.options[0].encoding
	switch {
	case t.shape != scattered || t.bestPage() == nil || e.DOS() || t.appearanceIn(e).letters == 0:
		return false
	case !isLatin(e):
		return best != t.own && slices.Max(t.high) <= lastWesternSign
	case best != t.own:
		return !t.isFamiliar(best)
	}
	return best.wording().odd > 0 && t.countFamiliar(best) == 0
}

// restsOnLoneLetters reports whether the best text differs from that in the commonest page only by
// lone letters, where that has signs. Latin-9 makes "Ž" of a key marked "´".
func (t *trial) restsOnLoneLetters() bool {
	in := t.bestPage()
	common := loadModel().western
	if in == nil || in == common {
		return false
	}
	found := false
	for _, b := range t.high {
		ours, theirs := in.glyphs[b], common.glyphs[b]
		if ours.char == theirs.char || ours.script == ngram.NotLetter && theirs.script == ngram.NotLetter {
			continue
		}
		if theirs.script != ngram.NotLetter || theirs.sign == damage || t.touchesALetter(b, in) {
			return false
		}
		found = true
	}
	return found
}

// touchesALetter reports whether a byte ever stands beside a letter, other than that of an escape such as \n.
func (t *trial) touchesALetter(b byte, in *page) bool {
	for text := range t.excerpts {
		isLetter := func(at int) bool {
			return 0 <= at && at < len(text) && in.glyphs[text[at]].script != ngram.NotLetter && (at == 0 || text[at-1] != '\\')
		}
		for at := range text {
			if text[at] == b && (isLetter(at-1) || isLetter(at+1)) {
				return true
			}
		}
	}
	return false
}

// isByChance reports whether nothing but chance speaks for a loose text: it lists letters in a page
// that is rare in the project, or no neighbour has its exotic page. rival may be nil.
func (t *trial) isByChance(rival *charset.Encoding) bool {
	if !t.isLoose() {
		return false
	}
	best := t.texts[0]
	if rival != nil {
		return best.wording().listsLetters() || best.isExotic()
	}
	return best.isExotic() && !t.isBackedByWords()
}

// hasOtherAlphabet reports whether the best text has letters of an alphabet other than the Latin one.
func (t *trial) hasOtherAlphabet() bool {
	in := t.bestPage()
	return in != nil && slices.ContainsFunc(t.high, func(b byte) bool { return in.glyphs[b].script == ngram.Alphabetic })
}
