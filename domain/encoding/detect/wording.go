package detect

import (
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

const (
	// minProof is how many bytes of real words show an encoding.
	minProof = 4
	// ampleProof ends the count, since more words would not change the answer.
	ampleProof = 32
	// misplacedWeight is how many bytes of real words make up for one misplaced character.
	misplacedWeight = 8
	// minListLetters is how many letters that make no words are a list of letters.
	minListLetters = 8

	// A real word has this many different letters. East Asian ones say more each.
	minDistinctLetters   = 3
	minDistinctEastAsian = 2
)

// A wording counts what a reading makes of the bytes outside ASCII. Drawings, tables and lone
// letters can look best in any encoding by chance, and real words cannot.
type wording struct {
	real int // bytes of words that are spelled as the language spells
	// spelled counts other letters that stand as words do: among ASCII letters, or between spaces.
	spelled int
	odd     int // the remaining letters, rare signs, and pieces of boxes that join nothing
	drawn   int // signs that carry on a rule, a box or shading
	signs   int
	// misplaced counts the letters and signs, among those above, that stand where text has none.
	misplaced int
}

// proves reports whether the text shows its encoding by itself.
func (w wording) proves() bool { return w.real >= minProof && w.real > w.odd+w.spelled }

// provesLine is proves for one line, which may be a short word but needs to be nearly all words.
func (w wording) provesLine() bool {
	return w.real >= minDistinctLetters && w.real > 2*(w.odd+w.spelled)
}

// isGibberish reports whether the text is mostly letters that make no words.
func (w wording) isGibberish() bool { return w.odd > w.real+w.spelled+w.drawn+w.signs }

// isMarred reports whether the text has more misplaced characters than its real words make up for.
func (w wording) isMarred() bool { return misplacedWeight*w.misplaced > w.real }

// isUnknownLanguage reports whether the text has many words, and the model knows less than half.
// Such a language often has letters of its own in the places of a common page's.
func (w wording) isUnknownLanguage() bool { return w.real >= ampleProof && w.spelled > w.real }

func (w wording) listsLetters() bool { return w.spelled+w.odd >= minListLetters }

func (w wording) isDrawing() bool { return w.drawn > w.odd+w.spelled }

// wordingOf counts the sampled words as r reads them.
func (p *pricer) wordingOf(r *reading, s *sample) wording {
	return p.wordingIn(r.pages[0], p.languageOf(r), s)
}

func (p *pricer) wordingIn(in *page, language int, s *sample) wording {
	var w wording
	for _, word := range s.words {
		p.countWord(&w, p.decode(in, s.bytes(word)), language, s.standsFree(word))
		if w.real >= ampleProof+w.odd+w.spelled {
			break
		}
	}
	if s.spread {
		// A table's words are its headings and keys, which may be the same in several encodings.
		w = wording{odd: w.odd + w.real + w.spelled, drawn: w.drawn, signs: w.signs}
	}
	return w
}

// standsFree reports whether a word has a space on each side.
func (s *sample) standsFree(word span) bool {
	return word.start > 0 && s.data[word.start-1] == ' ' && word.end < len(s.data) && s.data[word.end] == ' '
}

// languageOf returns the real language that suits a reading best.
func (p *pricer) languageOf(r *reading) int {
	var best *use
	for _, page := range r.pages {
		for i := range page.uses {
			u := &page.uses[i]
			if p.isSpoken(u.language) && (best == nil || r.costs[u.language]+u.cost < r.costs[best.language]+best.cost) {
				best = u
			}
		}
	}
	return best.language
}

func (p *pricer) countWord(w *wording, glyphs []glyph, language int, free bool) {
	for i := 0; i < len(glyphs); {
		if glyphs[i].script == ngram.NotLetter {
			w.countSign(glyphs, i)
			i++
			continue
		}
		run := glyphs[i : i+runLength(glyphs[i:])]
		high := highBytes(run)
		isReal := high > 0 && p.isRealWord(run, language)
		if !isReal && isStrayCapital(glyphs, i) {
			w.misplaced++
		}
		switch {
		case high == 0:
		case isReal:
			w.real += max(high, len(run))
		case 2*high <= len(run), free && len(run) == len(glyphs) && isWordShaped(run):
			w.spelled += high
		default:
			w.odd += high
		}
		i += len(run)
	}
}

// isWordShaped tells a word that the model does not know from a table, and from a rule.
func isWordShaped(run []glyph) bool {
	const longest = 12
	return len(run) == 1 || run[0].spaced() && len(run) <= longest && hasDistinct(run, minDistinctLetters)
}

// isStrayCapital spots an accented capital after small ASCII letters, as in "cafÚ". One letter before it
// may be an escape or a prefix.
func isStrayCapital(word []glyph, i int) bool {
	g := word[i]
	isSmall := func(g glyph) bool { return g.lower && g.ascii() }
	inWord := isSmall(glyphAt(word, i-2)) || isSmall(glyphAt(word, i+1))
	return g.upper && !g.ascii() && g.script == ngram.Latin && isSmall(glyphAt(word, i-1)) && inWord
}

// isStraySign spots a sign that is more likely another page's letter: one that text seldom has at
// all, or seldom on that side of a word.
func isStraySign(word []glyph, i int) bool {
	const (
		strayCost = 10 // nats
		// Windows has these seldom used signs where DOS and the Mac have their commonest letters.
		lettersElsewhere = "‚ƒ‡ˆ‰‹›˜"
	)
	g := word[i]
	if g.ascii() || g.sign.draws() {
		return false
	}
	switch {
	case strings.ContainsRune(lettersElsewhere, g.char):
		return true
	case g.char == '¯':
		return glyphAt(word, i+1).char != '¯' // Several underline a heading. One is DOS's closing quote.
	case g.sign == superscript && touchesWord(word, i, -1):
		return strings.ContainsRune("aeiouy", word[i-1].folded) // Polish "Micha³" and Romanian "oraº", but not "Engº"
	case g.char == '‘' && glyphAt(word, i-1).sign == apostrophe:
		return true // Mazovia's "łę"
	}
	at := positionOf(word, i)
	return at == inner && signs[g.sign].at[at] >= strayCost
}

func (w *wording) countSign(word []glyph, i int) {
	_, continues := continuationCost(word, i)
	if !continues && isStraySign(word, i) {
		w.misplaced++
	}
	switch g := word[i]; {
	case g.ascii():
	case continues:
		w.drawn++
	case g.sign == damage, g.sign == rareSign, g.sign == boxJoint && !linesJoin(g.char, glyphAt(word, i+1).char):
		w.odd++
	default:
		w.signs++
	}
}

// highBytes is about how many bytes outside ASCII some characters take in a legacy encoding.
func highBytes(glyphs []glyph) int {
	n := 0
	for _, g := range glyphs {
		switch {
		case g.script == ngram.EastAsian && !g.halfwidth():
			n += 2
		case !g.ascii():
			n++
		}
	}
	return n
}

func (p *pricer) isRealWord(run []glyph, language int) bool {
	needed := minDistinctLetters
	if run[0].script == ngram.EastAsian && !run[0].halfwidth() {
		needed = minDistinctEastAsian
	}
	if !hasDistinct(run, needed) || caseCost(run) == mixedCaseCost {
		return false
	}
	p.spell(p.model, run)
	letterCost := usualLetterCosts[run[0].script]
	// Names are spelled less predictably than other words.
	isName := run[0].upper && 3*highBytes(run) < len(run)
	if isName || run[0].halfwidth() {
		letterCost = usualLetterCosts[ngram.Alphabetic]
	}
	return p.run[language]-p.Languages[language].Rarity <= usualWordCost+letterCost*ngram.Cost(len(run))
}

// hasDistinct reports whether a run has n different letters, for an n of up to minDistinctLetters.
func hasDistinct(run []glyph, n int) bool {
	seen := make([]rune, 0, minDistinctLetters)
	for _, g := range run {
		if !slices.Contains(seen, g.folded) {
			seen = append(seen, g.folded)
		}
		if len(seen) == n {
			return true
		}
	}
	return false
}
