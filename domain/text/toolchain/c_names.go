package toolchain

import (
	"bytes"
	"strings"
)

const (
	// cByte is char, or one of the names that projects give to a byte.
	cByte = `\b(?i:u?char|byte|u?int8(?:_t)?|int8u|[us]8)\s+(?:\w+\s+)*`
	// cBounds has the last size of an array: a number or a macro, or a sum of those.
	cBounds = `\s*(?:\[[\w\s+]*\]\s*)*\[([\w\s+]+)\]`
)

var (
	// cText has the name of a pointer to text, or the name and the size of an array of bytes.
	cText = pattern(`\bchar\b[\w\s]*\*[\s*]*(\w*)|` + cByte + `(\w+)` + cBounds)
	// cStruct has the tag, the members, and the name of the type or variable.
	cStruct   = pattern(`^struct\s*(\w*)\s*\{([^{}]*)\}\s*(\w*)`)
	cConstant = pattern(`(?:#[ \t]*define[ \t]+(\w+)[ \t]|\bconst(?:expr)?\s[\w\s]*?(\w+)\s*=)[ \t]*\(?(\d+)[ \t)]*(?:[;\r\n]|$)`)
	cImport   = inclusion{mark: "include", pattern: pattern(`^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)`)}
)

func readCNames(in *inspection) *Names {
	names := &Names{Imports: cImport.paths(in.text())}
	code := in.joinedCode()
	for line := range bytes.Lines(code) {
		names.readCLine(line)
	}
	for at := range offsetsOf(code, "struct") {
		names.readCStruct(code[at:])
	}
	return names
}

func (n *Names) readCLine(line []byte) {
	// The patterns are slow, so each is tried only where its signs are.
	has := func(sign string) bool { return bytes.Contains(line, []byte(sign)) }
	if has("define") || has("const") && has("=") {
		if match := cConstant().FindSubmatch(line); match != nil {
			n.note(asConstant, string(match[1])+string(match[2]), string(match[3]))
		}
	}
	if !has("[") && !has("char") {
		return
	}
	as := asVariable
	if has("typedef") && !bytes.ContainsAny(line, "{(") {
		as = asType
	}
	for _, match := range cText().FindAllSubmatch(line, -1) {
		n.note(as, string(match[1])+string(match[2]), string(match[3]))
	}
}

// readCStruct takes the code from the word struct on.
func (n *Names) readCStruct(code []byte) {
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
	var sizes []string
	for _, member := range cText().FindAllSubmatch(match[2], -1) {
		n.note(asMember, string(member[1])+string(member[2]), string(member[3]))
		sizes = append(sizes, string(member[3]))
	}
	n.note(asStruct, string(match[1]), strings.Join(sizes, ","))
	n.note(asStruct, string(match[3]), strings.Join(sizes, ","))
}
