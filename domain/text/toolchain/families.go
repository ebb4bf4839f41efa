package toolchain

import (
	"bytes"
	"strconv"

	"github.com/scripthold/scripthold/domain/encoding/declare"
)

const makefiles = "makefile gnumakefile makefile.am makefile.in"

// plainElements are XML elements that hold no others.
const plainElements = `(?:\s*<\w+>[^<]*</\w+>)*\s*`

// compilerProperty starts the name of a property that is about Java's sources.
const compilerProperty = `(?:[\w.]*\.)?(?:source|src|compil|javac)[\w.]*`

var families = []*Family{
	{
		sources:  pascalKinds,
		projects: ".dproj .cbproj .bdsproj .bpr .bpk .dof .dpr .dpk .lpi .lpk fpmake.pp makefile.fpc fpc.cfg makefile",
		tools:    pascalTools,
		exports:  readPascalExports, importedAs: "unit.pas",
		options: []*option{
			newOption("DCC_CodePage", `<DCC_CodePage>\s*(\d+)`, declare.CodePage),
			newOption("-Fc", `(?m)^(?:[^#\n]*[\s"'=])?-Fc([\w-]+)`, declare.FreePascalName),
		},
	},
	{
		sources:  cKinds,
		projects: ".vcxproj .vcproj .dsp .cbproj .bpr .bpk .props .uvproj .uvprojx .uv2 .ewp cmakelists.txt " + makefiles,
		tools:    cTools,
		exports:  readCExports, importedAs: "header.hpp",
		options: []*option{
			newOption("/utf-8", `(?m)^(?:[^#\n]*[\s"'>:;(])?[/-](utf-8)\b`, nil),
			newOption("/source-charset", `(?m)^[^#\n]*[/-]source-charset:\.?([\w-]+)`, nil),
			newOption("-finput-charset", `(?m)^[^#\n]*-finput-charset=([\w-]+)`, nil),
		},
	},
	{
		sources:  "java",
		projects: "pom.xml build.gradle build.gradle.kts build.xml build.properties",
		nested:   ".settings/org.eclipse.core.resources.prefs nbproject/project.properties build/build.xml ant/build.xml",
		options: []*option{
			newOption("project.build.sourceEncoding", `<project\.build\.sourceEncoding>\s*([\w-]+)`, nil),
			newOption("options.encoding", `(?m)^(?:/?[^/\n])*?options\.encoding\s*=\s*["']([\w-]+)`, nil),
			newOption("maven-compiler-plugin", `maven-compiler-plugin</artifactId>`+plainElements+`<configuration>`+plainElements+`<encoding>\s*([\w-]+)`, nil),
			newOption("javac", `<javac\s[^>]*?\bencoding\s*=\s*["']([\w-]+)`, nil),
			newOption("encoding", `<property\s+name="(?:`+compilerProperty+`)?enc(?:oding)?"\s+value="([\w-]+)`, nil),
			newOption("encoding/<project>", `(?m)^encoding/<project>=([\w-]+)`, nil),
			newOption("source.encoding", `(?m)^source\.encoding=([\w-]+)`, nil),
			newOption("encoding", `(?m)^`+compilerProperty+`encoding[ \t]*=[ \t]*([\w-]+)`, nil),
			newOption(".enc", `(?m)^`+compilerProperty+`enc[ \t]*=[ \t]*([\w-]+)`, nil),
		},
	},
	{
		sources:  dotNetKinds,
		projects: ".csproj .vbproj",
		options:  []*option{newOption("CodePage", `<CodePage>\s*(\d+)`, declare.CodePage)},
	},
	{
		sources:  "ini lng",
		projects: ".vbp .dpr .bpr .cbproj .dsp .vcproj .vcxproj",
		tools:    func(string, []byte) Tools { return windowsProgram },
	},
	rFamily,
	{
		sources:  phpKinds + " html htm shtml",
		projects: ".htaccess httpd.conf nginx.conf php.ini .user.ini",
		options: []*option{
			newOption("AddDefaultCharset", `(?im)^[ \t]*AddDefaultCharset[ \t]+([\w-]+)`, nil),
			newOption("AddCharset", `(?im)^[ \t]*AddCharset[ \t]+([\w-]+).*\b(?:html?|php)\b`, nil),
			newOption("default_charset", `(?im)^[ \t]*(?:php_(?:admin_)?value[ \t]+)?default_charset[ \t="']+([\w-]+)`, nil),
			newOption("charset", `(?m)^(?:[^#\n]*[{;])?[ \t]*charset[ \t]+([\w-]+)[ \t]*;`, nil),
		},
	},
	{
		sources: "jsp jspf",
		nested:  "WEB-INF/web.xml",
		options: []*option{newOption("page-encoding", `<page-encoding>\s*([\w-]+)`, nil)},
	},
}

var rFamily = &Family{
	sources:  "r rd",
	projects: "description",
	options:  []*option{newOption("Encoding", `(?m)^Encoding:[ \t]*([\w-]+)`, nil)},
}

func pascalTools(kind string, text []byte) Tools {
	switch kind {
	case "dproj", "cbproj":
		return delphiOf(text)
	case "bdsproj":
		return delphi2007
	case "dof", "bpr", "bpk":
		return delphi7
	case "dpr", "dpk":
		return delphiProgram | delphiShownBy(text)
	case "": // a Makefile
		if !bytes.Contains(bytes.ToLower(text), []byte("fpc")) {
			return 0
		}
	}
	return freePascal
}

var (
	// Delphi XE2 put its units in scopes, and began to write IMPLICITBUILDING in packages.
	sinceDelphiXE2  = pattern(`(?im)(?:\buses\s|^|,)\s*(?:Vcl|FMX|Winapi|System)\.(?:Forms|Windows|SysUtils|Classes)\s*[,;]|\{\$IFDEF IMPLICITBUILDING`)
	sinceDelphi2007 = pattern(`(?im)^\s*Application\.MainFormOnTaskbar\b`)
)

// delphiShownBy returns the versions of Delphi that the start of some source code needs, if it shows any.
func delphiShownBy(code []byte) Tools {
	code = code[:min(len(code), declare.Window)]
	switch {
	case bytes.Contains(bytes.ToLower(code), []byte("compilerversion")):
		return 0 // It is written for several.
	case sinceDelphiXE2().Match(code):
		return unicodeDelphi
	case sinceDelphi2007().Match(code):
		return delphi2007
	}
	return 0
}

// delphiOf tells Delphi 2007, whose project files have no version, from its successors.
func delphiOf(project []byte) Tools {
	const firstUnicodeVersion = 11
	_, rest, _ := bytes.Cut(project, []byte("<ProjectVersion>"))
	major, _, _ := bytes.Cut(rest, []byte("."))
	if version, err := strconv.Atoi(string(major)); err == nil && version >= firstUnicodeVersion {
		return unicodeDelphi
	}
	return delphi2007
}

func cTools(kind string, text []byte) Tools {
	switch kind {
	case "vcxproj", "vcproj", "cbproj":
		return msvc
	case "dsp", "bpr", "bpk":
		return oldWindowsC
	case "uvproj", "uvprojx", "uv2", "ewp":
		return firmware
	case "props":
		return 0
	case "txt": // CMakeLists.txt
		// CMake builds with either. A project that names MSVC is built with that too.
		if bytes.Contains(text, []byte("MSVC")) {
			return msvc | unixCompiler
		}
	}
	return unixCompiler
}
