// Package mojibake finds text that was decoded wrongly and saved again, and works out what it said
// before.
//
// It guesses a wrong encoding from the least likely words, and keeps the guess only if it improves the
// whole text:
//  1. document.go splits the text into words, and prices each with the language model of detect.
//  2. candidates.go undoes each known misreading on the oddest words, and lists those that help.
//  3. theory.go tries each candidate on every word, and accepts those that improve the whole text.
//  4. fixes.go decides, line by line, which words to leave and which to repair.
//
// That undoes one layer of misreading. It is repeated until nothing changes.
package mojibake

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// Misreading is one layer: bytes saved in one encoding were opened as another.
type Misreading struct{ Saved, Opened *charset.Encoding }

// Fix replaces text[Start:End], which never spans a line ending.
type Fix struct {
	Start, End int
	Text       string       // empty for a garbled byte order mark
	Layers     []Misreading // the outermost first
}

// Report is what [Examine] found.
type Report struct {
	Fixes []Fix // in order, not overlapping
	// Lost holds offsets of text that is gone for good, at most one for each line.
	Lost []int
}

// A cost is a negative log probability. One nat stands for a chance of one in e.
type cost = ngram.Cost

const nat = ngram.Nat

const maxLayers = 8

// Examine finds the garbled spans in whole lines of valid UTF-8. All of the text
// counts as evidence for each span. It is safe for concurrent use.
func Examine(text []byte) Report {
	ascii := charset.ASCIIPrefix(text) == len(text)
	report := Report{Lost: findLost(text, ascii)}
	if ascii {
		return report
	}
	original := text
	for range maxLayers {
		d := parse(text)
		fixes := d.fixes(d.acceptTheories())
		if len(fixes) == 0 {
			break
		}
		report.Fixes = compose(report.Fixes, text, fixes)
		text = apply(text, fixes)
	}
	report.Fixes = slices.DeleteFunc(report.Fixes, func(f Fix) bool { return f.leavesOnlyControls(original) })
	return report
}

// leavesOnlyControls reports whether a fix of text uncovers nothing but control characters. One layer
// may do that, but no garbled text began as those.
func (f Fix) leavesOnlyControls(text []byte) bool {
	next, _ := utf8.DecodeRune(text[f.End:]) // A fix leaves out an end that stays the same.
	isOther := func(r rune) bool { return r >= utf8.RuneSelf && !isControl(r) }
	return (isControl(next) || strings.ContainsFunc(f.Text, isControl)) && !strings.ContainsFunc(f.Text, isOther)
}
