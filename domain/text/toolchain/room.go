package toolchain

import (
	"bytes"
	"iter"
	"regexp"
	"slices"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

// This file has what all languages share in finding a literal that outgrows its room.

// checkRoom reports a literal that fits in some bytes now, and would not afterwards.
func (in *inspection) checkRoom(literal syntax.Region, content []byte, room int) {
	if size := sizeIn(in.To, content); size > room && sizeIn(in.From, content) <= room {
		in.report(literal.Start, FixedSize, "make more room first", "the literal would take %d bytes, where there is room for %d", size, room)
	}
}

// A statement is the start of the code between two semicolons.
type statement struct {
	// number is the same for all the literals of one statement.
	number int
	// target is the end of the code before its first "=", or nil if it has none yet.
	target []byte
}

// literalsInStatements is [inspection.literals], with the statement that each is in. A table's
// declaration can lie far before its last literal.
func (in *inspection) literalsInStatements() iter.Seq2[syntax.Region, statement] {
	return func(yield func(syntax.Region, statement) bool) {
		var current statement
		for _, region := range in.regions() {
			text := in.text()[region.Start:region.End]
			if region.Kind == syntax.Code {
				current = current.continuedBy(text)
			} else if in.isLiteral(region) && (in.full() || !yield(region, current)) {
				return
			}
		}
	}
}

// continuedBy returns the statement that is open after some more code.
func (s statement) continuedBy(code []byte) statement {
	if end := bytes.LastIndexByte(code, ';'); end >= 0 {
		s = statement{number: s.number + 1}
		code = code[end+1:]
	}
	if before, _, assigns := bytes.Cut(code, []byte("=")); assigns && s.target == nil {
		s.target = before[max(len(before)-contextBytes, 0):]
	}
	return s
}

// code yields the text that is in no comment or literal.
func (in *inspection) code() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, region := range in.regions() {
			if region.Kind == syntax.Code && !yield(in.text()[region.Start:region.End]) {
				return
			}
		}
	}
}

// A sizedField is a way to declare a text of fixed size right before its value.
type sizedField struct {
	kinds string
	// pattern matches the code before the literal. Its one group is the size.
	pattern func() *regexp.Regexp
}

var sizedFields = []sizedField{
	{kinds: cobolKinds, pattern: pattern(`(?i)\bpic(?:ture)?\s+(?:is\s+)?x\((\d+)\)\s+value\s+(?:is\s+)?$`)},
	{kinds: fortranKinds, pattern: pattern(`(?i)\bcharacter\s*(?:\*|\(\s*(?:len\s*=)?)\s*(\d+)[^\n=/]*[=/]\s*$`)},
}

func (in *inspection) checkSizedFields() {
	i := slices.IndexFunc(sizedFields, func(field sizedField) bool { return in.is(field.kinds) })
	if i < 0 || in.From.UnitSize() > 1 {
		return
	}
	for literal := range in.literals() {
		if match := sizedFields[i].pattern().FindSubmatch(in.before(literal)); match != nil {
			in.checkRoom(literal, in.content(literal, in.text()[literal.Start]), number(string(match[1])))
		}
	}
}
