package detect

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// An Appraisal says how unlikely a decoded word is.
type Appraisal struct {
	In      ngram.Costs // its cost in each language, indexed by the numbers from [LanguagesOf]
	Known   ngram.Cost  // the lowest of In
	Unknown ngram.Cost  // its cost in a language that the model lacks
	Usual   ngram.Cost  // most correctly decoded words of this length cost less
	Letters int
}

// Least returns the cost of the word in any language, known or not.
func (a *Appraisal) Least() ngram.Cost { return min(a.Known, a.Unknown) }

// LanguagesOf returns the real languages that are saved in e, without the
// models of letter tables.
func LanguagesOf(e *charset.Encoding) []int {
	m := loadModel()
	var languages []int
	for _, p := range m.pages {
		for _, u := range p.uses {
			if p.encoding == e && m.isSpoken(u.language) {
				languages = append(languages, u.language)
			}
		}
	}
	slices.Sort(languages)
	return slices.Compact(languages)
}

// isSpoken tells a real language from a model of letter tables, and from random bytes.
func (m *model) isSpoken(language int) bool {
	if language == noLanguage {
		return false
	}
	tag := m.Languages[language].Tag
	return !strings.HasSuffix(tag, "-letters") && !strings.HasSuffix(tag, "-codes")
}

// An Appraiser prices decoded words. The zero value is ready. It holds buffers,
// so each goroutine needs its own.
type Appraiser struct {
	speller
	glyphs []glyph
	result Appraisal
}

const (
	wordEndCost   = 2 * nat
	usualWordCost = 4 * nat
	usualSignCost = 6 * nat
)

// usualLetterCosts is what one letter of a correctly decoded word usually costs, by script.
var usualLetterCosts = [...]ngram.Cost{ngram.Latin: 9 * nat / 4, ngram.Alphabetic: 3 * nat, ngram.EastAsian: 7 * nat}

// Appraise prices a word, ignoring a byte order mark before it. The result is valid until the next
// call.
func (a *Appraiser) Appraise(word []byte) *Appraisal {
	m := loadModel()
	common := commonGlyphs()
	a.glyphs = a.glyphs[:0]
	for _, r := range string(bytes.TrimPrefix(word, []byte("\ufeff"))) {
		if int(r) < len(common) {
			a.glyphs = append(a.glyphs, common[r])
		} else {
			a.glyphs = append(a.glyphs, anyGlyphOf(r))
		}
	}
	a.result = Appraisal{Usual: usualWordCost}
	var shared ngram.Cost // the same in every language
	var signs signUses
	glyphs := a.glyphs
	for i := 0; i < len(glyphs); {
		if glyphs[i].script == ngram.NotLetter {
			shared += signs.charge(glyphs, i)
			a.result.Usual += usualSignCost
			i++
			continue
		}
		run := glyphs[i : i+runLength(glyphs[i:])]
		shared += joinCost(glyphAt(glyphs, i-1), run[0]) + caseCost(run)
		a.addRun(m, run)
		i += len(run)
	}
	known := ngram.Cost(math.MaxInt32)
	for i := range m.Languages {
		a.result.In[i] += shared
		known = min(known, a.result.In[i])
	}
	a.result.Known = known
	a.result.Unknown += shared
	return &a.result
}

// addRun adds the cost of a run of letters in one script to the result.
func (a *Appraiser) addRun(m *model, run []glyph) {
	ascii := a.spell(m, run)
	unknown := wordEndCost
	for i, g := range run {
		unknown += unknownCost(glyphAt(run, i-1).folded, g.folded)
	}

	limit := ngram.Cost(math.MaxInt32)
	if ascii {
		limit = min(a.run[m.english]+englishWordCost, unknown)
		unknown = limit
	}
	for i := range m.Languages {
		a.result.In[i] += min(a.run[i], limit)
	}
	a.result.Unknown += unknown
	a.result.Letters += len(run)
	a.result.Usual += usualLetterCosts[run[0].script] * ngram.Cost(len(run))
}

// unknownCost prices a folded letter by the size of its alphabet alone.
func unknownCost(before, r rune) ngram.Cost {
	switch {
	case r < utf8.RuneSelf:
		return 3 * nat
	case r == before:
		return 2 * nat
	case r <= 'ž', 'Ḁ' <= r && r <= 'ỿ': // accented Latin
		return 5 * nat
	case r < 'Ͱ':
		return 8 * nat // African and phonetic letters, and combining accents
	case 'ぁ' <= r && r <= 'ヾ', 'ｦ' <= r && r <= 'ﾟ': // kana
		return 5 * nat
	case r >= '㐀': // Han and Hangul
		return 9 * nat
	case before != ngram.Boundary && before != 0 && areOfTwoAlphabets(before, r):
		return 4*nat + scriptJoinCost
	case 'а' <= r && r <= 'я', 'ά' <= r && r <= 'ώ', 'א' <= r && r <= 'ת', 'ء' <= r && r <= 'ي':
		return 15 * nat / 4 // the basic Cyrillic, Greek, Hebrew and Arabic letters
	case r < 'Ա', 'ٮ' <= r && r < 'ऀ':
		return 7 * nat // letters that only a few languages add to those alphabets
	}
	return 9 * nat / 2
}

// areOfTwoAlphabets goes by their blocks in Unicode. From Ethiopic on, one script can have several.
func areOfTwoAlphabets(a, b rune) bool {
	blockOf := func(r rune) rune {
		const blockBits = 8
		if unicode.Is(unicode.Greek, r) {
			r = 'α' // Its polytonic letters are far from the others.
		}
		return min(r, 'ሀ') >> blockBits
	}
	return blockOf(a) != blockOf(b)
}

// commonGlyphs caches anyGlyphOf for the alphabets up to Thai.
var commonGlyphs = sync.OnceValue(func() *[0xe80]glyph {
	var glyphs [0xe80]glyph
	for r := range glyphs {
		glyphs[r] = anyGlyphOf(rune(r))
	}
	return &glyphs
})

// anyGlyphOf is glyphOf, but also knows the letters that no legacy encoding has.
func anyGlyphOf(r rune) glyph {
	g := glyphOf(r)
	if g.sign != rareSign || !unicode.IsLetter(r) && !unicode.IsMark(r) {
		return g
	}
	g = glyph{char: r, folded: ngram.Fold(r), script: ngram.Alphabetic, upper: unicode.IsUpper(r), lower: unicode.IsLower(r)}
	switch {
	case r < 'ˆ':
		g.script = ngram.Latin
	case r < 'Ͱ':
		return glyphOf(r) // accents that stand alone
	case r >= '㐀':
		g.script = ngram.EastAsian
	}
	return g
}
