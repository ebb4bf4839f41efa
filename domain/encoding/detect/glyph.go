package detect

import (
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// A glyph is a character with what pricing needs to know of it.
type glyph struct {
	char         rune
	folded       rune // if a letter
	script       ngram.Script
	upper, lower bool
	sign         signKind // unless a letter
}

func glyphOf(r rune) glyph {
	switch script := ngram.ScriptOf(r); script {
	case ngram.NotLetter:
		return glyph{char: r, sign: signKindOf(r)}
	case ngram.EastAsian:
		return glyph{char: r, folded: r, script: script}
	default:
		// ß has no usual capital, so it does not count as lower case.
		return glyph{char: r, folded: ngram.Fold(r), script: script, upper: unicode.IsUpper(r), lower: unicode.IsLower(r) && r != 'ß'}
	}
}

func (g glyph) ascii() bool { return g.char < utf8.RuneSelf }

// spaced reports whether g is a letter of a script that puts spaces between words.
func (g glyph) spaced() bool { return g.script == ngram.Latin || g.script == ngram.Alphabetic }

// kana reports whether g is a full-width hiragana or katakana.
func (g glyph) kana() bool { return 'ぁ' <= g.char && g.char <= 'ヾ' }

// halfwidth reports whether g is one of the katakana that Shift_JIS makes of single bytes.
func (g glyph) halfwidth() bool { return 'ｦ' <= g.char && g.char <= 'ﾟ' }

// glyphAt returns the zero glyph beyond the ends of a word.
func glyphAt(word []glyph, i int) glyph {
	if 0 <= i && i < len(word) {
		return word[i]
	}
	return glyph{}
}
