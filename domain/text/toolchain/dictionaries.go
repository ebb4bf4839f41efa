package toolchain

import (
	"bytes"
	"path"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A spelling dictionary is built from lists of words, which name no encoding. They are read in that
// of its affix file or, for Aspell, its language file.

var (
	ispellStatement = pattern(`(?m)^[ \t]*(?:wordchars|stringchar|boundarychars|defstringtype|allaffixes|flag[ \t]+[*~]*\\?\S[ \t]*:)`)
	legacySet       = pattern(`(?m)^SET[ \t]+[^Uu\s]`)
	aspellLanguage  = pattern(`(?m)^name[ \t]+\w+\s+(?:.*\s+)?charset[ \t]`)
	// dictionaryPhrase starts with two words, and has no flags.
	dictionaryPhrase = pattern(`^[^\s/\d]+ [^\s/#%][^/]*$`)
	aspellUTF8       = pattern(`(?im)^data-encoding[ \t]+utf-8`)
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

// MayBeOfDictionary reports whether a file is a list of words or is named as a dictionary's rules are,
// and goes beyond ASCII outside its comments. text must be ASCII-compatible.
func MayBeOfDictionary(name string, text []byte) bool {
	s := inspectionOf(name, text).Source
	hasRules := s.isAffixFile() || strings.Contains(name, "phonet.dat") || strings.HasSuffix(name, "_affix.dat")
	isStructured := s.is(textKinds) && !s.is("txt")
	if !hasRules && (isStructured || s.isCode() || !isWordList(text) && !startsAsAffixFile(text)) {
		return false
	}
	for line := range bytes.Lines(text) {
		if entry, _, _ := bytes.Cut(line, []byte("#")); charset.ASCIIPrefix(entry) < len(entry) {
			return true
		}
	}
	return false
}

// startsAsAffixFile knows the piece that an affix file is built from by its first line.
func startsAsAffixFile(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	return legacySet().Match(first)
}

// isWordList reports whether nearly all of the first lines, comments aside, are as short as entries are.
// An entry may have a few more words, and any number that have flags after a slash, but many are one word.
func isWordList(text []byte) bool {
	const enough, entriesPerOther, mostSpaces = 100, 10, 3
	entries, phrases, others := 0, 0, 0
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case len(line) == 0 || line[0] == '#':
		case bytes.Count(line, []byte(" ")) <= mostSpaces+bytes.Count(line, []byte("/")):
			entries++
			if dictionaryPhrase().Match(line) {
				phrases++
			}
		default:
			others++
		}
		if entries >= enough || others*entriesPerOther > enough {
			break
		}
	}
	return entries > others*entriesPerOther && phrases < entries-entries/entriesPerOther
}
