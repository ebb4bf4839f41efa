package toolchain

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// In Pascal 'П' is a character or a string, as its use requires, and only a character breaks.
// These patterns tell the use from the code before and after the literal.
var (
	pascalJoinedBefore = pattern(`(?:\+|#\$?[0-9a-fA-F]+)\s*$`)
	pascalJoinedAfter  = pattern(`^\s*(?:\+|#)`)
	// pascalOperand has what a literal is compared with or assigned to, and whether that is indexed.
	pascalOperand = pattern(`(\w+)\s*(\[[^\]]*\]|\^)?\s*(?::=|=|<>|<=|>=|<|>)\s*$`)
	// pascalTyped has the type of a typed constant or an initialised variable.
	pascalTyped = pattern(`(?i):\s*((?:packed\s+)?array\s*\[[^\]]*\]\s*of\s+\w+|\w+\s*(?:\[\s*\d+\s*\])?)\s*=\s*(?:\([^()]*)?$`)
	// pascalCall has the routine whose arguments are open.
	pascalCall = pattern(`(\w+)\s*\((?:[^()]|\([^()]*\))*$`)
	// pascalDeclaration has some names and their type.
	pascalDeclaration = pattern(`(?i)((?:\w+\s*,\s*)*\w+)\s*(?:\([^()]*\)\s*)?:\s*((?:packed\s+)?array\s*(?:\[[^\]]*\])?\s*of\s+\w+|\w+(?:\s*\[\s*\d+\s*\])?)`)
	// pascalAlias has a name for a short string, and that type.
	pascalAlias       = pattern(`(?i)(\w+)\s*=\s*(string\s*\[\s*\d+\s*\])`)
	pascalElements    = pattern(`^(?:packed)?array\[[^\]]*\]of`)
	pascalRoom        = pattern(`^(?:string\[(\d+)\]|(?:packed)?array\[(\d+)\.\.(\d+)\]of(?:ansi)?char)$`)
	pascalCharType    = pattern(`char\b`)
	pascalManagers    = pattern(`(?i)\b(?:cwstring|fpwidestring|lazutf8|interfaces|forms|windows)\s*[,;{]`)
	pascalLongStrings = pattern(`(?i)\{\$(?:[^}]*\bh\+|longstrings\s+on|mode\s+delphi)`)
)

const (
	// stringRoutines take a string wherever they take a character.
	stringRoutines = "write writeln pos ansipos posex concat insert stringreplace ansireplacestr replacestr format showmessage " +
		"add append textout textwidth textheight create createfmt outtext outtextxy messagedlg messagebox utf8pos debugln"
	stringProperties = "caption text hint title asstring"
	shortStringBytes = 255
)

func (in *inspection) checkPascal() {
	p := pascalFile{inspection: in}
	shortLiterals := !in.readByDelphi() && !in.is("inc") && !pascalLongStrings().Match(in.Head)
	needsManager := in.needsWideStringManager()
	for literal, value := range in.initialisedLiterals() {
		content := bytes.ReplaceAll(in.content(literal, '\''), []byte("''"), []byte("'"))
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
		if room, fixed := p.roomFor(literal, value); fixed {
			in.checkRoom(literal, content, room)
		} else if shortLiterals {
			in.checkRoom(literal, content, shortStringBytes)
		}
	}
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
	// types has the types that each name is declared with, in lower case and without spaces.
	types map[string][]string
	// aliases has the short strings that the file gives names to.
	aliases map[string]string
	// hasRoom says that one of those types holds a fixed number of bytes.
	hasRoom bool
	// routines says of each one whether it takes only strings.
	routines map[string]bool
}

func normalised(code []byte) string {
	return strings.ToLower(strings.Join(strings.Fields(string(code)), ""))
}

func (p *pascalFile) typesOf(name []byte) []string {
	p.readTypes()
	return p.types[normalised(name)]
}

func (p *pascalFile) declaresRoom() bool {
	p.readTypes()
	return p.hasRoom
}

