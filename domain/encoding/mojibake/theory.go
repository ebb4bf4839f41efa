package mojibake

import (
	"bytes"
	"math"
	"slices"
)

const (
	maxAccepted = 8
	// clearLead is how far a layer must be ahead of one that gives other text.
	clearLead = 2 * nat
	// A misreading whose evidence is all one character needs more of it, and a rare one is rejected.
	oneCharacterCost      = 4 * nat
	maxOneCharacterRarity = 15 * nat
	// soundWordCost is for changing a word that is sound as it stands.
	soundWordCost = 10 * nat
	// impossible is the cost of a word that a layer cannot have given.
	impossible cost = 1 << 30
)

// A theory is a layer as tried on the whole text.
type theory struct {
	*candidate
	matchesLanguage bool      // the ungarbled words are in its language
	outcomes        []outcome // for each form
	score           float64   // in nats; it must be positive for the theory to be accepted
}

// An outcome is what a theory makes of a form.
type outcome struct {
	text     []byte // nil if unchanged or impossible
	partial  bool
	typeset  bool // the form could also be sound typography
	cost     cost
	evidence cost
	gain     cost // over the best explanation so far
}

// acceptTheories returns the theories that improve the text. Each must explain something that the
// earlier ones do not.
func (d *document) acceptTheories() []*theory {
	var accepted []*theory
	for len(accepted) < maxAccepted {
		var tried []*theory
		for _, n := range d.findCandidates(accepted) {
			tried = append(tried, d.try(n))
		}
		t := winner(tried)
		if t == nil {
			break
		}
		accepted = append(accepted, t)
		for i, o := range t.outcomes {
			if f := &d.forms[i]; o.cost < f.best {
				f.best = o.cost
				f.explained = !o.partial
				f.partial = o.partial
			}
		}
	}
	return accepted
}

// winner returns the best theory with a positive score. It passes over a theory if a rival that is
// nearly as good repairs the same words differently.
func winner(tried []*theory) *theory {
	var best *theory
	for _, t := range tried {
		doubted := slices.ContainsFunc(tried, func(rival *theory) bool {
			return rival.score > t.score-nats(clearLead) && rival.rarity <= t.rarity+3*nat && t.contradicts(rival)
		})
		if t.score > 0 && !doubted && (best == nil || t.score > best.score) {
			best = t
		}
	}
	return best
}

// contradicts reports whether the rival repairs differently most of the words that support t.
func (t *theory) contradicts(rival *theory) bool {
	balance := 0
	for i, o := range t.outcomes {
		switch other := rival.outcomes[i]; {
		case o.evidence <= 0:
		case other.evidence > 0 && !bytes.Equal(o.text, other.text):
			balance++
		default:
			balance--
		}
	}
	return balance > 0
}

// try applies a candidate to every form, and scores the result.
func (d *document) try(n *candidate) *theory {
	t := &theory{candidate: n, outcomes: make([]outcome, len(d.forms))}
	rarity := n.rarity
	t.matchesLanguage = n.isLegacy() && d.isWrittenIn(n)
	if t.matchesLanguage {
		rarity -= sameLanguageDiscount
	}
	for i := range d.forms {
		t.outcomes[i] = d.outcome(t, &d.forms[i])
	}
	if n.saved != nil && n.opened != nil {
		d.discountOwnSpelling(t)
		if !t.matchesLanguage && d.restsOnOneCharacter(t) {
			if rarity >= maxOneCharacterRarity {
				t.score = math.Inf(-1)
				return t
			}
			rarity += oneCharacterCost
		}
	}
	var evidence []float64
	for _, line := range d.lines {
		if e := d.evidence(t, line); e != 0 {
			evidence = append(evidence, e)
		}
	}
	t.score = combinedOdds(evidence) - nats(rarity)
	return t
}

