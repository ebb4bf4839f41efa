package toolchain

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

const (
	// cByte is char, or one of the names that projects give to a byte.
	cByte = `\b(?i:u?char|byte|u?int8(?:_t)?|int8u|[us]8)\s+(?:\w+\s+)*`
	// cBounds has the last size of an array: a number or a macro, or a sum of those.
	cBounds = `\s*(?:\[[\w\s+]*\]\s*)*\[([\w\s+]+)\]`
)

var (
	cWidePrefix = pattern(`(?:\b[LuU]|\b(?:_T|_TEXT|TEXT)\s*\(\s*)$`)
	cEscape     = pattern(`\\(?:x[0-9a-fA-F]+|[0-7]{1,3}|.)`)
	// cByteArray has the name and the size of an array of bytes.
	cByteArray = pattern(cByte + `(\w+)` + cBounds)
	// cInitialised has the size of an array of bytes that is about to get its value. After a comma
	// the type is not repeated.
	cInitialised = pattern(`(?:` + cByte + `|,\s*)\w+` + cBounds + `[\w\s]*$`)
	// cTextMember has the size of an array of bytes, or nothing for a pointer.
	cTextMember = pattern(`\bchar\b[\w\s]*\*|` + cByte + `\w+` + cBounds)
	// cStruct has the tag, the members, and the name of the type or variable.
	cStruct = pattern(`^struct\s*(\w*)\s*\{([^{}]*)\}\s*(\w*)`)
	cMacro  = pattern(`#[ \t]*define[ \t]+(\w+)[ \t]+\(?(\d+)\b`)
	// cCopy has the array that the next argument is copied to.
	cCopy = pattern(`\b(?:l?strcpy|w?sprintf)\s*\(\s*(?:\([\w\s*]*\)\s*)?(?:[\w\[\]]+(?:\.|->))*(\w+)\s*,\s*$`)
	cWord = pattern(`\w+`)
)

func (in *inspection) checkC() {
	file := cFile{inspection: in}
	var rooms []int
	sized := -1 // the initialiser that rooms are of
	for literal, value := range in.initialisedLiterals() {
		if cWidePrefix().Match(in.before(literal)) {
			continue
		}
		in.checkCChar(literal)
		if in.Build.Tools == firmware {
			in.report(literal.Start, Unreadable, "accept the hazard once the device's fonts, or whatever reads its output, take the new encoding",
				"the firmware would send other bytes to its display or port")
		}
		if value.number != sized {
			sized = value.number
			rooms = file.roomsIn(value.declared)
		}
		if len(rooms) > 0 {
			in.checkCRoom(literal, rooms[value.position%len(rooms)])
		} else if room, known := file.roomOfCopy(literal); known {
			in.checkCRoom(literal, room)
		}
	}
}

func (in *inspection) checkCRoom(literal syntax.Region, room int) {
	content := cEscape().ReplaceAll(in.content(literal, '"'), []byte{'?'})
	// C leaves out the final NUL if there is room for all but that.
	in.checkRoom(literal, content, room-1)
	in.checkRoom(literal, content, room)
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

// cFile knows the sizes that a file declares. It reads them when first asked.
type cFile struct {
	*inspection
	macros map[string]int
	// arrays has the largest size of the arrays of bytes with each name.
	arrays map[string]int
	// structs has the room in each member that can take a string, in order, by the struct's names.
	structs map[string][]int
}

// roomsIn returns the sizes that the strings of an initialiser go to in turn.
func (f *cFile) roomsIn(declared []byte) []int {
	if len(declared) == 0 {
		return nil
	}
	f.readDeclarations()
	if match := cInitialised().FindSubmatch(declared); match != nil {
		return []int{f.sizeOf(match[1])}
	}
	if bytes.IndexByte(declared, '*') >= 0 {
		return nil
	}
	for _, word := range slices.Backward(cWord().FindAll(declared, -1)) {
		if rooms := f.structs[string(word)]; rooms != nil {
			return rooms
		}
	}
	return nil
}

// roomOfCopy returns the size of the array that a literal is copied to.
func (f *cFile) roomOfCopy(literal syntax.Region) (room int, known bool) {
	before := f.before(literal)
	if !bytes.Contains(before, []byte("strcpy")) && !bytes.Contains(before, []byte("sprintf")) {
		return 0, false // The pattern is slow.
	}
	match := cCopy().FindSubmatch(before)
	if match == nil {
		return 0, false
	}
	f.readDeclarations()
	room, known = f.arrays[string(match[1])]
	return room, known
}

// sizeOf adds up numbers and macros. What it does not know is large enough for anything.
func (f *cFile) sizeOf(sum []byte) (size int) {
	for term := range strings.SplitSeq(string(sum), "+") {
		term = strings.TrimSpace(term)
		value, isMacro := f.macros[term]
		if !isMacro {
			value = number(term)
		}
		size = min(size+value, math.MaxInt32)
	}
	return size
}

func (f *cFile) readDeclarations() {
	if f.macros != nil {
		return
	}
	f.macros = map[string]int{}
	f.arrays = map[string]int{}
	f.structs = map[string][]int{}
	code := bytes.Join(slices.Collect(f.code()), []byte(" "))
	for line := range bytes.Lines(code) {
		f.readLine(line)
	}
	for at := range offsetsOf(code, "struct") {
		f.readStruct(code[at:])
	}
}

func (f *cFile) readLine(line []byte) {
	if bytes.Contains(line, []byte("define")) {
		if match := cMacro().FindSubmatch(line); match != nil {
			f.macros[string(match[1])] = number(string(match[2]))
		}
	}
	if bytes.IndexByte(line, '[') >= 0 {
		for _, match := range cByteArray().FindAllSubmatch(line, -1) {
			f.arrays[string(match[1])] = max(f.arrays[string(match[1])], f.sizeOf(match[2]))
		}
	}
}

// readStruct takes the code from the word struct on.
func (f *cFile) readStruct(code []byte) {
	const longest = 4096
	code = code[:min(len(code), longest)]
	opening := bytes.IndexAny(code, "{;(")
	if opening < 0 || code[opening] != '{' {
		return
	}
	closing := opening + 1 + bytes.IndexAny(code[opening+1:], "{}")
	if code[closing] != '}' {
		return
	}
	match := cStruct().FindSubmatch(code[:min(closing+contextBytes, len(code))])
	if match == nil {
		return
	}
	var sizes []int
	for _, member := range cTextMember().FindAllSubmatch(match[2], -1) {
		sizes = append(sizes, f.sizeOf(member[1]))
	}
	f.structs[string(match[1])] = sizes
	f.structs[string(match[3])] = sizes
}
