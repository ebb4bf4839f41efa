package detect

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Java's tools write Latin-1, with \uXXXX for each letter that it lacks. So a page that has those
// letters is not the file's, however well it suits the language.

// escapedWord matches a word that has an escape.
var escapedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\pL*(?:\\u[[:xdigit:]]{4}\pL*)+`) })

// followEscapes reads such a file as Windows-1252. If that changes the text it is doubtful, since
// someone may have typed letters of the other page among the escapes.
func (t *trial) followEscapes(result *Result) {
	in, western := t.bestPage(), loadModel().western
	if in == nil || in == western || t.texts[0].options[0].declared || !t.escapesLettersOf(in) {
		return
	}
	if in.agrees(western, t.high) {
		result.Encoding = western.encoding
		result.Equivalent = slices.DeleteFunc(result.Equivalent, func(e *charset.Encoding) bool { return e == western.encoding })
		result.Equivalent = append(result.Equivalent, in.encoding)
		return
	}
	confidence := percent(followedShare)
	*result = Result{
		Encoding: western.encoding, Doubtful: true, Confidence: confidence, Evidence: "escapes for the letters that Latin-1 lacks",
		Candidates: []Candidate{{Encoding: western.encoding, Confidence: confidence}, {Encoding: in.encoding, Confidence: certain - confidence}},
	}
	addSamples(result.Candidates, t.excerpts)
}

// escapesLettersOf reports whether some word has a byte outside ASCII, and also escapes a letter
// that a Latin page has. Other escapes say nothing: a program may escape its strings and not its comments.
func (t *trial) escapesLettersOf(in *page) bool {
	if !in.isLatin() || !hasManyEscapes(head(t.data, surveyLimit)) {
		return false
	}
	for excerpt := range t.excerpts {
		for _, word := range escapedWord().FindAll(in.encoding.Decode(nil, excerpt), -1) {
			if charset.ASCIIPrefix(word) < len(word) && slices.ContainsFunc(bytes.Split(word, []byte(`\u`))[1:], in.hasEscapedLetter) {
				return true
			}
		}
	}
	return false
}

// hasManyEscapes is false for a text that someone has typed, with an escape here and there.
func hasManyEscapes(data []byte) bool {
	const bytesPerEscape = 4
	allowed := bytesPerEscape * bytes.Count(data, []byte(`\u`))
	for at := charset.ASCIIPrefix(data); at < len(data) && allowed >= 0; at += 1 + charset.ASCIIPrefix(data[at+1:]) {
		allowed--
	}
	return allowed >= 0
}

// hasEscapedLetter reports whether the page has a letter beyond Latin-1, given text that starts
// with its four hexadecimal digits.
func (p *page) hasEscapedLetter(text []byte) bool {
	code, err := strconv.ParseUint(string(head(text, 4)), 16, 16)
	return err == nil && code > unicode.MaxLatin1 &&
		slices.ContainsFunc(p.glyphs[utf8.RuneSelf:], func(g glyph) bool { return g.char == rune(code) })
}
