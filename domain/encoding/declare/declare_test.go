package declare_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
)

// In each text, «old→new» is a name before and after a conversion to UTF-8.
var declaring = []struct{ name, encoding, text string }{
	{"a.py", "cp1251", "#-*-coding:«cp1251→utf-8»-*-\n"},
	{"a.py", "latin1", "#!/usr/bin/python\r\n# This file uses the following encoding: «latin_1→utf-8»\r\n"},
	{"a.py", "koi8-r", "# coding=«koi8-r→utf-8»\n# vim: set fileencoding=«KOI8-R→UTF-8» :\n"},
	{"a.pp", "cp1251", "unit a; {$mode objfpc}{$CODEPAGE «CP1251→UTF8»}\n// {$codepage cp866}\n"},
	{"a.lpr", "iso-8859-2", "(*$codepage «8859-2→utf8»*)"},
	{"a.rc", "cp1251", "#pragma code_page(«1251→65001»)\r\n  \"#pragma code_page(«1252→65001»)\\r\\n\"\r\n#pragma code_page(«DEFAULT→65001»)\r\n"},
	{"a.asp", "gbk", "<%@LANGUAGE=\"VBSCRIPT\" CODEPAGE=\"«936→65001»\"%>\n<% Response.CodePage = «936→65001» : Response.Charset = \"«gb2312→utf-8»\" %>"},
	{"a.jsp", "gbk", `<%@ page contentType="text/html; charset=«GBK→UTF-8»" pageEncoding="«GBK→UTF-8»" %>`},
	{"a.php", "cp1251", "<?php\nheader('Content-Type: text/html; charset=«windows-1251→utf-8»');\n"},
	{"a.tex", "cp1252", "%\\usepackage[latin1]{inputenc}\n\\usepackage[«ansinew→utf8»]{inputenc}\n"},
	{"A.pm", "koi8-r", "1;\n__END__\n\n=encoding «koi8-r→utf-8»\n\n  =encoding latin1\n"},
	{"README.txt", "latin1", "=encoding «latin1→utf-8»\n\n=head1 CAF\xc9\n"},
	{"a.Rd", "latin1", "\\name{a}\n\\encoding{«latin1→UTF-8»}\n% \\encoding{latin2}\n"},
	{"a.texi", "iso-8859-2", "@documentencoding «ISO-8859-2→UTF-8»\n@c @documentencoding koi8-r\n"},
	{"a.vim", "cp1251", "scriptencoding «cp1251→utf-8»\n\" scriptencoding latin1\n"},
	{"a.sql", "cp1252", "/*!40101 SET NAMES «latin1→utf8mb4» */;\n/*!40101 SET character_set_client = utf8 */;\nSET NAMES binary;\n"},
	{"a.sql", "cp1251", "SET client_encoding = '«WIN1251→UTF8»';\n"},
	{"a.sql", "cp1251", "SET NAMES «WIN1251→UTF8»;\n"},
	{"a.sql", "cp1251", "SET CHARACTER SET «cp1251→utf8mb4»;\nSET CHARSET «cp1251→utf8mb4»;\n"},
	{"a.sql", "cp1251", "\\encoding «WIN1251→UTF8»\nSET SESSION client_encoding TO '«WIN1251→UTF8»';\n"},
	{"a.tex", "cp1251", "\\documentclass[12pt,«cp1251→utf8»,russian]{article}\n\\usepackage{inputenc}\n"},
	{"a.tex", "cp1251", "\\documentclass[greek,hebrew]{article}\n\\usepackage[«cp1251→utf8»]{inputenx}\n"},
	{"a.jspx", "gbk", `<jsp:directive.page contentType="text/html;charset=«GBK→UTF-8»" pageEncoding="«GBK→UTF-8»"/>`},
	{"a.tag", "gbk", `<%@ tag pageEncoding="«GBK→UTF-8»" %>`},
	{"a.1", "cp1251", ".\\\" -*- coding: «cp1251→utf-8» -*-\n"},
	{"a.rb", "cp932", "#!/usr/bin/ruby -wK«s→u»\n"},
	{"a.po", "cp1251", "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; \"\n\"charset=«CP1251→UTF-8»\\n\"\n\nmsgid \"charset=latin1\"\n"},
	{"a.po", "latin1", "msgid \"\"\nmsgstr \"Language: de\\nContent-Type: text/plain; charset=«iso-8859-1→utf-8»\\n\"\n"},
	{"a.erb", "cp1251", "<%# encoding: «windows-1251→utf-8» %>\n"},
	{"a.pl", "utf-8", "use strict; use utf8;\n"},
}

