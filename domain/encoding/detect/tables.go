package detect

import (
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file recognises kinds of table by their shape, since they have no words for the model.

const (
	// A table of double-byte characters has this many entries at least, and more different bytes
	// than an alphabet has small letters.
	minPairedWords = 32
	minPairedBytes = 48
	// minChartBytes is more different bytes than the letters and signs of any one language take.
	minChartBytes = 80
	// minListBytes is more different bytes than the signs of a text take.
	minListBytes = 48
	// minPatterns is how many words it takes to tell patterns for hyphenation.
	minPatterns = 32
)

// isPaired reports whether the high bytes of a sample come in twos, as in a dictionary of Chinese
// characters. Its rare letters cost more than any two signs would, but in a single-byte page about
// half of the words would have a byte left over.
func (s *sample) isPaired() bool {
	if len(s.words) < minPairedWords || len(s.high) < minPairedBytes {
		return false
	}
	bothHigh := 0
	for _, word := range s.words {
		text := s.bytes(word)
		wide := false
		for i := 0; i < len(text); i++ {
			if text[i] < utf8.RuneSelf {
				continue
			}
			i++
			if i == len(text) || text[i] < lowestTrail {
				return false
			}
			wide = wide || text[i] >= utf8.RuneSelf
		}
		if wide {
			bothHigh++
		}
	}
	return 3*bothHigh > len(s.words)
}

// raceAll returns the readings that a sample could plausibly be.
func (p *pricer) raceAll(s *sample, mayBeUTF8 bool) []*reading {
	possible := func(candidate *page) bool { return mayBeUTF8 || candidate.isLegacy() }
	finishers := p.race(s, possible)
	leader := slices.MinFunc(finishers, func(a, b *reading) int { return int(a.total() - b.total()) })
	if leader.isNoise() || !leader.pages[0].isSingleByte() || !s.isPaired() || p.wordingOf(leader, s).proves() {
		return finishers
	}
	return p.race(s, func(candidate *page) bool { return possible(candidate) && !candidate.isSingleByte() })
}

// isCodeChart reports whether the best text lists most of a single-byte page, as it would in any other.
func (t *trial) isCodeChart() bool {
	best := t.texts[0]
	words := best.wording()
	return best.isSingleByte() && len(t.high) >= minChartBytes && words.isGibberish()
}

// asChart judges a code chart only by how common each page is, here and elsewhere. Which of them the
// model prefers for it is chance.
func (t *trial) asChart() Result {
	m := loadModel()
	t.texts = nil
	for _, r := range m.readings(make([]reading, len(m.pages)), t.high, (*page).isSingleByte) {
		same := &text{}
		for _, p := range r.pages {
			same.add(p.encoding, p.prior, 1)
		}
		t.texts = append(t.texts, same)
	}
	for _, vote := range t.votes {
		t.cast(vote, vote.Weight()/maxNeighbours)
	}
	t.rank()
	best := t.texts[0]
	return Result{
		Encoding: best.options[0].encoding, Ambiguous: true, Confidence: percent(t.share(best)),
		Evidence: "a chart of a code page, which reads alike in any", Candidates: t.candidates(t.own.options[0].encoding),
	}
}

// isList reports whether the best text has many different characters, but no words and no drawing.
func (t *trial) isList() bool { return len(t.high) >= minListBytes && t.isLoose() }

// isListOfSigns spots what a list of an alphabet's letters often becomes in the wrong page.
func (t *trial) isListOfSigns() bool {
	words := t.texts[0].wording()
	return t.isList() && words.signs > words.odd
}

// isLoose reports whether the best text is single bytes that make no words and no drawing. Which
// page suits those best is a matter of chance.
func (t *trial) isLoose() bool {
	best := t.texts[0]
	words := best.wording()
	return best.isSingleByte() && words.real == 0 && !words.isDrawing()
}

// hasSignsForLetters reports whether the best text lists letters and has signs, where a page
// that fits the bytes better has only letters.
func (t *trial) hasSignsForLetters() bool {
	best := t.texts[0]
	words := best.wording()
	if !words.listsLetters() || words.signs == 0 {
		return false
	}
	return slices.ContainsFunc(t.texts[1:], func(other *text) bool {
		return other.likelihood > best.likelihood && other.wording().signs == 0
	})
}

// isHyphenation reports whether most words have a digit against a letter, as TeX's patterns do.
func (s *sample) isHyphenation() bool {
	withDigits := 0
	for _, word := range s.words {
		if slices.ContainsFunc(s.bytes(word), isDigit) {
			withDigits++
		}
	}
	return len(s.words) >= minPatterns && 2*withDigits > len(s.words)
}

// withoutDigits returns a sample of the same words, less their digits.
func (s *sample) withoutDigits() *sample {
	bare := &sample{high: s.high, partial: s.partial}
	for _, word := range s.words {
		start := len(bare.data)
		for _, b := range s.bytes(word) {
			if !isDigit(b) {
				bare.data = append(bare.data, b)
			}
		}
		bare.words = append(bare.words, span{start, len(bare.data)})
		bare.data = append(bare.data, '\n')
	}
	return bare
}

// isChartOf reports whether the file is such a chart, and e has a character for each of its bytes.
func (t *trial) isChartOf(e *charset.Encoding) bool {
	return t.isCodeChart() && e.SingleByte() && e.ASCIICompatible() && t.appearanceIn(e).damaged == 0
}
