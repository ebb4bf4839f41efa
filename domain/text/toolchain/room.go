package toolchain

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"unicode"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

// This file has what all languages share in finding a literal that outgrows its room.

// checkRoom reports a literal that fits in some bytes now, and would not afterwards.
func (in *inspection) checkRoom(literal syntax.Region, content []byte, room int) {
	if size := sizeIn(in.To, content); size > room && sizeIn(in.From, content) <= room {
		in.report(literal.Start, FixedSize, "make more room first", "the literal would take %d bytes, where there is room for %d", size, room)
	}
}

// initialisedLiterals is [inspection.literals], with the end of the code before the "=" of the
// initialiser that each is in, if any. A table's declaration can lie far before its last literal.
func (in *inspection) initialisedLiterals() iter.Seq2[syntax.Region, []byte] {
	return func(yield func(syntax.Region, []byte) bool) {
		var declared []byte
		var code []byte // since the last string, without its comments
		for _, region := range in.regions() {
			switch region.Kind {
			case syntax.Code:
				code = append(code, in.text()[region.Start:region.End]...)
			case syntax.String:
				declared = declaredAfter(declared, code)
				code = code[:0]
				if in.isLiteral(region) && (in.full() || !yield(region, declared)) {
					return
				}
			}
		}
	}
}

// declaredAfter returns the declaration whose initialiser is open after some more code.
func declaredAfter(declared, code []byte) []byte {
	if end := bytes.LastIndexByte(code, ';'); end >= 0 {
		declared = nil
		code = code[end+1:]
	}
	for at := range offsetsOf(code, "=") {
		if startsInitialiser(code[:at], code[at+1:]) {
			declared = bytes.Clone(code[max(at-contextBytes, 0):at])
		}
	}
	return declared
}

// startsInitialiser takes the code on both sides of a "=". It is false for a longer operator, and
// for a value that is neither a literal nor a list.
func startsInitialiser(before, after []byte) bool {
	after = bytes.TrimSpace(after[:min(len(after), contextBytes)])
	if len(before) == 0 || len(after) > 0 && after[0] != '(' {
		return false
	}
	return !bytes.ContainsAny(before[len(before)-1:], "<>:+")
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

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
