package mojibake

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

const (
	// foreignCost is for a word that is not in the language of the others.
	foreignCost = 3 * nat
	// fitAllowance is how badly a repaired word may fit its language and still count for it.
	fitAllowance = 2 * nat
	// controlAllowance comes on top where the garbled word has a control character.
	controlAllowance = 6 * nat
)

// A repair is a form with one layer undone.
type repair struct {
	form    *form
	layer   *layer
	text    []byte
	penalty cost // for what undo had to assume
	*detect.Appraisal
}

// cost prices the repair, when other repaired words are in the given language.
func (r *repair) cost(language int) cost {
	return min(r.In[language], r.Least()+foreignCost) + r.penalty
}

// evidence is how strongly the repair supports its layer.
//
// Text is rarely valid UTF-8 by chance, so for UTF-8 any gain counts. In a legacy page all bytes are
// valid, and even a table of signs gains by turning into letters. So a legacy repair must also look
// like a word of the language.
func (r *repair) evidence(language int) cost {
	if !r.layer.isLegacy() {
		evidence := r.form.best - r.Least() - r.penalty
		if bytes.Count(r.text, []byte(replacement)) > bytes.Count(r.form.text, []byte(replacement)) {
			return min(evidence, 0) // The repair only uncovers lost text.
		}
		if r.Letters == 1 && (r.layer.rarity > commonRarity || r.isOneLetterOfTwo()) {
			return min(evidence, r.layer.rarity/2) // Many short words become one letter in some page.
		}
		return evidence
	}
	limit := r.Unknown + fitAllowance
	mendsControl := bytes.ContainsFunc(r.form.text, isControl) && !bytes.ContainsFunc(r.text, isInvisible)
	if mendsControl {
		limit += controlAllowance
	}
	evidence := min(r.form.best, limit) - r.In[language]
	if r.Letters < 2 || !mendsControl && !r.bringsLetter() || r.changesOnlyFrames() {
		return min(evidence, 0)
	}
	return evidence
}

// isOneLetterOfTwo reports whether the form is a word of two letters from outside the Latin alphabet.
func (r *repair) isOneLetterOfTwo() bool {
	return !bytes.ContainsFunc(r.form.text, func(c rune) bool { return ngram.ScriptOf(c) != ngram.Alphabetic })
}

func (r *repair) isRareSigns() bool { return r.Letters == 0 && r.Known > r.Usual }

// bringsLetter reports whether the repair does more than put signs in.
func (r *repair) bringsLetter() bool {
	return bytes.ContainsFunc(r.text, func(c rune) bool {
		return c >= utf8.RuneSelf && unicode.IsLetter(c) && !bytes.ContainsRune(r.form.text, c)
	})
}

// changesOnlyFrames reports whether the repair keeps a word, and makes letters of the box around it.
func (r *repair) changesOnlyFrames() bool {
	const frames = "─═│║┌┐└┘├┤╔╗╚╝╠╣█▌▐░▒▓"
	word := bytes.Trim(r.form.text, frames)
	return len(word) < len(r.form.text) && bytes.Contains(r.text, word)
}

// hasLookAlikes reports whether an odd word becomes Cyrillic with some ASCII letters in it. Writers
// use those in place of similar letters that their code page or keyboard lacks.
func (r *repair) hasLookAlikes() bool {
	return r.form.oddity > 0 && r.layer.saved != nil && r.layer.isCyrillic() && !changesFewLetters(r.form.text, r.text) &&
		slices.ContainsFunc(r.text, isLetter)
}

func isInvisible(r rune) bool { return '\u200b' <= r && r <= '\u200f' }
