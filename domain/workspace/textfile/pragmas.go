package textfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
)

// A resource script may name a code page for each of its languages. This file writes new text in
// the page of the pragma above it.

// declaredSections returns the parts of c's text that its pragmas want in other pages. There are
// none if the call names an encoding, or the file is Unicode. existing may be nil.
func (s *Session) declaredSections(existing *File, c Composition) []detect.Section {
	isUTF8 := existing != nil && !existing.Assumed && existing.Encoding == charset.UTF8
	if s.named.Encoding != nil || isUTF8 || c.BOM || !c.Encoding.ASCIICompatible() || !strings.Contains(c.text, detect.PragmaWord) {
		return nil
	}
	sections := detect.DeclaredSections([]byte(c.text))
	actual := existing.actualPages()
	for i, section := range sections {
		sections[i].Encoding = cmp.Or(actual[section.Encoding], section.Encoding)
	}
	return sections
}

// actualPages returns what the text under each false pragma of a file is really in. f may be nil.
func (f *File) actualPages() map[*charset.Encoding]*charset.Encoding {
	if f == nil || f.Assumed {
		return nil
	}
	actual := map[*charset.Encoding]*charset.Encoding{}
	others := f.Sections()
	for _, declared := range detect.DeclaredSections(f.data) {
		for len(others) > 0 && others[0].End <= declared.Start {
			others = others[1:]
		}
		encoding := f.Encoding
		if len(others) > 0 && others[0].Start <= declared.Start {
			encoding = others[0].Encoding
		}
		if encoding != declared.Encoding {
			actual[declared.Encoding] = encoding
		}
	}
	return actual
}

// encodeSections encodes each section of content in its own page, and what comes before them in
// the file's. It returns the sections as they lie in the result.
func encodeSections(encoding *charset.Encoding, content string, sections []detect.Section) ([]byte, []detect.Section, error) {
	lead := content
	if len(sections) > 0 {
		lead = content[:sections[0].Start]
	}
	data, err := text.Encode(encoding, lead, text.Position{Line: 1, Column: 1})
	if err != nil || len(sections) == 0 {
		return data, nil, err
	}
	var encoded []detect.Section
	line := 1 + strings.Count(lead, text.LF)
	for _, section := range sections {
		part := content[section.Start:section.End]
		raw, err := text.Encode(section.Encoding, part, text.Position{Line: line, Column: 1})
		if err != nil {
			return nil, nil, err
		}
		encoded = append(encoded, detect.Section{Start: len(data), End: len(data) + len(raw), Encoding: section.Encoding})
		data = append(data, raw...)
		line += strings.Count(part, text.LF)
	}
	return data, encoded, nil
}

// requirePragmasFollowed refuses a change that adds a pragma, and text under it in another page.
func (s *Session) requirePragmasFollowed(before, after *text.Document) error {
	hasPragma := func(piece []byte) bool { return bytes.Contains(piece, []byte(detect.PragmaWord)) }
	if s.named.Encoding != nil || after.Encoding() == charset.UTF8 || !slices.ContainsFunc(after.Source(), hasPragma) {
		return nil
	}
	oldText, newText := before.Text(), after.Text()
	sections := detect.DeclaredSections(newText)
	if len(sections) <= len(detect.DeclaredSections(oldText)) {
		return nil
	}
	oldLines := map[string]bool{}
	for line := range strings.Lines(string(oldText)) {
		oldLines[line] = true
	}
	for _, section := range sections {
		at := section.Start
		for line := range strings.Lines(string(newText[section.Start:section.End])) {
			if written := after.EncodingAt(at); !oldLines[line] && !writeAlike(written, section.Encoding, line) {
				return fault.New(fault.Encoding, "line %d would be written in %s, under a pragma that says %s; add the pragma first, and its text in another call",
					after.LineNumber(at), written, section.Encoding)
			}
			at += len(line)
		}
	}
	return nil
}

func writeAlike(a, b *charset.Encoding, line string) bool {
	inA, errA := a.Encode(nil, line)
	inB, errB := b.Encode(nil, line)
	return errA == nil && errB == nil && bytes.Equal(inA, inB)
}
