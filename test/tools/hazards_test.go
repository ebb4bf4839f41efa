package tools_test

import (
	"fmt"
	"maps"
	"strings"

	"github.com/scripthold/scripthold/app"
)

func (s *toolSuite) TestHazardsHoldAFileBack() {
	risky := tree{"a.c": in("cp1251", phrase+"char c = 'Д';\r\n"), "make.bat": in("cp866", "echo "+phrase)}
	s.w.PutAll(risky)
	s.w.Put("safe.c", in("cp1251", phrase))
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	want := maps.Clone(risky)
	want["safe.c"] = phrase
	s.Equal(want, s.w.Tree())
	s.Equal([]string{"/work/a.c", "/work/make.bat"}, r.Strings("hazards.*.path"))
	s.Equal([]string{"charLiteral", "toolchain"}, r.Strings("hazards.*.kind"))
	s.Equal([]int{2, 2}, []int{r.Int("hazards.0.line"), r.Int("heldBackCount")})
	s.Contains(r.Text, r.Str("hazards.1.cure"))
	s.Contains(r.Text, "acceptHazards")

	named := s.w.OK("convert_encoding", args{"path": "a.c", "to": "utf-8"})
	s.Equal("charLiteral", named.Str("hazards.0.kind"))
	s.Contains(s.w.Get("a.c"), "'Д'")
	s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8", "acceptHazards": true})
	s.Equal("echo "+phrase, s.w.Get("make.bat"))
}

