// Package charset converts between UTF-8 and the encodings that files are saved in,
// and knows which source bytes each character came from.
//
// In every encoding, decoding can start afresh after a line feed.
package charset

import (
	"bytes"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
)

// Encoding is one way to store text as bytes. There is one value for each
// encoding, so pointers can be compared.
type Encoding struct {
	name        string
	displayName string
	aliases     []string
	bom         string
	lineFeed    string // one code unit
	codec       codec
	withNL      *Encoding // the form of an EBCDIC page that ends lines with NL
}

// A codec does the work for one family of encodings.
type codec interface {
	// decode appends the text of src, with U+FFFD for what it cannot read.
	decode(dst, src []byte) []byte
	// next reads the first character of src, which is not empty.
	next(src []byte, in mode) (Char, mode)
	// encode appends r, or reports that the encoding lacks it.
	encode(dst []byte, r rune, in mode) ([]byte, mode, bool)
}

// Char is one character as it stands in the source.
type Char struct {
	Rune  rune // U+FFFD unless Valid
	Mark  rune // the combining mark that four Big5 codes carry, or 0
	Size  int  // source bytes, with any escape sequences before it
	Valid bool
}

func undecodable(size int) Char { return Char{Rune: utf8.RuneError, Size: size} }

// TextLen is the number of bytes that the character decodes to.
func (c Char) TextLen() int {
	if c.Mark != 0 {
		return utf8.RuneLen(c.Rune) + utf8.RuneLen(c.Mark)
	}
	return utf8.RuneLen(c.Rune)
}

// Name returns the canonical name, such as "windows-1251".
func (e *Encoding) Name() string { return e.name }

func (e *Encoding) String() string { return e.name }

// DisplayName describes the encoding to a person.
func (e *Encoding) DisplayName() string { return e.displayName }

// Aliases returns the other usual names. The caller must not change them.
func (e *Encoding) Aliases() []string { return e.aliases }

// BOM returns the byte order mark, or nothing if the encoding has none.
func (e *Encoding) BOM() []byte { return []byte(e.bom) }

// UnitSize is the width of a code unit: 2 for UTF-16, 4 for UTF-32, otherwise 1.
func (e *Encoding) UnitSize() int { return len(e.lineFeed) }

// SingleByte reports whether every character is one byte.
func (e *Encoding) SingleByte() bool {
	_, ok := e.codec.(*singleByte)
	return ok
}

// DOS reports whether e is a single-byte page of DOS.
func (e *Encoding) DOS() bool { return strings.HasSuffix(e.displayName, "(DOS)") }

// ASCIICompatible reports whether ASCII text is stored as itself.
func (e *Encoding) ASCIICompatible() bool { return e.lineFeed == "\n" && e != hz }

// Decode appends the text of src to dst as UTF-8. Undecodable bytes become U+FFFD.
// It may overwrite more of dst's spare capacity than the result takes.
func (e *Encoding) Decode(dst, src []byte) []byte { return e.codec.decode(dst, src) }

// Chars yields the characters of src in order.
func (e *Encoding) Chars(src []byte) iter.Seq[Char] {
	return func(yield func(Char) bool) {
		var in mode
		for rest := src; len(rest) > 0; {
			var c Char
			c, in = e.codec.next(rest, in)
			if c.Size == 0 || !yield(c) {
				return
			}
			rest = rest[c.Size:]
		}
	}
}

// Valid reports whether every byte of src can be decoded.
func (e *Encoding) Valid(src []byte) bool {
	if e == UTF8 {
		return utf8.Valid(src)
	}
	for c := range e.Chars(src) {
		if !c.Valid {
			return false
		}
	}
	return true
}

// UnencodableError reports the first character that an encoding lacks.
type UnencodableError struct {
	Encoding *Encoding
	Rune     rune
}

func (e *UnencodableError) Error() string {
	return fmt.Sprintf("%s cannot hold %#U", e.Encoding, e.Rune)
}

// Encode appends text to dst. It never substitutes: a character that the
// encoding lacks is an [*UnencodableError].
func (e *Encoding) Encode(dst []byte, text string) ([]byte, error) {
	if e == UTF8 {
		return append(dst, text...), nil
	}
	s := e.Splicer(dst, nil)
	if err := s.Insert(text); err != nil {
		return dst, err
	}
	return s.Finish(), nil
}

// Holds reports whether the encoding can store r, which must be spelled as by [Encoding.Spell].
func (e *Encoding) Holds(r rune) bool {
	_, _, ok := e.codec.encode(nil, r, 0)
	return ok
}

// SniffBOM returns the encoding whose byte order mark starts data, or nil.
func SniffBOM(data []byte) *Encoding {
	// UTF-32 LE comes first, since its mark starts with that of UTF-16 LE.
	for _, e := range [...]*Encoding{UTF8, UTF32LE, UTF32BE, UTF16LE, UTF16BE} {
		if bytes.HasPrefix(data, []byte(e.bom)) {
			return e
		}
	}
	return nil
}
