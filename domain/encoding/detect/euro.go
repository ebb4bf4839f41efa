package detect

import (
	"regexp"
	"slices"
	"sync"
)

// amount matches a euro sign where it is surely the currency.
var amount = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\d[a-z]?|%[a-z]) ?€|€ ?%[\d.a-z]|€\d|€ \d+[.,]|\b(?:[ie]n|em) €|\(€\)|(?i)euro`)
})

// restsOnEuroSign reports whether the best text differs from the Western one only by a "€" that
// prices nothing. It may well be "¤", which programs use as a mark.
func (t *trial) restsOnEuroSign() bool {
	in := t.bestPage()
	if in == nil || in.agrees(loadModel().western, t.high) {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(t.high), func(b byte) bool { return in.glyphs[b].char == '€' })
	if !in.agrees(loadModel().western, others) {
		return false
	}
	for excerpt := range t.excerpts {
		if amount().Match(in.encoding.Decode(nil, excerpt)) {
			return false
		}
	}
	return true
}
