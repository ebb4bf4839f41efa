package toolchain

import (
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Pascal's names and types are kept in lower case, and its types without spaces.

// pascalFunction has the name and the result's type of a function with parameters.
var pascalFunction = pattern(`^function\s+(?:\w+\.)?(\w+)\s*\([^()]*\)\s*:\s*(\w+)`)

func readPascalNames(in *inspection) *Names {
	return pascalNamesIn(in, string(charset.LowerASCII(in.joinedCode())))
}

// readPascalExports leaves out what a unit keeps to itself.
func readPascalExports(in *inspection) *Names {
	public, _, _ := strings.Cut(string(charset.LowerASCII(in.joinedCode())), "\nimplementation")
	return pascalNamesIn(in, public)
}

func pascalNamesIn(in *inspection, code string) *Names {
	names := &Names{Imports: pascalInclusion.paths(in.text())}
	inRecord := false
	for statement := range strings.SplitSeq(code, ";") {
		// The first field of a record follows its heading with no semicolon between.
		if _, fields, found := cutWord(statement, "record"); found {
			inRecord = true
			statement = fields
		}
		statement, _, ends := cutWord(statement, "end")
		names.readPascalStatement(statement, inRecord)
		inRecord = inRecord && !ends
	}
	for at := range offsetsOf([]byte(code), "function") {
		// A function's name takes its result, as a variable would.
		if match := pascalFunction().FindStringSubmatch(code[at:min(at+contextBytes, len(code))]); match != nil {
			names.note(asVariable, match[1], match[2])
		}
	}
	return names
}

func (n *Names) readPascalStatement(statement string, inRecord bool) {
	if _, units, found := cutWord(statement, "uses"); found {
		for unit := range strings.SplitSeq(units, ",") {
			unit, _, _ = cutWord(unit, "in")
			n.Imports = append(n.Imports, normalised(unit)+".pas", normalised(unit)+".pp")
		}
		return
	}
	at := strings.IndexAny(statement, ":=")
	if at < 0 || strings.HasPrefix(statement[at:], ":=") {
		return
	}
	if statement[at] == '=' {
		n.readPascalDefinition(statement[:at], normalised(statement[at+1:]))
		return
	}
	kind := statement[at+1:]
	if end := strings.IndexAny(kind, ":=)"); end >= 0 {
		kind = kind[:end]
	}
	if isWidth := number(normalised(kind)) != unlimited; isWidth {
		return // as in Write(s:10)
	}
	for _, name := range lastNames(statement[:at]) {
		n.note(asVariable, name, normalised(kind))
		if inRecord {
			n.note(asMember, name, normalised(kind))
		}
	}
}

// readPascalDefinition takes the two sides of a "=", which may also be a comparison.
func (n *Names) readPascalDefinition(left, meaning string) {
	before, name := cutLastName(left)
	if _, opener := cutLastName(before); opener != "" && opener != "type" && opener != "const" {
		return
	}
	if number(meaning) == unlimited {
		n.note(asType, name, meaning)
	} else {
		n.note(asConstant, name, meaning)
	}
}

// lastNames returns the list of names that some code ends in.
func lastNames(code string) (names []string) {
	for more := true; more; {
		before, name := cutLastName(code)
		if name != "" {
			names = append(names, name)
		}
		code, more = strings.CutSuffix(strings.TrimSpace(before), ",")
	}
	return names
}

func cutLastName(code string) (before, name string) {
	code = strings.TrimSpace(code)
	before = strings.TrimRightFunc(code, isInName)
	return before, code[len(before):]
}

// cutWord is [strings.Cut] for a whole word.
func cutWord(code, word string) (before, after string, found bool) {
	for done := 0; ; {
		at := strings.Index(code[done:], word)
		if at < 0 {
			return code, "", false
		}
		start := done + at
		done = start + len(word)
		startsName := start == 0 || !isInName(rune(code[start-1]))
		endsName := done == len(code) || !isInName(rune(code[done]))
		if startsName && endsName {
			return code[:start], code[done:], true
		}
	}
}

func normalised[Code string | []byte](code Code) string {
	return strings.ToLower(strings.Join(strings.Fields(string(code)), ""))
}