// versions returns a marked text as it is before and after.
func versions(marked string) (before, after string) {
	for {
		plain, rest, found := strings.Cut(marked, "«")
		before += plain
		after += plain
		if !found {
			return before, after
		}
		names, rest, _ := strings.Cut(rest, "»")
		old, updated, _ := strings.Cut(names, "→")
		before += old
		after += updated
		marked = rest
	}
}

func TestDeclarationsAreReadAndUpdated(t *testing.T) {
	for _, c := range declaring {
		before, after := versions(c.text)
		found, ok := declare.First(c.name, []byte(before))
		require.True(t, ok, before)
		assert.Equal(t, charset.MustLookup(c.encoding), found.Encoding, before)
		assert.Equal(t, after, string(declare.Updater(c.name, charset.UTF8, false)([]byte(before))))
	}
}

func TestModelinesAreUpdatedWhereVimReadsThem(t *testing.T) {
	const code = "int a;\nint b;\nint c;\nint d;\nint e;\n"
	before, after := versions("/* A\n * B\n * vim: fenc=«koi8-r→utf-8»\n */\n" + code + "// vim: fenc=cp1251\n" + code + "/* vim: set ts=4 fileencoding=«cp1251→utf-8»: */\n")
	assert.Equal(t, after, string(declare.Updater("a.c", charset.UTF8, false)([]byte(before))))
}

func TestMentionsAreNoDeclarations(t *testing.T) {
	for name, text := range map[string]string{
		"code_first.py": "import os\n# coding: cp1251\n",
		"spaced.py":     "# coding : cp1251\n",
		"capitals.py":   "# CODING: cp1251\n",
		"notes.txt":     "{$codepage cp1251}\n\\usepackage[cp1251]{inputenc}\nSET NAMES cp1251;\n",
		"howto.txt":     "Start your POD so:\n\n=encoding latin1\n",
		"string.pas":    "Add('{$codepage cp1251}');\n",
		"old.html":      "<html>" + strings.Repeat("<br>\n", declare.Window) + "<!-- <meta name=a>\n<meta charset=gbk> -->",
		"data.xml":      "<pages>" + strings.Repeat("<a/>\n", declare.Window) + "<meta charset='gbk'/>",
		"open.el":       ";; Local Variables:\n;; End:\n(f)\n;; coding: gbk\n",
		"Manual.pm":     "=head1 SYNOPSIS\n\n  use utf8;\n\n=cut\n# use strict; use utf8;\n",
		"socket.rb":     "#!/usr/bin/ruby -rsocket -rrake\n",
		"headless.po":   "msgid \"a\"\nmsgstr \"Add charset=koi8-r to it\"\n",
		"stamp.sh":      "a\nb\necho \"# vim: set fileencoding=koi8-r :\" >>\"$1\"\n",
		"query.php":     "<?php mysql_query('SET NAMES cp1251');\n",
	} {
		assert.Empty(t, declare.All(name, []byte(text)), name)
	}
}

func TestPODDoesNotSpeakForTheCodeAroundIt(t *testing.T) {
	const pod = "\n=encoding «latin1→utf-8»\n\n=cut\n"
	for _, text := range []string{"print '\xc4\xe0';\n" + pod, pod + strings.Repeat("f();\n", declare.Window) + "print '\xc4\xe0';\n"} {
		before, after := versions(text)
		for _, name := range []string{"A.pm", ""} {
			_, obeyed := declare.First(name, []byte(before))
			assert.False(t, obeyed)
		}
		assert.Equal(t, after, string(declare.Updater("A.pm", charset.UTF8, false)([]byte(before))))
	}
}

