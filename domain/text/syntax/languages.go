package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// languages is searched in order, so one that claims only some files of an extension comes before one that takes the rest.
var languages = []*Language{
	&golang, &php, &pascal, &form, &visualBasic, &visualBasicNet, &cpp, &c, &csharp, &java, &javaScript, &typeScript, &tsx,
	&python, &rust, &sql, &cobol, &fortran, &shell, &powerShell, &markdown,
}

// HeadSize is how many of a file's first bytes For looks at.
const HeadSize = 4096

const byteOrderMark = "\xef\xbb\xbf"

// Languages lists the languages that can be read.
func Languages() []*Language {
	return slices.Clone(languages)
}

// For returns the language of a file, given its name or path and its first bytes. The bytes matter only where
// languages share an extension, and for a script with no extension, whose "#!" line names its interpreter.
func For(name string, head []byte) (*Language, bool) {
	head = head[:min(len(head), HeadSize)]
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(base), "."))
	for _, lang := range languages {
		if listed(lang.extensions, extension) && (lang.claims == nil || lang.claims(extension, plainHead(head))) {
			return lang, true
		}
	}
	program := interpreter(head)
	for _, lang := range languages {
		if listed(lang.interpreters, program) {
			return lang, true
		}
	}
	return nil, false
}

// plainHead prepares a file's first bytes for a search for keywords. Dropping zero bytes makes UTF-16 searchable too.
func plainHead(head []byte) string {
	return strings.ReplaceAll(charset.LowerASCII(string(head)), "\x00", "")
}

// interpreter returns the program that a "#!" line names, without its directory and version.
func interpreter(head []byte) string {
	start := strings.TrimPrefix(string(head[:min(len(head), 128)]), byteOrderMark)
	command, ok := strings.CutPrefix(start, "#!")
	if !ok {
		return ""
	}
	command, _, _ = strings.Cut(command, "\n")
	for word := range strings.FieldsSeq(command) {
		program := path.Base(word)
		if program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}

// listed reports whether word is in a list of words with spaces between them.
func listed(list, word string) bool {
	if word == "" {
		return false
	}
	for from := 0; ; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			return false
		}
		start := from + at
		end := start + len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
		from = start + 1
	}
}

// containsAny reports whether text holds any of the parts.
func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
