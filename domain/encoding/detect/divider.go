package detect

import (
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

const (
	// evidentUTF8 is how many continuation bytes a line of valid UTF-8 needs for chance to be ruled out.
	evidentUTF8 = 10
	// A shorter line must cost this much less as UTF-8, or the lower amount if the file has an evident one.
	loneUTF8Lead    = 6 * nat
	furtherUTF8Lead = 2 * nat
	// clearLead is how far a line's best reading must be ahead, for the next not to be a rival.
	clearLead = 4 * nat
)

// A divider finds the lines of a legacy file that are in UTF-8 or another code page.
type divider struct {
	pricer
	data     []byte
	around   Surroundings // may be nil
	main     *page
	language int // of the file as a whole

	// otherPages says that lines are tried in other code pages, and not only in UTF-8.
	otherPages bool

	valid    []span          // lines that are valid UTF-8
	familiar pairSet         // of the lines that fit the main page
	unfit    map[string]bool // the lines that do not
	// tried counts the lines that made little sense in the main page, and were tried in the others.
	tried    int
	nonsense int // how many of those made no sense at all
	suspects []suspect
	misfits  []misfit
	compared []span // lines to read in the main page's siblings
}

func (d *divider) bytes(line span) []byte { return d.data[line.start:line.end] }

// chooseLanguage finds the file's language among those of all the pages that give its text, and
// makes the main page one that has it. Beside Turkish files, Italian is named Windows-1254, and
// as Turkish its lines would read better in other pages.
func (d *divider) chooseLanguage(equivalent []*charset.Encoding) {
	if !d.otherPages {
		return
	}
	r := d.read(d.main, sampleOf(d.data))
	d.language = d.languageOf(r)
	for _, e := range equivalent {
		if p := d.find(e); p != nil && p.isSingleByte() {
			r.pages = append(r.pages, p)
		}
	}
	language := d.languageOf(r)
	twin := r.pages[slices.IndexFunc(r.pages, func(p *page) bool { return p.isUsedFor(language) })]
	// Detection has seen only the start of a long file.
	if twin != d.main && twin.agrees(d.main, d.data) {
		d.main = twin
		d.language = language
	}
}

// survey passes over the file once. It asks the model only about lines whose pairs of bytes are
// new, so its work soon ends however large the file is.
func (d *divider) survey() {
	for line := range highLines(d.data) {
		if utf8.Valid(d.bytes(line)) {
			d.valid = append(d.valid, line)
		} else {
			d.examine(line)
		}
	}
}

func sampleOf(data []byte) *sample {
	return takeSample(data, charset.ASCIIPrefix(data), quickSample)
}

// read prices a sample in one page.
func (p *pricer) read(in *page, s *sample) *reading {
	r := &reading{pages: []*page{in}, priorCost: costOf(in.prior)}
	for _, word := range s.words {
		p.charge(r, s.bytes(word))
	}
	return r
}

// costIn is what a sample costs in a page, however common that page is.
func (p *pricer) costIn(in *page, s *sample) ngram.Cost {
	r := p.read(in, s)
	return r.total() - r.priorCost
}

func isEvidentUTF8(line []byte) bool {
	return utf8.Valid(line) && len(line)-utf8.RuneCount(line) >= evidentUTF8
}

// evidentUTF8Sections is for a file in a page that the model does not know, and cannot compare with UTF-8.
func evidentUTF8Sections(data []byte) (sections []Section) {
	for line := range highLines(data) {
		if isEvidentUTF8(data[line.start:line.end]) {
			sections = append(sections, Section{Start: line.start, End: line.end, Encoding: charset.UTF8, Evident: true})
		}
	}
	return sections
}

// utf8Sections judges the lines that are valid UTF-8. A word or two can be so by chance.
func (d *divider) utf8Sections() []Section {
	d.valid = slices.DeleteFunc(d.valid, d.isValidByChance)
	isEvident := func(line span) bool { return isEvidentUTF8(d.bytes(line)) }
	needed := loneUTF8Lead
	if slices.ContainsFunc(d.valid, isEvident) {
		needed = furtherUTF8Lead
	}
	var sections []Section
	leads := map[string]ngram.Cost{}
	for _, line := range d.valid {
		section := Section{Start: line.start, End: line.end, Encoding: charset.UTF8, Evident: isEvident(line)}
		lead := needed
		if !section.Evident {
			lead = d.utf8Lead(sampleOf(d.bytes(line)), leads)
		}
		if lead < needed {
			section.Encoding = d.main.encoding
			section.Rivals = []*charset.Encoding{charset.UTF8}
		}
		if lead > needed-clearLead {
			sections = append(sections, section)
		} else {
			d.examine(line)
		}
	}
	return sections
}

// isValidByChance reports whether a line of valid UTF-8 is also whole characters of EUC, and no
// words in UTF-8. The rows of a table of characters often are.
func (d *divider) isValidByChance(line span) bool {
	raw := d.bytes(line)
	belowEUC := func(b byte) bool { return utf8.RuneSelf <= b && b < lowestEUC }
	if d.main.isSingleByte() || slices.ContainsFunc(raw, belowEUC) || !d.main.encoding.Valid(raw) {
		return false
	}
	s := sampleOf(raw)
	return !d.wordingOf(d.read(d.find(charset.UTF8), s), s).proves()
}

// utf8Lead is how much less a line costs as UTF-8. known remembers that for each word.
func (d *divider) utf8Lead(line *sample, known map[string]ngram.Cost) ngram.Cost {
	var total ngram.Cost
	for _, word := range line.words {
		lead, ok := known[string(line.bytes(word))]
		if !ok {
			alone := &sample{data: line.data, words: []span{word}}
			lead = d.costIn(d.main, alone) - d.costIn(d.find(charset.UTF8), alone)
			known[string(line.bytes(word))] = lead
		}
		total += lead
	}
	return total
}

// A pairSet holds pairs of neighbouring bytes, of which one is outside ASCII.
type pairSet [1 << 16 / 64]uint64

// coversMostOf reports whether the set has two thirds of a line's pairs. In a single-byte page it
// must also have each of the line's bytes.
func (s *pairSet) coversMostOf(line []byte, in *page) bool {
	line = line[charset.ASCIIPrefix(line):]
	if in.isSingleByte() && len(line) > 1 && s.coversAllOf(line) {
		return true
	}
	all, known := 0, 0
	for pair := range pairsOf(line, in) {
		all++
		if s[pair/64]>>(pair%64)&1 != 0 {
			known++
		} else if in.isSingleByte() && s.lacks(byte(pair>>8)) {
			return false
		}
	}
	return 3*known > 2*all
}

// coversAllOf settles most lines of a single-byte page. It is quick because no branch depends on a byte.
func (s *pairSet) coversAllOf(line []byte) bool {
	var missing uint64
	for i := 1; i < len(line); i++ {
		pair := uint16(line[i-1])<<8 | uint16(line[i])
		isHigh := uint64(pair >> 15)
		missing |= isHigh &^ (s[pair/64] >> (pair % 64))
	}
	return missing == 0
}

// lacks reports whether no pair starts with this byte.
func (s *pairSet) lacks(first byte) bool {
	const words = 256 / 64
	return [words]uint64(s[int(first)*words:]) == [words]uint64{}
}

func (s *pairSet) lacksByteOf(line []byte) bool {
	return slices.ContainsFunc(line, func(b byte) bool { return b >= utf8.RuneSelf && s.lacks(b) })
}

func (s *pairSet) add(line []byte, in *page) {
	for pair := range pairsOf(line, in) {
		s[pair/64] |= 1 << (pair % 64)
	}
}

// pairsOf yields each high byte with the byte after it. In a double-byte page, those are the characters.
func pairsOf(line []byte, in *page) iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for i := charset.ASCIIPrefix(line); i+1 < len(line); i++ {
			if line[i] < utf8.RuneSelf {
				continue
			}
			if !yield(uint16(line[i])<<8 | uint16(line[i+1])) {
				return
			}
			if !in.isSingleByte() {
				i++
			}
		}
	}
}
