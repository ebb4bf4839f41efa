// Package gitignore decides which paths git ignores, from the text of its ignore files.
package gitignore

import (
	"fmt"
	"strings"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/ports"
)

// Rules are the ignore files that govern one directory. Nil ignores nothing.
type Rules struct {
	outer    *Rules
	dir      ports.Path
	foldCase bool
	rules    []rule
	digest   blob.Digest
}

type rule struct {
	segments []string
	screen   screen // of the last segment
	negated  bool
	dirOnly  bool
	anchored bool // it matches a path from the file's directory, not a name at any depth
}

// With returns r with the file of the directory dir added, which takes precedence.
// foldCase is git's core.ignoreCase, which knows only ASCII.
func (r *Rules) With(dir ports.Path, file string, foldCase bool) *Rules {
	inner := &Rules{outer: r, dir: dir, foldCase: foldCase}
	inner.digest = blob.Sum(fmt.Appendf(nil, "%s %q %t %s", r.Digest(), dir, foldCase, file))
	if foldCase {
		file = charset.LowerASCII(file)
	}
	for line := range strings.Lines(strings.TrimPrefix(file, "\uFEFF")) {
		if parsed, ok := parse(strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")); ok {
			inner.rules = append(inner.rules, parsed)
		}
	}
	return inner
}

// Digest is the same for rules that were made from the same files.
func (r *Rules) Digest() blob.Digest {
	if r == nil {
		return ""
	}
	return r.digest
}

func parse(line string) (r rule, ok bool) {
	if strings.HasPrefix(line, "#") {
		return r, false
	}
	line, negated := strings.CutPrefix(trimSpaces(line), "!")
	r = compile(line)
	r.negated = negated
	return r, line != "" && line != "/"
}

func compile(line string) (r rule) {
	line, r.dirOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	r.segments = segments(strings.TrimPrefix(line, "/"))
	if last := len(r.segments) - 1; r.anchored && isGlobstar(r.segments[last]) {
		r.segments = append(r.segments, "*") // "a/**" is what a holds, and not a itself.
	}
	r.screen = screenFor(r.segments[len(r.segments)-1])
	return r
}

// trimSpaces drops trailing spaces, but for one that is escaped.
func trimSpaces(line string) string {
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		return line[:len(trimmed)+1]
	}
	return trimmed
}

// Ignores judges a path by its own name. What lies in an ignored directory is ignored
// too, which a walk sees to by staying out.
func (r *Rules) Ignores(path ports.Path, isDir bool) bool {
	for ; r != nil; r = r.outer {
		relative, _ := path.Under(r.dir)
		if r.foldCase {
			relative = ports.Path(charset.LowerASCII(string(relative)))
		}
		name := relative.Base()
		has := bytesOf(name)
		for i := len(r.rules) - 1; i >= 0; i-- {
			rule := &r.rules[i]
			if rule.screen.passes(name, has) && (isDir || !rule.dirOnly) && rule.matches(string(relative), name) {
				return !rule.negated
			}
		}
	}
	return false
}

func (r *rule) matches(path, name string) bool {
	return matchName(r.segments[len(r.segments)-1], name) && (!r.anchored || matchPath(r.segments, path))
}
