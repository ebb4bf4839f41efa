package detect

import (
	"math"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// temperature divides the costs, to make the model less sure of itself. The model assumes that words
// are independent and resemble its training text, and neither is quite true.
const temperature = 1.25

// settledShare is the probability at which a larger sample is no longer worth taking.
const settledShare = 0.995

// asLegacy reads data with the language model. data[from] is its first byte outside ASCII.
func asLegacy(data []byte, from int, mayBeUTF8 bool, around Surroundings) Result {
	return legacyTrial(data, from, mayBeUTF8, around).decide()
}

func legacyTrial(data []byte, from int, mayBeUTF8 bool, around Surroundings) *trial {
	p := &pricer{model: loadModel()}
	s := takeSample(data, from, quickSample)
	t := &trial{data: data, around: around, texts: p.texts(s, mayBeUTF8), evidence: "letter statistics"}
	t.rank()
	isTable := s.partial && s.isPaired() && !t.texts[0].wording().proves()
	if isTable || s.partial && t.share(t.texts[0]) < settledShare {
		deeper := thoroughSample
		deeper.spread = isTable
		s = takeSample(data, from, deeper)
		t.texts = p.texts(s, mayBeUTF8)
	}
	// Signs often touch digits and letters seldom do, so the digits would favour a page that has signs.
	if s.isHyphenation() && !s.isPaired() {
		t.rank()
		if best := t.texts[0]; best.isSingleByte() && best.wording().real == 0 {
			t.texts = p.texts(s.withoutDigits(), mayBeUTF8)
		}
	}
	t.excerpts = s.excerpts
	t.high = s.high
	t.shape = s.shape()
	return t
}

// texts returns the distinct texts that the sample could plausibly be.
func (p *pricer) texts(s *sample, mayBeUTF8 bool) []*text {
	readings := p.raceAll(s, mayBeUTF8)
	if s.isCharacterLiteral() {
		for _, r := range readings {
			r.asCharacterLiteral(s.high[0])
		}
	}
	var phrase ngram.Costs
	if len(readings) > 1 || len(readings[0].pages) > 1 {
		phrase = p.phraseCosts(s)
	}

	var texts []*text
	base := readings[0].total()
	for _, group := range s.groupByText(readings) {
		same := &text{noise: group[0].isNoise(), fluent: group[0].isFluent(s), orderly: group[0].beatsChance()}
		same.wording = sync.OnceValue(func() wording { return p.wordingOf(group[0], s) })
		for _, r := range group {
			r.addTo(same, &phrase, base)
		}
		texts = append(texts, same)
	}
	return texts
}

// addTo adds the reading's encodings to t.
func (r *reading) addTo(t *text, phrase *ngram.Costs, base ngram.Cost) {
	commonest := r.commonest()
	inCommonest := r.likelihoodIn(commonest, phrase, base)
	for _, p := range r.pages {
		likelihood := inCommonest
		if p != commonest {
			likelihood = r.likelihoodIn(p, phrase, base)
		}
		if p.isMarginalBeside(commonest) {
			likelihood = min(likelihood, inCommonest)
		}
		t.add(p.encoding, p.prior, likelihood)
	}
}

// likelihoodIn turns the costs in a page's languages into one likelihood. It subtracts base from
// each cost so that the result does not underflow.
func (r *reading) likelihoodIn(p *page, phrase *ngram.Costs, base ngram.Cost) float64 {
	weight := 0.0
	for _, u := range p.uses {
		cost := r.costs[u.language] + phrase[u.language] - base
		weight += u.prior * math.Exp(-float64(cost)/float64(nat)/temperature)
	}
	return weight / p.prior
}
