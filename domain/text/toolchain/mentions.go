package toolchain

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// The strings of C, PHP, Perl and some other languages are bytes. A program in those tells the console, the
// browser, its database or iconv what the bytes mean, in ordinary code that no conversion can update.

const (
	perlKinds       = "pl pm cgi"
	byteStringKinds = phpKinds + " inc " + perlKinds
)

// A mention is a place where code names a legacy encoding.
type mention struct {
	at       int
	encoding *charset.Encoding
	// siteWide says that it is the encoding of a site's pages or its database, not that of one call.
	siteWide bool
}

// These words come shortly before the name of a site's encoding, or of one call's.
var (
	siteWords = []string{"charset", "set names", "character set", "character_set", "htmlspecialchars", "htmlentities", "setlocale"}
	callWords = []string{"from_to", "unicode(", "consoleoutputcp", "chcp"}
	// readingWords are those of the calls that may read a file.
	readingWords = []string{"encod", "decode", "iconv", "open(", "streamreader", "getencoding"}
	allWords     = slices.Concat(siteWords, callWords, readingWords)
)

// numberWords are those after which a code page may go by its number.
const numberWords = "consoleoutputcp chcp getencoding setlocale"

var (
	// nameOrVariable matches the words among which the name is.
	nameOrVariable = pattern(`\$?[a-z][\w-]{2,}`)
	nameOrNumber   = pattern(`\$?\w[\w-]{2,}`)
	// siteStatement matches the end of the code before a name that is surely the site's.
	siteStatement = pattern(`(?:set names|set_charset\b.*|character.set\w*|default_charset|(?:content-type|<meta|mysql:).*charset)\W+$`)
)

// decodingCall matches the end of the code before the name of the encoding that a variable is taken to be in.
var decodingCall = pattern(`(?:\biconv\s*\(|\bmb_convert_encoding\s*\(\s*\$[^,]*,[^,]*,)\s*["']$`)

// Mentions are the legacy encodings that a file's code names for the text of other files.
type Mentions struct {
	// Site has those of its site's pages or database.
	Site []*charset.Encoding
	// Decoded is the one that it converts its callers' text from, if it names no other.
	Decoded *charset.Encoding
	// Inputs are the files that it may read in one.
	Inputs []Input
}

// MentionsIn returns those of a file. text must be ASCII-compatible.
func MentionsIn(name string, text []byte) (found Mentions) {
	if !listed(openingKinds, kindOf(name)) && !listed(makefiles, strings.ToLower(name)) {
		return found
	}
	in := inspectionOf(name, text)
	words := readingWords
	if in.is(byteStringKinds) {
		words = allWords
	}
	mentions := slices.SortedFunc(in.mentions(words), func(a, b mention) int { return cmp.Compare(a.at, b.at) })
	found.Inputs = in.inputs(mentions)
	if !in.is(byteStringKinds) {
		return found
	}
	var named []*charset.Encoding
	for _, m := range mentions {
		named = appendNew(named, m.encoding)
		if m.siteWide {
			found.Site = appendNew(found.Site, m.encoding)
		}
		if !isLatin1(m.encoding) && decodingCall().Match(lineBefore(text, m.at)) {
			found.Decoded = m.encoding
		}
	}
	if len(named) > 1 {
		found.Decoded = nil // It is a library, which converts from whatever it is told.
	}
	return found
}

// passesBytesOn reports whether the program's strings are the bytes of its source.
func (in *inspection) passesBytesOn() bool {
	switch {
	case in.is(cKinds):
		return !in.msvcConverts() && in.hasByteLiterals()
	case in.is(pythonKinds):
		return in.hasByteLiterals()
	case in.is(pascalKinds) && in.isPascal():
		return !in.delphiConverts() && in.hasByteLiterals()
	}
	return in.is(byteStringKinds) || in.is("sh bash lua awk")
}

