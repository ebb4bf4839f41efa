package detect

import (
	"slices"
	"unicode/utf8"
)

// One code page serves many languages, and a project uses only some of its letters. Among Polish
// files "ł" needs no proof, while "č" is more likely an Italian "è".

// An Alphabet is a set of bytes outside ASCII.
type Alphabet [2]uint64

func alphabetOf(high []byte) (a Alphabet) {
	for _, b := range high {
		b -= utf8.RuneSelf
		a[b/64] |= 1 << (b % 64)
	}
	return a
}

func (a Alphabet) has(b byte) bool {
	b -= utf8.RuneSelf
	return a[b/64]>>(b%64)&1 != 0
}

// isFamiliar reports whether nearby files with real words have all the bytes of this one, in a
// single-byte page that gives this text.
func (t *trial) isFamiliar(of *text) bool {
	if of == nil || !of.isSingleByte() {
		return false
	}
	isUnknown := func(b byte) bool {
		return !slices.ContainsFunc(t.votes, func(v Vote) bool {
			if v.Unproven || !v.Alphabet.has(b) {
				return false
			}
			voted, _ := t.find(v.Encoding)
			return voted == of
		})
	}
	return len(t.high) > 0 && !slices.ContainsFunc(t.high, isUnknown)
}
