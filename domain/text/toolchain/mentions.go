package toolchain

import (
	"bytes"
	"iter"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// The strings of PHP and Perl are bytes. A program in those tells the browser, its database or iconv
// what the bytes mean, in ordinary code that no conversion can update.

const byteStringKinds = phpKinds + " inc pl pm cgi"

// mentionWords come shortly before the name of an encoding.
var mentionWords = []string{"charset", "encoding", "set names", "character set", "iconv"}

// mentionedName is for the lower-case code from such a word on. Its one group is the name.
var mentionedName = pattern(`^(?:set names|character set|\w+)\W{1,8}(?:utf-?8\W{1,8})?([a-z][\w-]+)`)

// Mentioned returns the legacy encodings that a file's code names. text must be ASCII-compatible.
func Mentioned(name string, text []byte) (encodings []*charset.Encoding) {
	in := &inspection{Conversion: Conversion{Source: Source{Name: name, Head: text[:min(len(text), declare.Window)]}}, decoded: text}
	for _, encoding := range in.mentions() {
		if !slices.Contains(encodings, encoding) {
			encodings = append(encodings, encoding)
		}
	}
	return encodings
}

func (in *inspection) checkMentions() {
	isOwn := map[*charset.Encoding]bool{in.To: false}
	for at, encoding := range in.mentions() {
		if _, known := isOwn[encoding]; !known {
			isOwn[encoding] = in.readsAlike(encoding)
		}
		if isOwn[encoding] {
			in.report(at, Misdeclared, "change that name first, and whatever else relies on it",
				"the code names %s, so the new text would still be taken for that", encoding)
		}
	}
}

// mentions yields the legacy encodings that are named outside comments and declarations, with their offsets.
func (in *inspection) mentions() iter.Seq2[int, *charset.Encoding] {
	return func(yield func(int, *charset.Encoding) bool) {
		if !in.is(byteStringKinds) {
			return
		}
		var declared map[int]bool
		lower := charset.LowerASCII(in.text())
		for _, word := range mentionWords {
			for start := range offsetsOf(lower, word) {
				at, encoding := legacyNameAt(lower, start)
				if encoding == nil {
					continue
				}
				if declared == nil {
					declared = in.declaredOffsets()
				}
				if !declared[at] && !in.isRemark(at) && !yield(at, encoding) {
					return
				}
			}
		}
	}
}

// legacyNameAt returns the legacy encoding that is named after the word at an offset, or nil.
func legacyNameAt(lower []byte, start int) (at int, encoding *charset.Encoding) {
	match := mentionedName().FindSubmatchIndex(lower[start:min(start+contextBytes, len(lower))])
	if match == nil {
		return 0, nil
	}
	name := string(lower[start+match[2] : start+match[3]])
	encoding, err := charset.Lookup(name)
	if err != nil || listed(commonWords, name) || len(encoding.BOM()) > 0 {
		return 0, nil
	}
	return start + match[2], encoding
}

func (in *inspection) declaredOffsets() map[int]bool {
	offsets := map[int]bool{}
	for _, d := range declare.All(in.Name, in.text()) {
		offsets[d.Start] = true
	}
	return offsets
}

// isRemark reports whether an offset is in a comment. Perl has no lexer here, so its lines must start as one.
func (in *inspection) isRemark(at int) bool {
	before := in.text()[max(at-contextBytes, 0):at]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return bytes.HasPrefix(bytes.TrimSpace(line), []byte("#")) || in.regionAt(at).Kind == syntax.Comment
}
