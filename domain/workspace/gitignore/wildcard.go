package gitignore

import "strings"

// Git's wildcards are not the usual globs: they match bytes, know POSIX classes, and give
// braces no meaning. Both matchers return only to the latest star, so neither can take
// exponential time.

// segments splits a pattern at its slashes, but for those in sets.
func segments(pattern string) (split []string) {
	for rest := pattern; rest != ""; {
		if after, ok := strings.CutPrefix(strings.TrimPrefix(rest, `\`), "/"); ok {
			split = append(split, pattern[:len(pattern)-len(rest)])
			pattern, rest = after, after
		} else {
			rest = skipElement(rest)
		}
	}
	return append(split, pattern)
}

// skipElement returns what follows the first byte, escape, wildcard or set of a pattern.
func skipElement(pattern string) (rest string) {
	rest, _ = matchByte(pattern, 0)
	return rest
}

func isGlobstar(segment string) bool { return len(segment) > 1 && strings.Trim(segment, "*") == "" }

func matchPath(segments []string, path string) bool {
	var afterStar []string
	var retry string
	for path != "" {
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case len(segments) > 0 && isGlobstar(segments[0]):
			segments = segments[1:]
			afterStar, retry = segments, path
		case len(segments) > 0 && matchName(segments[0], name):
			segments, path = segments[1:], rest
		case afterStar == nil:
			return false
		default:
			_, retry, _ = strings.Cut(retry, "/")
			segments, path = afterStar, retry
		}
	}
	return len(segments) == 0
}

func matchName(pattern, name string) bool {
	if pattern == "" || name == "" {
		return false
	}
	var afterStar, retry string
	starred := false
	for name != "" {
		if rest, isStar := strings.CutPrefix(pattern, "*"); isStar {
			pattern = rest
			afterStar, retry = pattern, name
			starred = true
		} else if rest, ok := matchByte(pattern, name[0]); ok {
			pattern, name = rest, name[1:]
		} else if starred {
			retry = retry[1:]
			pattern, name = afterStar, retry
		} else {
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// matchByte matches b against the first element of a pattern, and returns what follows it.
func matchByte(pattern string, b byte) (rest string, ok bool) {
	switch {
	case pattern == "":
		return "", false
	case pattern[0] == '?':
		return pattern[1:], true
	case pattern[0] == '[':
		return matchSet(pattern[1:], b)
	}
	want, rest, ok := cutByte(pattern)
	return rest, ok && want == b
}

// cutByte takes one byte, which may be escaped, from a pattern that is not empty.
func cutByte(pattern string) (b byte, rest string, ok bool) {
	if pattern = strings.TrimPrefix(pattern, `\`); pattern == "" {
		return 0, "", false
	}
	return pattern[0], pattern[1:], true
}

// matchSet takes the pattern after "[". A set that is not closed matches nothing.
func matchSet(set string, b byte) (rest string, ok bool) {
	negated := strings.HasPrefix(set, "!") || strings.HasPrefix(set, "^")
	if negated {
		set = set[1:]
	}
	found := false
	for first := true; set != ""; first = false {
		if set[0] == ']' && !first {
			return set[1:], found != negated
		}
		if end := strings.IndexByte(set, ']'); strings.HasPrefix(set, "[:") && end > 2 && set[end-1] == ':' {
			ranges, known := posixClasses[set[2:end-1]]
			if !known {
				return "", false
			}
			found = found || inRanges(ranges, b)
			set = set[end+1:]
			continue
		}
		var low, high byte
		low, set, _ = cutByte(set)
		high = low
		if len(set) > 1 && set[0] == '-' && set[1] != ']' {
			high, set, _ = cutByte(set[1:])
		}
		found = found || b == low || low <= b && b <= high
	}
	return "", false
}

// posixClasses holds the first and last byte of each range.
var posixClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f", "digit": "09", "graph": "!~",
	"lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "  \t\n\r\r", "upper": "AZ", "xdigit": "09AFaf",
}

func inRanges(ranges string, b byte) bool {
	for ; ranges != ""; ranges = ranges[2:] {
		if ranges[0] <= b && b <= ranges[1] {
			return true
		}
	}
	return false
}
