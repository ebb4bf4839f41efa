package toolchain

import (
	"iter"
	"unicode"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

// This file has what all languages share in finding a literal that outgrows its room.

// A textSize is how many bytes a text takes.
type textSize struct{ now, converted int }

func (s textSize) grows() bool { return s.converted > s.now }

func (in *inspection) measure(text []byte) textSize {
	return textSize{now: sizeIn(in.From, text), converted: sizeIn(in.To, text)}
}

// checkRoom reports a text that fits in some bytes now, and would not afterwards.
func (in *inspection) checkRoom(offset int, size textSize, room int) {
	if size.now <= room && size.converted > room {
		in.report(offset, FixedSize, "make more room first", "the literal would take %d bytes, where there is room for %d", size.converted, room)
	}
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// code yields the text that is in no comment or literal.
func (in *inspection) code() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, region := range in.regions() {
			if region.Kind == syntax.Code && !yield(in.text()[region.Start:region.End]) {
				return
			}
		}
	}
}
