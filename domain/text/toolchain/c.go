package toolchain

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

const (
	// cByte is char, or one of the names that projects give to a byte.
	cByte = `\b(?i:u?char|byte|u?int8(?:_t)?|int8u|[us]8)\s+(?:\w+\s+)*`
	// cBounds has the last size of an array, which is a number or a macro.
	cBounds = `\s*(?:\[\w*\]\s*)*\[\s*(\w+)\s*\]`
)

var (
	cWidePrefix = pattern(`(?:\b[LuU]|\b(?:_T|_TEXT|TEXT)\s*\(\s*)$`)
	cEscape     = pattern(`\\(?:x[0-9a-fA-F]+|[0-7]{1,3}|.)`)
	// cByteArray has the name and the size of an array of bytes.
	cByteArray = pattern(cByte + `(\w+)` + cBounds)
	// cInitialised has the size of an array of bytes that is about to get its value.
	cInitialised = pattern(cByte + `\w+` + cBounds + `[\w\s]*$`)
	// cStruct has the tag, the members, and the name of the type or variable.
	cStruct = pattern(`^struct\s*(\w*)\s*\{([^{}]*)\}\s*(\w*)`)
	cMacro  = pattern(`#[ \t]*define[ \t]+(\w+)[ \t]+\(?(\d+)\b`)
	// cCopy has the array that the next argument is copied to.
	cCopy = pattern(`\b(?:l?strcpy|w?sprintf)\s*\(\s*(?:\([\w\s*]*\)\s*)?(\w+)\s*,\s*$`)
	cWord = pattern(`\w+`)
)

func (in *inspection) checkC() {
	file := cFile{inspection: in}
	var rooms []int
	sized := -1 // the statement that rooms are of
	for literal, statement := range in.literalsInStatements() {
		if cWidePrefix().Match(in.justBefore(literal)) {
			continue
		}
		in.checkCChar(literal)
		if in.Build.Tools == firmware {
			in.report(literal.Start, Unreadable, "accept the hazard once the device's fonts, or whatever reads its output, take the new encoding",
				"the firmware would send other bytes to its display or port")
		}
		if statement.number != sized {
			sized = statement.number
			rooms = file.roomsIn(statement.target)
		}
		for _, room := range append(file.roomsOfCopy(literal), rooms...) {
			content := cEscape().ReplaceAll(in.content(literal, '"'), []byte{'?'})
			// C leaves out the final NUL if there is room for all but that.
			in.checkRoom(literal, content, room-1)
			in.checkRoom(literal, content, room)
		}
	}
}

// justBefore is enough of the code before a literal to hold its prefix.
func (in *inspection) justBefore(literal syntax.Region) []byte {
	const prefixBytes = 16
	return in.text()[max(literal.Start-prefixBytes, 0):literal.Start]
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
	// arrays has the sizes of the arrays of bytes with each name, and structs those in each type.
	arrays, structs map[string][]int
}

// roomsIn returns the sizes of the arrays that the literals of an initialiser may go to.
func (f *cFile) roomsIn(target []byte) (rooms []int) {
	if bytes.IndexByte(target, '[') >= 0 {
		if match := cInitialised().FindSubmatch(target); match != nil {
			return f.addSize(nil, match[1])
		}
	}
	if len(target) == 0 || bytes.IndexByte(target, '*') >= 0 {
		return nil
	}
	f.readDeclarations()
	for _, word := range cWord().FindAll(target, -1) {
		rooms = append(rooms, f.structs[string(word)]...)
	}
	return rooms
}

// roomsOfCopy returns the sizes of the arrays that a literal may be copied to.
func (f *cFile) roomsOfCopy(literal syntax.Region) []int {
	before := f.before(literal)
	if !bytes.Contains(before, []byte("strcpy")) && !bytes.Contains(before, []byte("sprintf")) {
		return nil // The pattern is slow.
	}
	match := cCopy().FindSubmatch(before)
	if match == nil {
		return nil
	}
	f.readDeclarations()
	return slices.Clone(f.arrays[string(match[1])])
}

// addSize adds a number or the value of a macro to a few sizes.
func (f *cFile) addSize(sizes []int, size []byte) []int {
	const most = 8
	f.readDeclarations()
	value, isMacro := f.macros[string(size)]
	if !isMacro {
		value = number(string(size))
	}
	if len(sizes) == most || slices.Contains(sizes, value) {
		return sizes
	}
	return append(sizes, value)
}

func (f *cFile) readDeclarations() {
	if f.macros != nil {
		return
	}
	f.macros = map[string]int{}
	f.arrays = map[string][]int{}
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
			f.arrays[string(match[1])] = f.addSize(f.arrays[string(match[1])], match[2])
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
	for _, member := range cByteArray().FindAllSubmatch(match[2], -1) {
		sizes = f.addSize(sizes, member[2])
	}
	f.structs[string(match[1])] = sizes
	f.structs[string(match[3])] = sizes
}
