package declare

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// trailerBytes is how far from the end of a file Emacs looks for its variables.
const trailerBytes = 3000

var (
	localVariables = &syntax{source: "the coding in Local Variables", dialect: python}
	// Each line of the list has the same comment marks around it, and "End:" closes it.
	localCoding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`local variables:.*\n(?:.*\n)*?(?:[^\w\n]*|@c |dnl |rem )coding:[ \t]*([a-z0-9][\w.-]*).*\n(?:.*\n)*?.*\bend:`)
	})
)

// findInTrailer returns the known encoding that the end of a text names for Emacs.
func findInTrailer(text []byte) []Declaration {
	offset := max(0, len(text)-trailerBytes)
	if !bytes.Contains(text[offset:], []byte("coding:")) {
		return nil
	}
	trailer := charset.LowerASCII(text[offset:])
	match := localCoding().FindSubmatchIndex(trailer)
	if match == nil {
		return nil
	}
	name := trimName(trailer[match[2]:match[3]])
	encoding := localVariables.dialect.read(string(name))
	if encoding == nil {
		return nil
	}
	start := offset + match[2]
	return []Declaration{{Encoding: encoding, Source: localVariables.source, Start: start, End: start + len(name), syntax: localVariables}}
}
