package toolchain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// This file finds a literal that outgrows a field of COBOL or Fortran.

// A sizedField is how a language declares a text of fixed size, and gives it a value.
type sizedField struct {
	kinds string
	// initialised matches the declaration before a literal. Its one group is the size.
	initialised func() *regexp.Regexp
	// declaration matches any. Its groups are called name and size.
	declaration func() *regexp.Regexp
	// assigned matches the code before and after a literal, with a NUL between. Its one group is the field's name.
	assigned func() *regexp.Regexp
}

const (
	picture   = `\bpic(?:ture)?\s+(?:is\s+)?x\((?P<size>\d+)\)`
	character = `\bcharacter\s*(?:\*|\(\s*(?:len\s*=)?)\s*(?P<size>\d+)`
)

var sizedFields = []sizedField{
	{
		kinds:       cobolKinds,
		initialised: pattern(`(?i)` + picture + `\s+value\s+(?:is\s+)?$`),
		declaration: pattern(`(?i)(?P<name>[\w-]+)\s+` + picture),
		assigned:    pattern(`(?i)\bmove\s+\x00\s+to\s+([\w-]+)`),
	},
	{
		kinds:       fortranKinds,
		initialised: pattern(`(?i)` + character + `[^\n=/]*[=/]\s*$`),
		declaration: pattern(`(?i)` + character + `[\s):]+(?P<name>\w+)`),
		assigned:    pattern(`(?i)\n[\s\d]*(\w+)\s*=\s*\x00[ \t]*[\r\n]`),
	},
}

func (in *inspection) checkSizedFields() {
	i := slices.IndexFunc(sizedFields, func(field sizedField) bool { return in.is(field.kinds) })
	if i < 0 || in.From.UnitSize() > 1 {
		return
	}
	field := sizedFields[i]
	var rooms map[string]int
	for literal := range in.literals() {
		size := in.measure(in.content(literal, in.text()[literal.Start]))
		if match := field.initialised().FindSubmatch(in.before(literal)); match != nil {
			in.checkRoom(literal.Start, size, number(string(match[1])))
		} else if match := field.assigned().FindSubmatch(slices.Concat(in.before(literal), []byte{0}, in.after(literal))); match != nil {
			if rooms == nil {
				rooms = field.rooms(in)
			}
			in.checkRoom(literal.Start, size, rooms[strings.ToLower(string(match[1]))])
		}
	}
	if in.is(fortranKinds) {
		in.checkHollerith()
	}
}

// rooms returns the size of each field by its name in lower case, and the largest of namesakes.
func (f sizedField) rooms(in *inspection) map[string]int {
	rooms := map[string]int{}
	declaration := f.declaration()
	for _, match := range declaration.FindAllSubmatch(in.text(), -1) {
		name := strings.ToLower(string(match[declaration.SubexpIndex("name")]))
		rooms[name] = max(rooms[name], number(string(match[declaration.SubexpIndex("size")])))
	}
	return rooms
}

// hollerith matches the start of a text that has its length before it, as in 5HHELLO.
var hollerith = pattern(`\b\d+[hH][^,\n]*$`)

func (in *inspection) checkHollerith() {
	for _, region := range in.regions() {
		at := region.Start + charset.ASCIIPrefix(in.text()[region.Start:region.End])
		if region.Kind == syntax.Code && at < region.End && !in.To.SingleByte() && hollerith().Match(lineBefore(in.text(), at)) {
			in.report(at, FixedSize, "put the text in quotes first", "the text would be longer than the count before its H")
		}
	}
}
