package toolchain

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// In Pascal 'П' is a character or a string, as its use requires, and only a character breaks.
// These patterns tell the use from the code before and after the literal.
var (
	pascalJoinedBefore = pattern(`(?:\+|#\$?[0-9a-fA-F]+)\s*$`)
	pascalJoinedAfter  = pattern(`^\s*(?:\+|#)`)
	// pascalTyped has the type of a typed constant or an initialised variable.
	pascalTyped = pattern(`(?i):\s*((?:packed\s+)?array\s*\[[^\]]*\]\s*of\s+\w+|\w+\s*(?:\[\s*\d+\s*\])?)\s*=\s*(?:\([^()]*)?$`)
	// pascalCall has the routine whose arguments are open.
	pascalCall = pattern(`(\w+)\s*\((?:[^()]|\([^()]*\))*$`)
	// pascalArray has the last bounds of an array, if they are a range, and the type of its elements.
	pascalArray       = pattern(`^(?:packed)?array(?:\[(?:[^\]]*?([\w$()*+-]+)\.\.([\w$()*+-]+)|[^\]]*)\])?of(.*)`)
	pascalCharType    = pattern(`char\b`)
	pascalManagers    = pattern(`(?i)\b(?:cwstring|fpwidestring|lazutf8|interfaces|forms|windows)\s*[,;{]`)
	pascalLongStrings = pattern(`(?i)\{\$(?:[^}]*\bh\+|longstrings\s+on|mode\s+delphi)`)
)

const (
	// stringRoutines take a string wherever they take a character.
	stringRoutines = "write writeln pos ansipos posex concat insert stringreplace ansireplacestr replacestr format showmessage " +
		"add append textout textwidth textheight create createfmt outtext outtextxy messagedlg messagebox utf8pos debugln"
	stringProperties = "caption text hint title asstring"
	// plainTypes are those that no unit has to be read for.
	plainTypes       = "string ansistring widestring unicodestring char ansichar widechar pchar integer boolean byte word"
	shortStringBytes = 255
)

func (in *inspection) checkPascal() {
	if !in.hasByteLiterals() {
		return
	}
	p := pascalFile{inspection: in, scope: newScope(in, readPascalNames(in)), texts: map[string]textSize{}}
	p.outline = sync.OnceValue(func() []syntax.Symbol {
		language, _ := syntax.For(in.Name, in.Head) // It is Pascal.
		return language.Outline(in.text())
	})
	shortLiterals := !in.readByDelphi() && !in.is("inc") && !pascalLongStrings().Match(in.Head)
	needsManager := in.needsWideStringManager()
	for literal := range in.literals() {
		content := in.pascalContent(literal)
		isChar := utf8.RuneCount(content) == 1 && sizeIn(in.From, content) == 1 && sizeIn(in.To, content) > 1
		if isChar && !p.usedAsString(literal) {
			in.report(literal.Start, CharLiteral, "compare strings, or use WideChar or the byte's number",
				"'%s' would be %d bytes, and no longer a Char", content, sizeIn(in.To, content))
		}
		if needsManager && (shortLiterals || calledBy(in.before(literal), "write writeln")) {
			in.report(literal.Start, Unreadable, "add cwstring to the program's uses clause; on Windows nothing is needed",
				"told that the file is UTF-8, Free Pascal makes this a wide string, which turns to question marks without a wide string manager")
			needsManager = false
		}
		if shortLiterals {
			in.checkRoom(literal.Start, in.measure(content), shortStringBytes)
		}
	}
	for u := range in.uses(p.measureAt) {
		call := u.call()
		in.checkRoom(u.offset, u.size, largest(p.typesFor(u, call), p.roomIn))
		p.checkBytewise(u, call, pascalByteRoutines)
		if call.parameter() == "pos#1" && p.isChar(call.earlier[0], u.offset) {
			in.reportSplit(u)
		}
		p.noteConstant(u)
	}
}

func (in *inspection) pascalContent(literal syntax.Region) []byte {
	return bytes.ReplaceAll(in.content(literal, '\''), []byte("''"), []byte("'"))
}

