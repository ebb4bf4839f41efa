package textfile

import (
	"bytes"
	"fmt"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace/conventions"
)

// This file deals with a change to the encoding that a file names for itself.

// ownChoice returns the encoding in which the tools for a file read a text that starts so, if that shows it.
func ownChoice(name string, head []byte) (conventions.Choice, bool) {
	if own, ok := declare.First(name, head); ok {
		return conventions.Choice{Label: charset.Label{Encoding: own.Encoding}, Source: own.Source}, true
	}
	choice := conventions.Choice{Label: charset.Label{Encoding: charset.UTF8}, Source: "the kind of file"}
	return choice, toolchain.Source{Name: name}.IsUTF8UnlessDeclared()
}

// redeclared returns the encoding that a new head gives the file, if it had another and does not have that one.
func (f *File) redeclared(head []byte) (conventions.Choice, bool) {
	if f.BOM || f.Assumed || !f.Encoding.ASCIICompatible() {
		return conventions.Choice{}, false
	}
	after, ok := ownChoice(f.Path.Base(), head)
	if !ok || after.Encoding == f.Encoding || !after.Encoding.ASCIICompatible() {
		return conventions.Choice{}, false
	}
	before, _ := ownChoice(f.Path.Base(), f.Head())
	return after, before.Encoding != after.Encoding
}

// redeclaredNote warns of an edit after which the file's tools would misread it. The edit itself
// may be the first step of a conversion, so it is not refused.
func (f *File) redeclaredNote(after *text.Document) string {
	choice, changed := f.redeclared(after.AppendText(nil, text.Span{End: headBytes}))
	if !changed || bytes.Equal(choice.Encoding.Decode(nil, bytes.Join(after.Source(), nil)), after.Text()) {
		return ""
	}
	return fmt.Sprintf("the file is still %s, but its tools will now read it as %s, so convert it to that", f.Encoding, choice.Encoding)
}
