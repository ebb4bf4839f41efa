package tools_test

import (
	"maps"
	"strings"

	"github.com/scripthold/scripthold/app"
)

func (s *toolSuite) TestAnEditWarnsOfATrailByteBeforeAQuote() {
	s.w.Put("a.php", in("sjis", "<?php // 設定を保存できませんでした\necho \"x\";\n"))
	edit := func(oldText, newText string) string {
		return s.w.OK("edit_file", args{"path": "a.php", "edits": []args{{"oldText": oldText, "newText": newText}}}).Text
	}
	s.Contains(edit("x", "可能"), "on line 2, 能 ends in the byte 0x5C")
	s.NotContains(edit("設定", "内容"), "0x5C")
	s.NotContains(edit("可能", `可能\`), "0x5C")
	s.Contains(s.w.OK("write_file", args{"path": "b.c", "content": `puts("表");`, "encoding": "sjis"}).Text, "0x5C")
	s.Contains(s.w.OK("write_file", args{"path": "c.c", "content": "// 可能\r\nrun();", "encoding": "sjis"}).Text, "joins the next line")
}

func (s *toolSuite) TestANewFileFollowsItsProject() {
	const xml = `<?xml version="1.0" encoding="utf-8"?>`
	const cobol = "       IDENTIFICATION DIVISION.\n       PROGRAM-ID. HELLO.\n      * THIS IS A SAMPLE PROGRAM\n"
	wide := func(text string) string { return in("utf-16-le", "\uFEFF"+text) }
	mainframe := func(text string) string { return in("ibm037-nl", text) }
	for name, c := range map[string]struct {
		project       tree
		path, content string
		call          args
		want          string
	}{
		"eol":                      {tree{".gitattributes": "[attr]dos text eol=crlf\n*.bat dos\n", "b.bat": "b\n"}, "a.bat", "a\n", nil, "a\r\n"},
		"eol of what is binary":    {tree{".gitattributes": "* eol=crlf\n*.dat -text\n"}, "a.dat", "a\n", nil, "a\n"},
		"end_of_line":              {tree{".editorconfig": "[*]\nend_of_line = LF\n", "b.c": "b\r\n"}, "a.c", "a\r\n", nil, "a\n"},
		"its kind":                 {tree{"x/b.c": "b\r\n", "b.h": "b\n", "c.h": "c\n"}, "y/a.c", "a\n", nil, "a\r\n"},
		"the nearest":              {tree{"b.c": "b\r\n", "x/b.c": "b\n", "x/c.c": "c\n"}, "x/a.c", "a\n", nil, "a\n"},
		"as is":                    {tree{"b.c": "b\r\n"}, "a.c", "a\n", args{"lineEndings": "asis"}, "a\n"},
		"mixed on purpose":         {tree{"b.diff": "b\n"}, "a.diff", "a\n+b\r\n", nil, "a\n+b\r\n"},
		"a first line ending":      {tree{"b.c": "b\r\n", "a.c": "a"}, "a.c", "a\n", nil, "a\r\n"},
		"a BOM":                    {tree{"b.cs": "\uFEFFb", "c.cs": "\uFEFFc"}, "a.cs", "a", nil, "\uFEFFa"},
		"a BOM under auto":         {tree{"b.cs": "\uFEFFb", "c.cs": "\uFEFFc"}, "a.cs", "a", args{"bom": "auto"}, "\uFEFFa"},
		"a BOM before XML":         {tree{"b.resx": "\uFEFFb", "c.resx": "\uFEFFc"}, "a.resx", xml, nil, "\uFEFF" + xml},
		"no BOM if declared":       {tree{".editorconfig": "[*]\ncharset = utf-8\n", "b.resx": "\uFEFFb", "c.resx": "\uFEFFc"}, "a.resx", xml, nil, xml},
		"no BOM if told":           {tree{"b.cs": "\uFEFFb", "c.cs": "\uFEFFc"}, "a.cs", "a", args{"bom": "never"}, "a"},
		"UTF-16":                   {tree{"b.reg": wide("b\r\n"), "c.reg": wide("c\r\n")}, "a.reg", "я\n", nil, wide("я\r\n")},
		"one file is no habit":     {tree{"log.txt": wide("b")}, "a.txt", "a", nil, "a"},
		"a script":                 {tree{"b.py": "\uFEFFb\r\n", "c.py": "\uFEFFc\r\n"}, "a.py", "#!/bin/python\n", nil, "#!/bin/python\n"},
		"a script under utf-8-bom": {tree{".editorconfig": "[*]\ncharset = utf-8-bom\n"}, "a.php", "<?php // я", nil, "<?php // я"},
		"EBCDIC":                   {tree{"B.CBL": mainframe(cobol), "C.CBL": mainframe(cobol)}, "A.CBL", "STOP RUN.\n", nil, mainframe("STOP RUN.\n")},
		"use utf8":                 {tree{"b.pl": in("cp1251", phrase), "c.pl": in("cp1251", phrase)}, "a.pl", "use utf8; # я", nil, "use utf8; # я"},
		"its tools":                {tree{}, "a.ps1", "я", nil, "\uFEFFя"},
		"unless they do without":   {tree{"b.ps1": "б", "c.ps1": "ц"}, "a.ps1", "я", nil, "я"},
	} {
		s.Run(name, func() {
			s.w.PutAll(c.project)
			call := args{"path": c.path, "content": c.content}
			maps.Copy(call, c.call)
			s.w.OK("write_file", call)
			s.Equal(c.want, s.w.Get(c.path))
		})
	}
}

func (s *toolSuite) TestFirstTextBringsTheBOMThatItsToolsNeed() {
	s.w.Put("a.ps1", "echo 'a'\r\n")
	r := s.w.OK("edit_file", args{"path": "a.ps1", "edits": []args{{"oldText": "'a'", "newText": "'я'"}}})
	s.Equal("\uFEFFecho 'я'\r\n", s.w.Get("a.ps1"))
	s.True(r.Bool("hasBOM"))
}

func (s *toolSuite) TestAppendingGoesBeforeAFinalCtrlZ() {
	body := strings.Repeat("line\r\n", 300)
	for _, limit := range []int64{1 << 20, 1000} {
		s.w.Serve(func(c *app.Config) { c.Settings.MaxFileBytes = limit })
		s.w.Put("a.txt", body+"\x1a\x1a")
		s.w.OK("write_file", args{"path": "a.txt", "content": "more\n", "append": true})
		s.Equal(body+"more\r\n\x1a\x1a", s.w.Get("a.txt"))
	}
}

func (s *toolSuite) TestLinesAreInsertedBeforeAFinalCtrlZ() {
	for before, want := range map[string]string{"a\r\n\x1a": "a\r\nnew\r\n\x1a", "a\r\nb\x1a\x1a": "a\r\nb\r\nnew\x1a\x1a"} {
		s.w.Put("a.bat", before)
		fingerprint := s.w.OK("read_text_file", args{"path": "a.bat"}).Str("fingerprint")
		s.w.OK("edit_file", args{"path": "a.bat", "expectedFingerprint": fingerprint, "edits": []args{{"afterLine": 2, "newText": "new"}}})
		s.Equal(want, s.w.Get("a.bat"))
	}
}

func (s *toolSuite) TestAConversionAddsNoBOMThatGitWouldRefuse() {
	s.w.PutAll(tree{".gitattributes": "*.txt working-tree-encoding=UTF-16LE\n", "a.txt": phrase})
	s.w.OK("convert_encoding", args{"path": "a.txt", "to": "utf-16le"})
	s.Equal(in("utf-16-le", phrase), s.w.Get("a.txt"))
}

func (s *toolSuite) TestDoubledCarriageReturnsAreMended() {
	for style, want := range map[string]string{"crlf": "a\r\nb\r\nc\rd\r\n", "lf": "a\nb\nc\rd\n"} {
		s.w.Put("a.txt", "a\r\r\nb\r\r\r\nc\rd\r\r\n")
		s.Equal(3, s.w.OK("change_line_endings", args{"path": "a.txt", "style": style}).Int("linesChanged"))
		s.Equal(want, s.w.Get("a.txt"))
	}
}

func (s *toolSuite) TestTheLineEndingsOfAClassicMacAreChanged() {
	s.w.Put("a.txt", "one\rtwo\r")
	s.Equal("cr", s.w.OK("detect_line_endings", args{"path": "a.txt"}).Str("style"))
	r := s.w.OK("change_line_endings", args{"path": "a.txt", "style": "crlf"})
	s.Contains(r.Text, "from cr to crlf, 2 lines changed")
	s.Equal("one\r\ntwo\r\n", s.w.Get("a.txt"))
}

func (s *toolSuite) TestAWholeNewTextIsWrittenAsItDeclares() {
	const old, code = "# coding: cp1251\n", "print('" + phrase + "')\n"
	for content, want := range map[string]string{
		"# coding: utf-8\n" + code:  "# coding: utf-8\n" + code,
		"# coding: koi8-r\n" + code: in("koi8-r", "# coding: koi8-r\n"+code),
		code:                        code,
		old + code + code:           in("cp1251", old+code+code),
	} {
		s.w.Put("a.py", in("cp1251", old+code))
		s.w.OK("write_file", args{"path": "a.py", "content": content})
		s.Equal(want, s.w.Get("a.py"))
	}
}

func (s *toolSuite) TestOnlyATrueChangeOfDeclarationChangesTheEncoding() {
	const remark, pragmas = "// Encoding: Windows-1251 is what the bank sends.\r\n", "#pragma code_page(1251)\r\n#pragma code_page(866)\r\n"
	for name, c := range map[string]struct{ before, added, after string }{
		"undeclared.py": {"cp1251", "pass\r\n", "cp1251"},
		"first.pl":      {"cp1251", "use utf8;\r\n", "utf-8"},
		"remark.go":     {"utf-8", remark, "utf-8"},
		"remark.c":      {"utf-8", remark, "utf-8"},
		"quoted.txt":    {"koi8-r", pragmas, "koi8-r"},
	} {
		s.w.Put(name, in(c.before, phrase))
		s.w.OK("write_file", args{"path": name, "content": c.added + phrase})
		s.Equal(in(c.after, c.added+phrase), s.w.Get(name), name)
	}
}

func (s *toolSuite) TestAnEditThatMakesADeclarationFalseSaysSo() {
	s.w.Put("a.py", in("cp1251", "# coding: cp1251\nx = '"+phrase+"'\n"))
	edit := func(oldText, newText string) string {
		return s.w.OK("edit_file", args{"path": "a.py", "edits": []args{{"oldText": oldText, "newText": newText}}}).Text
	}
	s.Contains(edit("cp1251", "utf-8"), "the file is still windows-1251")
	s.NotContains(edit("x =", "y ="), "is still")
	s.NotContains(edit("utf-8", "cp1251"), "is still")
}
