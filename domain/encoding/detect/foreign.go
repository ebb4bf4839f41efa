package detect

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// This file finds the lines of a legacy file that are in a second code page.

const (
	// maxTried is how many odd lines are tried in every page.
	maxTried = 256
	// maxForeign is how many other code pages one file may have.
	maxForeign = 4
	// foreignLineCost comes off what each line gains by another code page, and foreignPageCost off
	// the sum.
	foreignLineCost = 5 * nat
	foreignPageCost = 9 * nat
	// In a table or a dictionary most lines are odd, and some make a word in any page. So beyond
	// the first few, each odd line that a page does not explain counts against it, unless others
	// gain more than strongGain.
	freeUnexplained = 4
	unexplainedCost = 3 * nat
	strongGain      = 20 * nat
	// maxAssigned is how many lines are priced in each page. After those, a line that is much like the
	// main page's is taken to be in it, and as many others are priced. The pages are all rivals for the rest.
	maxAssigned = 50_000
)

// A suspect is a line that is real words in another page.
type suspect struct {
	span
	gains map[*page]ngram.Cost // how much less it costs there
}

// examine tries a line in the other pages, unless it is much like those that fit the main one.
func (d *divider) examine(line span) {
	raw := d.bytes(line)
	if !d.otherPages {
		return
	}
	if hasOnlyWesternSigns(raw, d.main) {
		d.noteMisfit(line, d.western)
		return
	}
	if hasQuotesOfDOS(raw, d.main) {
		d.noteMisfit(line, d.find(charset.MustLookup("ibm850")))
		return
	}
	if d.tried == maxTried || d.familiar.coversMostOf(raw, d.main) || d.unfit[string(raw)] {
		return
	}
	if len(d.compared) < maxCompared || d.familiar.lacksByteOf(raw) {
		d.compared = append(d.compared, line)
	}
	if d.fits(line) {
		d.familiar.add(raw, d.main)
	} else {
		d.unfit[string(raw)] = true
	}
}

// fits reports whether the main page reads a line well, or no other does much better. If not, it
// notes the line as a suspect, a misfit or both.
func (d *divider) fits(line span) bool {
	s := sampleOf(d.bytes(line))
	s.words = slices.DeleteFunc(s.words, func(word span) bool { return d.hasOnlyApostrophes(s.bytes(word)) })
	if margin := d.leadOfUTF8Words(s) - legibleLead; margin > 0 {
		d.misfits = append(d.misfits, misfit{span: line, rival: d.find(charset.UTF8), margin: margin})
		d.tried++
		return false
	}
	if rival := d.latinRival(s); rival != nil {
		d.noteMisfit(line, rival)
		d.tried++
		return false
	}
	if len(s.words) == 0 || d.makesSense(s) {
		return true
	}
	// However badly the main page reads it, another gains only what makes it better than random bytes.
	asMain := d.read(d.main, s)
	noise := asMain.costs[noLanguage]
	asIs := min(asMain.costs[d.language], asMain.costs[d.languageOf(asMain)]+foreignWordCost, noise+foreignWordCost)
	if !d.main.isSingleByte() && 3*asIs < 2*noise {
		return true
	}
	d.tried++
	others := slices.DeleteFunc(d.race(s, (*page).isLegacy), func(r *reading) bool { return d.isAsMain(r, s) })
	gains := d.gainsOf(others, s, asIs-foreignLineCost)
	if gains != nil {
		d.suspects = append(d.suspects, suspect{span: line, gains: gains})
	}
	isMisfit := d.noteIfMisfit(line, s, others, asIs, isNonsense(s, asIs, noise) || d.hasWedgedSign(s))
	return gains == nil && !isMisfit
}

// isAsMain reports whether a reading gives a line the text that the main page does, as GB18030 does for GBK.
func (d *divider) isAsMain(r *reading, s *sample) bool {
	return slices.Contains(r.pages, d.main) || !d.main.isSingleByte() && s.agree(d.main.encoding, r.pages[0].encoding)
}

// makesSense reports whether a line is real words or a drawing in the main page.
func (d *divider) makesSense(s *sample) bool {
	w := d.wordingIn(d.main, d.language, s)
	isWords := w.real > 2*(w.odd+w.spelled) && w.real > w.signs
	return w.isDrawing() || isWords && (w.signs == 0 || !d.hasWedgedSign(s))
}

// hasOnlyApostrophes spots a word of Uzbek or the like, whose apostrophes are letters in other pages.
func (d *divider) hasOnlyApostrophes(word []byte) bool {
	isOther := func(b byte) bool {
		return b >= utf8.RuneSelf && !strings.ContainsRune("‘’´", d.main.glyphs[b].char)
	}
	return d.main.isSingleByte() && !slices.ContainsFunc(word, isOther)
}