func TestADeclarationWithNoNameForTheEncodingStays(t *testing.T) {
	for name, text := range map[string]string{"a.pp": "{$codepage cp1251}", "a.sql": "SET NAMES cp1251 COLLATE cp1251_bin;"} {
		assert.Equal(t, text, string(declare.Updater(name, charset.MustLookup("koi8-r"), false)([]byte(text))))
	}
}

func TestDeclarationsFarIntoAFileAreUpdated(t *testing.T) {
	const meta = "<meta charset=«koi8-r→utf-8»>\n"
	for _, c := range []struct{ name, first, filler, last string }{
		{"a.html", "<html><head><style>\n", "p { margin: 0 }\n", "</style>\n" + meta},
		{"a.htm", "---\n", "tags: a\n", "---\n<head>\n<META HTTP-EQUIV=Content-Type\n CONTENT='text/html; charset=«KOI8-R→UTF-8»'>\n"},
		{"index", "<!DOCTYPE html>\n<!--\n", "licence\n", "-->\n" + meta},
		{"a.php", "<?php\n", "f();\n", "header('Content-Type: text/html; charset=«koi8-r→utf-8»');\necho '<meta charset=gbk>';\n?>\n" + meta},
		{"a.jsp", "<%--\n", "licence\n", "--%>\n<%@ page\n pageEncoding=\"«gbk→utf-8»\" %>\n"},
		{"a.asp", "<!--\n", "licence\n", "-->\n<%@ CODEPAGE=«1251→65001» %>\n"},
		{"a.pas", "unit a;\n", "// licence\n", "{$codepage «cp1251→utf8»}\n"},
		{"a.tex", "\\documentclass{book}\n", "% licence\n", "\\usepackage[«latin1→utf8»]{inputenc}\n"},
		{"a.el", ";;; a.el\n", "(f)\n", ";; Local Variables:\n;; fill-column: 70\n;; coding: «euc-japan→utf-8»-unix\n;; End:\n"},
	} {
		start := c.first + strings.Repeat(c.filler, declare.Window)
		before, after := versions(c.last)
		assert.NotEmpty(t, declare.All(c.name, []byte(start+before)), c.name)
		whole := declare.Updater(c.name, charset.UTF8, false)([]byte(start + before))
		assert.Equal(t, after, string(whole[len(start):]), c.name)

		inPieces := declare.Updater(c.name, charset.UTF8, false)
		inPieces([]byte(start))
		assert.Equal(t, after, string(inPieces([]byte(before))), c.name)
	}
}

func TestOnlyACatalogsHeaderDeclaresItsEncoding(t *testing.T) {
	translators := strings.Repeat("# A translator, 1999.\n", declare.Window)
	before, after := versions(`msgid ""
msgstr ""
"Content-Type: text/plain; charset=«KOI8-R→UTF-8»\n"

msgid ""
"Content-Type: text/plain; charset=ISO-8859-1\n"
`)
	for _, start := range []string{"", translators} {
		updated := declare.Updater("ru.po", charset.UTF8, false)([]byte(start + before))
		assert.Equal(t, after, string(updated[len(start):]))
	}
}

func TestADeclarationOfTheFirstLinesIsNotSoughtInLaterPieces(t *testing.T) {
	update := declare.Updater("a.rc", charset.UTF8, false)
	update([]byte("// first\n"))
	assert.Equal(t, "// coding: cp866\n#pragma code_page(65001)\n", string(update([]byte("// coding: cp866\n#pragma code_page(866)\n"))))
}

func FuzzUpdater(f *testing.F) {
	for _, c := range declaring {
		before, _ := versions(c.text)
		f.Add(c.name, []byte(before))
	}
	f.Fuzz(func(t *testing.T, name string, text []byte) {
		updated := declare.Updater(name, charset.UTF8, false)(text)
		require.Equal(t, strings.Count(string(text), "\n"), strings.Count(string(updated), "\n"))
		if len(declare.All(name, text)) == 0 {
			require.Equal(t, string(text), string(updated))
		}
	})
}
