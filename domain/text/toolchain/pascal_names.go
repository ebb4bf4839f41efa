package toolchain

import (
	"slices"
	"strings"
)

// Pascal's names and types are kept in lower case, and its types without spaces.

var (
	// pascalFunction has the name and the result's type of a function with parameters.
	pascalFunction = pattern(`^function\s+(?:\w+\.)?(\w+)\s*\([^()]*\)\s*:\s*(\w+)`)
	// pascalClass has the name and the parent of a class or object, and the first word after those.
	pascalClass = pattern(`(\w+)\s*=\s*(?:packed\s+)?(?:class|object)\b\s*(?:\(\s*([\w.]+)[^)]*\))?\s*(\w*)`)
)

// A pascalReader gathers the declarations of a file.
type pascalReader struct {
	*Names
	// isPublic leaves out what other files cannot use.
	isPublic bool
	// owners are the records and classes that are open.
	owners []string
	// routine is the one whose parameters are open, if any, and position is that of the next.
	routine  string
	position int
}

func readPascalNames(in *inspection) *Names {
	return pascalReader{}.read(in, in.lowerCode())
}

// readPascalExports leaves out what a unit keeps to itself.
func readPascalExports(in *inspection) *Names {
	public, _, _ := strings.Cut(in.lowerCode(), "\nimplementation")
	return pascalReader{isPublic: true}.read(in, public)
}

func (r pascalReader) read(in *inspection, code string) *Names {
	r.Names = &Names{Imports: pascalInclusion.paths(in.text())}
	for statement := range strings.SplitSeq(code, ";") {
		// The first field follows its owner's heading, and the last comes before "end", with no semicolon between.
		statement, _, ends := cutWord(r.openOwners(statement), "end")
		r.readStatement(statement)
		if ends && len(r.owners) > 0 {
			r.owners = r.owners[:len(r.owners)-1]
		}
	}
	for at := range offsetsOf([]byte(code), "function") {
		// A function's name takes its result, as a variable would.
		if match := pascalFunction().FindStringSubmatch(code[at:min(at+contextBytes, len(code))]); match != nil {
			r.note(asVariable, match[1], match[2])
		}
	}
	return r.Names
}

// openOwners reads the headings of classes and records that a statement has, and returns the rest of it.
func (r *pascalReader) openOwners(statement string) string {
	if strings.Contains(statement, "class") || strings.Contains(statement, "object") {
		match := pascalClass().FindStringSubmatch(statement)
		if match != nil && match[3] != "" && match[3] != "of" {
			r.note(asType, match[1], match[2])
			r.owners = append(r.owners, match[1])
			_, rest, _ := strings.Cut(statement, match[0])
			statement = match[3] + rest
		}
	}
	for {
		heading, fields, found := cutWord(statement, "record")
		if !found || strings.HasPrefix(strings.TrimSpace(fields), "helper") {
			return statement
		}
		// The record itself has no name, since the heading may be that of a variable or an array.
		declared, _, _ := strings.Cut(strings.ReplaceAll(heading, "=", ":"), ":")
		_, name := cutLastName(declared)
		owner := "record_" + name
		r.readStatement(strings.TrimSuffix(strings.TrimSpace(heading), "packed") + owner)
		r.owners = append(r.owners, owner)
		statement = fields
	}
}

func (r *pascalReader) readStatement(statement string) {
	if _, units, found := cutWord(statement, "uses"); found {
		r.readUses(units)
		return
	}
	heading, inBrackets, hasBracket := strings.Cut(statement, "(")
	if words := strings.Fields(heading); hasBracket && slices.ContainsFunc(words, isPascalRoutineWord) {
		r.routine = words[len(words)-1]
		r.position = 0
		statement = inBrackets
	}
	if r.routine != "" {
		r.readParameters(statement)
		return
	}
	if isVariant := hasBracket && len(r.owners) > 0 && strings.HasSuffix(strings.TrimSpace(heading), ":"); isVariant {
		statement = inBrackets
	}
	at := strings.IndexAny(statement, ":=")
	if at < 0 || strings.HasPrefix(statement[at:], ":=") {
		return
	}
	if statement[at] == '=' {
		r.readPascalDefinition(statement[:at], normalised(statement[at+1:]))
		return
	}
	kind := statement[at+1:]
	if before, _, isProperty := cutWord(kind, "read"); isProperty {
		kind = before
	}
	if end := strings.IndexAny(kind, ":=)"); end >= 0 {
		kind = kind[:end]
	}
	if isWidth := number(normalised(kind)) != unlimited; isWidth {
		return // as in Write(s:10)
	}
	for _, name := range lastNames(statement[:at]) {
		r.declare(name, normalised(kind))
	}
}

// readParameters takes those of one type. It declares each by its position too, where its routine is declared.
func (r *pascalReader) readParameters(statement string) {
	group, _, isLast := strings.Cut(statement, ")")
	group, _, _ = strings.Cut(group, "=")
	names, kind, _ := strings.Cut(group, ":")
	kind = normalised(kind)
	for _, name := range lastNames(names) {
		r.declare(parameterName(r.routine, r.position), kind)
		r.position++
		if !r.isPublic && kind != "" {
			r.note(asVariable, name, kind)
		}
	}
	if isLast {
		r.routine = ""
	}
}

// declare notes a member of the record or class that is open, or else a variable.
func (r *pascalReader) declare(name, kind string) {
	if len(r.owners) == 0 {
		r.note(asVariable, name, kind)
	} else {
		r.noteMember(r.owners[len(r.owners)-1], name, kind)
	}
}

func isPascalRoutineWord(word string) bool { return listed("procedure function constructor", word) }

func (r *pascalReader) readUses(units string) {
	paths := &r.Imports
	if r.isPublic {
		paths = &r.Private
	}
	for unit := range strings.SplitSeq(units, ",") {
		unit, _, _ = cutWord(unit, "in")
		*paths = append(*paths, normalised(unit)+".pas", normalised(unit)+".pp")
	}
}

// readPascalDefinition takes the two sides of a "=", which may also be a comparison.
func (n *Names) readPascalDefinition(left, meaning string) {
	before, name := cutLastName(left)
	if _, opener := cutLastName(before); opener != "" && opener != "type" && opener != "const" {
		return
	}
	// A name or an expression could be either.
	n.note(asConstant, name, meaning)
	if number(meaning) == unlimited {
		n.note(asType, name, meaning)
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
