package declare

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A syntax is one way for a file to name its own encoding.
type syntax struct {
	source  string
	dialect *dialect
	// kinds are the extensions of the files that it counts in, if not all. except are those in
	// which it does not. A file with no extension may be of any kind.
	kinds, except string
	// keyword is what a text must hold for the pattern to be tried.
	keyword string
	// pattern is for lower-case text, unless matchesCase is set. Its one group is the name.
	pattern     string
	matchesCase bool
	// scope, if set, returns how much of a text's start it can stand in.
	scope func(text []byte) int
	// covers, if set, reports whether it speaks for all of a text. If not, it is updated but not obeyed.
	covers func(text []byte) bool

	markup   bool // it is a tag, which counts only in markup, and anywhere in a web page
	anywhere bool // it may stand past the window
	repeats  bool // it may stand many times, all through a large file
	certain  bool // it is a declaration even if the name is unknown
	binding  bool
	// extensible says that its reader may know names that are unknown here, which must then stay.
	extensible bool

	compiled func() *regexp.Regexp
}

const (
	pythonKinds = "py pyw pyi pyx"
	pascalKinds = "pas pp inc lpr dpr dpk p"
	aspKinds    = "asp asa inc aspx ascx"
	perlKinds   = "pm pl t cgi"
	texKinds    = "tex ltx sty cls dtx"
	sqlKinds    = "sql dump ddl mysql pgsql"
)

