package toolchain

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
)

// The East Asian tables here are those of Windows. Under the same names, Python and XML's parsers
// know the national standards, which lack some characters and spell a few signs differently.

// windowsSpellings are the signs that Japan's standard gives other code points, such as its wave dash.
const windowsSpellings = "～∥－￠￡￢"

// checkVariants looks at a file whose reader goes by the declared name.
func (in *inspection) checkVariants(declared declare.Declaration) {
	isPython := in.is(pythonKinds)
	name := string(charset.LowerASCII(in.text()[declared.Start:declared.End]))
	isStandardName := strings.Contains(name, "jis") || strings.Contains(name, "jp")
	if isPython && isStandardName && in.To == charset.UTF8 && declared.Encoding == in.From {
		in.checkSpellings()
	}
	if in.is(xmlKinds) || isPython && in.To.Name() == "euc-jp" {
		in.checkExtensions()
	}
}

func (in *inspection) checkSpellings() {
	for literal := range in.literals() {
		text := in.text()[literal.Start:literal.End]
		if at := bytes.IndexAny(text, windowsSpellings); at >= 0 {
			sign, _ := utf8.DecodeRune(text[at:])
			in.report(literal.Start, Misdeclared, "write it as an escape, such as \\u301c for the wave dash",
				"Python reads %c in %s as another character than it would become", sign, in.From)
		}
	}
}

func (in *inspection) checkExtensions() {
	if in.To.SingleByte() || !isCodePage(in.Conversion) {
		return
	}
	var code []byte
	for at, char := range string(in.text()) {
		code, _ = in.To.Encode(code[:0], string(char)) // A character that it lacks fails the conversion anyway.
		if len(code) == 2 && isExtension(in.To, code[0], code[1]) {
			in.report(at, Unreadable, "write it as an escape, or keep the file in UTF-8", "its reader may not know %c, which only Windows has in %s", char, in.To)
			return
		}
	}
}

// isExtension reports whether a double-byte code lies outside the standard that an encoding is named after.
func isExtension(encoding *charset.Encoding, lead, trail byte) bool {
	switch encoding.Name() {
	case "shift_jis":
		return lead == 0x87 || lead >= 0xed // NEC's signs, and IBM's kanji
	case "euc-jp":
		return lead == 0xad || lead >= 0xf9 // the same
	case "euc-kr":
		return lead < 0xa1 || trail < 0xa1 // the rarer syllables
	}
	return false
}
