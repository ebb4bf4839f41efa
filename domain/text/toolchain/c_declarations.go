package toolchain

import (
	"slices"
	"strings"
)

const (
	// cBytes are char and the names that projects give to a byte, in lower case.
	cBytes = "char uchar tchar byte int8 uint8 int8_t uint8_t int8u u8 s8"
	// cStatementWords start statements that look like declarations.
	cStatementWords = "return else do goto delete throw using friend"
)

// A cDeclaration is one name of a statement such as static char a[8], *b = "…".
type cDeclaration struct {
	// specifiers are the words before the statement's first name.
	specifiers []string
	name       string
	isPointer  bool
	bounds     string
	value      tokens
}

func (d cDeclaration) is(specifier string) bool { return slices.Contains(d.specifiers, specifier) }

// kind spells the type, as in "struct item *[2][N]". Every type of byte is "char".
func (d cDeclaration) kind() string {
	base := strings.Join(d.specifiers, " ")
	if slices.ContainsFunc(d.specifiers, func(word string) bool { return listed(cBytes, strings.ToLower(word)) }) {
		base = "char"
	}
	if d.isPointer {
		base += " *"
	}
	return base + d.bounds
}

// cDeclarationsIn returns the variables, members or types that a statement declares.
func cDeclarationsIn(statement tokens) (found []cDeclaration) {
	var specifiers []string
	for len(statement) > 0 {
		d, words, rest := cutCDeclarator(statement)
		if len(words) == 0 {
			break
		}
		if specifiers == nil {
			specifiers = words[:len(words)-1]
		}
		if len(specifiers) == 0 || listed(cStatementWords, specifiers[0]) {
			break
		}
		d.specifiers = specifiers
		d.name = words[len(words)-1]
		found = append(found, d)
		statement = rest
	}
	return found
}

// cutCDeclarator reads up to the comma between two names. words end in the name, and there are none
// if the code is no declaration.
func cutCDeclarator(code tokens) (d cDeclaration, words []string, rest tokens) {
	for len(code) > 0 {
		tok := code[0]
		var inside tokens
		inside, code = code.cutGroup("()[]<>")
		switch {
		case tok.text == ",":
			return d, words, code
		case tok.text == "=", tok.text == ":" && len(code) > 0 && code[0].isNumber():
			d.value, rest = code.cutItem()
			return d, words, rest
		case tok.text == "[":
			d.bounds += "[" + inside.joined() + "]"
		case tok.text == "*", tok.text == "&":
			d.isPointer = true
		case tok.text == "<" && len(inside) == 1 && slices.Contains(words, "vector"):
			words = append(words, inside.at(0))
			d.bounds = "[]"
		case tok.text == "(" && inside.has("*") && (code.at(0) == "(" || code.at(0) == "["):
			// A pointer to a function or an array.
			_, rest = code.cutItem()
			return cDeclaration{isPointer: true}, append(words, inside.at(len(inside)-1)), rest
		case tok.text == "<", tok.text == "::", isCAttribute(tok.text):
			if code.at(0) == "(" {
				_, code = code.cutGroup("()")
			}
		case tok.text == "(", tok.text == ":":
			// What came before was a function, a macro or a label.
			d = cDeclaration{}
			words = nil
		case !tok.isWord():
			return d, nil, nil
		case d.bounds == "" || d.bounds == "[]" && slices.Contains(words, "vector"):
			words = append(words, tok.text)
		}
	}
	return d, words, nil
}

func isCAttribute(word string) bool { return listed("__attribute__ __declspec alignas __at", word) }
