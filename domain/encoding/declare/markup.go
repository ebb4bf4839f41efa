package declare

import (
	"bytes"
	"iter"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A markupKind says how far tags are looked for in a file.
type markupKind int

const (
	noMarkup    markupKind = iota
	otherMarkup            // such as XML data or a template, of which only the head is searched
	webPage
)

const (
	// staticPageKinds are markup whatever they start with, such as a site generator's front matter.
	staticPageKinds = "html htm xhtml shtml hta"
	pageKinds       = "php phtml asp asa aspx ascx master cshtml jsp jspx jspf cfm tpl inc erb twig"
)

func markupOf(kind string, head []byte) markupKind {
	start := bytes.TrimSpace(head)
	switch {
	case listed(staticPageKinds, kind):
		return webPage
	case len(start) == 0 || !bytes.ContainsAny(start[:1], "<{@"):
		return noMarkup
	case listed(pageKinds, kind), startsPage(charset.LowerASCII(head)):
		return webPage
	}
	return otherMarkup
}

func startsPage(head []byte) bool {
	return slices.ContainsFunc([]string{"<html", "<!doctype html", "<head>"}, func(tag string) bool {
		return bytes.Contains(head, []byte(tag))
	})
}

// tags yields each tag that starts with opening and is not in a comment, with its offset. A tag
// may span lines. It comes with the character before it, which tells it from a tag in a string.
func tags(text []byte, opening string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		commented := false
		for done := 0; ; {
			before, rest, found := bytes.Cut(text[done:], []byte(opening))
			if !found {
				return
			}
			commented = endsInComment(before, commented)
			at := done + len(before)
			start := max(0, len(bytes.TrimRight(text[:at], " \t\r\n\f"))-1)
			inside, _, _ := bytes.Cut(rest[:min(len(rest), Window)], []byte(">"))
			done = at + len(opening)
			if !commented && !yield(start, text[start:done+len(inside)]) {
				return
			}
		}
	}
}

func endsInComment(text []byte, startsInComment bool) bool {
	opened := bytes.LastIndex(text, []byte("<!--"))
	closed := bytes.LastIndex(text, []byte("-->"))
	return opened > closed || startsInComment && closed < 0
}
