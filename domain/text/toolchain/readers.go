package toolchain

import (
	"bytes"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
)

// A reader is a program that can read only some encodings.
type reader struct {
	name string
	// fromDOS says that its files are in a code page of DOS.
	fromDOS bool
	// owns reports whether the file is one of this program's.
	owns func(Source) bool
	// reads reports whether the program can read the result of a conversion.
	reads func(Conversion) bool
	// comments are what its comment lines start with, where text beyond ASCII does no harm in them.
	comments []string
	// remarks start a comment anywhere on a line.
	remarks []string
	// lexed says that the lexer finds its comments.
	lexed bool
	cure  string
}

const (
	keepIt  = "leave the file as it is"
	useUTF8 = "keep it in utf-8, or convert it to that"
)

var allReaders = slices.Concat(readers, windowsReaders)

var readers = []reader{
	{name: "Visual Basic 6", owns: isVB6, reads: isCodePage, cure: keepIt},
	{
		name: "Delphi 7 or earlier", owns: Source.readByOldDelphi, reads: isCodePage, lexed: true,
		cure: "open the project in a newer Delphi first, which writes a .dproj file",
	},
	{
		name: "Nothing shows the version of Delphi, and 7 or earlier", owns: Source.readByUnknownDelphi, reads: isCodePage, lexed: true,
		cure: "for Delphi 2005 or later, accept the hazard or put the project's .dproj file in place",
	},
	{
		name: "Delphi, which needs a byte order mark that Free Pascal refuses in an include file,", owns: isSharedInclude, lexed: true,
		reads: func(c Conversion) bool { return c.BOM || isCodePage(c) }, cure: "set the project's code page to 65001",
	},
	{
		name: "cmd.exe, which uses the console's code page,", owns: ofKind(batchKinds), comments: []string{"rem ", "@rem ", "::"},
		reads: func(c Conversion) bool {
			return isCodePage(c) && !switchesPage(c) || c.headHas("chcp "+declare.CodePage(c.To)) && c.To.ASCIICompatible()
		},
		cure: "put chcp with the new code page, 65001 for UTF-8, before its first text",
	},
	{
		name: "Java's Properties.load", owns: ofKind("properties"), comments: []string{"#", "!"},
		reads: func(c Conversion) bool { return len(c.From.BOM()) > 0 || isLatin1(c.From) && isLatin1(c.To) },
		cure:  `write those characters as \uXXXX, or load the file through a Reader for the new encoding`,
	},
	{name: "PostScript", owns: isPostScript, reads: isCodePage, comments: []string{"%"}, cure: keepIt},
	{name: "groff, in a file of macros,", owns: ofKind("tmac"), reads: isCodePage, comments: []string{`.\"`, `'\"`, `\"`, `\#`}, cure: keepIt},
	{name: "TeX, where it takes each byte for a letter,", owns: treatsBytesAsLetters, reads: isCodePage, comments: []string{"%"}, cure: keepIt},
	{name: "LyX, in a format before that of version 1.5,", owns: isOldLyX, reads: never, cure: "open it in LyX and save it, which writes UTF-8"},
	{name: "Its program, which follows the code page that the file names,", owns: namesItsPage, reads: never, cure: "save it again from that program"},
	{name: "An RTF reader", owns: isRTF, reads: never, cure: keepIt},
	{name: "A mail program, which follows the charset in the headers,", owns: isMail, reads: never, cure: keepIt},
	{
		name: "Hunspell, which follows SET in the .aff file,", owns: isHunspell, reads: never,
		cure: "name the .aff and .dic files to convert them together, and change SET",
	},
	{name: "Hyphen, which follows the file's first line,", owns: isHyphenation, reads: never, cure: "name the file to convert it, and change that line"},
	{
		name: "R, which follows the file's Encoding field,", cure: "change that field first",
		owns:  func(s Source) bool { return s.Name == "DESCRIPTION" && s.headHas("\nencoding:") },
		reads: func(c Conversion) bool { return rFamily.Read(c.Name, c.Head).Setting.Encoding == c.To },
	},
	{name: "Its interpreter", owns: isInterpreted, reads: keepsASCII, cure: useUTF8},
	{name: "Its compiler", owns: isForUnixCompiler, reads: keepsASCII, cure: useUTF8},
	{name: "The tool that it is for", owns: isForUnixTool, reads: keepsASCII, cure: useUTF8},
	{name: "A program that follows its specification", owns: Source.IsAlwaysUTF8, reads: isUTF8, cure: useUTF8},
}

func ofKind(kinds string) func(Source) bool { return func(s Source) bool { return s.is(kinds) } }

// isPostScript leaves out TeX's and Octave's comments, such as "%!TEX" and "%!test".
func isPostScript(s Source) bool { return postScriptMark().Match(s.Head) }

var postScriptMark = pattern(`\A%!(?:[ \t]*(?:PS|Adobe|FontType)|[ \t]*[\r\n])`)

// treatsBytesAsLetters knows TeX's hyphenation patterns, and styles that give a byte a meaning.
func treatsBytesAsLetters(s Source) bool {
	return (bytes.Contains(s.Head, []byte(`\patterns`)) || bytes.Contains(s.Head, []byte("code`"))) && texByteCommand().Match(s.Head)
}

var texByteCommand = pattern(`(?m)^[ \t]*\\patterns[ \t]*\{|^[^%\n]*\\(?:cat|lc|uc)code\x60\\?[^\x00-\x7f]`)

