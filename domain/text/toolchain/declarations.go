package toolchain

import (
	"bytes"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
)

// declaringKinds may declare their encoding in a way that cannot be updated, or must declare it.
const declaringKinds = pascalKinds + " " + resourceKinds + " " + xmlKinds + " " + scriptKinds + " " + perlKinds +
	" asp asa jsp tex ltx sty cls sql dump ddl mysql pgsql po pot pod t xs rd texi texinfo txi vim"

// checkDeclarations finds what would go on telling the file's tools of the old encoding.
func (in *inspection) checkDeclarations() {
	if in.beyondASCII() {
		in.checkSetting()
	}
	if !in.is(declaringKinds) || in.is(resourceKinds) && in.To == charset.UTF16LE {
		return
	}
	declared := slices.DeleteFunc(declare.All(in.Name, in.text()), declare.Declaration.ForEditor)
	for _, d := range declared {
		name := in.text()[d.Start:d.End]
		_, updated := d.NameFor(in.To, in.BOM)
		switch {
		case !updated && d.Encoding != in.To:
			in.report(d.Start, Misdeclared, "change the declaration yourself, or choose another encoding",
				"%s says %s, and cannot be updated to %s", d.Source, name, in.To)
		case d.Binding() && d.Encoding != in.To && !in.readsAlike(d.Encoding):
			in.report(d.Start, Misdeclared, "make the declaration and the tables' character sets true first",
				"%s says %s of text in %s, so the database would get other values", d.Source, name, in.From)
		}
	}
	if len(declared) > 0 && in.beyondASCII() {
		in.checkVariants(declared[0])
	}
	if in.firstLine == 1 && len(declared) == 0 && in.beyondASCII() {
		known := len(in.found)
		in.checkUndeclared()
		if len(in.found) > known {
			in.found[known].Undeclared = true
		}
	}
	if at := bytes.Index(in.text(), []byte("_binary '")); at >= 0 && in.is("sql") && in.beyondASCII() {
		in.report(at, Misdeclared, "dump the database again with --hex-blob", "binary values would be converted as if they were text")
	}
}

func (in *inspection) readsAlike(other *charset.Encoding) bool {
	return other == in.From || other != nil && bytes.Equal(other.Decode(nil, in.raw), in.text())
}

func (in *inspection) checkSetting() {
	setting := in.Build.Setting.forFilesIn(in.From)
	overridden := in.BOM && (in.is(pascalKinds) || in.is(dotNetKinds) || setting.Option == "/source-charset" || in.is("html htm shtml"))
	if setting.Encoding == nil || setting.Encoding == in.To || overridden {
		return
	}
	// GCC and javac refuse bytes that they cannot decode, even in a comment.
	at := charset.ASCIIPrefix(in.text())
	if in.is(pascalKinds) {
		at = in.firstInCode()
	}
	if at >= 0 {
		in.report(at, Misdeclared, "change that setting first", "%s in %s says %s", setting.Option, setting.File, setting.Encoding)
	}
}

// checkUndeclared covers the readers that take a file without a declaration to be in one encoding.
func (in *inspection) checkUndeclared() {
	at := charset.ASCIIPrefix(in.text())
	switch {
	case in.is(scriptKinds) && isCodePage(in.Conversion):
		in.report(at, Misdeclared, "add a coding comment first, which is then updated", "its interpreter reads a file without a coding comment as UTF-8")
	case in.is(xmlKinds) && isCodePage(in.Conversion):
		in.report(at, Misdeclared, "name utf-8 in its XML declaration first, which is then updated", "XML that declares no encoding is read as UTF-8")
	case in.To != charset.UTF8:
	case in.is("asp inc") && bytes.Contains(in.text(), []byte("<%")):
		in.report(at, Misdeclared, "add <%@ CODEPAGE=… %> with its present code page first, which is then updated",
			"ASP reads a page without CODEPAGE in the server's code page")
	case in.is("jsp") && !in.BOM && in.Build.Setting.Encoding == nil:
		in.report(at, Misdeclared, `add <%@ page pageEncoding="…" %> with its present encoding first, which is then updated`,
			"a JSP that declares no encoding is read as Latin-1")
	case in.is("asa"):
		in.report(at, Misdeclared, "set the site's code page to 65001 in IIS, and accept the hazard", "ASP reads this file in the site's code page")
	case in.is(resourceKinds) && isResourceScript(in.text()):
		if at = in.firstInCode(); at >= 0 {
			in.report(at, Misdeclared, "add #pragma code_page with its present code page first, or convert it to utf-16",
				"the resource compiler reads a script without #pragma code_page in the system's code page")
		}
	}
}

// isResourceScript leaves out the settings files that also end in .rc.
func isResourceScript(text []byte) bool {
	return slices.ContainsFunc([]string{"STRINGTABLE", "DIALOG", "MENU", "VERSIONINFO", "CAPTION"}, func(keyword string) bool {
		return bytes.Contains(text, []byte(keyword))
	})
}
