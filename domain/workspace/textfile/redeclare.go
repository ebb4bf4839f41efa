package textfile

import (
	"bytes"
	"fmt"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/workspace/conventions"
)

// This file deals with a change to the encoding that a file names for itself.

// redeclared returns the encoding in which the file's tools would read a new text that starts with
// head. It reports false unless that is a change, and differs from the file's encoding.
func (f *File) redeclared(head []byte) (conventions.Choice, bool) {
	if f.BOM || f.Assumed || !f.Encoding.ASCIICompatible() {
		return conventions.Choice{}, false
	}
	after, shown := conventions.ShownBy(f.Path.Base(), head)
	if !shown || after.Encoding == f.Encoding || !after.Encoding.ASCIICompatible() {
		return conventions.Choice{}, false
	}
	before, shown := conventions.ShownBy(f.Path.Base(), f.Head())
	if !shown {
		// A comment that only looks like a declaration must not take a file out of UTF-8.
		return after, f.Encoding != charset.UTF8
	}
	return after, before.Encoding != after.Encoding
}

// declaredFor returns the encoding that a whole new text changes the file to, if it can be written in that.
func (f *File) declaredFor(content Content) (conventions.Choice, bool) {
	if content.Append {
		return conventions.Choice{}, false
	}
	declared, changed := f.redeclared(headOf(content))
	if !changed {
		return conventions.Choice{}, false
	}
	_, err := declared.Encoding.Encode(nil, content.Text)
	return declared, err == nil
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
