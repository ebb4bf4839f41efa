package detect

import (
	"bytes"
	"iter"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// lowestEUC is the lowest byte of a character in the EUC encodings, and of a common one in GBK.
const lowestEUC = 0xa1

// An appearance counts the characters outside ASCII that an encoding makes of the sampled bytes.
type appearance struct {
	all, letters, drawing, damaged int
	beyondEUC                      int // characters whose second byte EUC does not have
	narrow, narrowRuns             int // halfwidth katakana and their signs
	kana                           int
	runs                           int // of characters outside ASCII, other than those that follow a number or a word
	doubleByte                     bool
}

func (t *trial) appearanceIn(e *charset.Encoding) appearance {
	if _, known := t.appearances[e]; !known {
		if t.appearances == nil {
			t.appearances = map[*charset.Encoding]appearance{}
		}
		t.appearances[e] = appearanceOf(t.excerpts, e)
	}
	return t.appearances[e]
}

func appearanceOf(excerpts iter.Seq[[]byte], e *charset.Encoding) appearance {
	a := appearance{doubleByte: !e.SingleByte()}
	for excerpt := range excerpts {
		var before rune
		for c := range e.Chars(excerpt) {
			a.countNarrow(before, c.Rune)
			if c.Rune >= utf8.RuneSelf && before < utf8.RuneSelf && !isAlphanumeric(byte(before)) {
				a.runs++
			}
			before = c.Rune
			if c.Size == 2 && excerpt[1] < lowestEUC {
				a.beyondEUC++
			}
			excerpt = excerpt[c.Size:]
			switch g := glyphOf(c.Rune); {
			case g.ascii():
				continue
			case !c.Valid, a.doubleByte && g.sign == damage: // The latter are user-defined.
				a.damaged++
			case g.kana():
				a.kana++
				a.letters++
			case g.script != ngram.NotLetter:
				a.letters++
			case g.sign.draws(), g.sign == wideSign:
				a.drawing++
			}
			a.all++
		}
	}
	return a
}

func (a appearance) isDrawing() bool { return a.all >= minDrawing && 4*a.drawing > 3*a.all }

// isLoneCharacters reports whether each stands by itself, as in a list.
func (a appearance) isLoneCharacters() bool { return a.runs == a.all }

// isLegible allows for a few flaws.
func (a appearance) isLegible() bool { return 8*a.damaged <= a.all-a.damaged }

func (a *appearance) countNarrow(before, r rune) {
	isNarrow := func(r rune) bool { return '｡' <= r && r <= 'ﾟ' }
	if !isNarrow(r) {
		return
	}
	a.narrow++
	if !isNarrow(before) {
		a.narrowRuns++
	}
}

// isNarrow reports whether the text is mostly halfwidth katakana, which Shift_JIS makes of most pairs in EUC.
func (a appearance) isNarrow() bool { return 2*a.narrow > a.all }

// hasLoneNarrows reports whether it is mostly those, one at a time. Programs have used their codes
// for signs of their own.
func (a appearance) hasLoneNarrows() bool { return 2*a.narrowRuns > a.all }

// rivals reports whether this reading is legible, and has about as few flaws as another. Bytes
// seldom make valid pairs by chance, so among double-byte readings each flaw tells more.
func (a appearance) rivals(other appearance) bool {
	if a.doubleByte && other.doubleByte {
		return 32*(a.damaged-other.damaged) < a.all
	}
	return a.isLegible()
}

// replaces reports whether this is as fair a reading as the best one, given that one's appearance
// and wording.
func (a appearance) replaces(best appearance, words wording) bool {
	switch {
	case a.damaged == 0 && a.isDrawing():
		return words.real == 0 || words.isGibberish()
	case words.spelled > words.odd, words.real >= ampleProof:
		return false
	case best.doubleByte && 8*best.beyondEUC > best.all && 2*best.letters > best.all:
		// Names and old verse are no words to the model, but their bytes tell Big5 from GBK.
		return false
	case a.isNarrow() && best.doubleByte && best.damaged == 0:
		return false
	case a.doubleByte && !words.isDrawing():
		// Other text seldom falls into pairs that are all valid.
		return 32*a.damaged < a.all
	}
	return a.damaged == 0 && words.isGibberish() && 8*a.letters > 7*a.all
}

// agree reports whether two encodings read the sampled bytes alike.
func (t *trial) agree(a, b *charset.Encoding) bool {
	for excerpt := range t.excerpts {
		if !bytes.Equal(a.Decode(nil, excerpt), b.Decode(nil, excerpt)) {
			return false
		}
	}
	return true
}
