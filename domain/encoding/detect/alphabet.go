package detect

import "unicode/utf8"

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

// isFamiliar reports whether the project uses all the bytes of a single-byte text, which may be nil.
func (t *trial) isFamiliar(of *text) bool {
	return len(t.high) > 0 && t.countFamiliar(of) == len(t.high)
}

// countFamiliar counts the file's bytes that nearby files have among real words, in a single-byte
// page that gives this text.
func (t *trial) countFamiliar(of *text) (count int) {
	var used Alphabet
	for _, v := range t.votes {
		if voted, _ := t.find(v.Encoding); voted != nil && voted == of && !v.Unproven && v.Encoding.SingleByte() {
			used[0] |= v.Alphabet[0]
			used[1] |= v.Alphabet[1]
		}
	}
	for _, b := range t.high {
		if used.has(b) {
			count++
		}
	}
	return count
}
