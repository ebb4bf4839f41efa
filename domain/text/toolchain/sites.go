package toolchain

import (
	"bytes"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

const markupKinds = phpKinds + " inc tpl twig html htm shtml asp"

// StartsSite reports whether a file is where the requests to a site start.
func StartsSite(name string) bool {
	return strings.HasPrefix(strings.ToLower(name), "index.") && listed(phpKinds, kindOf(name))
}

// IsPartOfPages reports whether a file's text can end up in the pages of its site.
func IsPartOfPages(name string) bool { return listed(markupKinds+" js", kindOf(name)) }

// A Script is one that a page loads in an encoding of its own.
type Script struct {
	Path     string
	Encoding *charset.Encoding
}

var (
	scriptSource  = pattern(`\ssrc\s*=\s*\\?["']?/?([^"'\\\s?>]+)`)
	scriptCharset = pattern(`\scharset\s*=\s*\\?["']?([\w-]+)`)
)

// Scripts returns those of a page, with their paths in lower case. text must be ASCII-compatible.
func Scripts(name string, text []byte) (scripts []Script) {
	const longestTag = 512
	if !listed(markupKinds, kindOf(name)) {
		return nil
	}
	lower := charset.LowerASCII(text)
	for at := range offsetsOf(lower, "<script") {
		tag, _, _ := bytes.Cut(lower[at:min(at+longestTag, len(lower))], []byte(">"))
		if !bytes.Contains(tag, []byte("charset")) {
			continue
		}
		source, named := scriptSource().FindSubmatch(tag), scriptCharset().FindSubmatch(tag)
		if source == nil || named == nil {
			continue
		}
		if encoding, err := charset.Lookup(string(named[1])); err == nil {
			scripts = append(scripts, Script{Path: string(source[1]), Encoding: encoding})
		}
	}
	return scripts
}
