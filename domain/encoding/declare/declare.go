// Package declare finds and updates the places where a file names its own encoding, such as an XML
// declaration or a compiler directive.
package declare

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Window is how far into a file a declaration is looked for, to tell the file's encoding.
const Window = 4096

// Declaration is one place where a text names its encoding.
type Declaration struct {
	// Encoding is nil if the name is not one that is known here.
	Encoding *charset.Encoding
	// Source says what kind of declaration it is, for messages.
	Source string
	// Start and End are the offsets of the name.
	Start, End int

	syntax *syntax
}

// First returns the known encoding that a file declares at its head. The head must be
// ASCII-compatible, and may have a UTF-8 BOM. Without a name, the file may be of any kind.
func First(name string, data []byte) (Declaration, bool) {
	head := data[:min(len(data), Window)]
	for _, found := range find(syntaxesFor(kindOf(name), head), head) {
		// A name at the edge of the window may be the start of another.
		isKnown := found.Encoding != nil && found.End < Window
		if isKnown && (found.syntax.covers == nil || found.syntax.covers(data)) {
			return found, true
		}
	}
	return Declaration{}, false
}

// All returns every declaration in a file, the weightiest first.
func All(name string, text []byte) []Declaration {
	return append(find(syntaxesFor(kindOf(name), text), text), findForEditors(text)...)
}

// NameFor returns the name by which this declaration's reader knows an encoding. It reports
// false if the reader has none, or the declaration cannot be changed by itself.
func (d Declaration) NameFor(to *charset.Encoding, withBOM bool) (string, bool) {
	if d.Encoding == nil && d.syntax.extensible {
		return "", false
	}
	name := d.syntax.dialect.spell(to, withBOM)
	return name, name != ""
}

// Binding reports whether the reader decodes the file as declared even if the text is then
// nonsense, and stores the result. Such a declaration can be wrong on purpose.
func (d Declaration) Binding() bool { return d.syntax.binding }

// ForEditor reports whether only an editor reads the declaration.
func (d Declaration) ForEditor() bool { return d.syntax == localVariables || d.syntax == modeline }

func kindOf(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// syntaxesFor returns the ways in which a file of this kind, which starts so, can declare its encoding.
func syntaxesFor(kind string, start []byte) []*syntax {
	head := bytes.TrimPrefix(start[:min(len(start), Window)], charset.UTF8.BOM())
	markup := markupOf(kind, head)
	var found []*syntax
	for _, s := range syntaxes() {
		switch {
		case !s.appliesTo(kind), s.markup && markup == noMarkup:
		case s.markup && markup == webPage:
			inPage := *s
			inPage.anywhere = true
			found = append(found, &inPage)
		default:
			found = append(found, s)
		}
	}
	return found
}

func find(candidates []*syntax, text []byte) []Declaration {
	body := bytes.TrimPrefix(text, charset.UTF8.BOM())
	offset := len(text) - len(body)
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(s *syntax) bool { return !s.mayBeIn(body) })
	if len(candidates) == 0 {
		return nil
	}
	if !slices.ContainsFunc(candidates, func(s *syntax) bool { return s.anywhere }) {
		body = body[:min(len(body), Window)]
	}
	lower := charset.LowerASCII(body)
	var all []Declaration
	taken := map[int]bool{}
	for _, s := range candidates {
		for start, end := range s.names(body, lower) {
			found := Declaration{Encoding: s.dialect.read(string(lower[start:end])), Source: s.source, Start: offset + start, End: offset + end, syntax: s}
			if !taken[start] && (found.Encoding != nil || s.certain || s.extensible) {
				taken[start] = true
				all = append(all, found)
			}
		}
	}
	return all
}

// Updater returns a function that makes a file's declarations name another encoding. It is given
// the text in order, in pieces of whole lines. A declaration with no name for that encoding stays.
func Updater(name string, to *charset.Encoding, withBOM bool) func(piece []byte) []byte {
	kind := kindOf(name)
	var candidates []*syntax
	started := false
	return func(piece []byte) []byte {
		if !started {
			candidates = syntaxesFor(kind, piece)
			started = true
		}
		found := append(find(candidates, piece), findForEditors(piece)...)
		candidates = slices.DeleteFunc(candidates, func(s *syntax) bool { return !s.followsThrough(kind) })
		return respell(piece, found, to, withBOM)
	}
}

func respell(text []byte, found []Declaration, to *charset.Encoding, withBOM bool) []byte {
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b Declaration) int { return cmp.Compare(a.Start, b.Start) })
	var out []byte
	done := 0
	for _, d := range found {
		name, ok := d.NameFor(to, withBOM)
		if !ok || d.Encoding == to || d.Start < done {
			continue
		}
		if isUpperCase(text[d.Start:d.End]) && !d.syntax.dialect.exactCase {
			name = strings.ToUpper(name)
		}
		out = append(out, text[done:d.Start]...)
		out = append(out, name...)
		done = d.End
	}
	return append(out, text[done:]...)
}

func isUpperCase(name []byte) bool {
	return bytes.Equal(name, bytes.ToUpper(name)) && !bytes.Equal(name, bytes.ToLower(name))
}