// needsWideStringManager reports that Free Pascal will hold the file's literals as wide strings, and
// that the file names no unit which can turn those back into bytes.
func (in *inspection) needsWideStringManager() bool {
	builtByFreePascal := in.Build.Tools.has(freePascal) || !in.readByDelphi()
	toldEncoding := in.headHas("$codepage") || in.BOM && in.Build.Setting.Encoding != nil
	return in.To == charset.UTF8 && builtByFreePascal && toldEncoding && !pascalManagers().Match(in.text())
}

// calledBy reports whether the code before a literal leaves open a call of one of some routines.
func calledBy(before []byte, routines string) bool {
	match := pascalCall().FindSubmatch(before)
	return match != nil && listed(routines, normalised(match[1]))
}

type pascalFile struct {
	*inspection
	scope
	// routines says of each one whether it takes only strings.
	routines map[string]bool
	outline  func() []syntax.Symbol
	// texts are the constants so far whose text would grow.
	texts map[string]textSize
}

func (p *pascalFile) measureAt(statement tokens, i int) textSize {
	if statement.at(i) == "'" {
		return p.measure(p.pascalContent(p.regionAt(statement[i].offset)))
	}
	if listed(": := =", statement.at(i+1)) {
		return textSize{} // It may be getting another meaning.
	}
	return p.texts[strings.ToLower(statement.at(i))]
}

// noteConstant notes the name that a statement such as const Title = '…' gives to a text.
func (p *pascalFile) noteConstant(u use) {
	names, kind := pascalDeclared(u.before)
	startsDeclaration := len(names) == 1 || listed("const var resourcestring", normalised(names.at(len(names)-2)))
	if !startsDeclaration || !u.before.endsIn("=") || len(u.after) > 0 {
		return
	}
	// A variable of that name could hide it.
	name := normalised(names.at(len(names) - 1))
	if kinds := p.ownMeanings(asVariable, name); kinds == nil || slices.Equal(kinds, []string{kind}) {
		p.texts[name] = u.size
	}
}

// pascalDeclared splits the code before a statement's "=" into what ends in a name, and its type if it has one.
func pascalDeclared(statement tokens) (names tokens, kind string) {
	heading := statement.first(contextTokens)
	heading = heading.first(max(heading.index("="), 0))
	colon := heading.index(":")
	if colon < 0 {
		return heading, ""
	}
	return heading[:colon], normalised(heading[colon+1:].joined())
}

// resolved spells out a type, and that of its elements, if they have names.
func (p *pascalFile) resolved(kind string) string {
	var arrays strings.Builder
	for range deepestType {
		if match := pascalArray().FindStringSubmatch(kind); match != nil {
			arrays.WriteString(strings.TrimSuffix(kind, match[3]))
			kind = match[3]
			continue
		}
		if listed(plainTypes, kind) || strings.HasPrefix(kind, "string[") {
			break
		}
		definitions := p.meanings(asType, kind)
		if len(definitions) != 1 {
			break
		}
		kind = definitions[0]
	}
	return arrays.String() + kind
}

// textTypes returns those of some types that are of text, spelled out.
func (p *pascalFile) textTypes(kinds []string) (texts []string) {
	for _, kind := range kinds {
		kind = p.resolved(kind)
		if strings.Contains(kind, "char") || strings.Contains(kind, "string") {
			texts = append(texts, kind)
		}
	}
	return texts
}

// holdsText reports whether a type, or the elements of an array, can hold a character of several bytes.
func (p *pascalFile) holdsText(kind string) bool {
	if strings.Contains(kind, "string") || strings.HasSuffix(kind, "utf8char") {
		return true
	}
	// A wide character is right only if the compiler is told the encoding.
	isWide := strings.HasSuffix(kind, "widechar") || strings.HasSuffix(kind, "unicodechar")
	return isWide && (p.BOM || p.headHas("$codepage")) || kind == "pchar" || kind == "pansichar"
}

