package detect

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// This file finds the lines that are too short to prove a second code page, but that a conversion
// should not take on trust.

const (
	// Another page must read a line this much better for it to be in doubt. Less will do if the main
	// page makes nonsense of it, which takes minNonsense bytes.
	legibleLead  = 10 * nat
	nonsenseLead = 3 * nat
	minNonsense  = 4
	// mixedProjectLead is how much less lead a page needs, if nearby files have lines in it too.
	mixedProjectLead = 12 * nat
	// The more such lines a file has, the likelier it is that one reads better elsewhere by chance.
	// So each beyond the first few adds this to the lead that is needed.
	oddLineLead = 1 * nat

	// A line is in doubt if this many East Asian letters, each costing rareLetterCost, are wedged
	// into Latin words.
	minWedged      = 2
	rareLetterCost = 16 * nat

	// wordJoiners are the signs that may stand between two letters.
	wordJoiners = "‘’´·–—…\u00a0\u00ad"
)

// A misfit is a line that another page reads better than the main one does.
type misfit struct {
	span
	rival  *page
	margin ngram.Cost // by which it has the lead that is needed
}

// noteMisfit puts a line in doubt, however many other odd lines the file has.
func (d *divider) noteMisfit(line span, rival *page) {
	d.misfits = append(d.misfits, misfit{span: line, rival: rival, margin: math.MaxInt32})
}

// isNonsense reports whether a line is hardly better than random bytes, given its cost in the main
// page and as those. A letter or two say too little.
func isNonsense(s *sample, asIs, noise ngram.Cost) bool {
	size := 0
	for _, word := range s.words {
		size += word.end - word.start
	}
	return size >= minNonsense && len(s.high) > 1 && 10*asIs >= 9*noise
}

// leadOfUTF8Words is how much less the words of a line that are valid UTF-8 cost when read so.
func (d *divider) leadOfUTF8Words(s *sample) ngram.Cost {
	valid := slices.DeleteFunc(slices.Clone(s.words), func(word span) bool { return !utf8.Valid(s.bytes(word)) })
	if len(valid) == 0 || len(valid) == len(s.words) {
		return 0 // A line that is all UTF-8 is judged with the others like it.
	}
	return d.utf8Lead(&sample{data: s.data, words: valid}, map[string]ngram.Cost{})
}

// noteIfMisfit compares a line's cost in the main page with that of its best other reading.
func (d *divider) noteIfMisfit(line span, s *sample, others []*reading, asIs ngram.Cost, nonsense bool) bool {
	if nonsense {
		d.nonsense++
	}
	// A list of letters reads better as signs in many pages.
	isList := len(s.words) >= minNonsense && !slices.ContainsFunc(s.words, func(word span) bool { return word.end-word.start > 1 })
	if isList || len(others) == 0 {
		return false
	}
	cost := func(r *reading) ngram.Cost { return r.costs[d.languageOf(r)] + r.priorCost }
	best := slices.MinFunc(others, func(a, b *reading) int { return cmp.Compare(cost(a), cost(b)) })
	lead := legibleLead
	// Names in Chinese characters are nonsense to the model, so only real words count against them.
	if nonsense && (!d.hasHan(line) || d.wordingOf(best, s).real > 0) {
		lead = nonsenseLead
	} else if d.isWordsOnlyIn(best, s) {
		// Among many odd lines, one makes a word elsewhere by chance.
		lead = min(lead, nonsenseLead+2*costOf(1/float64(d.tried)))
	}
	margin := asIs - cost(best) - lead
	if margin > -mixedProjectLead {
		d.misfits = append(d.misfits, misfit{span: line, rival: best.commonest(), margin: margin})
	}
	return margin > 0
}

// isWordsOnlyIn reports whether another double-byte page makes real words of a line, and the main
// one makes none. Such pages share their codes, so the wrong one gives common characters too.
func (d *divider) isWordsOnlyIn(other *reading, s *sample) bool {
	bothDouble := !d.main.isSingleByte() && !other.pages[0].isSingleByte()
	return bothDouble && d.wordingIn(d.main, d.language, s).real == 0 && d.wordingOf(other, s).provesLine()
}

func (d *divider) hasHan(line span) bool {
	return bytes.ContainsFunc(d.main.encoding.Decode(nil, d.bytes(line)), func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// hasWedgedSign spots a sign inside a word, as in "Gr”áe", which is what Windows makes of DOS's "Größe".
// An operator is as odd at the end of a word of another alphabet, as in "СУК±".
func (d *divider) hasWedgedSign(s *sample) bool {
	for _, word := range s.words {
		glyphs := d.decode(d.main, s.bytes(word))
		for i, g := range glyphs {
			isSign := g.script == ngram.NotLetter && !g.ascii() && !strings.ContainsRune(wordJoiners, g.char)
			isInside := glyphAt(glyphs, i-1).spaced() && glyphAt(glyphs, i+1).spaced()
			endsWord := g.sign == operator && touchesWord(glyphs, i, -1) && !glyphs[i-1].ascii()
			if isSign && (isInside || endsWord) {
				return true
			}
		}
	}
	return false
}

// wedgedRarities counts the rare East Asian letters that touch an ASCII letter, as in "Hu帯n幚".
// A double-byte page makes those of accented letters, in codes that are not its own.
func (d *divider) wedgedRarities(s *sample) (count int) {
	for _, word := range s.words {
		glyphs := d.decode(d.main, s.bytes(word))
		for i, g := range glyphs {
			wedged := glyphAt(glyphs, i-1).script == ngram.Latin || glyphAt(glyphs, i+1).script == ngram.Latin
			if g.script != ngram.EastAsian || g.halfwidth() || !wedged {
				continue
			}
			d.spell(d.model, glyphs[i:i+1])
			if d.run[d.language] >= rareLetterCost {
				count++
			}
		}
	}
	return count
}

// misfitSections leaves each misfit in the main page, with its rival.
func (d *divider) misfitSections() []Section {
	byChance := oddLineLead * ngram.Cost(max(0, d.nonsense-freeUnexplained))
	var sections []Section
	for _, m := range d.misfits {
		if m.margin > byChance || m.margin+mixedProjectLead > byChance && d.isMixedNearby(m.rival) {
			sections = append(sections, d.inDoubt(m.span, m.rival))
		}
	}
	return sections
}

// isMixedNearby reports whether some nearby file has lines in both the main page and another.
// Asking takes time, and only in a double-byte file does a short line often pass for its own.
func (d *divider) isMixedNearby(other *page) bool {
	if d.around == nil || d.main.isSingleByte() {
		return false
	}
	return slices.ContainsFunc(d.around.Neighbours(), func(v Vote) bool {
		return slices.Contains(v.Mixed, d.main.encoding) && slices.Contains(v.Mixed, other.encoding)
	})
}

func (d *divider) inDoubt(line span, rival *page) Section {
	return Section{Start: line.start, End: line.end, Encoding: d.main.encoding, Rivals: []*charset.Encoding{rival.encoding}}
}
