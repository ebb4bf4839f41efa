package toolchain

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

// This file finds code that takes each byte of a text for a character.

// byteRoutines are those of a language's library that count or take apart the bytes of a text.
type byteRoutines struct {
	// counting names the routines that take a text and then its length.
	counting string
	// splitting names the parameters, as routine#position, whose text is read as single bytes.
	splitting string
}

var (
	cByteRoutines = byteRoutines{
		counting: "strncpy strncat strncmp strnicmp _strnicmp strncasecmp memcpy memmove memcmp write fwrite " +
			"textout xdrawstring",
		splitting: "strchr#0 strspn#1 strcspn#1 strpbrk#1 strtok#1 find_first_of#0 find_first_not_of#0",
	}
	pascalByteRoutines = byteRoutines{
		counting:  "move strlcopy strlcomp blockwrite textout",
		splitting: "copy#0",
	}
)

var (
	// comparedPart has the length of the part of a string that the next text is compared with.
	comparedPart = pattern(`(?i)(?:copy|leftstr|rightstr|substr)\((?:[^()]|\([^()]*\))*,(\w+)\)(?:==?|!=|<>)$`)
	// letterRange matches a pattern's class of characters, such as [а-я], but no word with a hyphen.
	letterRange = pattern(`\[[^\]\s\x{80}-\x{10ffff}]*[^[:ascii:]]-[^[:ascii:]][^\]]*\]`)
)

const bytewiseCure = "use wide characters, or an array of strings"

func (s *scope) checkBytewise(u use, c call, routines byteRoutines) {
	// In C, [0] mostly tells whether a string is empty, and [] declares it.
	isIndexed := u.after.at(0) == "[" && !listed("0 ]", u.after.at(1))
	seeksLiteral := len(c.later) > 0 && c.later[0].at(0) == "'"
	if isIndexed || listed(routines.splitting, c.parameter()) && !seeksLiteral {
		s.in.reportSplit(u)
	}
	if listed(routines.counting, c.routine) {
		for _, argument := range c.later {
			s.checkCount(u, argument.joined())
		}
	}
	if u.before.endsIn("=") || u.before.endsIn(">") {
		if match := comparedPart().FindStringSubmatch(u.before.last(contextTokens).joined()); match != nil {
			s.checkCount(u, match[1])
		}
	}
}

func (in *inspection) reportSplit(u use) {
	in.report(u.offset, Bytewise, bytewiseCure, "the code takes single bytes of this text, which would be parts of characters")
}

// checkCount reports a number of bytes that covers a text now, perhaps with its NUL, and would not afterwards.
func (s *scope) checkCount(u use, expression string) {
	count := s.sizeOf(expression)
	if count >= u.size.now && (count < u.size.converted || count == u.size.now+1) {
		s.in.report(u.offset, Bytewise, "have the code measure the text",
			"the text would take %d bytes, where the code counts %d", u.size.converted, count)
	}
}

// checkAlphabets finds the literals that list characters, in a language whose strings are bytes.
func (in *inspection) checkAlphabets() {
	for literal := range in.byteLiterals() {
		text := in.text()[literal.Start:literal.End]
		if !isAlphabet(text) && !letterRange().Match(text) {
			continue
		}
		if size := in.measure(text); size.grows() && size.now == utf8.RuneCount(text) {
			in.report(literal.Start, Bytewise, bytewiseCure, "the literal lists characters, which would no longer be one byte each")
		}
	}
}

// These are the parts of byteClass.
const (
	classBeyondASCII = `\[[^\]\s'"]*[^[:ascii:]][^\]'"]*\]`
	perlOperatorLead = `(?:^|[=!]~|[;({]|\b(?:if|unless|split|and|or)\b)\s*`
	perlMatch        = perlOperatorLead + `[ms]?/(?:[^/\\]|\\.)*` + classBeyondASCII + `[^/]*/`
	perlTranslation  = perlOperatorLead + `(?:tr|y)/[^/\s]*[^[:ascii:]][^/\s]*/[^/]*/`
	matchingCall     = `\b(?:preg_\w+|eregi?\w*|split|gsub|g?match|find)\s*\(\s*(?:[\w$]+\s*,\s*)?['"][^'"]*` + classBeyondASCII
	phpTranslation   = `\bstrtr\s*\(.+,\s*['"][^'"]*[^[:ascii:]][^'"]*['"]\s*,`
)

// byteClass matches a line of Perl, PHP or Lua that matches or replaces one of several letters beyond ASCII.
var byteClass = pattern(strings.Join([]string{perlMatch, perlTranslation, matchingCall, phpTranslation}, "|"))

func (in *inspection) checkByteClasses() {
	if in.is(pythonKinds) || !in.From.SingleByte() || in.To.SingleByte() {
		return
	}
	for offset, line := range in.linesWithText() {
		if byteClass().Match(line) {
			in.report(offset, Bytewise, "have the code work on Unicode, and name the file to convert it",
				"the code matches or replaces letters as single bytes, which they would no longer be")
		}
	}
}

// isAlphabet reports that a text has more letters in ascending order than a word would.
func isAlphabet(text []byte) bool {
	const enough = 7
	var previous rune
	run := 0
	for _, char := range string(text) {
		if char <= previous || previous < utf8.RuneSelf {
			run = 0
		}
		run++
		if run == enough {
			return true
		}
		previous = char
	}
	return false
}

var python2Sign = pattern(`(?m)^#!.*python2|^\s*print +(?:u?["']|\w+ *[,.(\[%+\r\n])|\b(?:unicode|xrange|raw_input|setdefaultencoding)\(`)

// byteLiterals is [inspection.literals], without those that are wide or Unicode. Python's long
// strings are left out too, since most are documentation.
func (in *inspection) byteLiterals() iter.Seq[syntax.Region] {
	return func(yield func(syntax.Region) bool) {
		isPython := in.is(pythonKinds)
		if isPython && (in.headHas("unicode_literals") || !python2Sign().Match(in.text())) {
			return
		}
		for literal := range in.literals() {
			isLong := isPython && in.text()[literal.Start] == in.text()[literal.Start+1]
			if !isLong && !in.isWide(literal.Start) && !yield(literal) {
				return
			}
		}
	}
}

func (in *inspection) hasByteLiterals() bool {
	for range in.byteLiterals() {
		return true
	}
	return false
}

// isWide reports that the text at an offset has a prefix such as L or u, or is in a macro such as _T.
func (in *inspection) isWide(offset int) bool {
	code := in.codeBefore(offset)
	if callee, isArgument := strings.CutSuffix(code, "("); isArgument {
		_, macro := cutLastName(callee)
		return listed("_T _TEXT TEXT", macro)
	}
	_, prefix := cutLastName(code)
	return listed("L u U ur", prefix) && isInName(rune(in.text()[offset-1]))
}