// gainsOf returns how far below limit a line's cost is in each page, or nil if none makes words of it.
func (d *divider) gainsOf(others []*reading, s *sample, limit ngram.Cost) map[*page]ngram.Cost {
	gains := map[*page]ngram.Cost{}
	proven := false
	for _, r := range others {
		gain := limit - r.costs[d.languageOf(r)]
		if gain <= 0 {
			continue
		}
		// A long run of East Asian letters is one word, which a rare letter spoils. In an alphabetic
		// file it needs no such proof, unless it may be a list of that alphabet's letters.
		longRun := gain > strongGain && d.main.isSingleByte() && !r.pages[0].isSingleByte() && !r.signUses.has(rareSign)
		proven = proven || longRun && !d.hasOnlyLetters(s) || d.wordingOf(r, s).provesLine()
		for _, p := range r.pages {
			gains[p] = gain
		}
	}
	if !proven {
		return nil
	}
	return gains
}

func (d *divider) hasOnlyLetters(s *sample) bool {
	return !slices.ContainsFunc(s.high, func(b byte) bool { return d.main.glyphs[b].script == ngram.NotLetter })
}

// score is how strongly the suspects show that the file has lines in a page.
func (d *divider) score(p *page) ngram.Cost {
	var all, strong ngram.Cost
	unexplained := d.tried - freeUnexplained
	for _, s := range d.suspects {
		if gain := s.gains[p]; gain > 0 {
			all += gain
			strong += max(0, gain-strongGain)
			unexplained--
		}
	}
	all -= unexplainedCost * ngram.Cost(max(0, unexplained))
	return max(all, strong) - foreignPageCost - costOf(p.prior)
}

// foreignPages returns the pages that the suspects prove. Each must explain lines that the earlier
// ones do not.
func (d *divider) foreignPages() (proven []*page) {
	for len(d.suspects) > 0 && len(proven) < maxForeign {
		best := slices.MaxFunc(d.pages, func(a, b *page) int { return int(d.score(a) - d.score(b)) })
		if d.score(best) <= 0 {
			break
		}
		proven = append(proven, best)
		for _, s := range d.suspects {
			explained := s.gains[best]
			for p := range s.gains {
				s.gains[p] -= explained
			}
		}
	}
	return proven
}

// foreignSections returns the lines that are, or may be, in another code page. Where two sections
// cover one line, the first holds.
func (d *divider) foreignSections() []Section {
	var sections []Section
	proven := d.foreignPages()
	if len(proven) > 0 {
		sections = d.assign(append([]*page{d.main}, proven...))
	}
	return slices.Concat(sections, d.misfitSections(), d.siblingSections())
}

// A pricedLine has a line's cost in each page that the file may have.
type pricedLine struct {
	span
	costs []ngram.Cost
}

func (l pricedLine) cheapest() int { return slices.Index(l.costs, slices.Min(l.costs)) }

// assign gives each line to the page that reads it best. The first page is the main one.
func (d *divider) assign(pages []*page) []Section {
	lines, counts := d.priceLines(pages)
	var sections []Section
	for n, line := range lines {
		// A line in doubt is more likely to be in the page that has more lines.
		for i, count := range counts {
			if n < 2*maxAssigned {
				line.costs[i] += costOf(float64(count+1) / float64(len(lines)+len(pages)))
			}
		}
		if section := d.sectionOf(line, pages); section.Encoding != d.main.encoding || section.Rivals != nil {
			sections = append(sections, section)
		}
	}
	return sections
}

// priceLines prices the legacy lines, and counts how many each page reads best.
func (d *divider) priceLines(pages []*page) (lines []pricedLine, counts []int) {
	counts = make([]int, len(pages))
	for at := range highLines(d.data) {
		if utf8.Valid(d.bytes(at)) || len(lines) >= maxAssigned && d.familiar.coversMostOf(d.bytes(at), d.main) {
			continue
		}
		line := pricedLine{span: at, costs: make([]ngram.Cost, len(pages))}
		if len(lines) < 2*maxAssigned {
			s := sampleOf(d.bytes(at))
			for i, p := range pages {
				r := d.read(p, s)
				line.costs[i] = r.costs[d.languageOf(r)]
			}
			counts[line.cheapest()]++
		}
		lines = append(lines, line)
	}
	return lines, counts
}

func (d *divider) sectionOf(line pricedLine, pages []*page) Section {
	raw := d.bytes(line.span)
	best := line.cheapest()
	text := pages[best].encoding.Decode(nil, raw)
	section := Section{Start: line.start, End: line.end, Encoding: pages[best].encoding}
	for i, p := range pages {
		same := slices.Equal(p.encoding.Decode(nil, raw), text)
		if same && i == 0 {
			section.Encoding = p.encoding
		}
		if !same && line.costs[i]-line.costs[best] < clearLead {
			section.Rivals = append(section.Rivals, p.encoding)
		}
	}
	return section
}
