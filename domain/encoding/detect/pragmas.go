package detect

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A Windows resource script may change its code page for each language that it holds.
var codePagePragma = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t]*#[ \t]*pragma[ \t]+code_page[ \t]*\([ \t]*(\d+)[ \t]*\)`)
})

// DeclaredSections returns what lies under each code_page pragma, if they name several pages.
func DeclaredSections(data []byte) []Section {
	var sections []Section
	for from := 0; ; {
		// A search is quickest for text that starts with a rare byte.
		at := bytes.Index(data[from:], []byte("_page"))
		if at < 0 {
			break
		}
		start := from + bytes.LastIndexByte(data[from:from+at], '\n') + 1
		line, _, _ := bytes.Cut(data[start:], []byte{'\n'})
		from = start + len(line)
		match := codePagePragma().FindSubmatch(line)
		if match == nil {
			continue
		}
		if e, err := charset.Lookup(string(match[1])); err == nil && e.ASCIICompatible() {
			if len(sections) > 0 {
				sections[len(sections)-1].End = start
			}
			sections = append(sections, Section{Start: start, End: len(data), Encoding: e, Declared: true})
		}
	}
	if !slices.ContainsFunc(sections, func(s Section) bool { return s.Encoding != sections[0].Encoding }) {
		return nil
	}
	return sections
}

// pragmaSections is DeclaredSections, corrected where the bytes do not bear a pragma out.
func pragmaSections(data []byte) []Section {
	sections := DeclaredSections(data)
	for i, s := range sections {
		found := s.detect(data)
		if found.Assumed || found.Binary || slices.Contains(found.Equivalent, s.Encoding) {
			continue
		}
		sections[i].Encoding = found.Encoding
		if found.Ambiguous || found.Doubtful {
			sections[i].Rivals = found.encodings()[1:]
		}
	}
	return sections
}

// byFirstPragma judges a file with several code pages on its first section that is not ASCII.
func byFirstPragma(data []byte) (Result, bool) {
	for _, s := range DeclaredSections(head(data, mixedWindow)) {
		if found := s.detect(data); !found.Assumed && !found.Binary {
			found.Equivalent = nil // They may read the other sections differently.
			return found, true
		}
	}
	return Result{}, false
}

func (s Section) detect(data []byte) Result {
	return Detect(data[s.Start:s.End], declared{Encoding: s.Encoding, Source: "#pragma code_page"})
}

// declared is surroundings that say one thing.
type declared Declaration

func (d declared) Declarations() []Declaration { return []Declaration{Declaration(d)} }

func (declared) Neighbours() []Vote { return nil }