func (d *document) outcome(t *theory, f *form) outcome {
	text, penalty, ok := t.undo(make([]byte, 0, len(f.text)), f.text)
	switch {
	case !ok:
		return outcome{cost: impossible, evidence: -impossible, gain: -impossible}
	case bytes.Equal(text, f.text):
		return outcome{cost: f.asIs}
	}
	own, couldBeSound := d.costAsOwnWord(t.layer, f)
	r := repair{form: f, layer: t.layer, text: text, penalty: penalty, Appraisal: d.appraiser.Appraise(text)}
	o := outcome{text: text, partial: penalty > 0, cost: r.cost(t.language), evidence: r.evidence(t.language)}
	if d.isPunctuation(&r) {
		o.evidence = f.best - o.cost
	}
	if t.isLegacy() {
		if r.hasLookAlikes() {
			o.cost = min(o.cost, f.asIs) // The rest of the line decides.
		}
		credit := d.credit(t, &r)
		o.cost -= credit
		o.evidence += credit
	} else if couldBeSound && (own < r.In[t.language] || r.isRareSigns()) {
		// A word of Thai, Chinese or Ukrainian can be valid UTF-8 by chance.
		o.cost = max(o.cost, f.asIs) + soundWordCost
		o.evidence = min(o.evidence, 0)
	} else if t.opened != nil && t.opened.isTypeset(f.text) {
		gain := d.typesetGain(&r)
		o.typeset = true
		o.cost = max(o.cost, f.asIs-gain)
		o.evidence = min(o.evidence, max(gain, 0))
	} else if n := extraSequences(text); n > 0 && !o.partial {
		o.cost = min(o.cost, f.asIs) - n*sequenceCredit
	}
	o.gain = f.best - o.cost
	if f.explained && !t.isLegacy() && !o.partial {
		o.evidence = max(o.evidence, 0) // Similar pages repair most words alike, so this is no evidence against it.
	}
	return o
}

// evidence is how strongly a line supports the theory, in nats.
func (d *document) evidence(t *theory, line []word) float64 {
	whole, part := t.weigh(line, func(w word) cost {
		if w.repeat {
			return min(t.outcomes[w.form].evidence, 0)
		}
		return t.outcomes[w.form].evidence
	})
	if whole == 0 {
		return 0
	}
	evidence := max(whole, part)
	isSmallRepair := func(w word) bool {
		o := t.outcomes[w.form]
		return o.evidence > 0 && changesFewLetters(d.forms[w.form].text, o.text)
	}
	if t.isLegacy() && evidence > 0 && slices.ContainsFunc(line, isSmallRepair) {
		evidence -= nats(d.nearbyWordsCost(line, t.language))
	}
	return evidence
}

// mixedLineCost prices, in nats, a line that is only garbled in part. It is higher
// for a legacy page, which some part of a long line may fit by chance.
func (l *layer) mixedLineCost() float64 {
	if l.isLegacy() {
		return 6
	}
	return 3
}

// weigh returns the total weight of a line's words, and that of its best run of words less the cost of
// a mixed line. Both are in nats.
func (t *theory) weigh(line []word, weight func(word) cost) (whole, part float64) {
	part = math.Inf(-1)
	run := 0.0
	for _, w := range line {
		n := nats(weight(w))
		whole += n
		run = max(run, 0) + n
		if n != 0 {
			part = max(part, run-t.mixedLineCost())
		}
	}
	return whole, part
}

// combinedOdds turns the evidence of each line into the log odds that some lines are garbled. It tries
// several shares of garbled lines and keeps the best. So the more correct lines there are, the more
// evidence a single odd line needs.
func combinedOdds(evidence []float64) float64 {
	const decisive = 30 // nats, from which the other term is lost in rounding
	best := math.Inf(-1)
	for share := 0.98; share*float64(len(evidence)) > 0.3; share /= 3 {
		sum := 0.0
		garbled := math.Log(share)
		sound := math.Log1p(-share)
		for _, e := range evidence {
			switch {
			case e > decisive:
				sum += garbled + e
			case e < -decisive:
				sum += sound
			default:
				sum += math.Log(1 - share + share*math.Exp(e))
			}
		}
		best = max(best, sum)
	}
	return best
}

func nats(c cost) float64 { return float64(c) / float64(nat) }
