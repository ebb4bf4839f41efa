package toolchain

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// In Shift JIS, Big5 and GBK, the second byte of a character can be 0x5C. A program that reads
// bytes takes that for a backslash, so authors wrote another after it.

// bytewiseKinds have backslash escapes, and interpreters that read bytes.
const bytewiseKinds = phpKinds + " inc pl pm cgi lua sh bash awk sql"

// HasBackslashTrail reports whether some characters of an encoding end in the byte of a backslash.
func HasBackslashTrail(encoding *charset.Encoding) bool {
	return listed("shift_jis big5 cp950 gbk gb18030", encoding.Name())
}

// hasTrail reports whether a character's last byte in an encoding is 0x5C.
func hasTrail(encoding *charset.Encoding, char rune) bool {
	if char < utf8.RuneSelf || encoding.SingleByte() || encoding == charset.UTF8 {
		return false
	}
	encoded, err := encoding.Encode(nil, string(char))
	return err == nil && len(encoded) == 2 && encoded[1] == '\\'
}

func (in *inspection) readsBytes() bool {
	if in.is(cKinds) {
		return in.Build.Tools != msvc && in.Build.Setting.Encoding == nil
	}
	return in.is(bytewiseKinds) && !in.isPascal()
}

func (in *inspection) checkTrailBytes() {
	if !in.readsBytes() {
		return
	}
	if HasBackslashTrail(in.From) {
		in.checkGuards()
	}
	if HasBackslashTrail(in.To) {
		in.checkNewTrailBytes()
	}
	if HasBackslashTrail(in.From) || HasBackslashTrail(in.To) {
		in.checkContinuedComments()
	}
}

// checkGuards finds the backslashes that would escape something else once the trail byte is gone.
func (in *inspection) checkGuards() {
	text := in.text()
	for at := 0; !in.full(); at++ {
		next := bytes.IndexByte(text[at:], '\\')
		if next < 0 {
			return
		}
		at += next
		char, _ := utf8.DecodeLastRune(text[:at])
		// An author who wrote "功\n" had a compiler that knows the encoding, and guarded nothing.
		isEscape := at+1 < len(text) && strings.IndexByte("nrt", text[at+1]) >= 0 && in.is(cKinds)
		if hasTrail(in.From, char) && !isEscape && in.regionAt(at).Kind != syntax.Comment {
			in.report(at, TrailByte, "convert it, and then delete that backslash",
				"the backslash after %c guards its second byte, 0x5C, and would escape what follows", char)
		}
	}
}

// checkContinuedComments finds the lines of C that a comment's last byte hides from the compiler in
// one of the two encodings, and not in the other.
func (in *inspection) checkContinuedComments() {
	if !in.is(cKinds) {
		return
	}
	for char, at := range in.commentsBeforeCode() {
		before, after := hasTrail(in.From, char), hasTrail(in.To, char)
		switch {
		case before && !after && in.Build.Tools == unixCompiler:
			in.report(at, TrailByte, "end the comment with a full stop if the next line is meant to run, or else delete that line",
				"%c ends in the byte 0x5C, which makes the next line part of this comment", char)
		case after && !before:
			in.report(at, TrailByte, "end the comment with a full stop", "%c would end in the byte 0x5C, and make the next line part of this comment", char)
		}
	}
}

// commentsBeforeCode yields the last character and the offset of each // comment whose next line has code.
func (in *inspection) commentsBeforeCode() iter.Seq2[rune, int] {
	return func(yield func(rune, int) bool) {
		text := in.text()
		for _, region := range in.regions() {
			comment := bytes.TrimRight(text[region.Start:region.End], " \t\r\n")
			if region.Kind != syntax.Comment || !bytes.HasPrefix(comment, []byte("//")) {
				continue
			}
			last, _ := utf8.DecodeLastRune(comment)
			_, following, _ := bytes.Cut(text[region.Start+len(comment):], []byte{'\n'})
			next, _, _ := bytes.Cut(following, []byte{'\n'})
			next = bytes.TrimSpace(next)
			isCode := len(next) > 0 && !bytes.HasPrefix(next, []byte("//"))
			if isCode && (in.full() || !yield(last, region.Start)) {
				return
			}
		}
	}
}

func (in *inspection) checkNewTrailBytes() {
	for at, char := range string(in.withoutManual()) {
		if hasTrail(in.To, char) && !hasTrail(in.From, char) && !in.isRemark(at) {
			in.report(at, TrailByte, "keep the file in UTF-8", "%c would end in the byte 0x5C, which is read as a backslash", char)
		}
		if in.full() {
			return
		}
	}
}
