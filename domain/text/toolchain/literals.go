package toolchain

import (
	"bytes"
	"iter"
	"regexp"
	"sync"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

// contextBytes is how much of the code around a literal tells what it is used for.
const contextBytes = 160

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func (in *inspection) checkLiterals() {
	if !in.To.ASCIICompatible() {
		return // A compiler that reads such a file converts its literals.
	}
	switch {
	case in.is(cKinds+" y") && !in.msvcConverts():
		in.checkC()
		in.checkAlphabets()
	case in.is(pascalKinds) && in.isPascal() && !in.delphiConverts():
		in.checkPascal()
		in.checkAlphabets()
	case in.is(phpKinds + " " + perlKinds + " " + pythonKinds + " lua"):
		in.checkAlphabets()
		in.checkByteClasses()
		in.checkEncodedOutput()
	default:
		in.checkSizedFields()
	}
}

// msvcConverts reports that the only compiler turns literals back into the system's code page.
func (in *inspection) msvcConverts() bool {
	return in.BOM && in.Build.Tools&^oldWindowsC == msvc && in.Build.Setting.Encoding == nil
}

func (in *inspection) delphiConverts() bool {
	tools := in.Build.Tools
	seesEncoding := in.BOM || in.Build.Setting.Encoding == in.To
	return seesEncoding && in.readByDelphi() && tools.has(delphi2007|unicodeDelphi) && !tools.has(freePascal)
}

func (in *inspection) before(literal syntax.Region) []byte {
	return in.text()[max(literal.Start-contextBytes, 0):literal.Start]
}

// codeBefore returns the last of the text before an offset, without the spaces that end it.
func (in *inspection) codeBefore(offset int) string {
	return string(bytes.TrimSpace(in.before(syntax.Region{Start: offset})))
}

func (in *inspection) after(literal syntax.Region) []byte {
	return in.text()[literal.End:min(literal.End+contextBytes, len(in.text()))]
}

// content returns what is between a literal's quotes, or nil if it is not closed.
func (in *inspection) content(literal syntax.Region, quote byte) []byte {
	text := in.text()[literal.Start:literal.End]
	if len(text) < 2 || text[0] != quote || text[len(text)-1] != quote {
		return nil
	}
	return text[1 : len(text)-1]
}

// offsetsOf yields each place where text has a word.
func offsetsOf(text []byte, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for done := 0; ; done += len(word) {
			at := bytes.Index(text[done:], []byte(word))
			done += at
			if at < 0 || !yield(done) {
				return
			}
		}
	}
}