var syntaxes = sync.OnceValue(func() []*syntax {
	const (
		name    = `([a-z0-9][\w.-]*)`
		comment = `[ \t\f]*(?:#|//|/\*|--|;|%|\{|\(\*|<!--|<%#|[.']\\"|<\?php[ \t]+(?:#|//|/\*)|rem\b)`
		// A mention is no declaration: not "decoding:", "-Dfile.encoding=", or a tag in a string.
		coding        = `(?:.*?(?:[ \t:;]|-\*-))?(?:en|fileen)?coding[ \t]*[:=][ \t]*`
		inMarkup      = `(?:\A|[>}])\s*`
		aspDirective  = `<%\s*@[^%]*?\bcodepage\s*=\s*["']?(\d+)`
		pageEncoding  = `\bpageencoding\s*=\s*["']` + name
		catalogHeader = `(?m)^(?:msgstr )?"(?:.*text/plain;)? ?charset=` + name
		podEncoding   = `(?m)^=encoding[ \t]+` + name
		// mysqldump wraps its statements in comments that only MySQL reads.
		set = `(?m)^[ \t]*(?:/\*!\d+[ \t]+)?set[ \t]+`
	)
	all := []*syntax{
		{source: "the XML declaration", dialect: web, keyword: "<?xml", extensible: true, pattern: `\A\s*<\?xml\s[^>]*?\bencoding\s*=\s*["']` + name},
		{
			source: "a coding comment", dialect: python, kinds: pythonKinds, keyword: "coding", scope: pythonLines, matchesCase: true, extensible: true,
			pattern: `(?m)^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`,
		},
		{source: "a coding comment", dialect: python, except: pythonKinds, keyword: "coding", scope: twoLines, pattern: `(?m)^` + comment + coding + name},
		{source: "Ruby's -K", dialect: rubyOption, kinds: "rb cgi", keyword: "ruby", matchesCase: true, pattern: `\A#!.*ruby.* -[dw]*K([seuSEU])`},
		{
			source: "{$codepage}", dialect: freePascal, kinds: pascalKinds, keyword: "$codepage", anywhere: true, certain: true,
			pattern: `(?m)(?:^|[};])[ \t]*(?:\{|\(\*)\$codepage[ \t]+` + name,
		},
		{
			// Visual Studio keeps a copy in a string, from which it writes the pragma again.
			source: "#pragma code_page", dialect: numbered, kinds: "rc rc2 dlg", keyword: "code_page", anywhere: true, repeats: true, certain: true,
			pattern: `(?m)^[ \t]*"?#[ \t]*pragma[ \t]+code_page[ \t]*\([ \t]*(\w+)`,
		},
		{source: "the CODEPAGE directive", dialect: numbered, kinds: aspKinds, keyword: "codepage", certain: true, pattern: aspDirective},
		{source: "the CODEPAGE directive", dialect: numbered, kinds: aspKinds, keyword: "<%", markup: true, certain: true, pattern: aspDirective},
		{
			source: "the CodePage property", dialect: numbered, kinds: aspKinds, keyword: ".codepage", anywhere: true,
			pattern: `(?m)(?:^|<%|:)[ \t]*(?:response|session)\.codepage[ \t]*=[ \t]*"?(\d+)`,
		},
		{
			source: "Response.Charset", dialect: web, kinds: aspKinds, keyword: "response.charset", anywhere: true,
			pattern: `(?m)(?:^|<%|:)[ \t]*response\.charset[ \t]*=[ \t]*"` + name,
		},
		{source: "a page directive", dialect: web, keyword: "<%@", markup: true, pattern: `<%@\s*(?:page|tag)\s[^%]*?` + pageEncoding},
		{source: "a page directive", dialect: web, keyword: "<%@", markup: true, pattern: `<%@\s*page\s[^%]*?\bcharset=` + name},
		{source: "a page directive", dialect: web, keyword: "<jsp:directive", markup: true, pattern: `<jsp:directive\.(?:page|tag)\s[^>]*?` + pageEncoding},
		{source: "a page directive", dialect: web, keyword: "<jsp:directive", markup: true, pattern: `<jsp:directive\.page\s[^>]*?\bcharset=` + name},
		{
			source: "the Content-Type header", dialect: web, kinds: "php phtml inc", keyword: "content-type", anywhere: true,
			pattern: `(?m)(?:^|<\?(?:php)?|;)[ \t]*@?header[ \t]*\([ \t]*["']content-type:[ \t]*text/html;[ \t]*charset=` + name,
		},
		{source: "<meta charset>", dialect: web, keyword: "<meta", markup: true, pattern: inMarkup + `<meta\s[^>]*?\bcharset\s*=\s*["']?\s*` + name},
		{source: "@charset", dialect: web, keyword: "@charset", pattern: `\A@charset ["']` + name},
		{source: "the catalog's header", dialect: gettext, keyword: "msgstr", scope: firstMessage, pattern: catalogHeader},
		{
			// Years of translators may be listed before it.
			source: "the catalog's header", dialect: gettext, kinds: "po pot", keyword: "charset=", scope: firstMessage, anywhere: true,
			pattern: catalogHeader,
		},
		{
			source: "the inputenc package", dialect: latex, kinds: texKinds, keyword: "inputen", anywhere: true, certain: true,
			pattern: `(?m)(?:^|^[^%\n]*\})[ \t]*\\(?:usepackage|requirepackage)[ \t]*\[(?:[^\]\n]*,)?[ \t]*` + name + `[ \t]*\][ \t]*\{inputen[cx]\}`,
		},
		{
			// A class passes its options on to the packages.
			source: "an option of the class", dialect: latex, kinds: texKinds, keyword: `\documentclass`, anywhere: true,
			pattern: `(?m)^[ \t]*\\documentclass[ \t]*\[(?:[^\]\n]*,)?[ \t]*(utf8x?|cp\d+|latin\d+|koi8-[ru]|ansinew|applemac)[ \t]*[,\]]`,
		},
		{source: `\inputencoding`, dialect: latex, kinds: texKinds, keyword: `\inputencoding`, anywhere: true, repeats: true, pattern: `(?m)^[ \t]*\\inputencoding\{` + name},
		{source: "use utf8", dialect: unchangeable, kinds: perlKinds, keyword: "use utf8", anywhere: true, pattern: `(?m)(?:^|^use [^#\n]*;[ \t]*)use (utf8)[ \t]*;`},
		{
			// It also decides what byte escapes mean, and how the program's input and output are encoded.
			source: "use encoding", dialect: unchangeable, kinds: perlKinds, keyword: "use encoding",
			pattern: `(?m)^use encoding[ \t]+(?:\(?["']|qw[(/])` + name,
		},
		{source: "=encoding", dialect: perl, kinds: "pod pm pl t xs", keyword: "=encoding", anywhere: true, covers: isASCIIOutsidePOD, pattern: podEncoding},
		{source: "=encoding", dialect: perl, kinds: "txt", keyword: "=encoding", scope: allIfPOD, covers: isASCIIOutsidePOD, pattern: podEncoding},
		{source: `\encoding`, dialect: rDocs, kinds: "rd", keyword: `\encoding`, anywhere: true, pattern: `(?m)^[ \t]*\\encoding\{` + name},
		{
			source: "@documentencoding", dialect: texinfo, kinds: "texi texinfo txi", keyword: "@documentencoding", anywhere: true,
			pattern: `(?m)^@documentencoding[ \t]+` + name,
		},
		{source: "scriptencoding", dialect: gettext, kinds: "vim", keyword: "scriptencoding", anywhere: true, pattern: `(?m)^[ \t:]*scriptencoding[ \t]+` + name},
		// Its fonts go with the encoding.
		{source: "the CJK environment", dialect: unchangeable, kinds: texKinds, keyword: "{cjk", anywhere: true, pattern: `(?m)^[ \t]*\\begin\{cjk\*?\}\{` + name},
		{
			source: "client_encoding", dialect: postgres, kinds: sqlKinds, keyword: "client_encoding", anywhere: true, repeats: true, binding: true,
			pattern: set + `(?:session[ \t]+)?client_encoding[ \t]*(?:=|to)[ \t]*'?` + name,
		},
		{source: `\encoding`, dialect: postgres, kinds: sqlKinds, keyword: `\encoding`, anywhere: true, repeats: true, binding: true, pattern: `(?m)^[ \t]*\\encoding[ \t]+'?` + name},
		// The collation belongs to the character set.
		{source: "SET NAMES", dialect: unchangeable, kinds: sqlKinds, keyword: "set names", anywhere: true, repeats: true, pattern: set + `names[ \t]+'?` + name + `'?[ \t]+collate\b`},
		{
			source: "SET NAMES", dialect: firebird, kinds: sqlKinds, keyword: "set names", anywhere: true, repeats: true, binding: true,
			pattern: set + `names[ \t]+'?((?:win|dos|iso8859_)\d+)`,
		},
		{
			source: "SET NAMES", dialect: mysql, kinds: sqlKinds, keyword: "set names", anywhere: true, repeats: true, binding: true,
			pattern: set + `names[ \t]+'?` + name,
		},
		{
			source: "SET CHARACTER SET", dialect: mysql, kinds: sqlKinds, keyword: "set char", anywhere: true, repeats: true, binding: true,
			pattern: set + `(?:character[ \t]+set|charset)[ \t]+'?` + name,
		},
		{
			source: "character_set_client", dialect: mysql, kinds: sqlKinds, keyword: "character_set_client", anywhere: true, repeats: true,
			pattern: set + `character_set_client[ \t]*=[ \t]*'?` + name,
		},
	}
	for _, s := range all {
		s.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(s.pattern) })
	}
	return all
})

