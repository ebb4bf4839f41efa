package detect

import (
	"cmp"
	"math"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// A reading is one text that a file may hold, with the pages that give it.
type reading struct {
	pages     []*page
	priorCost ngram.Cost
	// Of the words charged so far:
	costs    ngram.Costs
	signUses signUses
	// syllables counts the words that suggest a table of kana.
	syllables int
}

// cheapest returns the lowest of costs among the reading's languages, with that language's prior.
func (r *reading) cheapest(costs *ngram.Costs) ngram.Cost {
	lowest := ngram.Cost(math.MaxInt32)
	for _, p := range r.pages {
		for _, u := range p.uses {
			lowest = min(lowest, costs[u.language]+u.cost)
		}
	}
	return lowest
}

// commonest returns the page that most files are in.
func (r *reading) commonest() *page {
	return slices.MaxFunc(r.pages, func(a, b *page) int { return cmp.Compare(a.prior, b.prior) })
}

func (r *reading) total() ngram.Cost { return r.cheapest(&r.costs) }

// isNoise reports whether no language explains the words better than random bytes do.
func (r *reading) isNoise() bool {
	total := r.total()
	return slices.ContainsFunc(r.pages, func(p *page) bool {
		return slices.ContainsFunc(p.uses, func(u use) bool { return u.language == noLanguage && r.costs[noLanguage]+u.cost == total })
	})
}

// isFluent reports whether s is many long words, and a language explains them clearly better than random
// bytes do. Old verse and trade terms are like that, though few of their words are usual.
func (r *reading) isFluent(s *sample) bool {
	const muchText, longWord = 64, 6 // in bytes
	size := 0
	for _, word := range s.words {
		size += len(s.bytes(word))
	}
	return size >= max(muchText, longWord*len(s.words)) && 8*r.total() < 7*r.costs[noLanguage]
}

// beatsChance reports whether a language explains the words better than it does common ideographs
// in a random order. Those cost about nine tenths of what random bytes do.
func (r *reading) beatsChance() bool { return 7*r.total() < 6*r.costs[noLanguage] }

// readings groups the pages by what they make of the high bytes of a file.
// Each multi-byte page stands alone until [sample.groupByText]. store has room for a reading of each page.
func (m *model) readings(store []reading, high []byte, admits func(*page) bool) []*reading {
	readings := make([]*reading, 0, len(m.pages))
	for i, p := range m.pages {
		if !admits(p) {
			continue
		}
		at := slices.IndexFunc(readings, func(r *reading) bool { return p.agrees(r.pages[0], high) })
		if at < 0 {
			store[i] = reading{pages: m.pages[i : i+1 : i+1]} // The capacity makes a later append copy.
			readings = append(readings, &store[i])
		} else {
			readings[at].pages = append(readings[at].pages, p)
		}
	}
	for _, r := range readings {
		prior := 0.0
		for _, p := range r.pages {
			prior += p.prior
		}
		r.priorCost = costOf(prior)
	}
	return readings
}

// agrees reports whether two single-byte pages decode all of these bytes alike.
func (p *page) agrees(other *page, high []byte) bool {
	return p.isSingleByte() && other.isSingleByte() &&
		!slices.ContainsFunc(high, func(b byte) bool { return p.glyphs[b].char != other.glyphs[b].char })
}

func (r *reading) surcharge(cost ngram.Cost) {
	for i := range r.costs {
		r.costs[i] += cost
	}
}
