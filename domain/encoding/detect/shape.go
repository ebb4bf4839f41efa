package detect

import (
	"slices"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A shape is how the bytes outside ASCII stand in a file, whatever its encoding. It tells how far
// the model can be trusted against the project.
type shape uint8

const (
	// scattered bytes stand alone or repeat, as in lists of letters and in pictures.
	scattered shape = iota
	// embedded bytes stand in or against ASCII words, as accents and quotes do.
	embedded
	// clumped bytes make words of their own, as every script but the Latin one does.
	clumped
	// paired bytes each have one other after them, as in "är" or in a character of Big5.
	paired
)

// makesWords reports whether the bytes may be whole words of a script other than the Latin one.
func (s shape) makesWords() bool { return s == clumped || s == paired }

// shape returns that of most of the sampled text.
func (s *sample) shape() shape {
	var counts [paired + 1]int
	for _, word := range s.words {
		text := s.bytes(word)
		counts[shapeOf(text)] += len(text)
	}
	return shape(slices.Index(counts[:], slices.Max(counts[:])))
}

func shapeOf(word []byte) shape {
	var before byte
	letters, pairs := 0, 0
	for _, b := range word {
		switch {
		case before < utf8.RuneSelf && isASCIILetter(b): // After a high byte, it may be half of a character.
			letters++
		case before >= utf8.RuneSelf && b >= utf8.RuneSelf && b != before:
			pairs++
		}
		before = b
	}
	switch {
	case letters > pairs:
		return embedded
	case pairs > 0:
		return clumped
	case mayBeDoubleBytes(word) && word[0] != word[1]:
		return paired
	}
	return scattered
}

func mayBeDoubleBytes(word []byte) bool {
	for pair := range slices.Chunk(word, 2) {
		if len(pair) < 2 || pair[0] < utf8.RuneSelf || pair[1] < lowestTrail {
			return false
		}
	}
	return true
}

// mayBeInAnyOrder reports whether the file may be lone letters, a table or a picture in e. Those
// have their characters in any order, so the model can say little of them.
func (t *trial) mayBeInAnyOrder(e *charset.Encoding) bool {
	isWellSpelled := t.shape == embedded && !t.own.wording().isMarred()
	if isWellSpelled || t.isClumpedLatin(e) {
		return false
	}
	look := t.appearanceIn(e)
	return !look.hasLoneNarrows() && 2*look.damaged <= look.all
}

// isClumpedLatin reports whether e makes words such as "Ïñàëìè", "¥©" or "—p", and no picture.
func (t *trial) isClumpedLatin(e *charset.Encoding) bool {
	return t.shape.makesWords() && isLatin(e) && !t.appearanceIn(e).isDrawing()
}

func isLatin(e *charset.Encoding) bool {
	in := loadModel().find(e)
	return in != nil && in.isLatin()
}