func (p *pascalFile) readTypes() {
	if p.types != nil {
		return
	}
	p.types = map[string][]string{}
	p.aliases = map[string]string{}
	for code := range p.code() {
		p.noteTypes(code)
	}
}

func (p *pascalFile) noteTypes(code []byte) {
	for line := range bytes.Lines(code) {
		// The pattern is slow, and only the types of text matter.
		lower := bytes.ToLower(line)
		if !bytes.Contains(lower, []byte("char")) && !bytes.Contains(lower, []byte("string")) && !p.endsInAlias(lower) {
			continue
		}
		if bytes.IndexByte(line, '[') >= 0 {
			for _, match := range pascalAlias().FindAllSubmatch(line, -1) {
				p.aliases[normalised(match[1])] = normalised(match[2])
			}
		}
		for _, match := range pascalDeclaration().FindAllSubmatch(line, -1) {
			for name := range strings.SplitSeq(normalised(match[1]), ",") {
				p.noteType(name, p.resolved(normalised(match[2])))
			}
		}
	}
}

// endsInAlias reports whether a line ends by declaring something with one of the file's own types.
func (p *pascalFile) endsInAlias(line []byte) bool {
	kind := bytes.Trim(line[bytes.LastIndexByte(line, ':')+1:], " \t\r\n;")
	return p.aliases[string(kind)] != ""
}

func (p *pascalFile) resolved(kind string) string { return cmp.Or(p.aliases[kind], kind) }

func (p *pascalFile) noteType(name, kind string) {
	const most = 8
	known := p.types[name]
	if len(known) < most && !slices.Contains(known, kind) {
		p.types[name] = append(known, kind)
		p.hasRoom = p.hasRoom || pascalRoom().MatchString(kind)
	}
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
		return p.holdsText(normalised(match[1]))
	}
	if match := pascalOperand().FindSubmatch(before); match != nil {
		return p.isText(match[1], len(match[2]) > 0)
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
		language, _ := syntax.For(p.Name, p.Head) // It is Pascal.
		for _, symbol := range language.Outline(p.text()) {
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

// isText reports whether every declaration of a name in this file makes it, or its element, a string.
func (p *pascalFile) isText(name []byte, indexed bool) bool {
	types := p.typesOf(name)
	if len(types) == 0 {
		return !indexed && listed(stringProperties, normalised(name))
	}
	return !slices.ContainsFunc(types, func(kind string) bool { return !p.holdsText(kind) || indexed != strings.Contains(kind, "array") })
}

// typeFor returns the type that a literal is stored in, if the file shows just one.
func (p *pascalFile) typeFor(literal syntax.Region, in initialiser) string {
	before := bytes.TrimRight(p.before(literal), " \t\r\n")
	// The patterns are slow, and most files have no variable of fixed size to assign to.
	if bytes.HasSuffix(before, []byte(":=")) && p.declaresRoom() {
		if match := pascalOperand().FindSubmatch(before); match != nil && len(match[2]) == 0 && len(p.typesOf(match[1])) == 1 {
			return p.typesOf(match[1])[0]
		}
	}
	colon := bytes.LastIndexByte(in.declared, ':')
	if colon < 0 {
		return "" // It is no typed constant.
	}
	p.readTypes()
	kind := normalised(in.declared[colon+1:])
	if element := pascalElements().ReplaceAllString(kind, ""); !strings.HasSuffix(element, "char") {
		kind = element
	}
	return p.resolved(kind)
}

// roomFor returns the size of the short string or array of characters that a literal is stored in.
func (p *pascalFile) roomFor(literal syntax.Region, in initialiser) (room int, fixed bool) {
	match := pascalRoom().FindStringSubmatch(p.typeFor(literal, in))
	if match == nil {
		return 0, false
	}
	if match[1] != "" {
		return number(match[1]), true
	}
	return number(match[3]) - number(match[2]) + 1, true
}

func number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return math.MaxInt32
	}
	return n
}
