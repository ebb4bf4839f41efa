package toolchain

import (
	"bytes"
	"path"
	"regexp"
	"strings"
)

// An inclusion is a way in which a file names another that is read with it.
type inclusion struct {
	kinds string
	// mark is on every line that the pattern, whose one group is the name, is tried on.
	mark    string
	pattern func() *regexp.Regexp
	// extension is that of a name which has none.
	extension string
	// modules says that a name has :: for a slash, and is also looked for below lib.
	modules bool
	// remark, if set, starts the lines that are comments.
	remark string
}

// phpInclusion allows for a directory that is joined to the name.
var phpInclusion = pattern(`\b(?:include|require)(?:_once)?\b[^;]*?["'](?:\{?\$\w+\}?)?/?([\w./-]+\.\w+)["']`)

var pascalInclusion = inclusion{kinds: pascalKinds, mark: "{$", pattern: pattern(`(?i)\{\$i(?:nclude)?[ \t]+'?([^}'%]+)`), extension: ".inc"}

var inclusions = []inclusion{
	pascalInclusion,
	{kinds: "tex ltx", mark: `\in`, pattern: pattern(`\\(?:input|include)\{([^}]+)\}`), extension: ".tex"},
	{kinds: "tex ltx", mark: `\input `, pattern: pattern(`\\input +([\w./-]+)`), extension: ".tex"},
	{kinds: "asp asa inc shtml html htm", mark: "<!--", pattern: pattern(`(?i)#include[ \t]+(?:file|virtual)[ \t]*=[ \t]*"([^"]+)"`)},
	{kinds: phpKinds + " inc", mark: "include", pattern: phpInclusion},
	{kinds: phpKinds + " inc", mark: "require", pattern: phpInclusion},
	{kinds: perlKinds, mark: "use ", pattern: pattern(`(?:^|;)\s*use +([A-Z][\w:]*)`), extension: ".pm", modules: true, remark: "#"},
	{kinds: perlKinds, mark: "require", pattern: pattern(`\brequire[ (]*["'](?:\$\w+/)?([\w./-]+\.\w+)["']`), remark: "#"},
	{kinds: resourceKinds, mark: "#include", pattern: pattern(`#include[ \t]+"([^"]+)"`)},
}

// installerPath leaves out a variable that stands for the first directories.
const installerPath = `[ \t]*["']?(?:\$?\{#?\w+\}[\\/]?)?([^"';\r\n]+)`

var installerTexts = []inclusion{
	{kinds: "nsi nsh", pattern: pattern(`(?i)^[ \t]*(?:LicenseData|LicenseLangString\s+\S+\s+\S+|!insertmacro\s+MUI_(?:UN)?PAGE_LICENSE)[ \t]` + installerPath)},
	{kinds: "iss", remark: ";", pattern: pattern(`(?i)\b(?:License|InfoBefore|InfoAfter)File[ \t]*[=:]` + installerPath)},
}

// Includes returns the paths, as written but with slashes, of the files whose text becomes part of
// this one's program or page. text must be ASCII-compatible.
func Includes(name string, text []byte) []string { return pathsBy(inclusions, name, text) }

// DeclaresForIncludes is false for Perl, whose files each declare only their own encoding.
func DeclaresForIncludes(name string) bool { return !listed(perlKinds, kindOf(name)) }

// ShownByInstaller returns the paths of the licences and other texts that a script of NSIS or Inno
// Setup shows. Those are read in a code page unless they have a byte order mark.
func ShownByInstaller(name string, text []byte) []string { return pathsBy(installerTexts, name, text) }

func pathsBy(ways []inclusion, name string, text []byte) (paths []string) {
	for _, in := range ways {
		if listed(in.kinds, kindOf(name)) {
			paths = append(paths, in.paths(text)...)
		}
	}
	return paths
}

func (in inclusion) paths(text []byte) (paths []string) {
	lines := bytes.Lines(text)
	if bytes.IndexByte(text, '\n') < 0 {
		lines = bytes.SplitSeq(text, []byte{'\r'}) // as on old Macs
	}
	for line := range lines {
		if !bytes.Contains(line, []byte(in.mark)) || in.remark != "" && bytes.HasPrefix(line, []byte(in.remark)) {
			continue
		}
		for _, match := range in.pattern().FindAllSubmatch(line, -1) {
			included := strings.ReplaceAll(strings.TrimSpace(string(match[1])), `\`, "/")
			if path.Ext(included) == "" {
				included += in.extension
			}
			if in.modules {
				included = strings.ReplaceAll(included, "::", "/")
				paths = append(paths, "lib/"+included)
			}
			paths = append(paths, included)
		}
	}
	return paths
}
