package syntax

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

type tokenKind uint8

const (
	noToken tokenKind = iota
	wordToken
	numberToken // also anything else that is neither a name nor punctuation
	markToken   // one byte of punctuation
	stringToken
	directiveToken // a whole preprocessor directive
)

type token struct {
	start, end int32
	// mate is the index of the token that closes this bracket, or 0.
	mate int32
	kind tokenKind
	// mark is the byte of a markToken, and 0 for every other kind.
	mark byte
	// startsLine is set on the first token of a line, unless that line continues the one before.
	startsLine bool
}

// What a byte can be to the lexer.
const (
	isLetter = 1 << iota
	isSpace
	isOpener
)

// maxDepth bounds all recursion. What is nested deeper is passed over.
const maxDepth = 64

// lexer turns source into tokens, and notes where the comments and strings are.
type lexer struct {
	lang *Language
	// source is the text as written. src has the same offsets, but plain blanks and line breaks,
	// and is in lower case if the language ignores case.
	source, src string
	classes     [256]uint8

	pos       int
	lineStart bool // no token has been read on this line yet
	depth     int  // how many strings or directives enclose pos
	textStart int  // where the current stretch of a string began
	heredocs  []heredoc
	columns   columns
	delimiter string // what an SQL script has said ends its statements
	mySQL     bool   // an SQL script has shown itself to be for MySQL

	tokens  []token
	regions []Region
	// doubts are offsets at which the source is broken, such as that of a string with no end.
	doubts []int
	// directives is set if there is any directiveToken.
	directives bool

	scratch scratch
}

var lexers = sync.Pool{New: func() any { return new(lexer) }}

// lex reads a whole text. The caller releases the lexer.
func lex(lang *Language, text []byte) *lexer {
	l := lexers.Get().(*lexer)
	l.lang = lang
	l.source = string(text)
	l.src = l.source
	if lang.IgnoresCase {
		l.src = charset.LowerASCII(l.source)
	}
	if mostLinesEndInCR(l.src) {
		l.src = loneCRToLF.Replace(l.src)
	}
	if lang.lexLine == nil {
		// Code pasted from a web page has no-break spaces. They take two bytes, which would upset a count of columns.
		l.src = strings.ReplaceAll(l.src, "\u00a0", "  ")
	}
	l.classify()
	l.lineStart = true
	if l.at(byteOrderMark) {
		l.pos = len(byteOrderMark)
	}
	if lang.lexLine != nil {
		lang.lexLine(l)
	}
	l.code(0, 0)
	return l
}

// mostLinesEndInCR reports whether a text is from an old Macintosh, even if a later program has added a line feed.
func mostLinesEndInCR(text string) bool {
	return strings.Count(text, "\r") > 2*strings.Count(text, "\n")
}

var loneCRToLF = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

// release keeps the lexer's buffers for the next text.
func (l *lexer) release() {
	*l = lexer{tokens: l.tokens[:0], regions: l.regions[:0], scratch: l.scratch.emptied()}
	lexers.Put(l)
}

func (l *lexer) classify() {
	for b := range l.classes {
		switch {
		case isWordByte(byte(b)):
			l.classes[b] = isLetter
		case b <= ' ' && b != '\n':
			l.classes[b] = isSpace
		}
	}
	for _, b := range []byte(l.lang.letters) {
		l.classes[b] |= isLetter
	}
	for _, b := range []byte(l.lang.openers) {
		l.classes[b] |= isOpener
	}
}

func isDigit(b byte) bool { return b-'0' < 10 }

func isWordByte(b byte) bool { return (b|0x20)-'a' < 26 || isDigit(b) || b == '_' || b >= 0x80 }

func isNameStart(b byte) bool { return isWordByte(b) && !isDigit(b) }

// code reads tokens up to the first closing byte that no opening byte matches, or else to the end of the text.
func (l *lexer) code(opening, closing byte) {
	src := l.src
	open := 0
	for l.pos < len(src) {
		b := src[l.pos]
		class := l.classes[b]
		switch {
		case class == isSpace:
			l.pos++
		case b == closing && open == 0:
			return
		case class&isOpener != 0 && l.lang.lex(l):
		case class&isLetter != 0:
			l.word()
		case b == '\n':
			l.newLine()
		default:
			switch b {
			case opening:
				open++
			case closing:
				open--
			}
			l.pos++
			l.push(markToken, b, l.pos-1)
		}
	}
}