// usedAsString reports whether a literal is known to be used as a string. In doubt it is not.
func (p *pascalFile) usedAsString(literal syntax.Region) bool {
	before, after := p.before(literal), p.after(literal)
	if pascalJoinedBefore().Match(before) || pascalJoinedAfter().Match(after) {
		return true
	}
	if match := pascalTyped().FindSubmatch(before); match != nil {
		return p.holdsText(p.resolved(normalised(match[1])))
	}
	if o, found := p.operandAt(literal.Start); found {
		return p.isText(o)
	}
	rest := bytes.TrimSpace(after)
	isArgument := bytes.HasPrefix(rest, []byte(",")) || bytes.HasPrefix(rest, []byte(")"))
	call := pascalCall().FindSubmatch(before)
	return isArgument && call != nil && (listed(stringRoutines, normalised(call[1])) || p.takesOnlyStrings(call[1]))
}

// takesOnlyStrings reports that the file declares a routine with strings and no characters among its parameters.
func (p *pascalFile) takesOnlyStrings(name []byte) bool {
	if p.routines == nil {
		p.routines = map[string]bool{}
		for _, symbol := range p.outline() {
			key := strings.ToLower(symbol.Name)
			_, parameters, _ := strings.Cut(strings.ToLower(symbol.Signature), "(")
			// A signature that is cut short may hide one.
			onlyStrings := strings.Contains(parameters, "string") && !pascalCharType().MatchString(parameters) && !strings.Contains(parameters, "…")
			if soFar, seen := p.routines[key]; symbol.Kind.IsRoutine() && (soFar || !seen) {
				p.routines[key] = onlyStrings
			}
		}
	}
	return p.routines[normalised(name)]
}

// isText reports whether every declaration of an operand makes it, or its element, a string.
func (p *pascalFile) isText(o operand) bool {
	types := p.typesOf(o)
	if slices.ContainsFunc(types, func(kind string) bool { return !p.holdsText(kind) || o.indexed != strings.Contains(kind, "array") }) {
		return false
	}
	// A string in another unit may be only a namesake, so it proves nothing.
	isOwnString := len(types) > 0 && (o.name == "result" || p.ownMeanings(asVariable, o.name) != nil || p.ownMeanings(asMember, o.name) != nil)
	return isOwnString || !o.indexed && listed(stringProperties, o.name)
}

// isChar reports whether some code is declared as a character, or is an element of a string.
func (p *pascalFile) isChar(code tokens, offset int) bool {
	o := lastOperand(normalised(code.joined()))
	o.offset = offset
	return len(p.typesOf(o)) > 0 && !p.isText(o)
}

// typesFor returns the types that a text may be stored in.
func (p *pascalFile) typesFor(u use, c call) []string {
	if u.before.endsIn(":=") {
		o, _ := p.operandAt(u.offset) // One with no name has no types.
		return p.typesOf(o)
	}
	if inRecordConstant := u.before.endsIn(":"); inRecordConstant {
		return p.textTypes(p.meanings(asMember, normalised(u.before.at(len(u.before)-2))))
	}
	if c.routine == "" {
		_, kind := pascalDeclared(u.before)
		return p.textTypes([]string{kind})
	}
	parameter := lastOperand(strings.ToLower(p.codeBefore(c.open)))
	parameter.name = c.parameter()
	parameter.offset = u.offset
	return p.typesOf(parameter)
}

// roomIn returns how many bytes a type holds or, if it is an array of strings, each of those.
func (p *pascalFile) roomIn(kind string) int {
	if size, isShort := strings.CutPrefix(kind, "string["); isShort {
		return p.sizeOf(strings.TrimSuffix(size, "]"))
	}
	match := pascalArray().FindStringSubmatch(kind)
	if match == nil {
		return unlimited
	}
	if !listed("char ansichar", match[3]) {
		return p.roomIn(match[3])
	}
	first, last := p.sizeOf(match[1]), p.sizeOf(match[2])
	if first == unlimited || last == unlimited {
		return unlimited
	}
	return last - first + 1
}