// isOldLyX reports a format below 249, from which on LyX's files are UTF-8.
func isOldLyX(s Source) bool { return s.is("lyx") && oldLyXFormat().Match(s.Head) }

var oldLyXFormat = pattern(`(?m)(?:^|\r)\\lyxformat (?:[12][.,]\d+|2[0-3]\d|24[0-8])\b`)

// pageFields has the field in which each of these formats names its code page.
var pageFields = map[string]string{
	"dxf": "$dwgcodepage", "mif": "\ncharset ", "tab": "!charset ", "mdl": "savedcharacterencoding", // AutoCAD, MapInfo, Simulink
	"ctl": "characterset ", "vcf": ";charset=", "nlf": "nlf v", // SQL*Loader, vCard, NSIS
}

func namesItsPage(s Source) bool {
	field, known := pageFields[kindOf(s.Name)]
	return known && s.headHas(field)
}

func isRTF(s Source) bool { return bytes.HasPrefix(s.Head, []byte(`{\rtf`)) }

func isMail(s Source) bool { return s.is("eml msg mbox mht mhtml") && s.headHas("content-type:") }

// isHyphenation knows Hunspell's patterns for hyphenation by their usual name, such as hyph_de_DE.dic.
func isHyphenation(s Source) bool {
	return s.is("dic") && strings.HasPrefix(s.Name, "hyph")
}

// isHunspell knows a dictionary by the number of words that it starts with.
func isHunspell(s Source) bool {
	return s.is("aff") && hunspellSet().Match(s.Head) || s.is("dic") && hunspellCount().Match(s.Head)
}

var hunspellSet, hunspellCount = pattern(`(?m)^SET[ \t]`), pattern(`\A\d+[ \t]*[\r\n]`)

func never(Conversion) bool { return false }

func isVB6(s Source) bool {
	if s.is("frx ctx dsx dox pgx") {
		return !bytes.HasPrefix(s.Head, []byte("<")) // FastReport's .frx is XML.
	}
	return s.is("vbp vbg") || s.is("bas cls frm ctl dsr dob pag") && (s.headHas("attribute vb_") || bytes.HasPrefix(s.Head, []byte("VERSION ")))
}

func isSharedInclude(s Source) bool {
	tools := s.Build.Tools
	return s.is("inc") && s.readByDelphi() && tools.has(freePascal) && tools.has(delphi2007|unicodeDelphi) && s.Build.Setting.Encoding == nil
}

func isInterpreted(s Source) bool {
	return s.isScript() || s.is(phpKinds) || s.is(scriptKinds) || s.is(perlKinds) ||
		s.is("sh bash lua tcl awk r mjs cjs") || s.is("js") && !isForScriptHost(s)
}

func isForUnixCompiler(s Source) bool {
	return s.is(cKinds) && s.Build.Tools == unixCompiler || s.is("pp lpr") && s.isPascal() || s.is("java kt scala hs tex")
}

func isForUnixTool(s Source) bool {
	return listed(makefiles+" cmakelists.txt dockerfile", strings.ToLower(s.Name)) || s.is("mk cmake ac m4 gradle properties po htaccess gitmodules")
}

func isUTF8(c Conversion) bool { return c.To == charset.UTF8 }

func keepsASCII(c Conversion) bool { return c.To.ASCIICompatible() || !c.From.ASCIICompatible() }

func isCodePage(c Conversion) bool { return c.To.ASCIICompatible() && c.To != charset.UTF8 }

func isCodePageOrUTF16(c Conversion) bool { return isCodePage(c) || c.To == charset.UTF16LE }

func isLatin1(e *charset.Encoding) bool {
	return e.Name() == "iso-8859-1" || e.Name() == "windows-1252"
}

// switchesPage reports that a batch file chooses the code page that it is in now.
func switchesPage(c Conversion) bool {
	page := declare.CodePage(c.From)
	return page != "" && c.headHas("chcp "+page)
}

func (in *inspection) checkReader() {
	for _, r := range allReaders {
		if r.fromDOS && !in.From.DOS() || !r.owns(in.Source) || r.reads(in.Conversion) {
			continue
		}
		if at := in.firstMisread(r); at >= 0 {
			in.report(at, Unreadable, r.cure, "%s cannot read %s", r.name, in.To)
			return
		}
	}
}

// firstMisread returns the offset of the first text that a reader would get wrong, or -1.
func (in *inspection) firstMisread(r reader) int {
	if !in.To.ASCIICompatible() || in.BOM && in.firstLine == 1 {
		return 0
	}
	// On a system with two-byte characters, a misread comment can swallow its own end.
	commentsAreSafe := in.From.SingleByte() || in.From == charset.UTF8
	if r.lexed && commentsAreSafe {
		return in.firstInCode()
	}
	for offset, line := range in.lines() {
		if charset.ASCIIPrefix(line) == len(line) {
			continue
		}
		if !commentsAreSafe || !r.opensComment(line[:charset.ASCIIPrefix(line)]) {
			return offset
		}
	}
	return -1
}

// opensComment reports whether the rest of a line that starts so is a comment.
func (r reader) opensComment(start []byte) bool {
	lower := strings.ToLower(strings.TrimLeft(string(start), " \t"))
	if slices.ContainsFunc(r.comments, func(mark string) bool { return strings.HasPrefix(lower, mark) }) {
		return true
	}
	return slices.ContainsFunc(r.remarks, func(mark string) bool {
		code, _, found := strings.Cut(lower, mark)
		return found && strings.Count(code, `"`)%2 == 0 && strings.Count(code, "'")%2 == 0
	})
}
