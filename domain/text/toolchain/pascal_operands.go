package toolchain

import (
	"slices"
	"sort"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// An operand is what a literal is compared with or assigned to.
type operand struct {
	name string
	// owner is the name before the dot, if there is one.
	owner   string
	indexed bool
	// offset is that of the literal.
	offset int
}

// operandAt returns the operand that comes before the text at an offset and its operator.
func (p *pascalFile) operandAt(offset int) (o operand, found bool) {
	code := p.codeBefore(offset)
	left := strings.TrimRight(strings.TrimSuffix(code, ":="), "=<>")
	if left == code {
		return o, false
	}
	o = lastOperand(strings.ToLower(left))
	o.offset = offset
	return o, o.name != ""
}

func lastOperand(code string) (o operand) {
	code = strings.TrimSpace(code)
	before, name := cutLastName(withoutSelectors(code))
	o.name = name
	o.indexed = strings.HasSuffix(code, "]") || strings.HasSuffix(code, "^")
	if owner, isMember := strings.CutSuffix(strings.TrimSpace(before), "."); isMember {
		o.owner = ownerIn(owner)
	}
	return o
}

// ownerIn returns the last name before a dot, which in (Sender as TItem) is a type.
func ownerIn(code string) string {
	if before, kind := cutLastName(strings.TrimSuffix(code, ")")); strings.HasSuffix(before, " as ") {
		return kind
	}
	_, name := cutLastName(withoutSelectors(code))
	return name
}

// withoutSelectors takes the indexes, arguments, carets and spaces off the end of some code.
func withoutSelectors(code string) string {
	depth := 0
	for end := len(code); end > 0; end-- {
		switch last := code[end-1]; {
		case last == ')' || last == ']':
			depth++
		case last == '(' || last == '[':
			depth--
		case depth <= 0 && last != '^' && last > ' ':
			return code[:end]
		}
	}
	return ""
}

// typesOf returns the types of text that an operand may have.
func (p *pascalFile) typesOf(o operand) []string { return p.textTypes(p.declaredTypes(o)) }

func (p *pascalFile) declaredTypes(o operand) []string {
	if o.owner == "" {
		return p.variableTypes(o.name, o.offset)
	}
	if slices.Contains(p.own.Imports, o.owner+".pas") {
		return p.meanings(asVariable, o.name)
	}
	// The owner may be a variable, a field of something else, or the type of a cast.
	owners := slices.Concat(p.variableTypes(o.owner, o.offset), p.meanings(asMember, o.owner), []string{o.owner})
	if kinds := p.fieldTypes(owners, o.name); kinds != nil {
		return kinds
	}
	// The owner is not known. In another unit, a field of this name is likely a namesake of a library's property.
	return p.ownMeanings(asMember, o.name)
}

// variableTypes returns the types of a name that stands alone at an offset.
func (p *pascalFile) variableTypes(name string, offset int) []string {
	if !listed("self result", name) && p.meanings(asMember, name) == nil {
		return p.meanings(asVariable, name)
	}
	routine := p.routineAt(offset)
	if kinds := impliedTypes(routine, name); kinds != nil {
		return kinds
	}
	opened := p.openedBy(routine, offset)
	kinds := slices.Concat(p.fieldTypes(append(opened, impliedTypes(routine, "self")...), name), p.ownMeanings(asVariable, name))
	if kinds == nil && opened != nil {
		kinds = p.ownMeanings(asMember, name)
	}
	if kinds == nil {
		return p.meanings(asVariable, name)
	}
	return kinds
}

// impliedTypes returns the type that a routine's heading gives to Self or Result.
func impliedTypes(routine syntax.Symbol, name string) []string {
	if name == "self" && routine.Container != "" {
		return []string{strings.ToLower(routine.Container)}
	}
	colon := strings.LastIndexAny(routine.Signature, ":)")
	if name != "result" || colon < 0 || routine.Signature[colon] != ':' {
		return nil
	}
	kind, _, _ := strings.Cut(routine.Signature[colon+1:], ";")
	return []string{normalised(kind)}
}

// routineAt returns the innermost routine around an offset, or the zero symbol.
func (p *pascalFile) routineAt(offset int) syntax.Symbol {
	const mostNested = 256 // symbols that a routine declares before its body
	outline := p.outline()
	started := sort.Search(len(outline), func(i int) bool { return outline[i].Start > offset })
	for _, symbol := range slices.Backward(outline[max(started-mostNested, 0):started]) {
		if symbol.Kind.IsRoutine() && offset < symbol.End {
			return symbol
		}
	}
	return syntax.Symbol{}
}

// openedBy returns the types whose fields a routine's with statements have opened before an offset.
func (p *pascalFile) openedBy(routine syntax.Symbol, offset int) (kinds []string) {
	const furthest = 16 << 10
	code := string(charset.LowerASCII(p.text()[max(routine.Start, offset-furthest):offset]))
	for {
		_, rest, found := cutWord(code, "with")
		if !found {
			return kinds
		}
		subjects, _, _ := cutWord(rest[:min(len(rest), contextBytes)], "do")
		// A subject's type is that of one of its names, or is one of them in a cast.
		for name := range strings.FieldsFuncSeq(subjects, func(r rune) bool { return !isInName(r) }) {
			kinds = append(kinds, name)
			kinds = append(kinds, impliedTypes(routine, name)...)
			kinds = append(kinds, p.meanings(asVariable, name)...)
			kinds = append(kinds, p.meanings(asMember, name)...)
		}
		code = rest
	}
}

// fieldTypes returns the types of a field of some records or classes. It looks through aliases,
// pointers, arrays and ancestors.
func (p *pascalFile) fieldTypes(owners []string, name string) (kinds []string) {
	seen := map[string]bool{}
	for len(owners) > 0 {
		owner := owners[0]
		owners = owners[1:]
		if match := pascalArray().FindStringSubmatch(owner); match != nil {
			owners = append(owners, match[3])
			continue
		}
		_, owner = cutLastName(strings.TrimSuffix(owner, ">"))
		if seen[owner] {
			continue
		}
		seen[owner] = true
		if found := p.members(owner, name); found != nil {
			kinds = append(kinds, found...)
		} else {
			owners = append(owners, p.meanings(asType, owner)...)
		}
	}
	return kinds
}
