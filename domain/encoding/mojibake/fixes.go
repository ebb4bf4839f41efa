package mojibake

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"
)

const (
	// caution, in nats, favours leaving a line as it is.
	caution = 2
	// maxLineOdds, in nats, limits how much the rest of the text counts for or against a line.
	maxLineOdds = 8
	// typesetLines is how many sound lines all the words that look typeset count as. Garbled text has many such.
	typesetLines = 0.1
	bom          = "\ufeff"
)

// lineOdds returns the log odds against any one line being garbled in the theory's way, judging by the
// whole text. It is negative if nearly all lines are garbled.
func (d *document) lineOdds(t *theory) float64 {
	type weights struct{ whole, part float64 }
	var lines []weights
	looksSound := func(o outcome) bool { return o.typeset && o.gain < 0 }
	leastSound := 0.01
	if slices.ContainsFunc(t.outcomes, looksSound) {
		leastSound = typesetLines
	}
	gain := func(w word) cost {
		if looksSound(t.outcomes[w.form]) {
			return 0
		}
		return t.outcomes[w.form].gain
	}
	for _, line := range d.lines {
		if whole, part := t.weigh(line, gain); whole != 0 {
			lines = append(lines, weights{whole, part})
		}
	}
	// The odds and each line's chance depend on each other, so refine them in turn.
	odds := 0.0
	chance := func(gain float64) float64 { return 1 / (1 + math.Exp(odds-gain)) }
	for range 6 {
		sound, garbled := leastSound, 0.01
		for _, line := range lines {
			sound += 1 - chance(line.whole)
			garbled += chance(max(line.whole, line.part))
		}
		odds = math.Log(sound / garbled)
	}
	return min(max(odds+caution, -maxLineOdds), maxLineOdds)
}

// fixes decides for each word whether it stays or which theory repairs it, and returns the repairs.
func (d *document) fixes(theories []*theory) []Fix {
	if len(theories) == 0 {
		return nil
	}
	div := divider{document: d, theories: theories, lineOdds: []float64{0}}
	for _, t := range theories {
		div.lineOdds = append(div.lineOdds, d.lineOdds(t))
	}
	var fixes []Fix
	for _, line := range d.lines {
		states := div.divide(line)
		for from, to := 0, 0; from < len(line); from = to {
			for to < len(line) && states[to] == states[from] {
				to++
			}
			if state := states[from]; state != unchangedState {
				if fix, ok := d.fix(line[from:to], theories[state-1]); ok {
					fixes = append(fixes, fix)
				}
			}
		}
	}
	return fixes
}

// fix repairs neighbouring words as one span, which starts and ends with a change.
func (d *document) fix(words []word, t *theory) (Fix, bool) {
	start, end := words[0].start, words[0].start
	var text []byte
	for _, w := range words {
		repaired := t.outcomes[w.form].text
		if w.start == 0 || d.text[w.start-1] == '\n' {
			repaired = bytes.TrimPrefix(repaired, []byte(bom))
		} else if string(repaired) == bom {
			repaired = nil // Inside a line, a garbled BOM is probably code that looks for one.
		}
		if repaired == nil {
			repaired = d.text[w.start:w.end]
		}
		text = append(text, d.text[end:w.start]...)
		text = append(text, repaired...)
		end = w.end
	}
	// Trim the characters at both ends that did not change.
	for len(text) > 0 {
		if _, size := utf8.DecodeRune(text); bytes.HasPrefix(d.text[start:end], text[:size]) {
			text = text[size:]
			start += size
		} else if _, size := utf8.DecodeLastRune(text); bytes.HasSuffix(d.text[start:end], text[len(text)-size:]) {
			text = text[:len(text)-size]
			end -= size
		} else {
			break
		}
	}
	return Fix{Start: start, End: end, Text: string(text), Layers: []Misreading{t.Misreading}}, start < end
}

// unchangedState is the state of a word that stays. State n is that of theory n-1.
const unchangedState = 0

// A divider finds the cheapest state for each word of a line, by Viterbi's method.
type divider struct {
	*document
	theories []*theory
	lineOdds []float64 // by state
}

// divide returns the state of each word.
func (v *divider) divide(line []word) []uint8 {
	type row = [maxAccepted + 1]float64
	n := len(v.lineOdds)
	// before[i][s] is the state of word i-1 on the cheapest path that gives word i the state s.
	before := make([][maxAccepted + 1]uint8, len(line))
	var totals row
	copy(totals[:], v.lineOdds)
	for i, w := range line {
		var next row
		for to := range n {
			from := to
			next[to] = totals[to]
			for other := range n {
				if total := totals[other] + v.switchCost(other, to); i > 0 && total < next[to] {
					from = other
					next[to] = total
				}
			}
			before[i][to] = uint8(from)
			next[to] += nats(v.cost(w, to))
		}
		totals = next
	}
	states := make([]uint8, len(line))
	state := uint8(slices.Index(totals[:n], slices.Min(totals[:n])))
	for i := range slices.Backward(line) {
		states[i] = state
		state = before[i][state]
	}
	return states
}

// switchCost prices a change of state inside a line. It is higher for entering a state that is rare in
// the text, and for leaving one that is common.
func (v *divider) switchCost(from, to int) float64 {
	t := v.theories[max(from, to, 1)-1]
	return t.mixedLineCost() + max(0, v.lineOdds[to]) + max(0, -v.lineOdds[from])
}

func (v *divider) cost(w word, state int) cost {
	if state == unchangedState {
		return v.forms[w.form].asIs
	}
	return v.theories[state-1].outcomes[w.form].cost
}
