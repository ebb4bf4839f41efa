package gitignore

import (
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/ports"
)

// Pattern is one pattern by itself, as in an attributes file.
type Pattern struct {
	rule     rule
	foldCase bool
}

// NewPattern reads a pattern in which "#", "!" and spaces stand for themselves.
func NewPattern(pattern string, foldCase bool) Pattern {
	if foldCase {
		pattern = charset.LowerASCII(pattern)
	}
	return Pattern{rule: compile(pattern), foldCase: foldCase}
}

// MatchesFile reports whether it matches a file, given its path from the pattern's directory.
func (p Pattern) MatchesFile(relative ports.Path) bool {
	if p.foldCase {
		relative = ports.Path(charset.LowerASCII(string(relative)))
	}
	name := relative.Base()
	return !p.rule.dirOnly && p.rule.screen.passes(name, bytesOf(name)) && p.rule.matches(string(relative), name)
}
