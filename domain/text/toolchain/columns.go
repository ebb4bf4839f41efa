package toolchain

import (
	"bytes"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// A fixedForm is a language whose compilers count columns in bytes.
type fixedForm struct {
	kinds string
	// indicator is the offset of the column that marks a comment with one of commentMarks.
	indicator    int
	commentMarks string
	// remark starts a comment after code.
	remark string
	// lastColumn is where code ends. What follows it is a sequence number.
	lastColumn int
	// width is as long as a line gets, with that number.
	width int
}

var fixedForms = []fixedForm{
	{kinds: "f for f77 ftn", commentMarks: "Cc*!", remark: "!", lastColumn: 72, width: 80},
	{kinds: "f90 f95 f03 f08", commentMarks: "!", remark: "!", lastColumn: 132, width: 132},
	{kinds: cobolKinds, indicator: 6, commentMarks: "*/", remark: "*>", lastColumn: 72, width: 80},
	{kinds: "rpg rpgle sqlrpgle", indicator: 6, commentMarks: "*", remark: "//", lastColumn: 80, width: 112},
	{kinds: "jcl", indicator: 2, commentMarks: "*", lastColumn: 71, width: 80},
}

func (in *inspection) checkColumns() {
	for _, form := range fixedForms {
		if in.is(form.kinds) && in.To.UnitSize() == 1 && in.From.UnitSize() == 1 && in.keepsTo(form) {
			in.checkLines(form)
		}
	}
}

// keepsTo is false for a file in free form, or one that is built with longer lines allowed.
func (in *inspection) keepsTo(form fixedForm) bool {
	if in.headHas("format free") || in.headHas("format is free") || in.headHas(">>source free") || in.headHas(`format"free"`) || in.headHas("**free") {
		return false
	}
	for offset, line := range in.lines() {
		if len(line) > form.width && utf8.RuneCount(in.codeOf(form, offset, line)) > form.width {
			return false
		}
	}
	return true
}

// codeOf returns a line without its comment.
func (in *inspection) codeOf(form fixedForm, offset int, line []byte) []byte {
	start := []rune(string(line[:min(len(line), utf8.UTFMax*(form.indicator+1))]))
	if len(start) > form.indicator && bytes.ContainsRune([]byte(form.commentMarks), start[form.indicator]) {
		return nil
	}
	if at := bytes.LastIndex(line, []byte(form.remark)); form.remark != "" && at >= 0 && in.regionAt(offset+at).Kind == syntax.Comment {
		line = line[:at]
	}
	return bytes.TrimRight(line, " \t")
}

func (in *inspection) checkLines(form fixedForm) {
	const cure = "split or shorten the line first"
	for offset, line := range in.lines() {
		if charset.ASCIIPrefix(line) == len(line) {
			continue
		}
		margin := in.prefixOf(line, form.indicator)
		area := in.prefixOf(in.codeOf(form, offset, line), form.lastColumn)
		code := bytes.TrimRight(area, " ")
		switch {
		case sizeIn(in.To, margin) != sizeIn(in.From, margin):
			in.report(offset, FixedColumn, "keep to ASCII in the first columns", "column %d would move", form.indicator+1)
		case len(code) == 0:
		case sizeIn(in.To, code) > form.lastColumn:
			in.report(offset, FixedColumn, cure, "code would reach column %d, and the compiler stops at %d", sizeIn(in.To, code), form.lastColumn)
		case len(bytes.TrimRight(line, " ")) > len(area) && sizeIn(in.From, area) == form.lastColumn && sizeIn(in.To, area) < form.lastColumn:
			in.report(offset, FixedColumn, "delete the sequence number first", "what follows column %d would move into the code", form.lastColumn)
		}
	}
}

// prefixOf returns the characters of a line that lie in its first columns, before the conversion.
func (in *inspection) prefixOf(line []byte, columns int) []byte {
	end := 0
	for end < len(line) && columns > 0 {
		_, size := utf8.DecodeRune(line[end:])
		columns -= sizeIn(in.From, line[end:end+size])
		end += size
	}
	return line[:end]
}