func (in *inspection) checkMentions() {
	if !in.passesBytesOn() {
		return
	}
	in.checkLocale()
	isOwn := map[*charset.Encoding]bool{in.To: false}
	for m := range in.mentions(allWords) {
		if _, known := isOwn[m.encoding]; !known {
			isOwn[m.encoding] = in.readsAlike(m.encoding) && in.hasTextInCode()
		}
		if isOwn[m.encoding] {
			in.report(m.at, Misdeclared, "change that name first; if it is about other data, name the file to convert it",
				"the code names %s, so the new text may still be taken for that", m.encoding)
		}
	}
}

// linesWithText yields the lines that go beyond ASCII outside comments and documentation.
func (in *inspection) linesWithText() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for offset, line := range in.linesOf(in.withoutManual()) {
			at := charset.ASCIIPrefix(line)
			if at < len(line) && !in.isRemark(offset+at) && !yield(offset, line) {
				return
			}
		}
	}
}

func (in *inspection) hasTextInCode() bool {
	for range in.linesWithText() {
		return true
	}
	return false
}

func (in *inspection) withoutManual() []byte {
	if in.is(perlKinds) {
		return declare.WithoutPOD(in.text())
	}
	return in.text()
}

// mentions yields those that follow one of some words, and are in no comment, documentation or declaration.
func (in *inspection) mentions(words []string) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		var declared map[int]bool
		lower := charset.LowerASCII(in.withoutManual())
		for _, word := range words {
			names := nameOrVariable
			if listed(numberWords, word) {
				names = nameOrNumber
			}
			for start := range offsetsOf(lower, word) {
				m, found := mentionAfter(lower, start, names())
				if !found {
					continue
				}
				if declared == nil {
					declared = in.declaredOffsets()
				}
				m.siteWide = slices.Contains(siteWords, word) && isSiteWide(lower, m)
				if !declared[m.at] && !in.isRemark(m.at) && !yield(m) {
					return
				}
			}
		}
	}
}

// mentionAfter looks from a word to the end of its statement.
func mentionAfter(lower []byte, start int, names *regexp.Regexp) (mention, bool) {
	const reach = 80
	if bytes.HasSuffix(lower[:start], []byte("utf8_")) && bytes.HasPrefix(lower[start:], []byte("encode(")) {
		return mention{at: start, encoding: charset.MustLookup("iso-8859-1")}, true
	}
	rest := lower[start:min(start+reach, len(lower))]
	if end := bytes.IndexAny(rest, ";\r\n"); end >= 0 {
		rest = rest[:end]
	}
	for _, span := range names.FindAllIndex(rest, -1) {
		name := string(rest[span[0]:span[1]])
		encoding, err := charset.Lookup(name)
		if err == nil && name[0] != '$' && !listed(commonWords, name) && len(encoding.BOM()) == 0 {
			return mention{at: start + span[0], encoding: encoding}, true
		}
	}
	return mention{}, false
}

// isSiteWide asks more of Latin-1, which libraries have as their default whatever the site uses.
func isSiteWide(lower []byte, m mention) bool {
	return !isLatin1(m.encoding) || siteStatement().Match(lineBefore(lower, m.at))
}

// lineBefore returns the last of its line before an offset.
func lineBefore(text []byte, at int) []byte {
	before := text[max(at-contextBytes, 0):at]
	return before[bytes.LastIndexAny(before, "\r\n")+1:]
}

func (in *inspection) declaredOffsets() map[int]bool {
	offsets := map[int]bool{}
	for _, d := range declare.All(in.Name, in.text()) {
		offsets[d.Start] = true
	}
	return offsets
}

// isRemark reports whether an offset is in a comment.
func (in *inspection) isRemark(at int) bool {
	startsAsOne := bytes.HasPrefix(bytes.TrimSpace(lineBefore(in.text(), at)), []byte("#"))
	return startsAsOne || in.regionAt(at).Kind == syntax.Comment
}