func (s *toolSuite) TestDataThatReadsAsTextIsHeldBack() {
	const comment = "// Copyright \xa9 2001\n"
	controls := strings.Repeat("a row of the map, and then a control: \x1f\n", 3)
	data := tree{
		"beep.raw":     strings.Repeat("width=20\xb0;", 60),
		"fuzz/crash-1": comment,
		"level.map":    controls + comment,
		"tests/a.out":  comment,
	}
	s.w.PutAll(data)
	words := in("cp1252", "Die Prüfsumme für große Blöcke\n")
	s.w.PutAll(tree{
		"notice": comment, "tests/a.c": comment, "tests/b.out": words, "colours.irc": controls + words,
		"heat.json": data["beep.raw"],
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal([]string{"/work/beep.raw", "/work/fuzz/crash-1", "/work/level.map", "/work/tests/a.out"}, r.Strings("hazards.*.path"), r.Text)
	s.Equal(5, r.Int("changedCount"))
	s.Subset(s.w.Tree(), data)
}

func (s *toolSuite) TestAHazardIsFoundFarIntoAStreamedFile() {
	s.w.Put("big.c", in("cp1251", strings.Repeat(phrase, 4000)+"char c = 'Д';\r\n"))
	s.w.Serve(func(c *app.Config) { c.Settings.MaxFileBytes = 1000 })
	s.Equal(4001, s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"}).Int("hazards.0.line"))
}

func (s *toolSuite) TestEveryHazardIsOnSomePage() {
	const files = 150
	for i := range files {
		s.w.Put(fmt.Sprintf("m%d.bat", i), in("cp866", "echo "+phrase))
	}
	var paths []string
	for offset := 0; ; {
		r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8", "dryRun": true, "offset": offset})
		paths = append(paths, r.Strings("hazards.*.path")...)
		if !r.Bool("truncated") {
			s.NotZero(offset)
			break
		}
		offset = r.Int("nextOffset")
	}
	s.Len(paths, files)
}

func (s *toolSuite) TestToolsGetTheBOMThatTheyNeed() {
	old := in("cp1251", phrase)
	s.w.PutAll(tree{
		"delphi/App.dproj": "<Project/>", "delphi/src/a.pas": old, "delphi/src/ascii.pas": "end.",
		"lib/build/vs2019/lib.vcxproj": `<ClCompile Include="..\..\src\A.cpp"/>`, "lib/src/a.cpp": old, "lib/src/other.cpp": old,
		"a.ps1": old, "unix.ps1": "#!/usr/bin/env pwsh\n" + old,
	})
	s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	var marked []string
	for name, content := range s.w.Tree() {
		if strings.HasPrefix(content, "\uFEFF") {
			marked = append(marked, name)
		}
	}
	s.ElementsMatch([]string{"delphi/src/a.pas", "lib/src/a.cpp", "a.ps1"}, marked)

	s.w.Put("b.ps1", old)
	s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8", "bom": "never"})
	s.Equal(phrase, s.w.Get("b.ps1"))
}

func (s *toolSuite) TestDelphisCodePageIsObeyedAndUpdatedLast() {
	project := func(page string) string { return "<Project><DCC_CodePage>" + page + "</DCC_CodePage></Project>" }
	s.w.PutAll(tree{"App.dproj": project("1251"), "a.pas": "s := '\xde';", "sub/b.pas": in("cp1251", phrase)})
	s.Equal("s := 'Ю';", s.w.OK("read_text_file", args{"path": "a.pas"}).Str("content"))

	s.Contains(s.w.OK("convert_encoding", args{"path": "sub", "to": "utf-8"}).Text, "DCC_CodePage in /work/App.dproj still says windows-1251")
	s.Equal(project("1251"), s.w.Get("App.dproj"))
	s.Zero(s.w.OK("audit_encodings", args{"path": "."}).Int("findingCount"))

	s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(tree{"App.dproj": project("65001"), "a.pas": "\uFEFFs := 'Ю';", "sub/": "", "sub/b.pas": "\uFEFF" + phrase}, s.w.Tree())
}

func (s *toolSuite) TestAFileAndWhatItIncludesConvertTogether() {
	old := in("cp1251", phrase)
	s.w.PutAll(tree{
		"a.pp": "{$codepage cp1251}{$I Keys}{$i text.inc}", "keys.inc": old + "c := '\xc4';", "text.inc": old + "x := 1;",
		"page.asp": `<%@ CODEPAGE=1251 %><!--#include virtual="/lib\db.asp"-->`, "lib/db.asp": "<% " + old + " %>",
		"book.tex": "\\usepackage[cp1251]{inputenc}\n\\input{one}", "one.tex": old,
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal([]string{"/work/a.pp", "/work/keys.inc", "/work/text.inc"}, r.Strings("hazards.*.path"))
	s.Contains(r.Str("hazards.0.detail"), "keys.inc")
	s.Equal(4, r.Int("changedCount"))
	s.Equal("<% "+phrase+" %>", s.w.Get("lib/db.asp"))
}

func (s *toolSuite) TestSizesAreTakenFromTheNearestHeadersAndUnits() {
	withText := func(code string) string { return in("cp1251", phrase+code) }
	const array = "#include <app/Sizes.h>\nchar s[N] = \"Привет\";"
	s.w.PutAll(tree{
		"small/include/app/sizes.h": "#include \"sizes.h\"\n#define N 8\nextern char title[N];", "small/src/array.c": withText(array),
		"small/src/copy.c":    withText("#include \"../include/app/sizes.h\"\nstrcpy(title, \"Привет\");"),
		"small/src/pointer.c": withText("#include <app/sizes.h>\nvoid f(char *title) { strcpy(title, \"Привет\"); }"),
		"small/src/alone.c":   withText("char s[N] = \"Привет\";"),
		"large/app/sizes.h":   "#define N 80", "large/array.c": withText(array),
		"units/Shared.pas":  "unit Shared; interface var Name, Caption: string[8];\nimplementation var Own: string[8]; end.",
		"pascal/name.pas":   withText("uses Shared; begin Name := 'Привет' end."),
		"pascal/others.pas": withText("uses Shared; begin Own := 'Привет'; Form.Caption := 'Привет' end."),
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8", "excludes": []string{"*.h"}})
	s.ElementsMatch([]string{"/work/pascal/name.pas", "/work/small/src/array.c", "/work/small/src/copy.c"}, r.Strings("hazards.*.path"))
	s.Equal(4, r.Int("changedCount"))
}

func (s *toolSuite) TestANamesakeInAHeaderIsNoHazard() {
	withText := func(code string) string { return in("cp1251", phrase+code) }
	s.w.PutAll(tree{
		"item.h":    "struct item { char name[8]; }; void f() { char buffer[8]; }",
		"fw/time.h": "#define N 8",
		"member.c":  withText("#include \"item.h\"\nvoid g(struct item *i) { strcpy(i->name, \"Привет\"); }"),
		"others.c":  withText("#include \"item.h\"\nvoid g() { strcpy(name, \"Привет\"); strcpy(buffer, \"Привет\"); }"),
		"system.c":  withText("#include <time.h>\nchar s[N] = \"Привет\";"),
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal([]string{"/work/member.c"}, r.Strings("hazards.*.path"))
	s.Equal(2, r.Int("changedCount"))
}

func (s *toolSuite) TestAFieldOfAUnitCountsOnlyThroughItsRecord() {
	statements := tree{
		"held/field": "Item.Name := 'Привет'", "held/with": "with Items[1]^ do Name := 'Привет'",
		"held/cast": "PItem(List[0])^.Name := 'Привет'", "held/nested": "Order.Line.Name := 'Привет'",
		"held/qualified": "Mid.Title := 'Привет'",
		"free/property":  "Query.Params[0].Name := 'Привет'", "free/bare": "Name := 'Привет'",
		"free/hidden": "Code := 'Привет'", "free/parameter": "Key := 'Привет'",
	}
	var held []string
	for name, statement := range statements {
		s.w.Put(name+".pas", in("cp1251", phrase+"uses Mid; begin "+statement+" end."))
		if strings.HasPrefix(name, "held") {
			held = append(held, "/work/"+name+".pas")
		}
	}
	s.w.PutAll(tree{
		"Base.pas": "unit Base; interface const N = 8; type TItem = packed record Name: string[N] end; var Code: string[8];\nimplementation end.",
		"Mid.pas": "unit Mid; interface uses Base; type PItem = ^TItem; var Item: TItem; Items: array[1..2] of PItem;\n" +
			"Order: record Line: TItem end; Title: string[N]; procedure P(A: Byte; Key: string[8]);\nimplementation end.",
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.ElementsMatch(held, r.Strings("hazards.*.path"))
	s.Equal(len(statements)-len(held), r.Int("changedCount"))
}

func (s *toolSuite) TestASiteStaysWholeWhileItNamesItsOldEncoding() {
	old := in("cp1251", phrase)
	site := tree{
		"db.php": "<?php query('SET NAMES cp1251');", "words.php": "<?php " + old,
		"index.php": "<?php require_once __DIR__ . '/db.php'; include('words.php'); " + old, "page.tpl": old,
		"default.asp": `<!--#include file="head.asp"--><% ` + old + " %>", "head.asp": `<meta charset="windows-1251">`,
	}
	s.w.PutAll(site)
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(site, s.w.Tree())
	s.Contains(r.Text, "db.php, whose code names windows-1251")

	s.w.Put("db.php", "<?php query('SET NAMES utf8');")
	s.Equal(3, s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"}).Int("changedCount"))
}

func (s *toolSuite) TestAPageStaysWithTheHeadThatDeclaresIt() {
	site := tree{"head.php": `<meta charset="windows-1251">`, "a.php": `<?php require "$root/head.php"; $saved = 's:2:"` + in("cp1251", `Да";'; `+phrase)}
	s.w.PutAll(site)
	s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(site, s.w.Tree())
}

func (s *toolSuite) TestALibrarysDefaultEncodingHoldsNoSiteBack() {
	const page = "<?php require 'mailer.php'; echo 'Vérifiez les données de la période précédente';"
	s.w.PutAll(tree{"mailer.php": "<?php $charset = 'iso-8859-1';", "index.php": in("cp1252", page)})
	s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(page, s.w.Get("index.php"))
}

func (s *toolSuite) TestAScriptStaysInTheCharsetThatItsPageGivesIt() {
	const page = `<script src="menu.js" charset="windows-1251"></script><SCRIPT charset=koi8-r src="//example.org/other.js"></script>`
	old := in("cp1251", phrase)
	s.w.PutAll(tree{"a.html": page, "menu.js": old, "other.js": old})
	s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(tree{"a.html": page, "menu.js": old, "other.js": phrase}, s.w.Tree())
}

func (s *toolSuite) TestAFormGoesByTheDelphiThatItsUnitNeeds() {
	old := in("cp1251", phrase)
	s.w.PutAll(tree{"New.pas": "uses Vcl.Forms;" + old, "New.dfm": old, "Old.pas": "uses Forms;" + old, "Old.dfm": old})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal([]string{"/work/Old.dfm", "/work/Old.pas"}, r.Strings("hazards.*.path"))
	s.Equal("\uFEFF"+phrase, s.w.Get("New.dfm"))
}

func (s *toolSuite) TestAPageStaysWithWhatIsReadInItsCharset() {
	words := strings.TrimPrefix(phrase, "// ")
	old := in("cp1251", words)
	page := func(tags string) string { return `<meta charset="windows-1251">` + tags + old }
	mixed := old + old + words
	held := tree{
		"a.html": page(`<script src="mixed.js?v=2"></script><script src="/shared.js"></script>`), "mixed.js": mixed,
		"b.html": page(`<script src="shared.js"></script>`), "shared.js": old,
		"c.html": page(`<link rel="stylesheet" href="mixed.css">`), "mixed.css": mixed,
		"d.shtml": page(`<!--#include virtual="/mixed.txt" -->`), "mixed.txt": mixed,
		"remarks.js": "/*" + mixed + "*/", "own.css": `@charset "windows-1251";` + mixed,
	}
	s.w.PutAll(held)
	s.w.Put("free.html", page(`<script src="remarks.js"></script><link href="own.css"><script src="mixed.js" charset="cp1251"></script>`))
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Subset(s.w.Tree(), held)
	s.Contains(r.Text, "the same encoding as mixed.js")
	s.Contains(s.w.Get("free.html"), words)
}

func (s *toolSuite) TestWhatAnInstallerShowsNeedsABOM() {
	old := in("cp1251", phrase)
	s.w.PutAll(tree{
		"win/a.nsi": "!insertmacro MUI_PAGE_LICENSE \"${TOP}\\COPYING\"\r\n;LicenseData other.txt\r\nLicenseLangString l ${LANG_RUSSIAN} ru.txt ; text\r\n",
		"win/b.iss": "LicenseFile=..\\doc\\Terms of use.txt\r\n; InfoAfterFile=other.txt\r\nName: ru; InfoBeforeFile: \"before.txt\"; InfoAfterFile: after.txt\r\n",
		"COPYING":   old, "win/ru.txt": old, "doc/Terms of use.txt": old, "win/before.txt": old, "win/after.txt": old, "win/other.txt": old,
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(5, r.Int("heldBackCount"))
	s.Equal(phrase, s.w.Get("win/other.txt"))
	s.Zero(s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8", "bom": "always"}).Int("heldBackCount"))
}

func (s *toolSuite) TestAFileStaysInTheEncodingThatAProgramReadsItIn() {
	legacy := in("cp1251", phrase)
	s.w.PutAll(tree{
		"report.py":      "NAMES = 'data/Names.txt'\n# was notes.txt\nprint(open(NAMES, encoding='cp1251').read())\nopen('other.csv', encoding='koi8-r')\n",
		"main.tcl":       "source -encoding cp1251 texts.tcl\nsource menu.tcl\n",
		"data/names.txt": legacy, "texts.tcl": legacy, "menu.tcl": legacy, "notes.txt": legacy, "other.csv": legacy,
	})
	r := s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Contains(r.Text, "report.py may read it as windows-1251")
	for name, want := range map[string]string{"data/names.txt": legacy, "texts.tcl": legacy, "menu.tcl": phrase, "notes.txt": phrase, "other.csv": phrase} {
		s.Equal(want, s.w.Get(name), name)
	}
}

func (s *toolSuite) TestAPerlModuleStaysWithTheScriptThatNamesItsEncoding() {
	files := tree{
		"index.cgi":         "use Site::Texts;\nrequire './menu.pl';\nprint \"Content-Type: text/html; charset=windows-1251\\n\\n\";\n",
		"lib/Site/Texts.pm": in("cp1251", phrase), "menu.pl": in("cp1251", phrase),
	}
	s.w.PutAll(files)
	before := s.w.Tree()
	s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(before, s.w.Tree())
}

func (s *toolSuite) TestAPatchConvertsOnlyWithWhatItPatches() {
	patch := func(target string) string {
		return "--- a/" + target + "\n+++ b/" + target + "\t2004-01-01\n@@ -1 +1,2 @@\n " + phrase + "+x\r\n"
	}
	s.w.PutAll(tree{
		"src/a.c":                in("cp1251", phrase),
		"patches/own.patch":      in("cp1251", patch("src/a.c")),
		"patches/upstream.patch": in("cp1251", patch("other.c")),
	})
	s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal(patch("src/a.c"), s.w.Get("patches/own.patch"))
	s.Equal(in("cp1251", patch("other.c")), s.w.Get("patches/upstream.patch"))
}

func (s *toolSuite) TestADictionaryStaysInItsCodePage() {
	const words = "квартал/K\nпоставщик/K\nрасчёт/K\nсверка/I\nсчёт-фактура\n"
	list := in("cp1251", words)
	s.w.PutAll(tree{
		"ispell-ru/ispell/ru.aff.in": in("cp1251", phrase+"wordchars а А\n"), "ispell-ru/words/base": list, "ispell-ru/README": in("cp1251", phrase),
		"aspell-ru/ru.dat": "name ru\ncharset cp1251\n", "aspell-ru/ru.wl": list,
		"cured/ru.dat": "name ru\ncharset cp1251\ndata-encoding utf-8\n", "cured/ru.wl": list,
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.ElementsMatch([]string{"/work/aspell-ru/ru.wl", "/work/ispell-ru/ispell/ru.aff.in", "/work/ispell-ru/words/base"}, r.Strings("hazards.*.path"))
	s.Equal([]string{phrase, words}, []string{s.w.Get("ispell-ru/README"), s.w.Get("cured/ru.wl")})
}

func (s *toolSuite) TestAnAffixFileHoldsBackOnlyItsDictionary() {
	const words = "квартал\nпоставщик\nрасчёт\nсверка\nнакладная\n"
	s.w.PutAll(tree{
		"ru.aff": "SET microsoft-cp1251\n", "words.txt": in("cp1251", words), "terms.csv": in("cp1251", words),
		"ru.header": in("cp1251", "SET microsoft-cp1251\nTRY квартал\nREP поставщик накладная\n"),
		"README":    in("cp1251", "Программа учёта\nВерсия первая\nАвтор Иванов\n"),
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.ElementsMatch([]string{"/work/ru.header", "/work/words.txt"}, r.Strings("hazards.*.path"))
	s.Equal(2, r.Int("changedCount"))
}

func (s *toolSuite) TestAPageStaysWithAHelperThatDecodesItsText() {
	helpers := tree{
		"mb":      `mb_convert_encoding($s, "UTF-8", "windows-1251");`,
		"iconv":   `iconv('CP1251', 'UTF-8//IGNORE', $s);`,
		"export":  `iconv('UTF-8', 'CP1251', $s); mb_convert_encoding($s, 'CP1251', 'UTF-8');`,
		"library": `iconv('KOI8-R', 'UTF-8', $s); iconv('CP1251', 'UTF-8', $s);`,
	}
	for name, code := range helpers {
		s.w.PutAll(tree{name + "/helper.php": "<?php " + code, name + "/page.php": in("cp1251", "<?php require 'helper.php'; show('Да'); "+phrase)})
	}
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal([]string{"/work/iconv/page.php", "/work/mb/page.php"}, r.Strings("hazards.*.path"))
	s.Contains(r.Text, "helper.php, whose code names windows-1251")
}

func (s *toolSuite) TestAnIDEsSettingHoldsJavaBack() {
	source := in("cp1251", phrase)
	s.w.PutAll(tree{
		"eclipse/.settings/org.eclipse.core.resources.prefs": "encoding/<project>=Cp1251\r\n", "eclipse/src/A.java": source,
		"netbeans/nbproject/project.properties": "source.encoding=windows-1251\n", "netbeans/src/A.java": source,
		"plain/A.java": source,
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Equal([]string{"/work/eclipse/src/A.java", "/work/netbeans/src/A.java"}, r.Strings("hazards.*.path"))
	s.Equal(phrase, s.w.Get("plain/A.java"))
}

func (s *toolSuite) TestThePreviewPutsRareEncodingsFirstWithTheirRival() {
	s.w.PutAll(tree{
		"a.txt": in("cp1251", phrase), "b.txt": in("cp1251", phrase),
		"z.txt": in("koi8-r", "════════════════════════════════════════════════════════════\n\x1b[1;33m"+phrase),
	})
	r := s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8", "dryRun": true})
	s.Equal([]string{"koi8-r", "windows-1251"}, r.Strings("sources.*.encoding"))
	s.Equal(strings.TrimSpace(phrase), r.Str("sources.0.samples.0.sample"))
	s.Equal("windows-1251", r.Str("sources.0.samples.0.rival.encoding"))
	s.Contains(r.Text, "уЧЕТЛБ")
}

func (s *toolSuite) TestAUserDefinedBig5CodeIsNotTakenForHongKongs() {
	const words = "無法開啟設定檔案，請再試一次\n"
	before := in("cp950", words) + "\xfa\x40\n"
	s.w.PutAll(tree{"a.txt": before, "b.txt": in("cp950", words)})
	s.Contains(s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"}).Text, "line 2 of /work/a.txt has a code that is a user-defined")
	s.Equal(tree{"a.txt": before, "b.txt": words}, s.w.Tree())
	s.w.OK("convert_encoding", args{"path": "a.txt", "from": "cp950", "to": "utf-8"})
	s.Equal(words+"\uE000\n", s.w.Get("a.txt"))
}

func (s *toolSuite) TestAnUnknownEncodingStaysDeclared() {
	before := tree{"plain.py": "# coding: future_fstrings\n", "a.py": "# coding: palmos\n#" + in("cp1251", phrase)}
	s.w.PutAll(before)
	s.Equal([]string{"/work/a.py"}, s.w.OK("convert_encoding", args{"path": ".", "to": "utf-8"}).Strings("hazards.*.path"))
	s.Equal(before, s.w.Tree())
}
