package textfile

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace"
)

// This file writes new text in the encodings of a mixed file, such as a resource script that names
// a code page for each of its languages.

// sectionsFor returns the parts of c's text that are to be in other encodings than c's. There are none
// if the call names an encoding. existing may be nil.
func (s *Session) sectionsFor(loc workspace.Location, existing *File, c Composition) []detect.Section {
	if s.named.Encoding != nil || !c.Encoding.ASCIICompatible() {
		return nil
	}
	isUTF8 := c.BOM || existing != nil && !existing.Assumed && existing.Encoding == charset.UTF8
	if !isUTF8 && obeysPragmas(loc) {
		if declared := existing.followingPragmas(c.text); declared != nil {
			return declared
		}
	}
	if existing == nil || existing.Encoding != c.Encoding {
		return nil
	}
	return existing.keptLines(c.text)
}

func obeysPragmas(loc workspace.Location) bool {
	return toolchain.Source{Name: loc.Path.Base()}.IsForResourceCompiler()
}

// followingPragmas returns the sections of the file's new text, if its pragmas name several pages. f may be nil.
func (f *File) followingPragmas(content string) []detect.Section {
	sections := detect.DeclaredSections([]byte(content))
	actual := f.actualPages()
	for i, section := range sections {
		sections[i].Encoding = cmp.Or(actual[section.Encoding], section.Encoding)
	}
	return sections
}

// keptLines returns the lines of the file's new text that it now has in another narrow encoding, and only in that.
func (f *File) keptLines(content string) (sections []detect.Section) {
	if len(f.Sections()) == 0 {
		return nil
	}
	old := f.Document()
	encodings := map[string]*charset.Encoding{}
	at := 0
	for line := range strings.Lines(string(old.Text())) {
		if body := withoutEnding(line); !charset.IsASCII(body) && encodings[body] != f.Encoding {
			encodings[body] = old.EncodingAt(at)
		}
		at += len(line)
	}
	at = 0
	for line := range strings.Lines(content) {
		if kept := encodings[withoutEnding(line)]; kept != nil && kept != f.Encoding && kept.ASCIICompatible() {
			sections = append(sections, detect.Section{Start: at, End: at + len(line), Encoding: kept})
		}
		at += len(line)
	}
	return sections
}

func withoutEnding(line string) string { return strings.TrimRight(line, text.CRLF) }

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

// encodeSections encodes each section of content in its own encoding, and the rest in the file's. It
// returns the sections as they lie in the result, once a BOM of some size is put before it.
func encodeSections(encoding *charset.Encoding, bomSize int, content string, sections []detect.Section) ([]byte, []detect.Section, error) {
	if len(sections) == 0 {
		data, err := text.Encode(encoding, content, text.Position{Line: 1, Column: 1})
		return data, nil, err
	}
	var data []byte
	var encoded []detect.Section
	line := 1
	for _, part := range withGaps(sections, encoding, len(content)) {
		lines := content[part.Start:part.End]
		raw, err := text.Encode(part.Encoding, lines, text.Position{Line: line, Column: 1})
		if err != nil {
			return nil, nil, err
		}
		start := bomSize + len(data)
		encoded = append(encoded, detect.Section{Start: start, End: start + len(raw), Encoding: part.Encoding})
		data = append(data, raw...)
		line += strings.Count(lines, text.LF)
	}
	return data, encoded, nil
}

// withGaps adds sections in an encoding between and around some others, so that they cover a text of this size.
func withGaps(sections []detect.Section, encoding *charset.Encoding, size int) (all []detect.Section) {
	at := 0
	for _, section := range sections {
		all = append(all, detect.Section{Start: at, End: section.Start, Encoding: encoding}, section)
		at = section.End
	}
	return append(all, detect.Section{Start: at, End: size, Encoding: encoding})
}

// requirePragmasFollowed refuses a change that adds a pragma, and text under it in another page.
func (f *File) requirePragmasFollowed(before, after *text.Document) error {
	if f.session.named.Encoding != nil || after.Encoding() == charset.UTF8 || !obeysPragmas(f.Location) {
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
