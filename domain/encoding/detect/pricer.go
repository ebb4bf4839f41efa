package detect

import (
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

const (
	// The extra cost of one word in another language than the file's.
	englishWordCost = 1 * nat
	foreignWordCost = 4 * nat
	// The most that an ASCII letter costs, since an identifier need not be a word at all.
	identifierLetterCost = 4 * nat

	// What it costs to start a word with no space before it.
	eastAsianJoinCost = 2 * nat
	digitJoinCost     = 3 * nat
	camelJoinCost     = 5 * nat
	scriptJoinCost    = 9 * nat

	// rareApostropheCost is added for one inside a word, in a language that does not spell with them.
	rareApostropheCost = 3 * nat

	lowerCaseCost = nat / 2
	titleCaseCost = 5 * nat / 4
	upperCaseCost = 3 * nat
	mixedCaseCost = 7 * nat

	// What a word costs if it is taken for random bytes.
	noiseCost      = 4 * nat
	noiseHighCost  = 11 * nat / 2
	noiseASCIICost = 11 * nat / 2
	// oddWordCost is added for random bytes amid text. No word costs more than that sum, so
	// a single odd word cannot rule an encoding out.
	oddWordCost = 9 * nat
	// damageCost is added for each character that cannot be decoded, or is a user-defined double-byte one.
	damageCost = 5 * nat
)

// A pricer says how unlikely words are. It holds buffers, so each goroutine needs its own.
type pricer struct {
	*model
	speller
	text   []byte
	glyphs []glyph
	word   ngram.Costs
}

// charge adds to r.costs what a word, as r decodes it, costs in each language.
func (p *pricer) charge(r *reading, word []byte) {
	glyphs := p.decode(r.pages[0], word)
	p.word = ngram.Costs{}
	var shared, damaged ngram.Cost
	for i := 0; i < len(glyphs); {
		before := glyphAt(glyphs, i-1)
		g := glyphs[i]
		end := i + 1
		switch {
		case g.script == ngram.NotLetter:
			shared += r.signUses.charge(glyphs, i)
			if g.sign == apostrophe && positionOf(glyphs, i) == inner {
				p.chargeApostrophe()
			}
			if g.char == utf8.RuneError || g.sign == damage && !r.pages[0].isSingleByte() {
				damaged += damageCost
			}
		case before.char == '\\' && g.ascii():
			glyphs[i] = glyph{sign: asciiMark} // An escape, such as \n.
			shared += nat
		default:
			end = i + runLength(glyphs[i:])
			shared += joinCost(before, g) + caseCost(glyphs[i:end])
			if after := glyphAt(glyphs, end); after.sign == digit {
				shared += joinCost(after, glyphs[end-1])
			}
			p.chargeRun(r, glyphs[i:end])
		}
		i = end
	}
	noise := costAsNoise(word)
	for i := range p.Languages {
		r.costs[i] += min(shared+p.word[i], noise+oddWordCost) + damaged
	}
	r.costs[noLanguage] += noise + damaged
}

func (p *pricer) decode(in *page, word []byte) []glyph {
	p.glyphs = p.glyphs[:0]
	if in.isSingleByte() {
		for _, b := range word {
			p.glyphs = append(p.glyphs, in.glyphs[b])
		}
		return p.glyphs
	}
	p.text = in.encoding.Decode(p.text[:0], word)
	for _, r := range string(p.text) {
		p.glyphs = append(p.glyphs, glyphOf(r))
	}
	return p.glyphs
}

// chargeApostrophe adds one that stands inside a word to p.word.
func (p *pricer) chargeApostrophe() {
	for _, language := range p.withoutApostrophes {
		p.word[language] += rareApostropheCost
	}
}

// chargeRun adds the spelling of a run of letters to p.word.
func (p *pricer) chargeRun(r *reading, run []glyph) {
	ascii := p.spell(p.model, run)

	// borrowed is the cost of the run as a word from another language.
	borrowed := min(p.run[p.english], identifierLetterCost*ngram.Cost(len(run))) + englishWordCost
	if !ascii {
		// Only words outside ASCII are sampled, so a language is not charged for having few of them.
		for i, language := range p.Languages {
			p.run[i] -= language.Rarity
		}
		p.discountSyllable(r, run)
		p.run[noLanguage] = ngram.Unseen * ngram.Cost(len(p.letters))
		borrowed = r.cheapest(&p.run) - r.priorCost + foreignWordCost
	}
	for i := range p.Languages {
		p.word[i] += min(p.run[i], borrowed)
	}
}

// discountSyllable lowers p.run for an entry in a table of kana, such as converts them to Latin letters.
// Its rare syllables would otherwise cost more than the common characters that Big5 makes of them.
func (p *pricer) discountSyllable(r *reading, run []glyph) {
	const longest, minInTable = 2, 3
	if len(run) > longest || slices.ContainsFunc(run, func(g glyph) bool { return !g.kana() }) {
		return
	}
	// The kana up to this one have the codes of Korean's letters, which have their tables too.
	if slices.ContainsFunc(run, func(g glyph) bool { return g.char > 'び' }) {
		r.syllables++
	}
	if r.syllables > minInTable {
		p.run[p.japanese] = min(p.run[p.japanese], signInTableCost*ngram.Cost(len(run)))
	}
}

// runLength counts the letters before a sign, another script, or a hump as in camelCase.
func runLength(glyphs []glyph) int {
	n := 1
	for n < len(glyphs) && glyphs[n].script == glyphs[0].script && (!glyphs[n].upper || !glyphs[n-1].lower) {
		n++
	}
	return n
}

// joinCost prices a letter that has no space between it and another word or a number.
func joinCost(other, letter glyph) ngram.Cost {
	switch {
	case other.sign == digit && (letter.spaced() || letter.halfwidth()) && !letter.ascii():
		return digitJoinCost
	case other.script == ngram.NotLetter:
		return 0
	case other.script == letter.script:
		return camelJoinCost
	case other.spaced() && letter.spaced(), other.halfwidth(), letter.halfwidth():
		return scriptJoinCost
	}
	return eastAsianJoinCost
}

// caseCost prices the capitals of a run, in which none follows a small letter.
func caseCost(run []glyph) ngram.Cost {
	upper, lower := 0, 0
	for _, g := range run {
		if g.upper {
			upper++
		} else if g.lower {
			lower++
		}
	}
	switch {
	case upper == 0:
		return lowerCaseCost
	case upper == 1:
		return titleCaseCost
	case lower == 0:
		return upperCaseCost
	}
	return mixedCaseCost
}

func costAsNoise(word []byte) ngram.Cost {
	cost := noiseCost
	for _, b := range word {
		if b < utf8.RuneSelf {
			cost += noiseASCIICost
		} else {
			cost += noiseHighCost
		}
	}
	return cost
}
