// Package toolchain knows what compilers and interpreters need of a source file's encoding: which
// of them need a byte order mark, and what in a program would change if the file were converted.
//
// It is pure. What it knows of a project comes from [Family.Read], which is given project files.
package toolchain

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// Source is a file, as far as is needed to tell which programs read it.
type Source struct {
	Name string
	// Head is the start of its text, as UTF-8 without a BOM.
	Head  []byte
	Build Build
}

// Extensions, in lower case with spaces between.
const (
	delphiKinds   = "pas dpr dpk inc dfm fmx"
	pascalKinds   = delphiKinds + " pp lpr p"
	cKinds        = "c h cpp cc cxx c++ hpp hh hxx h++ inl ipp tcc tpp ixx cppm cu cuh ino"
	phpKinds      = "php phtml php3 php4 php5"
	pythonKinds   = "py pyi pyw"
	cobolKinds    = "cob cbl cpy cobol"
	fortranKinds  = "f for f77 ftn f90 f95 f03 f08"
	dotNetKinds   = "cs vb"
	batchKinds    = "bat cmd"
	resourceKinds = "rc rc2 dlg"
	// bomKinds are read in the system's code page unless they have a BOM: Windows PowerShell,
	// ASP.NET pages, and the scripts of Inno Setup, NSIS and AutoHotkey.
	bomKinds = "ps1 psm1 psd1 aspx ascx ashx asmx asax master iss isl nsi nsh ahk"
	// The specifications of utf8Kinds say UTF-8. Those of xmlKinds and scriptKinds let a file declare another encoding.
	utf8Kinds   = "json jsonc json5 jsonl ndjson ipynb toml yaml yml go rs md markdown editorconfig gitattributes gitignore"
	xmlKinds    = "xml xsd xsl xslt svg xaml resx csproj vbproj vcxproj dproj plist"
	scriptKinds = pythonKinds + " rb"
	// textKinds are documents, structured text and what programs print.
	textKinds = "txt md rst tex texi htm html xml svg json js css csv ini yml yaml log out ok good exp expected"
)

func kindOf(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

func listed(list, word string) bool {
	return word != "" && strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}

// is reports whether the file has one of some extensions.
func (s Source) is(kinds string) bool { return listed(kinds, kindOf(s.Name)) }

// IsAlwaysUTF8 reports whether the file's specification allows no code page.
func (s Source) IsAlwaysUTF8() bool { return s.is(utf8Kinds) }

// IsUTF8UnlessDeclared reports whether the file is read as UTF-8 unless it names another encoding.
func (s Source) IsUTF8UnlessDeclared() bool { return s.is(xmlKinds) || s.is(scriptKinds) }

// IsForResourceCompiler reports whether the file's #pragma code_page lines are obeyed.
func (s Source) IsForResourceCompiler() bool { return s.is(resourceKinds) }

func (s Source) isPascal() bool {
	found, ok := syntax.For(s.Name, s.Head)
	return ok && found.Name == "Pascal"
}

func (s Source) headHas(lowerCase string) bool {
	return bytes.Contains(charset.LowerASCII(s.Head), []byte(lowerCase))
}

func (s Source) isScript() bool { return bytes.HasPrefix(s.Head, []byte("#!")) }

var (
	formUnit    = pattern(`(?i)\buses\s[\w\s,.]*\bforms\s*[,;]`)
	lazarusSign = pattern(`(?i)\{\$mode\b|\b(?:lresources|lcl\w+|fpc)\b`)
)

// WithOwnSigns returns s as Delphi's if it has no project file, but is a form or uses Delphi's units.
func (s Source) WithOwnSigns() Source {
	if s.Build.Tools != 0 {
		return s
	}
	if s.is("dfm") || s.is("pas") && s.usesDelphisUnits() {
		s.Build.Tools = delphiProgram | delphiShownBy(s.Head)
	}
	return s
}

// UnitOfForm returns the name of the unit that belongs to a Delphi form, if nothing else has shown
// which Delphi reads that. It returns "" for other files.
func (b Build) UnitOfForm(name string) string {
	if kindOf(name) != "dfm" || b.Tools&^delphiProgram != 0 {
		return ""
	}
	return strings.TrimSuffix(name, path.Ext(name)) + ".pas"
}

// WithUnit adds the versions of Delphi that the code of a form's unit needs.
func (b Build) WithUnit(code []byte) Build {
	b.Tools |= delphiShownBy(code)
	return b
}

func (s Source) usesDelphisUnits() bool {
	// The patterns are slow, so each is tried only where its word is.
	hasForms := s.headHas("forms") && formUnit().Match(s.Head)
	hasScopes := s.headHas("system.") && sinceDelphiXE2().Match(s.Head)
	return (hasForms || hasScopes) && !lazarusSign().Match(s.Head)
}

// readByDelphi is false for the include files of other languages.
func (s Source) readByDelphi() bool {
	return s.Build.Tools.has(anyDelphi) && s.is(delphiKinds) && (!s.is("inc") || s.isPascal())
}

// readByOldDelphi reports that nothing newer than Delphi 7 builds the file.
func (s Source) readByOldDelphi() bool {
	return s.readByDelphi() && s.Build.Tools&^delphiProgram == delphi7
}

// readByUnknownDelphi reports that nothing tells whether the file's Delphi can read UTF-8.
func (s Source) readByUnknownDelphi() bool {
	return s.readByDelphi() && s.Build.Tools == delphiProgram && delphiShownBy(s.Head) == 0
}

// BrokenByBOM reports that the file would not run as it did with a byte order mark before it.
func (s Source) BrokenByBOM() bool {
	return s.isScript() || s.is(batchKinds) || s.is(phpKinds) || s.is("sh bash")
}

// NeedsBOM reports whether the file's tools see UTF-8 only if it has a byte order mark.
func (s Source) NeedsBOM() bool {
	setting := s.Build.Setting.Encoding
	switch {
	case s.BrokenByBOM(), setting == charset.UTF8:
		return false
	case s.is("inc") && s.Build.Tools.has(freePascal):
		// Free Pascal refuses an include file with a BOM, unless the unit has one too.
		return false
	case s.is(pascalKinds) && setting != nil:
		// The mark overrides the project's code page.
		return !s.is("inc") || s.isPascal()
	case s.readByDelphi():
		mayBeDelphis := s.Build.Tools.has(delphi2007|unicodeDelphi) || !s.Build.Tools.has(freePascal)
		return mayBeDelphis && !s.readByOldDelphi()
	case s.is(cKinds):
		return s.Build.Tools.has(msvc)
	case s.is(dotNetKinds):
		return setting != nil
	}
	return s.is(bomKinds) || s.isTransactSQL()
}
