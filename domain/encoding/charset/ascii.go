package charset

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// ASCIIPrefix returns the number of ASCII bytes at the start of data.
func ASCIIPrefix(data []byte) int {
	const highBits = 0x8080808080808080
	word := func(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }
	n := 0
	for ; n+32 <= len(data); n += 32 {
		block := (*[32]byte)(data[n : n+32])
		if (word(block[:])|word(block[8:])|word(block[16:])|word(block[24:]))&highBits != 0 {
			break
		}
	}
	for ; n+8 <= len(data); n += 8 {
		if high := word(data[n:]) & highBits; high != 0 {
			return n + bits.TrailingZeros64(high)/8
		}
	}
	for n < len(data) && data[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// IsASCII reports whether text holds nothing but ASCII.
func IsASCII(text string) bool { return ASCIIPrefix([]byte(text)) == len(text) }

// LowerASCII returns text with its ASCII letters in lower case. It keeps offsets,
// which [bytes.ToLower] does not in text that is not UTF-8.
func LowerASCII[T string | []byte](text T) T {
	lower := make([]byte, len(text))
	for i := range lower {
		b := text[i]
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		lower[i] = b
	}
	return T(lower)
}
