package toolchain

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

var (
	cEscape = pattern(`\\(?:x[0-9a-fA-F]+|[0-7]{1,3}|.)`)
	// cDestination has the name of an array and, if that is a member, of its owner.
	cDestination = pattern(`^(?:\([\w*]*\))?(?:(\w+)(?:\[[^\]]*\])*(?:\.|->))*(\w+)$`)
)

// cCopiers put text in their first argument.
const cCopiers = "strcpy lstrcpy strncpy strlcpy strcat lstrcat sprintf wsprintf snprintf _snprintf"

func (in *inspection) checkC() {
	if !in.hasByteLiterals() {
		return
	}
	for literal := range in.byteLiterals() {
		in.checkCChar(literal)
		if in.Build.Tools == firmware {
			in.report(literal.Start, Unreadable, "accept the hazard once the device's fonts, or whatever reads its output, take the new encoding",
				"the firmware would send other bytes to its display or port")
		}
	}
	file := newCFile(in)
	for u := range in.uses(file.measureAt) {
		if in.isWide(u.offset) {
			continue
		}
		call := u.call()
		room, isInitialiser := file.rooms[u.offset]
		if !isInitialiser {
			room = file.roomOfCopy(call, u.offset)
		}
		// C leaves out the final NUL if there is room for all but that.
		in.checkRoom(u.offset, u.size, room-1)
		in.checkRoom(u.offset, u.size, room)
		file.checkBytewise(u, call, cByteRoutines)
	}
}

// measureC returns the size of the string at an offset.
func (in *inspection) measureC(offset int) textSize {
	content := in.content(in.regionAt(offset), '"')
	return in.measure(cEscape().ReplaceAll(content, []byte{'?'}))
}

func (in *inspection) checkCChar(literal syntax.Region) {
	// The limit is for the apostrophes of text that is never compiled, as under #if 0.
	const mostChars = 4
	char := in.content(literal, '\'')
	if char != nil && utf8.RuneCount(char) <= mostChars && sizeIn(in.To, char) > 1 {
		in.report(literal.Start, CharLiteral, "compare strings, or use a wide character or the byte's number",
			"'%s' would be %d bytes, and have another value", char, sizeIn(in.To, char))
	}
}

// cFile knows the sizes that a file and its headers declare.
type cFile struct {
	scope
	declared *cReader
	// rooms are those of the strings in initialisers, by their offsets.
	rooms map[int]int
}

func newCFile(in *inspection) *cFile {
	f := &cFile{declared: readC(in)}
	f.scope = newScope(in, f.declared.Names)
	f.rooms = f.roomsOfInitialisers()
	return f
}

func (f *cFile) measureAt(statement tokens, i int) textSize {
	if statement.at(i) == `"` {
		return f.in.measureC(statement[i].offset)
	}
	if isDeclared := listed("* "+cBytes, statement.at(i-1)); isDeclared {
		return textSize{}
	}
	return f.declared.namedText(statement[i])
}

// roomOfCopy returns the size of the array that a call copies a text to.
func (f *cFile) roomOfCopy(c call, offset int) int {
	if !listed(cCopiers, c.routine) || len(c.earlier) == 0 {
		return unlimited
	}
	match := cDestination().FindStringSubmatch(c.earlier[0].joined())
	if match == nil {
		return unlimited
	}
	owner, name := match[1], match[2]
	if owner == "" {
		return f.roomIn(f.roomiest(f.variable(name, offset)))
	}
	kinds := f.memberOf(f.variable(owner, offset), name)
	if kinds == nil {
		kinds = f.meanings(asMember, name)
	}
	return f.roomIn(f.roomiest(kinds))
}

// variable returns the types of what a name means at an offset.
func (f *cFile) variable(name string, offset int) []string {
	if kinds := f.declared.local(name, offset); kinds != nil {
		return kinds
	}
	class := f.declared.local("this", offset)
	if kinds := f.memberOf(class, name); kinds != nil {
		return kinds
	}
	if kinds := f.meanings(asVariable, name); kinds != nil || class == nil {
		return kinds
	}
	return f.meanings(asMember, name) // The class may inherit it.
}

// memberOf returns the types of a member of some structs, or of arrays of those or pointers to them.
func (f *cFile) memberOf(owners []string, name string) (kinds []string) {
	for _, owner := range owners {
		base, _ := cutCBounds(f.resolved(owner))
		id, _ := f.structOf(base)
		kinds = append(kinds, f.members(id, name)...)
	}
	return kinds
}

// structOf returns the struct that some specifiers name, if they do.
func (f *cFile) structOf(specifiers string) (id string, members []string) {
	for _, word := range slices.Backward(strings.Fields(specifiers)) {
		if layouts := f.meanings(asStruct, word); layouts != nil {
			layout := strings.Split(layouts[0], ",")
			return layout[0], layout[1:]
		}
	}
	return "", nil
}

// resolved spells out the names that typedef gave to a type. A pointer stays as it is.
func (f *cFile) resolved(kind string) string {
	for range deepestType {
		base, bounds := cutCBounds(kind)
		if base == "char" || strings.HasSuffix(base, "*") {
			break
		}
		var definitions []string
		for word := range strings.FieldsSeq(base) {
			definitions = append(definitions, f.meanings(asType, word)...)
		}
		if definitions == nil {
			break
		}
		base, innerBounds := cutCBounds(slices.MaxFunc(definitions, f.compareRooms))
		kind = base + bounds + innerBounds
	}
	return kind
}

// roomiest spells out the largest array of bytes among the types of some namesakes, or else the first type.
func (f *cFile) roomiest(kinds []string) (best string) {
	for _, kind := range kinds {
		kind = f.resolved(kind)
		if best == "" || isCText(kind) && (!isCText(best) || f.compareRooms(kind, best) > 0) {
			best = kind
		}
	}
	return best
}

func (f *cFile) compareRooms(a, b string) int { return cmp.Compare(f.roomIn(a), f.roomIn(b)) }

// roomIn returns the size of an array of bytes. Any other type has no limit.
func (f *cFile) roomIn(kind string) int {
	if !isCText(kind) {
		return unlimited
	}
	return f.sizeOf(strings.TrimSuffix(strings.TrimPrefix(kind, "char["), "]"))
}

func isCText(kind string) bool {
	return strings.HasPrefix(kind, "char[") && strings.Count(kind, "[") == 1
}

func cutCBounds(kind string) (base, bounds string) {
	base, _, _ = strings.Cut(kind, "[")
	return base, kind[len(base):]
}
