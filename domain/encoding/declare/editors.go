package declare

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file finds the encodings that a text names for Emacs and Vim, beyond its first two lines.

const (
	// trailerBytes is how far from the end of a file Emacs looks for its variables.
	trailerBytes = 3000
	// modelines is how many lines Vim looks at, at each end of a file.
	modelines = 5
)

var (
	localVariables = &syntax{source: "the coding in Local Variables", dialect: python}
	// Each line of the list has the same comment marks around it, and "End:" closes it.
	localCoding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`local variables:.*\n(?:.*\n)*?(?:[^\w\n]*|@c |dnl |rem )coding:[ \t]*([a-z0-9][\w.-]*).*\n(?:.*\n)*?.*\bend:`)
	})

	modeline = &syntax{source: "Vim's modeline", dialect: python}
	// Only comment marks may come before it, since the rest of a line could be a program's string.
	fileEncoding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[^\w\n]*(?:vim?|ex):(?:.*[ \t:])?(?:fileencoding|fenc)=([a-z0-9][\w.-]*)`)
	})
)

func findForEditors(text []byte) []Declaration {
	trailer := max(0, len(text)-trailerBytes)
	var found []Declaration
	if bytes.Contains(text[trailer:], []byte("coding:")) {
		found = localVariables.findBetween(localCoding(), text, trailer, len(text))
	}
	headEnd := firstLines(text[:min(len(text), Window)], modelines)
	tailStart := max(headEnd, trailer+lastLines(text[trailer:], modelines))
	for _, lines := range [][2]int{{0, headEnd}, {tailStart, len(text)}} {
		if bytes.Contains(text[lines[0]:lines[1]], []byte("enc")) {
			found = append(found, modeline.findBetween(fileEncoding(), text, lines[0], lines[1])...)
		}
	}
	return found
}

// findBetween returns the first declaration between two offsets, if its encoding is known.
func (s *syntax) findBetween(pattern *regexp.Regexp, text []byte, from, to int) []Declaration {
	lower := charset.LowerASCII(text[from:to])
	match := pattern.FindSubmatchIndex(lower)
	if match == nil {
		return nil
	}
	name := trimName(lower[match[2]:match[3]])
	encoding := s.dialect.read(string(name))
	if encoding == nil {
		return nil
	}
	start := from + match[2]
	return []Declaration{{Encoding: encoding, Source: s.source, Start: start, End: start + len(name), syntax: s}}
}

// firstLines returns where the first n lines end.
func firstLines(text []byte, n int) (end int) {
	for line := range bytes.Lines(text) {
		if n == 0 {
			break
		}
		end += len(line)
		n--
	}
	return end
}

// lastLines returns where the last n lines start.
func lastLines(text []byte, n int) int {
	start := len(text)
	for ; n > 0 && start > 0; n-- {
		start = bytes.LastIndexByte(text[:start-1], '\n') + 1
	}
	return start
}
