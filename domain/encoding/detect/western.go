package detect

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

// This file finds Western text in a project of another script. It is often pasted in, and has only
// one sign or accent, which is too little to prove its page.

// latinLead is how much better a Latin page must read lone double-byte characters, to put them in doubt.
const latinLead = 4 * nat

// westernSigns are the bytes, in Windows-1252, of the signs in usualSettings.
const westernSigns = "\x92\x93\x94\xa3\xa7\xa9\xab\xb0\xb1\xb2\xb4\xb5\xbb\xd7"

// usualSettings matches signs where their surroundings leave little doubt of what they are.
var usualSettings = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`[a-zA-Z][’´](?:s|t|m|d|ll|ve|re)\b`,
		`(?i:copyright) ?©`, `© ?(?:19|20)\d\d`,
		`\d ?°[CF]\b`, `\b\d+°\B`, `\d ?µ[smAFHV]\b`, `[a-z)]²\B`,
		`±\d`, `\d×\d`, ` × `, `\B§ ?\d`, `£\d`, `\b[nN]° ?\d`,
		`“[ -~]{2,}”`, `«[ -~]{2,}»`, `»[ -~]{2,}«`, `(?:^|[\s"'>])« [a-zA-Z]{2}`,
	}, "|"))
})

// hasOnlyWesternSigns reports whether a line is ASCII but for signs in their usual settings, as in
// "320×240", which this page reads as something else.
func hasOnlyWesternSigns(line []byte, in *page) bool {
	western := loadModel().western
	differs := false
	for at := charset.ASCIIPrefix(line); at < len(line); at += 1 + charset.ASCIIPrefix(line[at+1:]) {
		b := line[at]
		if strings.IndexByte(westernSigns, b) < 0 {
			return false
		}
		if !in.isSingleByte() {
			differs = true
			continue
		}
		// A small letter can stand in most of those settings: KOI8 has the word "в" in the place of ×.
		ours, sign := in.glyphs[b], western.glyphs[b].char
		differs = differs || ours.char != sign && (!ours.lower || sign == '©')
	}
	return differs && hasOnlyUsualSettings(line)
}

func hasOnlyUsualSettings(line []byte) bool {
	rest := usualSettings().ReplaceAll(loadModel().western.encoding.Decode(nil, line), nil)
	return charset.ASCIIPrefix(rest) == len(rest)
}

// hasQuotesOfDOS spots a line in which a page of Windows makes "¯%s®" of DOS's "»%s«".
func hasQuotesOfDOS(line []byte, in *page) bool {
	const opening, closing = 0xae, 0xaf
	if !in.isSingleByte() || in.glyphs[closing].char != '¯' {
		return false
	}
	pairs := bytes.Count(line, []byte{closing})
	return pairs > 0 && pairs == bytes.Count(line, []byte{opening})
}

// hidesWesternSigns reports whether such signs are all that the file has outside ASCII, and a text
// makes something else of them.
func (t *trial) hidesWesternSigns(other *text) bool {
	in := loadModel().find(other.options[0].encoding)
	if in == nil || t.high == nil {
		return false
	}
	for line := range highLines(t.data) {
		if !hasOnlyWesternSigns(t.data[line.start:line.end], in) {
			return false
		}
	}
	return true
}

// preferWesternSigns lets signs in their usual settings outweigh the project.
func (t *trial) preferWesternSigns() {
	western, _ := t.find(loadModel().western.encoding)
	if western == nil || t.share(western) >= clearShare {
		return
	}
	rival := t.texts[slices.IndexFunc(t.texts, func(other *text) bool { return other != western })]
	if t.hidesWesternSigns(rival) {
		t.promote(western, "signs in their usual places")
	}
}

// preferSignsToControls settles Western words in favour of Windows-1252, if its only rival is Latin-1.
// That differs by having controls for some stray bytes, so it is never the more useful reading.
func (t *trial) preferSignsToControls() {
	western, _ := t.find(loadModel().western.encoding)
	latin1, _ := t.find(charset.MustLookup("iso-8859-1"))
	if western == nil || latin1 == nil || western == latin1 || t.share(t.texts[0]) >= clearShare {
		return
	}
	if western.wording().proves() && t.share(western)+t.share(latin1) >= clearShare {
		t.promote(western, t.evidence)
	}
}

// showsWesternSigns reports whether the best text is by far the likeliest, and has only such signs.
// They prove it as words would.
func (t *trial) showsWesternSigns() bool {
	western, _ := t.find(loadModel().western.encoding)
	isOther := func(b byte) bool { return strings.IndexByte(westernSigns, b) < 0 }
	if western != t.texts[0] || t.share(western) < sureShare || slices.ContainsFunc(t.high, isOther) {
		return false
	}
	for excerpt := range t.excerpts {
		if !hasOnlyUsualSettings(excerpt) {
			return false
		}
	}
	return true
}

// latinRival returns the Latin page that a line of a double-byte file may well be in, or nil.
// GBK makes "Luk釟" of "Lukáš".
func (d *divider) latinRival(s *sample) *page {
	if d.main.isSingleByte() {
		return nil
	}
	if d.wedgedRarities(s) >= minWedged {
		return d.western
	}
	if !d.hasOnlyWedgedCharacters(s) {
		return nil
	}
	asIs := d.read(d.main, s).costs[d.language]
	for _, other := range []*page{d.western, d.central} {
		if d.costIn(other, s)+costOf(other.prior/d.western.prior)+latinLead < asIs {
			return other
		}
	}
	return nil
}

// hasOnlyWedgedCharacters reports whether a line's East Asian letters stand singly, and some
// character outside ASCII touches a Latin letter.
func (d *divider) hasOnlyWedgedCharacters(s *sample) bool {
	wedged := false
	for _, word := range s.words {
		glyphs := d.decode(d.main, s.bytes(word))
		for i, g := range glyphs {
			before, after := glyphAt(glyphs, i-1), glyphAt(glyphs, i+1)
			if g.script == ngram.EastAsian && after.script == ngram.EastAsian {
				return false
			}
			wedged = wedged || !g.ascii() && (before.script == ngram.Latin || after.script == ngram.Latin)
		}
	}
	return wedged
}
