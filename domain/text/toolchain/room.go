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

// An initialiser is the value that a declaration gives, such as a table.
type initialiser struct {
	// number is the same for all the literals of one initialiser.
	number int
	// declared is the end of the code before its "=". It is nil outside any initialiser.
	declared []byte
	// isList says that the value starts with a bracket.
	isList bool
	// position counts the strings since the last brace.
	position int
}

// initialisedLiterals is [inspection.literals], with the initialiser that each is in. A table's
// declaration can lie far before its last literal.
func (in *inspection) initialisedLiterals() iter.Seq2[syntax.Region, initialiser] {
	return func(yield func(syntax.Region, initialiser) bool) {
		var current initialiser
		var code []byte // since the last string, without its comments
		for _, region := range in.regions() {
			switch region.Kind {
			case syntax.Code:
				code = append(code, in.text()[region.Start:region.End]...)
			case syntax.String:
				current = current.after(code)
				code = code[:0]
				if in.isLiteral(region) && (in.full() || !yield(region, current)) {
					return
				}
				current.position++
			}
		}
	}
}

// after returns the initialiser that is open after some more code.
func (i initialiser) after(code []byte) initialiser {
	if end := bytes.LastIndexByte(code, ';'); end >= 0 {
		i = initialiser{number: i.number + 1}
		code = code[end+1:]
	}
	for at := range offsetsOf(code, "=") {
		if startsInitialiser(code[:at], code[at+1:]) {
			i = initialiser{number: i.number + 1, declared: bytes.Clone(code[max(at-contextBytes, 0):at])}
			i.isList = len(bytes.TrimSpace(code[at+1:])) > 0
		}
	}
	if bytes.ContainsAny(code, "{}") {
		i.position = 0
	}
	return i
}

// startsInitialiser takes the code on both sides of a "=". It is false for a longer operator, for
// C's .member = "…", and for a value that is neither a literal nor a list.
func startsInitialiser(before, after []byte) bool {
	after = bytes.TrimSpace(after[:min(len(after), contextBytes)])
	if len(before) == 0 || len(after) > 0 && after[0] != '{' && after[0] != '(' {
		return false
	}
	name := bytes.TrimSpace(before[max(len(before)-contextBytes, 0):])
	isMember := bytes.HasSuffix(bytes.TrimRightFunc(name, isInName), []byte("."))
	return !isMember && !bytes.ContainsAny(before[len(before)-1:], "=!<>:+|&")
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
