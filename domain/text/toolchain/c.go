package toolchain

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

var (
	cWidePrefix = pattern(`(?:\b[LuU]|\b(?:_T|_TEXT|TEXT)\s*\(\s*)$`)
	cEscape     = pattern(`\\(?:x[0-9a-fA-F]+|[0-7]{1,3}|.)`)
	// cInitialised has the size of an array of bytes that is about to get its value. After a comma
	// the type is not repeated.
	cInitialised = pattern(`(?:` + cByte + `|,\s*)\w+` + cBounds + `[\w\s]*$`)
	// cCopy has what the next argument is copied to: a "." or "->" if it is a member, and its name.
	cCopy = pattern(`\b(?:l?strcpy|w?sprintf)\s*\(\s*(?:\([\w\s*]*\)\s*)?(?:[\w\[\]]+(\.|->))*(\w+)\s*,\s*$`)
	cWord = pattern(`\w+`)
)

func (in *inspection) checkC() {
	file := cFile{scope{in: in, read: readCNames}}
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
			rooms = file.roomsIn(value)
		}
		if len(rooms) > 0 {
			in.checkCRoom(literal, rooms[value.position%len(rooms)])
		} else {
			in.checkCRoom(literal, file.roomOfCopy(in.before(literal)))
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

// cFile knows the sizes that a file and its headers declare.
type cFile struct{ scope }

// roomsIn returns the sizes that the strings of an initialiser go to in turn.
func (f *cFile) roomsIn(value initialiser) (rooms []int) {
	if match := cInitialised().FindSubmatch(value.declared); match != nil {
		return []int{f.sizeOf(string(match[1]))}
	}
	declared := value.declared[bytes.LastIndexAny(value.declared, "{}")+1:]
	if bytes.IndexByte(declared, '*') >= 0 {
		return nil
	}
	words := cWord().FindAllString(string(declared), -1)
	for _, word := range slices.Backward(words) {
		if sizes := f.meanings(asType, word); sizes != nil {
			return []int{largest(sizes, f.sizeOf)}
		}
		if !value.isList {
			continue
		}
		if layouts := f.meanings(asStruct, word); layouts != nil {
			for size := range strings.SplitSeq(layouts[0], ",") {
				rooms = append(rooms, f.sizeOf(size))
			}
			return rooms
		}
	}
	return nil
}

// roomOfCopy returns the size of the array that a literal is copied to, given the code before it.
func (f *cFile) roomOfCopy(before []byte) int {
	if !bytes.Contains(before, []byte("strcpy")) && !bytes.Contains(before, []byte("sprintf")) {
		return unlimited // The pattern is slow.
	}
	match := cCopy().FindSubmatch(before)
	if match == nil {
		return unlimited
	}
	var sizes []string
	if isMember := match[1] != nil; isMember {
		sizes = f.meanings(asMember, string(match[2]))
	}
	if sizes == nil {
		sizes = f.meanings(asVariable, string(match[2]))
	}
	// A pointer has no size. It only hides the arrays of its name in other files.
	sizes = slices.DeleteFunc(slices.Clone(sizes), func(size string) bool { return size == "" })
	return largest(sizes, f.sizeOf)
}
