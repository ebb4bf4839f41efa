package toolchain

import (
	"bytes"
	"path"
	"strings"
	"unicode"
)

// A spelling dictionary is built from lists of words, which name no encoding. They are read in that
// of its affix file or, for Aspell, its language file.

var (
	ispellStatement = pattern(`(?m)^[ \t]*(?:wordchars|stringchar|boundarychars|defstringtype|allaffixes|flag[ \t]+[*~]*\\?\S[ \t]*:)`)
	legacySet       = pattern(`(?m)^SET[ \t]+[^Uu\s]`)
	aspellLanguage  = pattern(`(?m)^name[ \t]+\w+\s+(?:.*\s+)?charset[ \t]`)
	aspellUTF8      = pattern(`(?im)^data-encoding[ \t]+utf-8`)
)

// isAffixFile also knows the templates of one, such as de.aff.in.
func (s Source) isAffixFile() bool {
	return s.is("aff") || kindOf(strings.TrimSuffix(s.Name, path.Ext(s.Name))) == "aff"
}

// DefinesDictionary reports whether a file that is not in UTF-8 has a spelling checker read its
// lists of words in a code page.
func DefinesDictionary(name string, text []byte) bool {
	s := inspectionOf(name, text).Source
	if s.is("dat") {
		return aspellLanguage().Match(s.Head) && !aspellUTF8().Match(s.Head)
	}
	return s.isAffixFile() && (ispellStatement().Match(text) || legacySet().Match(s.Head))
}

// MayBeOfDictionary reports whether a file is a list of words, or has a name that a dictionary's
// rules do. text must be ASCII-compatible.
func MayBeOfDictionary(name string, text []byte) bool {
	s := inspectionOf(name, text).Source
	if s.isAffixFile() || strings.Contains(name, "phonet.dat") || strings.HasSuffix(name, "_affix.dat") {
		return true
	}
	return isWordList(text) && !s.isScript()
}

// isWordList reports whether nearly all of the first lines, comments aside, are entries.
func isWordList(text []byte) bool {
	const enough, entriesPerOther = 100, 10
	entries, others := 0, 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0 || line[0] == '#':
		case isEntry(line):
			entries++
		default:
			others++
		}
		if entries >= enough || others*entriesPerOther > enough {
			break
		}
	}
	return entries > others*entriesPerOther
}

// isEntry reports whether a line is one word, which only flags or numbers follow. A word with flags
// may have its relatives after it.
func isEntry(line []byte) bool {
	word, rest, _ := bytes.Cut(line, []byte(" "))
	isWordLike := func(r rune) bool { return unicode.IsLower(r) || r > unicode.MaxASCII }
	return bytes.IndexByte(word, '/') > 0 || !bytes.ContainsFunc(rest, isWordLike)
}