func (s *syntax) appliesTo(kind string) bool {
	if kind == "" {
		return true
	}
	return (s.kinds == "" || listed(s.kinds, kind)) && !listed(s.except, kind)
}

// followsThrough reports whether a large file is searched for this syntax past its first piece.
// One of no known kind is searched only for what is likely to be there.
func (s *syntax) followsThrough(kind string) bool {
	return s.anywhere && s.scope == nil && (kind != "" || s.repeats || s.markup)
}

// mayBeIn reports whether text has the keyword, in either case. That spares most text being put in lower case.
func (s *syntax) mayBeIn(text []byte) bool {
	if !s.anywhere {
		text = text[:min(len(text), Window)]
	}
	at := rarestIn(s.keyword)
	lower := s.keyword[at]
	upper := byte(unicode.ToUpper(rune(lower)))
	return s.standsAround(lower, at, text) || upper != lower && s.standsAround(upper, at, text)
}

// rarestIn returns the offset of the byte by which a keyword is quickest to find: a sign, or else a rare letter.
func rarestIn(keyword string) (at int) {
	const rarestFirst = "zqxjkvwbygfhmpudclsrnioate "
	for i := range len(keyword) {
		if strings.IndexByte(rarestFirst, keyword[i]) < strings.IndexByte(rarestFirst, keyword[at]) {
			at = i
		}
	}
	return at
}

// standsAround reports whether text has the keyword with b as its byte at an offset.
func (s *syntax) standsAround(b byte, offset int, text []byte) bool {
	for len(text) >= len(s.keyword) {
		at := bytes.IndexByte(text[offset:], b)
		if at < 0 {
			break
		}
		text = text[at:]
		if bytes.EqualFold(text[:min(len(text), len(s.keyword))], []byte(s.keyword)) {
			return true
		}
		text = text[1:]
	}
	return false
}

func listed(list, word string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}

// names yields the offsets of the names that this syntax declares. lower is text in lower case.
func (s *syntax) names(text, lower []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if !s.matchesCase {
			text = lower
		}
		if !s.anywhere {
			text = text[:min(len(text), Window)]
		}
		if s.scope != nil {
			text = text[:s.scope(text)]
		}
		if !bytes.Contains(text, []byte(s.keyword)) {
			return
		}
		for offset, part := range s.parts(text) {
			for _, match := range s.compiled().FindAllSubmatchIndex(part, -1) {
				start := offset + match[2]
				if !yield(start, start+len(trimName(part[match[2]:match[3]]))) {
					return
				}
			}
		}
	}
}

// parts yields what the pattern is tried on, with its offset. In a whole file that is only the
// lines that hold the keyword, since a pattern is slow.
func (s *syntax) parts(text []byte) iter.Seq2[int, []byte] {
	if s.markup {
		return tags(text, s.keyword)
	}
	return func(yield func(int, []byte) bool) {
		if !s.anywhere {
			yield(0, text)
			return
		}
		offset := 0
		for line := range bytes.Lines(text) {
			if bytes.Contains(line, []byte(s.keyword)) && !yield(offset, line) {
				return
			}
			offset += len(line)
		}
	}
}

func twoLines(text []byte) int { return firstLines(text, 2) }

// pythonLines leaves out the second line if the first holds code, as Python does.
func pythonLines(text []byte) int {
	first, _, _ := bytes.Cut(text, []byte{'\n'})
	if code := bytes.TrimSpace(first); len(code) > 0 && code[0] != '#' {
		return 0
	}
	return twoLines(text)
}

// firstMessage ends with the first entry of a gettext catalog, which is its header.
func firstMessage(text []byte) int {
	end := 0
	translated := false
	for line := range bytes.Lines(text) {
		if translated && !bytes.HasPrefix(line, []byte(`"`)) {
			break
		}
		translated = translated || bytes.HasPrefix(line, []byte("msgstr"))
		end += len(line)
	}
	return end
}

// trimName drops closing punctuation, and the line ending that Emacs adds to a name.
func trimName(name []byte) []byte {
	name = bytes.TrimRight(name, ".-")
	for _, ending := range [...]string{"-unix", "-dos", "-mac"} {
		name = bytes.TrimSuffix(name, []byte(ending))
	}
	return name
}
