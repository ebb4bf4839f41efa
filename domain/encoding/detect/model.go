package detect

import (
	_ "embed" // for model.bin
	"math"
	"slices"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// modelData is written by tools/genmodel, from the sources in model.sum.
//
//go:embed model.bin
var modelData string

// model is what is known of languages, and of the encodings that they are saved in.
type model struct {
	*ngram.Table
	english, japanese  int
	withoutApostrophes []int
	pages              []*page
	western, central   *page // Windows-1252 and Windows-1250
}

// A page is an encoding that the model can recognise.
type page struct {
	encoding *charset.Encoding
	prior    float64     // its share of all legacy files
	uses     []use       // their priors add up to the page's
	glyphs   *[256]glyph // nil unless every character is one byte
}

// A use is a language as saved in some page.
type use struct {
	language int
	prior    float64
	cost     ngram.Cost // the prior, as a cost
}

// noLanguage stands for bytes that are not text, or not in any encoding that the
// model knows. All pages read those equally well, so the answer is ambiguous.
const noLanguage = ngram.MaxLanguages - 1

// loadTable is much quicker than loadModel, and is enough to tell text from binary data.
var loadTable = sync.OnceValue(func() *ngram.Table {
	table, err := ngram.Open(modelData)
	if err != nil {
		panic(err) // The build is broken.
	}
	return table
})

var loadModel = sync.OnceValue(func() *model {
	m := &model{Table: loadTable()}
	m.english = m.language("en")
	m.japanese = m.language("ja")
	for _, tag := range languagesWithoutApostrophes {
		m.withoutApostrophes = append(m.withoutApostrophes, m.language(tag))
	}
	for _, group := range languageGroups {
		for _, language := range group.languages {
			for _, encoding := range group.encodings {
				m.page(charset.MustLookup(encoding.name)).addUse(m.language(language.name), language.weight*encoding.weight)
			}
			m.page(charset.UTF8).addUse(m.language(language.name), language.weight*damagedUTF8Weight)
		}
	}
	m.western = m.find(charset.MustLookup("windows-1252"))
	m.central = m.find(charset.MustLookup("windows-1250"))
	total := 0.0
	for _, p := range m.pages {
		p.addUse(noLanguage, p.prior*noLanguageShare)
		total += p.prior
	}
	for _, p := range m.pages {
		p.normalise(total)
	}
	return m
})

func (m *model) language(tag string) int {
	i := slices.IndexFunc(m.Languages, func(l ngram.Language) bool { return l.Tag == tag })
	if i < 0 {
		panic("the model lacks the language " + tag)
	}
	return i
}

// find returns the page for e, or nil.
func (m *model) find(e *charset.Encoding) *page {
	if i := slices.IndexFunc(m.pages, func(p *page) bool { return p.encoding == e }); i >= 0 {
		return m.pages[i]
	}
	return nil
}

// page finds or adds the page for e.
func (m *model) page(e *charset.Encoding) *page {
	if p := m.find(e); p != nil {
		return p
	}
	p := newPage(e)
	m.pages = append(m.pages, p)
	return p
}

func newPage(e *charset.Encoding) *page {
	p := &page{encoding: e}
	if e.SingleByte() {
		p.glyphs = new([256]glyph)
		for b := range p.glyphs {
			for c := range e.Chars([]byte{byte(b)}) {
				p.glyphs[b] = glyphOf(c.Rune)
			}
		}
	}
	return p
}

func (p *page) isLegacy() bool { return p.encoding != charset.UTF8 }

func (p *page) isSingleByte() bool { return p.glyphs != nil }

func (p *page) isUsedFor(language int) bool {
	return slices.ContainsFunc(p.uses, func(u use) bool { return u.language == language })
}

// oddsAgainst is how often the languages of other are saved in p, for each time that they are in
// other, up to 1. It is 0 if either page is nil.
func (p *page) oddsAgainst(other *page) float64 {
	if p == nil || other == nil {
		return 0
	}
	shared := 0.0
	for _, u := range p.uses {
		if other.isUsedFor(u.language) {
			shared += u.prior
		}
	}
	return min(1, shared/other.prior)
}

func (p *page) addUse(language int, weight float64) {
	p.prior += weight
	p.uses = append(p.uses, use{language: language, prior: weight})
}

// normalise turns weights into priors, given the weight of all pages.
func (p *page) normalise(total float64) {
	p.prior /= total
	for i := range p.uses {
		u := &p.uses[i]
		u.prior /= total
		u.cost = costOf(u.prior)
	}
}

// nat is the unit of costs: a cost of n nats stands for a chance of e to the -n.
const nat = ngram.Nat

func costOf(probability float64) ngram.Cost { return ngram.Cost(-math.Log(probability) * float64(nat)) }