func (l *lexer) word() {
	start := l.pos
	l.pos = l.wordEnd(start + 1)
	if isDigit(l.src[start]) {
		l.push(numberToken, 0, start)
		return
	}
	l.push(wordToken, 0, start)
}

func (l *lexer) newLine() {
	l.pos++
	l.lineStart = true
	if len(l.heredocs) > 0 {
		l.heredocBodies()
	}
	if l.lang.lexLine != nil {
		l.lang.lexLine(l)
	}
}

// push adds a token that runs from start to the lexer's position.
func (l *lexer) push(kind tokenKind, mark byte, start int) {
	l.tokens = append(l.tokens, token{start: int32(start), end: int32(l.pos), kind: kind, mark: mark, startsLine: l.lineStart})
	l.lineStart = false
	l.columns.continued = false
}

// take makes one token of the next n bytes, and of the rest of the character in which they end.
func (l *lexer) take(kind tokenKind, n int) bool {
	start := l.pos
	l.pos = min(start+n, len(l.src))
	for l.pos < len(l.src) && !utf8.RuneStart(l.source[l.pos]) {
		l.pos++
	}
	l.push(kind, 0, start)
	return true
}

// group makes one token of everything that read consumes, from start on.
func (l *lexer) group(kind tokenKind, start int, read func()) bool {
	count := len(l.tokens)
	startsLine := l.lineStart
	l.depth++
	read()
	l.depth--
	l.tokens = l.tokens[:count]
	l.lineStart = startsLine
	l.push(kind, 0, start)
	return true
}

// region notes a comment or string.
func (l *lexer) region(kind RegionKind, start, end int) {
	if start < end {
		l.regions = append(l.regions, Region{kind, start, end})
	}
}

func (l *lexer) doubt(offset int) {
	l.doubts = append(l.doubts, offset)
}

func (l *lexer) rest() string { return l.src[l.pos:] }

func (l *lexer) at(text string) bool { return strings.HasPrefix(l.src[l.pos:], text) }

// peek returns the byte n places from the lexer's position, or 0 outside the text.
func (l *lexer) peek(n int) byte {
	if uint(l.pos+n) < uint(len(l.src)) {
		return l.src[l.pos+n]
	}
	return 0
}

// last returns the latest token.
func (l *lexer) last() token {
	if len(l.tokens) == 0 {
		return token{}
	}
	return l.tokens[len(l.tokens)-1]
}

func (l *lexer) spelling(t token) string { return l.src[t.start:t.end] }

// prefix returns the word that ends at the lexer's position, such as the r of r"text".
func (l *lexer) prefix() string {
	if last := l.last(); last.kind == wordToken && int(last.end) == l.pos {
		return l.spelling(last)
	}
	return ""
}

// enclosingParenthesis returns the index of the "(" that is open after the first n tokens, or -1 if none is near.
func (l *lexer) enclosingParenthesis(n int) int {
	closed := 0
	for i := n - 1; i >= 0 && i > n-maxLookahead; i-- {
		switch mark := l.tokens[i].mark; {
		case mark == ')':
			closed++
		case mark == '(' && closed == 0:
			return i
		case mark == '(':
			closed--
		}
	}
	return -1
}

func (l *lexer) wordEnd(from int) int {
	for from < len(l.src) && l.classes[l.src[from]]&isLetter != 0 {
		from++
	}
	return from
}

// skip returns the first offset from the given one on whose byte is not in the set.
func (l *lexer) skip(from int, set string) int {
	for from < len(l.src) && strings.IndexByte(set, l.src[from]) >= 0 {
		from++
	}
	return from
}

// lineEnd returns the offset of the next line break, which may be CRLF, or that of the end of the text.
func (l *lexer) lineEnd(from int) int {
	length := strings.IndexByte(l.src[from:], '\n')
	if length < 0 {
		return len(l.src)
	}
	if length > 0 && l.src[from+length-1] == '\r' {
		length--
	}
	return from + length
}

// nextLine returns the offset at which the next line starts, or that of the end of the text.
func (l *lexer) nextLine(from int) int {
	length := strings.IndexByte(l.src[from:], '\n')
	if length < 0 {
		return len(l.src)
	}
	return from + length + 1
}

// continuation joins the next line to this one, if only blanks follow the byte at the lexer's position.
func (l *lexer) continuation() bool {
	end := l.skip(l.pos+1, " \t\r")
	if end == len(l.src) || l.src[end] != '\n' {
		return false
	}
	l.pos = end + 1
	return true
}
