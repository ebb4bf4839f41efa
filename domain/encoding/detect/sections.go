package detect

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A Section is lines of a file that are not, or may not be, in the encoding of the rest.
type Section struct {
	Start, End int // offsets in the file
	// Encoding is the best reading. It is the file's own only if there are Rivals.
	Encoding *charset.Encoding
	// Rivals are other encodings that the lines could well be in.
	Rivals []*charset.Encoding
	// Evident says that the bytes leave no doubt, as in a long line of valid UTF-8.
	Evident bool
	// Declared says that the file itself names the encoding of these lines.
	Declared bool
}

// Divide returns the sections of a file, in order. found is what [Detect] said of the same data.
// Most files have none. around may be nil.
//
// It is apart from Detect because it looks at every line.
func Divide(data []byte, found Result, around Surroundings) []Section {
	switch {
	case found.Binary:
		return nil
	case found.Encoding == charset.UTF16LE:
		return narrowSections(data, around)
	case !found.Encoding.ASCIICompatible():
		return nil
	}
	wide := wideSections(data)
	sections := slices.Concat(wide, divideNarrow(blanked(data, wide), found, around))
	slices.SortStableFunc(sections, func(a, b Section) int { return cmp.Compare(a.Start, b.Start) })
	return joined(sections)
}

func divideNarrow(data []byte, found Result, around Surroundings) []Section {
	isUTF8 := found.Encoding == charset.UTF8
	if isUTF8 && !found.Assumed {
		if found.Confidence == certain && !found.BOM {
			return nil
		}
		return legacyLines(data, around)
	}
	if declared := pragmaSections(data); declared != nil {
		return slices.DeleteFunc(declared, func(s Section) bool { return s.Encoding == found.Encoding && s.Rivals == nil })
	}
	if isUTF8 {
		return nil
	}
	m := loadModel()
	main := m.find(found.Encoding)
	if main == nil {
		return evidentUTF8Sections(data)
	}
	d := divider{
		pricer: pricer{model: m}, data: data, around: around, main: main, language: noLanguage,
		otherPages: !found.Ambiguous && (found.Proven || !found.Doubtful), unfit: map[string]bool{},
	}
	d.chooseLanguage(found.Equivalent)
	d.survey()
	sections := d.utf8Sections()
	return renamed(append(sections, d.foreignSections()...), d.main.encoding, found.Encoding)
}

// renamed puts one encoding in the place of another.
func renamed(sections []Section, from, to *charset.Encoding) []Section {
	for i, s := range sections {
		if s.Encoding == from {
			sections[i].Encoding = to
		}
		if at := slices.Index(s.Rivals, from); at >= 0 {
			s.Rivals[at] = to
		}
	}
	return sections
}

// joined merges neighbouring sections that say the same, and drops any that overlaps an earlier one.
func joined(sections []Section) []Section {
	var merged []Section
	for _, s := range sections {
		if len(merged) == 0 {
			merged = append(merged, s)
			continue
		}
		last := &merged[len(merged)-1]
		switch {
		case s.Start < last.End:
		case s.Start == last.End && s.Encoding == last.Encoding && slices.Equal(s.Rivals, last.Rivals):
			last.End = s.End
			last.Evident = last.Evident || s.Evident
		default:
			merged = append(merged, s)
		}
	}
	return merged
}

// blanked returns data with empty lines in the place of some sections, so that offsets stay.
func blanked(data []byte, sections []Section) []byte {
	if len(sections) == 0 {
		return data
	}
	data = bytes.Clone(data)
	for _, s := range sections {
		for i := s.Start; i < s.End; i++ {
			data[i] = '\n'
		}
	}
	return data
}

// highLines yields the lines that have a byte outside ASCII. The others take almost no time.
func highLines(data []byte) iter.Seq[span] {
	return func(yield func(span) bool) {
		for from := 0; ; {
			at := from + charset.ASCIIPrefix(data[from:])
			if at == len(data) {
				return
			}
			rest, _, _ := bytes.Cut(data[at:], []byte{'\n'})
			line := span{from + bytes.LastIndexByte(data[from:at], '\n') + 1, min(at+len(rest)+1, len(data))}
			if !yield(line) {
				return
			}
			from = line.end
		}
	}
}

// legacyLines finds the lines of a UTF-8 file that are in a code page. A line that is partly
// UTF-8 is damaged instead.
func legacyLines(data []byte, around Surroundings) []Section {
	if utf8.Valid(data) {
		return nil
	}
	var sections []Section
	var together []byte
	for line := range highLines(data) {
		raw := data[line.start:line.end]
		if utf8.Valid(raw) || !isWhollyLegacy(raw) {
			continue
		}
		sections = append(sections, Section{Start: line.start, End: line.end})
		if len(together) < surveyLimit {
			together = append(together, raw...)
		}
	}
	if sections == nil {
		return nil
	}
	found := asLegacy(together, charset.ASCIIPrefix(together), false, around)
	encoding := found.Encoding
	var rivals []*charset.Encoding
	if found.Ambiguous || !found.Proven {
		encoding = charset.UTF8
		rivals = found.encodings()
	}
	for i := range sections {
		sections[i].Encoding = encoding
		sections[i].Rivals = rivals
	}
	return sections
}

// isWhollyLegacy reports whether what is valid UTF-8 in a line can be so by chance.
func isWhollyLegacy(line []byte) bool {
	census := countUTF8(line)
	return census.valid == 0 || census.stray > 1 && census.stray >= census.valid
}

// encodings returns the best encoding and the other candidates.
func (r Result) encodings() []*charset.Encoding {
	all := []*charset.Encoding{r.Encoding}
	for _, c := range r.Candidates {
		all = append(all, c.Encoding)
	}
	return slices.Compact(all)
}
