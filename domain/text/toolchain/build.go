package toolchain

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
)

// Tools is a set of compilers.
type Tools uint16

const (
	delphiProgram Tools = 1 << iota // some version of Delphi, or Free Pascal in its place
	delphi7                         // and earlier, which read only the system's code page
	delphi2007                      // from 2005 on, which read UTF-8 and have one-byte characters
	unicodeDelphi                   // from 2009 on
	freePascal
	msvc
	oldWindowsC    // Visual C++ and C++Builder up to 6, which read only the system's code page
	firmware       // Keil or IAR, whose programs run on a device
	windowsProgram // anything that may ask Windows to read its INI files
	unixCompiler   // GCC or Clang, which copy the bytes of a literal as they stand

	anyDelphi = delphiProgram | delphi7 | delphi2007 | unicodeDelphi
)

func (t Tools) has(some Tools) bool { return t&some != 0 }

// Build is what a project's files say of how a source file is read.
type Build struct {
	Tools   Tools
	Setting Setting
	// Imported, if set, returns the names in the headers or units at some paths, and in what those import.
	Imported func(paths []string) Imported
}

// Setting is an option in a project file that names the encoding of the sources.
type Setting struct {
	// Encoding is nil if there is no such option.
	Encoding *charset.Encoding
	// File is the name of the project file, and Option that of the option.
	File, Option string

	option *option
	// others are those in the same file that name other encodings, for other sources or configurations.
	others []Setting
}

// forFilesIn returns the setting that names an encoding, or else the file's first.
func (s Setting) forFilesIn(encoding *charset.Encoding) Setting {
	for _, other := range s.others {
		if other.Encoding == encoding {
			return other
		}
	}
	return s
}

// With adds what a more distant project file says.
func (b Build) With(further Build) Build {
	b.Tools |= further.Tools
	if b.Setting.Encoding == nil {
		b.Setting = further.Setting
	}
	return b
}

// Family is the kinds of source file that the same project files describe.
type Family struct {
	sources string
	// projects has the extensions of project files, with their dot, and the whole names of others.
	projects string
	// nested has the paths of project files that lie in a directory of their own.
	nested  string
	tools   func(kind string, text []byte) Tools
	options []*option
	// exports reads a header or unit, which is lexed as a file with the name importedAs.
	exports    func(*inspection) *Names
	importedAs string
}

// An option is one way to write a [Setting].
type option struct {
	name string
	// pattern has one group, which is the encoding's name.
	pattern func() *regexp.Regexp
	// spell, if set, lets the option be updated. It returns "" for an encoding that it cannot name.
	spell func(*charset.Encoding) string
}

func newOption(name, pattern string, spell func(*charset.Encoding) string) *option {
	return &option{name: name, spell: spell, pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

// FamilyOf returns the family of a source file, or nil if no project file bears on its encoding.
func FamilyOf(name string) *Family {
	kind := kindOf(name)
	for _, family := range families {
		if listed(family.sources, kind) {
			return family
		}
	}
	return nil
}

// DescribedBy reports whether a file is one of the family's project files.
func (f *Family) DescribedBy(name string) bool {
	kind := kindOf(name)
	return kind != "" && listed(f.projects, "."+kind) || listed(f.projects, strings.ToLower(name))
}

// Nested returns the paths of the family's project files that speak for the directory above their own.
func (f *Family) Nested() []string { return strings.Fields(f.nested) }

var (
	xmlComment = pattern(`(?s)<!--.*?-->`)
	// nginxLocation matches the settings for only a part of a site.
	nginxLocation = pattern(`\blocation\b[^{};]*\{[^}]*\}`)
)

// Read returns what one of the family's project files says.
func (f *Family) Read(name string, text []byte) Build {
	var build Build
	if f.tools != nil {
		build.Tools = f.tools(kindOf(name), text)
	}
	if kindOf(name) == "dpr" || kindOf(name) == "dpk" {
		return build // These are source code, which sets no options.
	}
	if kindOf(name) == "xml" {
		text = xmlComment().ReplaceAll(text, nil)
	}
	if name == "nginx.conf" {
		text = nginxLocation().ReplaceAll(text, nil)
	}
	var settings []Setting
	lower := charset.LowerASCII(text)
	for _, o := range f.options {
		if !bytes.Contains(lower, []byte(strings.ToLower(strings.TrimLeft(o.name, "/")))) {
			continue
		}
		for _, match := range o.pattern().FindAllSubmatch(text, -1) {
			encoding := declare.LookupOption(string(match[1]))
			if encoding != nil && !slices.ContainsFunc(settings, func(s Setting) bool { return s.Encoding == encoding }) {
				settings = append(settings, Setting{Encoding: encoding, File: name, Option: o.name, option: o})
			}
		}
	}
	if len(settings) > 0 {
		build.Setting = settings[0]
		build.Setting.others = settings[1:]
	}
	return build
}

// Update returns the text of the project file with the option naming another encoding. It reports
// false if it cannot name that one, or governs more than can be seen from here.
func (s Setting) Update(text []byte, to *charset.Encoding) ([]byte, bool) {
	if s.option.spell == nil || s.option.spell(to) == "" {
		return nil, false
	}
	var out []byte
	done := 0
	for _, match := range s.option.pattern().FindAllSubmatchIndex(text, -1) {
		out = append(out, text[done:match[2]]...)
		out = append(out, s.option.spell(to)...)
		done = match[3]
	}
	return append(out, text[done:]...), true
}
