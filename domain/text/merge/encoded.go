package merge

import (
	"bytes"
	"errors"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Text is one version of a file.
type Text struct {
	Data     []byte
	Encoding *charset.Encoding
	// Guessed says that the encoding is only the likeliest of several.
	Guessed bool
}

// ErrEncodings says that the merged text cannot be stored in one encoding without loss.
var ErrEncodings = errors.New("the versions are in different encodings")

// Merge applies to ours what theirs has changed in base. If one side has converted the text,
// the result is in the encoding that it chose.
func Merge(base, ours, theirs Text) (Result, error) {
	lendEncoding(&base, &ours, &theirs)
	if layoutOf(ours) != layoutOf(base) || layoutOf(theirs) != layoutOf(base) {
		return mergeDecoded(base, ours, theirs)
	}
	s := splitter{lineEnd: lineEndOf(base), ids: map[string]int32{}}
	baseLines, ourLines, theirLines := s.split(base.Data), s.split(ours.Data), s.split(theirs.Data)
	if ours.Encoding != theirs.Encoding && !canMix(baseLines, ourLines, theirLines, len(s.ids)) {
		return mergeDecoded(base, ours, theirs)
	}
	return three(baseLines, ourLines, theirLines, len(s.ids)), nil
}

// lendEncoding gives empty texts, which show none, the encoding of another.
func lendEncoding(texts ...*Text) {
	lender := max(slices.IndexFunc(texts, func(t *Text) bool { return len(t.Data) > 0 }), 0)
	for _, t := range texts {
		if len(t.Data) == 0 {
			t.Encoding = texts[lender].Encoding
		}
	}
}

// layout is the same for encodings whose lines end in the same bytes.
type layout struct {
	carriageReturn string // which shows the width and the order of code units
	ebcdic         bool
}

func layoutOf(t Text) layout {
	cr := t.Encoding.CR()
	return layout{carriageReturn: string(cr[len(cr)-t.Encoding.UnitSize():]), ebcdic: t.Encoding.EBCDIC()}
}

// lineEndOf returns what finds the end of a line in a text. Without any line feed, lines end
// in a carriage return, as on a classic Mac.
func lineEndOf(t Text) func([]byte) int {
	if t.Encoding.UnitSize() == 1 && t.Encoding.LineEnd(t.Data) < 0 && bytes.Contains(t.Data, []byte("\r")) {
		return func(data []byte) int { return bytes.IndexByte(data, '\r') + 1 }
	}
	return t.Encoding.LineEnd
}

// canMix reports whether the lines of two sides may stand in one file although their encodings
// seem to differ. They may if one side adds nothing but ASCII, or if both have a line that is
// not ASCII in the very same bytes, which no conversion would have left.
func canMix(base, ours, theirs lines, distinct int) bool {
	inBase, inOurs := tally(base.ids, distinct), tally(ours.ids, distinct)
	hasNonASCII := func(l lines, counts func(id int32) bool) bool {
		for i, id := range l.ids {
			line := l.slice(i, i+1)
			if counts(id) && charset.ASCIIPrefix(line) < len(line) {
				return true
			}
		}
		return false
	}
	added := func(id int32) bool { return inBase[id] == 0 }
	shared := func(id int32) bool { return inOurs[id] > 0 }
	return !hasNonASCII(ours, added) || !hasNonASCII(theirs, added) || hasNonASCII(theirs, shared)
}

// mergeDecoded merges across a conversion.
func mergeDecoded(base, ours, theirs Text) (Result, error) {
	// Between two code pages, a wrong guess would look just like a conversion.
	if isCodePage(ours.Encoding) && isCodePage(theirs.Encoding) && ours.Encoding != theirs.Encoding {
		return Result{}, ErrEncodings
	}
	s := splitter{lineEnd: charset.UTF8.LineEnd, ids: map[string]int32{}}
	var decoded [3]lines
	for i, t := range []Text{base, ours, theirs} {
		text := t.Encoding.Decode(nil, t.Data[len(t.bom()):])
		again, err := t.like(text)
		if t.Guessed || err != nil || !bytes.Equal(again, t.Data) {
			return Result{}, ErrEncodings
		}
		decoded[i] = s.split(text)
	}
	target := ours
	if theirs.isConversionOf(base) {
		target = theirs
	}
	result := three(decoded[0], decoded[1], decoded[2], len(s.ids))
	var mergedErr, overruledErr error
	result.Merged, mergedErr = target.like(result.Merged)
	result.Overruled, overruledErr = target.like(result.Overruled)
	if mergedErr != nil || overruledErr != nil {
		return Result{}, ErrEncodings
	}
	return result, nil
}

// isConversionOf is false for a text that only adds the first other characters to ASCII.
func (t Text) isConversionOf(base Text) bool {
	extendsASCII := layoutOf(t) == layoutOf(base) && charset.ASCIIPrefix(base.Data) == len(base.Data)
	return t.Encoding != base.Encoding && !extendsASCII || len(t.bom()) != len(base.bom())
}

func isCodePage(e *charset.Encoding) bool { return len(e.BOM()) == 0 }

// bom returns the byte order mark that the text starts with, if any.
func (t Text) bom() []byte {
	if bom := t.Encoding.BOM(); bytes.HasPrefix(t.Data, bom) {
		return bom
	}
	return nil
}

// like stores decoded text in the way that t is stored.
func (t Text) like(decoded []byte) ([]byte, error) {
	return t.Encoding.Encode(slices.Clone(t.bom()), string(decoded))
}
