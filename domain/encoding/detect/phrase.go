package detect

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

const (
	phraseReach    = 48 // bytes on each side of a word
	maxNearbyWords = 24

	// Nearby words may be identifiers or names, so their hints are limited.
	maxNearbyWordHint = 5 * nat
	maxPhraseCost     = 8 * nat
)

// phraseCosts prices the languages by the ASCII words that stand beside the
// sampled ones. They tell "è" in an Italian phrase from "č" in a Czech one.
func (p *pricer) phraseCosts(s *sample) ngram.Costs {
	var hints ngram.Costs
	for _, word := range s.nearbyWords() {
		p.letters = append(p.letters[:0], ngram.Boundary)
		for _, b := range word {
			p.letters = append(p.letters, ngram.Fold(rune(b)))
		}
		p.letters = append(p.letters, ngram.Boundary)
		p.Price(&p.run, p.letters)
		// English appears in files of every language, so only a better fit than English counts.
		for i := range p.Languages {
			hints[i] += min(max(0, p.run[p.english]-p.run[i]), maxNearbyWordHint)
		}
	}
	var costs ngram.Costs
	strongest := slices.Max(hints[:])
	for i, hint := range hints {
		costs[i] = min(strongest-hint, maxPhraseCost)
	}
	return costs
}

// nearbyWords returns distinct ASCII words from the phrases around the sampled words.
func (s *sample) nearbyWords() [][]byte {
	var found [][]byte
	for _, word := range s.words {
		phrase := s.bytes(s.widen(word, phraseReach, inPhrase))
		for _, field := range bytes.FieldsFunc(phrase, isPhraseBreak) {
			repeated := slices.ContainsFunc(found, func(other []byte) bool { return bytes.EqualFold(field, other) })
			if len(field) < 2 || charset.ASCIIPrefix(field) < len(field) || repeated {
				continue
			}
			found = append(found, field)
			if len(found) == maxNearbyWords {
				return found
			}
		}
	}
	return found
}

// widen extends a word by up to reach bytes on each side, stopping at a byte that is not wanted.
func (s *sample) widen(word span, reach int, wanted func(byte) bool) span {
	start, end := word.start, word.end
	for start > max(0, word.start-reach) && wanted(s.data[start-1]) {
		start--
	}
	for end < min(len(s.data), word.end+reach) && wanted(s.data[end]) {
		end++
	}
	return span{start, end}
}

func inPhrase(b byte) bool {
	return b >= utf8.RuneSelf || isASCIILetter(b) || b == ' ' || b == ',' || b == '-' || b == '%' || b == ':'
}

func isPhraseBreak(r rune) bool { return r < utf8.RuneSelf && !isASCIILetter(byte(r)) }
