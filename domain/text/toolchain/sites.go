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

// A Resource is a script or style sheet that a page loads.
type Resource struct {
	Path string
	// Encoding is the one that its tag gives it. If that is nil, it is read in the page's.
	Encoding *charset.Encoding
}

var (
	resourcePath    = pattern(`\s(?:src\s*=\s*\\?["']?/?([^"'\\\s?>]+)|href\s*=\s*\\?["']?/?([^"'\\\s?>]+\.css))`)
	resourceCharset = pattern(`\scharset\s*=\s*\\?["']?([\w-]+)`)
)

// Resources returns those of a page, with their paths in lower case. text must be ASCII-compatible.
func Resources(name string, text []byte) (resources []Resource) {
	const longestTag = 512
	if !listed(markupKinds, kindOf(name)) {
		return nil
	}
	lower := charset.LowerASCII(text)
	for _, opening := range []string{"<script", "<link"} {
		for at := range offsetsOf(lower, opening) {
			tag, _, _ := bytes.Cut(lower[at:min(at+longestTag, len(lower))], []byte(">"))
			source := resourcePath().FindSubmatch(tag)
			if source == nil {
				continue
			}
			resource := Resource{Path: string(source[1]) + string(source[2])}
			if named := resourceCharset().FindSubmatch(tag); named != nil {
				resource.Encoding, _ = charset.Lookup(string(named[1])) // A browser ignores an unknown name too.
			}
			resources = append(resources, resource)
		}
	}
	return resources
}

// DependsOnPage reports whether a script or style sheet has text outside its comments that a browser
// would get wrong in another encoding. text must be ASCII-compatible.
func DependsOnPage(name string, text []byte) bool {
	in := inspectionOf(name, text)
	return in.is("js css") && in.firstInCode() >= 0
}
