package gitignore

import "strings"

// A screen turns away most of the names that a pattern does not match, for much less than matching costs.
// An ignore file has hundreds of patterns, and a walk tries each on every name.
type screen struct {
	needs  byteSet // the pattern's plain bytes
	suffix string  // those that end it
}

// A byteSet has a bit for each byte of a text. Some bytes share a bit.
type byteSet uint64

func bytesOf(text string) (set byteSet) {
	for i := range len(text) {
		set |= 1 << (text[i] % 64)
	}
	return set
}

// screenFor takes a pattern for one name.
func screenFor(pattern string) (s screen) {
	for rest := pattern; rest != ""; {
		wild := strings.IndexAny(rest, `*?[\`)
		if wild < 0 {
			return screen{needs: s.needs | bytesOf(rest), suffix: rest}
		}
		s.needs |= bytesOf(rest[:wild])
		rest = skipElement(rest[wild:])
	}
	return s
}

// passes takes a name, and the set of its bytes.
func (s *screen) passes(name string, has byteSet) bool {
	return s.needs&^has == 0 && strings.HasSuffix(name, s.suffix)
}
