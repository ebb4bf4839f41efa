package toolchain

import (
	"slices"
	"strings"
)

// A cAggregate is an array or struct that an initialiser is filling.
type cAggregate struct {
	// element is the type of an array's elements. A struct has an id and members instead.
	element, id  string
	members      []string
	length, next int
	// isBraced is false if the initialiser leaves out its braces, so that it ends when it is full.
	isBraced bool
}

// A cFilling follows an initialiser through the arrays and structs that are open, the innermost last.
type cFilling struct {
	*cFile
	open []cAggregate
}

// roomsOfInitialisers returns the size of the array that each string fills, by the string's offset.
func (f *cFile) roomsOfInitialisers() map[int]int {
	rooms := map[int]int{}
	for _, d := range f.declared.initialised {
		if first := d.value[0]; first.text == "{" || f.declared.isText(first) {
			filling := cFilling{f, []cAggregate{{element: d.kind(), isBraced: true}}}
			filling.fill(d.value, rooms)
		}
	}
	return rooms
}

func (f *cFilling) fill(value tokens, rooms map[int]int) {
	for len(value) > 0 && len(f.open) > 0 {
		tok := value[0]
		var inside tokens
		inside, value = value.cutGroup("()[]")
		switch {
		case tok.text == "{":
			f.enter(f.nextKind(), true)
		case tok.text == "}":
			f.leaveUnbraced()
			f.open = f.open[:len(f.open)-1]
		case tok.text == ",":
			f.advance()
		case tok.text == "." && value.at(1) == "=":
			f.leaveUnbraced()
			f.innermost().next = slices.Index(f.innermost().members, value.at(0))
		case tok.isNumber(), tok.text == "'":
			f.descend(false)
		case f.declared.isText(tok):
			rooms[tok.offset] = f.roomIn(f.descend(true))
		case len(inside) == 1 && f.declared.isText(inside[0]):
			// A macro such as N_("…") gives the string as it is.
			rooms[inside[0].offset] = f.roomIn(f.descend(true))
		}
	}
}

func (f *cFilling) innermost() *cAggregate { return &f.open[len(f.open)-1] }

// nextKind returns the type that the next value is for, or "" if that is not known.
func (f *cFilling) nextKind() string {
	a := f.innermost()
	if a.next < 0 || a.next >= len(a.members) {
		return f.resolved(a.element)
	}
	return f.roomiest(f.members(a.id, a.members[a.next]))
}

// enter opens a type. It reports false if that is no array or struct, which only braces can open.
func (f *cFilling) enter(kind string, isBraced bool) bool {
	a := cAggregate{isBraced: isBraced}
	base, bounds := cutCBounds(kind)
	if isBraced && isCText(kind) {
		a.element = kind // as in char s[8] = {"…"}
	} else if first, others, isArray := strings.Cut(bounds, "]"); isArray {
		a.element = base + others
		a.length = f.sizeOf(first[1:])
	} else if !strings.HasSuffix(base, "*") {
		a.id, a.members = f.structOf(base)
		a.length = len(a.members)
	}
	if isBraced || a.length > 0 {
		f.open = append(f.open, a)
	}
	return a.length > 0
}

// descend opens the arrays and structs whose braces are left out, and returns the type that takes a value.
func (f *cFilling) descend(isString bool) string {
	kind := f.nextKind()
	for range deepestType {
		if isString && isCText(kind) || !f.enter(kind, false) {
			break
		}
		kind = f.nextKind()
	}
	return kind
}

func (f *cFilling) advance() {
	for {
		a := f.innermost()
		if a.next >= 0 {
			a.next++
		}
		if a.isBraced || a.next < a.length {
			return
		}
		f.open = f.open[:len(f.open)-1]
	}
}

func (f *cFilling) leaveUnbraced() {
	for !f.innermost().isBraced {
		f.open = f.open[:len(f.open)-1]
	}
}
