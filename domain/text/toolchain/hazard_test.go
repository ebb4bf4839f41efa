package toolchain_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/toolchain"
)

var projects = map[string]string{
	"new.dproj": "<ProjectVersion>19.5</ProjectVersion>", "old.dof": "", "app.dpr": "", "app.lpi": "",
	"xe.dpr": "program A;\nuses\n  Vcl.Forms,\n  Main;", "2007.dpr": "begin\n  Application.MainFormOnTaskbar := True;",
	"DESCRIPTION": "Package: a\nEncoding: latin1\n",
	"paged.lpi":   `<CustomOptions Value="-Fccp1251"/>`,
	"app.vcxproj": "", "utf8.vcxproj": "<AdditionalOptions>/utf-8 %(AdditionalOptions)</AdditionalOptions>",
	"old.dsp": "", "old.bpr": "", "app.uvprojx": "", "paged.csproj": "<CodePage>1251</CodePage>",
	"build.xml":              `<javac srcdir="src"` + "\n" + ` encoding="GBK"/>`,
	"two/build.xml":          `<javac srcdir="test" encoding="UTF-8"/><javac srcdir="src" encoding="GBK"/>`,
	"build.gradle":           "options.encoding = 'UTF-8'\n// options.encoding = 'GBK'",
	"two/build.gradle":       "compileTestJava.options.encoding = 'UTF-8'\ncompileJava.options.encoding = 'GBK'",
	"plugin/pom.xml":         "<artifactId>maven-compiler-plugin</artifactId><configuration><source>6</source><encoding>GBK</encoding>",
	"site/pom.xml":           "<!-- <javac encoding='GBK'> --><artifactId>maven-compiler-plugin</artifactId></plugin><plugin><configuration><encoding>GBK</encoding>",
	"other/build.properties": "resource.encoding = Cp1251", "part/nginx.conf": "location /old {\n  charset koi8-r;\n}",
	"build.properties": "src.enc = Cp1251", "WEB-INF/web.xml": "<page-encoding>windows-1251</page-encoding>",
	"php.ini": "; default_charset = koi8-r\ndefault_charset = \"windows-1251\"", "nginx.conf": "server { charset windows-1251; }",
	"added/.htaccess": "AddCharset windows-1251 .html", "scripts/.htaccess": "AddCharset windows-1251 .js",
	"Makefile": "all:", "GNUmakefile": "CFLAGS = -finput-charset=cp1251", "pom.xml": "<project.build.sourceEncoding>GBK<",
}

func source(name, text, projectNames string) toolchain.Source {
	s := toolchain.Source{Name: name, Head: []byte(text)}
	for project := range strings.FieldsSeq(projectNames) {
		s.Build = s.Build.With(toolchain.FamilyOf(name).Read(path.Base(project), []byte(projects[project])))
	}
	return s.WithOwnSigns()
}

type sample struct{ name, from, projects, text, want string }

var samples = []sample{
	{"a.c", "cp1251", "", "// 'П'\nint f(char c) { return c == 'П'; }", "2 charLiteral"},
	{"a.c", "cp1251", "", `wchar_t w = L'П'; char *s = "'П'"; /* don't 'Я' */`, ""},
	{"a.c", "cp1251", "", "c = TEXT(\n" + strings.Repeat(" ", 20) + "'П');", ""},
	{"a.c", "cp1251", "app.vcxproj", "char c = 'П';", ""},
	{"a.c", "cp1251", "app.vcxproj Makefile", "char c = 'П';", "1 charLiteral"},
	{"a.c", "cp1251", "", "char a[7] = \"Привет\";\nchar b[13] = \"Привет\";\nchar c[] = \"Привет\";\nchar d[12] = \"Привет\";", "1 fixedSize, 4 fixedSize"},
	{"a.c", "cp1251", "", "#define N 7\nconst u8 code d[2][N] PROGMEM = {\"Да\",\n\"Привет\"};\nchar *p[7] = {\"Привет\"};", "3 fixedSize"},
	{"mac.c", "cp1251", "", "// sizes\r#define N 7\rchar s[N] = \"Привет\";\r", "1 fixedSize"},
	{"a.c", "gbk", "", "typedef struct {\n char index[2]; // 索引\n} Glyph;\nGlyph font[] = {\"温\"};\nOther rest[] = {\"温\"};", "4 fixedSize"},
	{"a.c", "cp1251", "", "char b[8], *p;\nstrcpy(p, \"Привет\");\nstrcpy(b, \"Привет\");", "3 fixedSize"},
	{"a.pas", "cp1251", "", "type S = string[6];\nconst M: array[1..2] of S = ('Да',\n'Привет');\nvar v: S;\nv := 'Привет';", "3 fixedSize, 5 fixedSize"},
	{"a.pas", "cp1251", "", "const A: array[1..6] of Char = 'Привет';\nB: array[1..6] of string = ('Привет');", "1 fixedSize"},
	{"a.cbl", "cp1252", "", "       01 A PIC X(4) VALUE 'AÇÃO'.\n       01 B PIC X(6) VALUE 'AÇÃO'.", "1 fixedSize"},
	{"a.f90", "cp1252", "", "  character(len=4) :: a = 'AÇÃO'\n  character*6 b /'AÇÃO'/", "1 fixedSize"},
	{"a.c", "cp1251", "", "#if V == 2\nvoid f(int n = 0) { if (n >= 1) { char s[N + 1] = \"Да\", t;\nchar u[6+1] = \"Привет\"; } }", "3 fixedSize"},
	{"a.c", "cp1251", "", "struct m { char key[4]; const char *name; char help[7]; } t[] = {\n{\"y\", \"Да\", \"Да\"},\n{.key = \"n\", \"Нет\", \"Привет\"}};", "3 fixedSize"},
	{"a.c", "cp1251", "", "void f() { char b[4]; } void g() { char b[99]; strcpy(b, \"Да\"); }", ""},
	{"a.c", "cp1251", "", "char a[20] = \"Привет\",\nb[8] = \"Привет\";", "2 fixedSize"},
	{"a.c", "cp1251", "", "const int N = 8;\ntypedef char Name[N];\nName n = \"Привет\";", "3 fixedSize"},
	{"a.c", "cp1251", "", "struct item { char code[8]; char *label; };\nvoid f() { item->label = \"Привет\"; }", ""},
	{"a.c", "cp1251", "", "struct a { char *s; }; char s[8];\nstrcpy(p->s, \"Привет\");\nstrcpy(s, \"Привет\");", "3 fixedSize"},
	{"a.pas", "cp1251", "", "type R = record a, b: string[8]; c: string end;\nconst X: R = (a: 'Да';\nb: 'Привет';\nc: 'Привет');", "3 fixedSize"},
	{"a.pas", "cp1251", "", "const N = 8; type S = string[N]; T = array[Boolean] of S; var v: T;\nv[True] := 'Привет';\nif v[True] = 'Привет' then", "2 fixedSize"},
	{"a.pas", "cp1251", "", "const N = 8; var a: array[0..N-1] of Char; b: array[0..M] of Char;\na := 'Привет';\nb := 'Привет';", "2 fixedSize"},
	{"a.pas", "cp1251", "", "type A = array of A; B = B; var x: A; y: B;\nx := 'Привет'; y := 'Привет';", ""},
	{"a.pas", "cp1251", "", "function F(a: Byte; b: Word): string;\nbegin F := 'Д' end;", ""},
	{"a.pas", "cp1251", "", "const s: string[8] { name } = 'Привет';", "1 fixedSize"},
	{"a.c", "cp1251", "", "char b[8];\nvoid f(LPSTR b) { strcpy(b, \"Привет\"); }\nvoid g(char *b); void h() { strcpy(b, \"Привет\"); }", "3 fixedSize"},
	{"a.c", "cp1251", "", "char b[8];\nvoid f() { TCHAR a[2], b[4*64]; wsprintf(b, \"Привет\"); }\nvoid g() { TCHAR a[64], c[8]; lstrcpy(c, \"Привет\"); }", "3 fixedSize"},
	{"a.c", "cp1251", "", "struct p { char a[20], b[8]; } v = {\"Привет\",\n\"Привет\"};\nstruct q { char b[99]; }; void f() { strcpy(v.b, \"Привет\"); }", "2 fixedSize, 3 fixedSize"},
	{"a.cpp", "cp1251", "", "struct I { LPCSTR a; std::string b; UINT n; char c[8]; };\nI t[] = {{\"Привет\", \"Привет\", 1, \"A\"},\n{NULL, \"\", f(1, 2), \"Привет\"}};", "3 fixedSize"},
	{"a.c", "cp1251", "", "typedef struct { u8 rgb[8]; char *name; } C;\nC a = {.name = \"Привет\"};\nC b = {.name = 0, .rgb = \"Привет\"};", "3 fixedSize"},
	{"a.c", "cp1251", "", "struct g { char s[8]; u8 bits[2]; char *t; } font[] = {\n\"A\", 1, 2, \"Привет\",\n\"Привет\", 3, 4, 0};", "3 fixedSize"},
	{"a.c", "cp1251", "", "struct in { char s[8]; }; struct out { void (*f)(int, int); int n:2; char *t; struct in i; } v =\n{0, 1, \"Привет\",\n{\"Привет\"}};", "3 fixedSize"},
	{"a.cpp", "cp1251", "", "class P { public: char s[8]; };\nvoid f() { strcpy(s, \"Привет\"); }\nvoid P::g() { strcpy(s, \"Привет\"); }", "3 fixedSize"},
	{"a.c", "cp1251", "", "typedef struct PACKED { char s[99]; } A; typedef struct PACKED { char s[8]; } B;\nA a = {\"Привет\"};\nB b[] = {{\"Привет\"},", "3 fixedSize"},
	{"a.c", "cp1251", "", "enum { A, N = 8 }; extern \"C\" {\nchar s[N] = {\"Привет\"}; }", "2 fixedSize"},
	{"a.pas", "cp1251", "", "type R = record Result: string[8] end;\nfunction F: string; begin Result := 'Привет' end;\nfunction G: R; begin Result.Result := 'Привет' end;", "3 fixedSize"},
	{"a.pas", "cp1251", "", "type S = string[8];\nfunction F(n: Byte): S; begin Result := 'Привет' end;", "2 fixedSize"},
	{"a.pas", "cp1251", "", "type A = class(TObject) N: string[8]; end; B = class(A) procedure P; end;\nprocedure B.P; begin N := 'Привет' end;\nprocedure Q; begin N := 'Привет' end;", "2 fixedSize"},
	{"a.pas", "cp1251", "", "type A = class N: string[8] end; B = record case Byte of 0: (N: string[99]; M: Byte); 1: (V: string[8]) end;\nbegin (x as A).N := 'Привет';\nB(x) .N := 'Привет';\nB(x).V := 'Привет' end.", "2 fixedSize, 4 fixedSize"},
	{"a.c", "cp1251", "", "char /* name */ s[8] = \"Привет\";", "1 fixedSize"},
	{"a.c", "cp1251", "", "#define N 3\n#define M (N+1)\nchar a[2*M] = \"Привет\",\nb[(N+4)*2] = \"Привет\",\nc[0x10/2] = \"Привет\";", "3 fixedSize, 5 fixedSize"},
	{"a.c", "cp1251", "", "#define A (B+B)\n#define B (A*A)\nchar a[A] = \"Привет\", b[8/0] = \"Привет\", c[8+f(1)] = \"Привет\";", ""},
	{"a.pas", "cp1251", "", "const N = $04; M = N + 4; var a: string[M - 1]; b: array[0..2*N-1] of Char;\na := 'Привет';\nb := 'Привет';", "2 fixedSize, 3 fixedSize"},
	{"a.c", "cp1251", "", "#define T \"Привет\"\nchar a[7] = T,\nb[13] = T,\nc[2][8] = {\"\", T};", "2 fixedSize, 4 fixedSize"},
	{"a.c", "cp1251", "", "const char *t = \"Привет\"; char b[8];\nvoid f() { strcpy(b, t); strcpy(b, \"\"); }\nvoid g(char *t) { strcpy(b, t); }\nvoid h() { strcpy(b, p->t); }", "2 fixedSize"},
	{"a.c", "cp1251", "", "char a[16] = \"Добрый \"\n\"вечер\";\nvoid f() { snprintf(a, sizeof a, \"%s\", \"Добрый вечер\"); }", "1 fixedSize, 3 fixedSize"},
	{"a.pas", "cp1251", "", "const T = 'Привет';\nM: array[1..2] of string[8] = ('', t); var s: string[8]; l: string;\ns := T;\nl := T;\ns := 'При' + 'вет';", "2 fixedSize, 3 fixedSize, 5 fixedSize"},
	{"a.pas", "cp1251", "", "var s: string[8]; begin repeat until Name = 'Привет'; s := Name end.", ""},
	{"a.pas", "cp1251", "", "type S = string[8]; procedure P(var x; a, b: S; c: string); begin end;\nP(F(1, 2), '', 'Привет', '');\nP(x, '', '', 'Привет');\nList.P(x, 'Привет');", "2 fixedSize"},
	{"a.pas", "cp1251", "", "type S = string[8]; T = object procedure Add(a: S); end; var m: T; l: TList;\nm.Add('Привет');\nAdd('Привет');", "2 fixedSize"},

	{"a.c", "cp1251", "", "memcpy(p, \"Привет\", 7);\nif (strncmp(\"Да\", p, 2)) f();\nstrncpy(p, \"Привет\", 40);\nmenu(\"Привет\", 6);", "1 bytewise, 2 bytewise"},
	{"a.cpp", "gbk", "", "if (s.substr(0, 4) == \"成功\") f();\nif (s.substr(0, n) == \"成功\") f();", "1 bytewise"},
	{"a.c", "cp866", "", "char frame[] = \"┌─┐\", *m = \"Меню\";\nvoid f() { putchar(frame[1]); }\nvoid g() { if (m[0]) strchr(m, ':'); }\nvoid h() { strchr(\"Дд\", c); }", "2 bytewise, 4 bytewise"},
	{"a.c", "cp866", "", "#if A\nchar s[] = \"Да\";\n#else\nchar s[] = \"Нет\";\n#endif\nstruct t { char s[4]; };", ""},
	{"a.h", "cp1251", "", "#define ABC \"абвгдеёжзийклмн\"\n#define WIDE L\"абвгдежз\"\n#define WORD \"Благодарность\"\n#define U \"АБВГДЕЖ\"", "1 bytewise, 4 bytewise"},
	{"a.pas", "cp1251", "", "const M = 'ЯнвФев'; var s: string;\nWrite(M[1]);\nWrite(Copy(M, 4, 3));\nif Copy(s, 1, 2) = 'Да' then Move(s, t, 2);\nn := Pos(s[1], 'Дд');\nn := Pos(s, M); Write('Да', 2);", "2 bytewise, 3 bytewise, 4 bytewise, 5 bytewise"},
	{"a.php", "cp1251", "", "<?php strtr($s, 'абвгдеж', 'abvgdez');\npreg_match('/[а-я]/', $s);\necho '[кто-то там]';", "1 bytewise, 2 bytewise"},
	{"a.py", "cp1251", "", "# coding: cp1251\nprint 'абвгдеж'[n]\nprint u'абвгдеж'[n]\nprint unicode('Да', 'cp1251')", "2 bytewise, 4 declaration"},
	{"a.py", "cp1251", "", "# coding: cp1251\n\"\"\"Отчёт\"\"\"\nprint u'Да'.encode('cp1251')", ""},
	{"a.py", "cp1251", "", "# coding: cp1251\nprint('абвгдеж'[n].encode('cp1251'))", ""},
	{"a.c", "cp1251", "GNUmakefile", "\n// Привет", "2 declaration"},
	{"A.java", "gbk", "pom.xml", "// 成功", "1 declaration"},

	{"a.pas", "cp1251", "", "if c in ['а'..'я'] then\ncase c of 'Д': ; end;\nif s[1] = 'Д' then\nn := Ord('Д');", "1 charLiteral, 2 charLiteral, 3 charLiteral, 4 charLiteral"},
	{"a.pas", "cp1251", "", "var c: Char; s: string;\ns := 'Д';\nc := 'Д';", "3 charLiteral"},
	{"a.pas", "cp1251", "", "s := s + '°'; t := '°'#13; L.Caption := 'Д'; WriteLn(n, 'Д'); { 'Д' } u := 'Да';", ""},
	{"a.pas", "cp1251", "", "const A: array[0..1] of string = ('а', 'б');\nB: array[0..1] of Char = ('а', 'б');", "2 charLiteral"},
	{"a.pas", "cp1251", "", "procedure S(a: string); begin end;\nprocedure C(a: string; b: Char); begin end;\nbegin S('Д');\nC('', 'Д') end.", "4 charLiteral"},
	{"a.pas", "cp1251", "new.dproj", "c := 'Д';", ""},
	{"a.pas", "cp1251", "", "var s: string[6]; t: string[12];\ns := 'Привет';\nt := 'Привет';", "2 fixedSize"},
	{"a.pas", "cp1251", "", "s := '" + strings.Repeat("я", 200) + "';", "1 fixedSize"},
	{"a.pas", "cp1251", "", "{$mode objfpc}{$H+} s := '" + strings.Repeat("я", 200) + "';", ""},
	{"a.pp", "cp1251", "", "{$codepage cp1251}\nbegin writeln('Привет') end.", "2 toolchain"},
	{"a.pp", "cp1251", "", "{$codepage cp1251} uses cwstring;\nbegin writeln('Привет') end.", ""},
	{"a.pas", "cp1251", "old.dof app.dpr", "// Привет\ns := 'Привет';", "2 toolchain"},
	{"a.pas", "cp1251", "old.dof", "// Привет", ""},
	{"a.pas", "cp1251", "old.dof new.dproj", "s := 'Привет';", ""},
	{"a.pas", "cp1251", "app.dpr", "\n// Привет", "1 toolchain"},
	{"a.pas", "cp1251", "app.dpr", "uses System.SysUtils; // Привет", ""},
	{"a.pas", "cp1251", "app.dpr app.lpi", "s := 'Привет';", ""},
	{"a.pas", "cp1251", "xe.dpr", "c := 'Д';", ""},
	{"a.pas", "cp1251", "2007.dpr old.dof", "s := 'Привет';", ""},
	{"k.cu", "cp1251", "", "char c = 'П';", "1 charLiteral"},
	{"a.inc", "cp1251", "paged.lpi", "s := 'Привет';", "1 declaration"},

	{"model.cad", "cp1252", "", "±²³Model\nname=plate\n", "1 data"},
	{"a.txt", "cp1252", "", "¿¡Que pasa\n", ""},
	{"a.txt", "cp866", "", "┌─Title─┐\n│ a b c │\n", ""},
	{"a.txt", "cp1251", "", "ДаNet\n", ""},
	{"crash-1", "cp1252", "", "%(\n:@÷÷cccc", "1 data"},
	{"words", "cp1252", "", "aujourd’hui\nété\n", ""},
	{"yes.txt", "cp1251", "", "Да\n", ""},
	{"book.mrc", "cp1252", "", "00042nam\x1e10\x1faLe café noir\x1e\x1d", "1 data"},
	{"colours.irc", "cp1252", "", "echo \x02café\x02 \x1fnoir\x1f\n", ""},
	{"repository.dump", "cp1252", "", "SVN-fs-dump-format-version: 2\n\nContent-length: 5\n\ncafé\n", "1 data"},
	{"a.ps", "cp1252", "", "%!PS\n%%For: André\n(café) show", "3 toolchain"},
	{"mac.ps", "mac", "", "%!PS\r(café) show\r", "1 toolchain"},
	{"a.eps", "cp1252", "", "%!\r\n(café) show", "2 toolchain"},
	{"a.tex", "cp1252", "", "%!TEX root = book.tex\nLe café", ""},
	{"a.m", "cp1252", "", "%!test\ndisp('café')", ""},
	{"prices.csv", "cp1252", "", "1;5€\n2;7€\n", ""},
	{"heat.csv", "cp1252", "", "t;°C\n1;20\n", ""},
	{"a.txt", "cp866", "", "──Title\n", ""},
	{"a.txt", "cp1252", "", "©®Acme, all rights reserved\n", ""},
	{"crash-2", "cp1252", "", "è.×.è.\n", "1 data"},
	{"a.smile", "cp850", "", ":)\n\x01·çglossary and more\nof it\n", "1 data"},
	{"table.bin", "utf-16-be", "", "\x01\x01\n\n¡｡¢｢", "1 data"},
	{"crash-3", "utf-16-le", "", "⸮⸮⸮⸮.⸮", "1 data"},
	{"log.txt", "utf-16-le", "", "設定\r\n", ""},
	{"tests/log.txt", "utf-16-le", "", "設定\r\n", "1 data"},
	{"src/Test-Data/ru_KOI8-R.txt", "koi8-r", "", "Привет\n", "1 data"},
	{"t/iso-8859-1/a.c", "cp1252", "", `puts("café");`, "1 data"},
	{"tests/greeting.dos", "cp866", "", "Привет\n", "1 data"},
	{"tests/greeting.out", "cp866", "", "Привет\n", ""},
	{"t/greet.t", "cp866", "", "is(greet(), 'Привет');", ""},
	{"tests/test_mac.py", "cp866", "", "# coding: cp866\n# Привет\n", ""},
	{"fuzzy/notes", "cp866", "", "Привет\n", ""},
	{"ab-testing/notes", "cp866", "", "Привет\n", ""},
	{"app-test/encodings/2.txt", "cp866", "", "Привет\n", "1 data"},
	{"id.bin", "utf-16-be", "", "\v", "1 data"},
	{"query.sql", "utf-16-le", "", "SELECT 1;", ""},
	{"cards", "cp1251", "", "Раз два\vТри четыре\vПять шесть\vСемь", "1 data"},
	{"tests/866.c", "cp866", "", `puts("Привет");`, ""},
	{"tests/README", "cp866", "", "Привет\n", ""},
	{"fuzz/crash-4", "utf-16-le", "", "r", "1 data"},
	{"latest/koi8-r.txt", "koi8-r", "", "Привет\n", ""},
	{"cp1251/tests/a.c", "cp1251", "", `puts("Привет");`, ""},
	{"sv.tmac", "cp1252", "", ".\\\" av Jörgen\n.hcode å å", "2 toolchain"},
	{"hyph.de", "cp1252", "", "% für alle\n\\patterns{%\n.är6s\n}", "3 toolchain"},
	{"quotes.sty", "cp1252", "", "\\catcode`\\«=13", "1 toolchain"},
	{"plain.sty", "cp1252", "", "\\catcode`\\@=11\n% \\catcode`«=13\n\\def\\a{café}", ""},
	{"a.lyx", "cp1252", "", "#LyX 1.3\n\\lyxformat 221\ncafé", "3 toolchain"},
	{"a.lyx", "cp1252", "", "#LyX 2.3\n\\lyxformat 544\ncafé", ""},
	{"a.doc", "cp1251", "", `{\rtf1\ansicpg1251 Привет}`, "1 toolchain"},
	{"a.eml", "koi8-r", "", "Content-Type: text/plain; charset=koi8-r\n\nПривет", "3 toolchain"},
	{"ru.msg", "koi8-r", "", "1 Привет", ""},
	{"ru.aff", "koi8-r", "", "SET KOI8-R\nTRY оеа", "2 toolchain"},
	{"ru.dic", "koi8-r", "", "1\nпривет/A", "2 toolchain"},
	{"hyph_ru_RU.dic", "koi8-r", "", "KOI8-R\n.аб1р\n", "2 toolchain"},
	{"custom.dic", "cp1251", "", "привет\n", ""},
	{"DESCRIPTION", "cp1252", "", "Author: André\nEncoding: latin1\n", "1 toolchain"},
	{"DESCRIPTION", "cp1252", "", "Author: André\nEncoding:  UTF-8\r\n", ""},
	{"a.R", "cp1252", "DESCRIPTION", "x <- 'café'", "1 declaration"},

	{"M.bas", "cp1251", "", "Attribute VB_Name = \"M\"\r\n' Привет", "2 toolchain"},
	{"q.bas", "cp866", "", "' Привет\nPRINT \"Привет\"", "2 toolchain"},
	{"q.bas", "cp1251", "", "PRINT \"Привет\"", ""},
	{"t.pas", "cp866", "", "uses Dos, Crt; { Меню }\nbegin write('Меню') end.", "2 toolchain"},
	{"t.pas", "cp866", "app.lpi", "uses Crt;\nbegin write('Меню') end.", ""},
	{"t.c", "cp866", "", "#include <conio.h>\nchar *s = \"Меню\";", "2 toolchain"},
	{"t.asm", "cp866", "", "mov al, ';' ; Знак\ncmp al, 'Д'", "1 toolchain"},
	{"t.asm", "cp866", "", "inc al ; Знак\ndb '; Да'", "2 toolchain"},
	{"t.prg", "cp1251", "", "* Меню\nCLEAR && Экран\n? 'Меню'", "3 toolchain"},
	{"a.cpp", "cp1251", "old.dsp", "// Окно\nf(\"Окно\");", "2 toolchain"},
	{"a.cpp", "cp1251", "old.dsp app.vcxproj", "f('Я');", ""},
	{"a.cpp", "cp1251", "old.dsp Makefile", "f(\"Окно\");", ""},
	{"a.dfm", "cp1251", "old.bpr", "Caption = 'Окно'", "1 toolchain"},
	{"a.pas", "cp1251", "", "uses Windows,\n Forms;\n// Окно", "1 toolchain"},
	{"a.pas", "cp1251", "", "uses Vcl.Forms; s := 'Окно';", ""},
	{"a.pas", "cp1251", "", "{$mode objfpc} uses Forms; s := 'Окно';", ""},
	{"lcd.c", "gbk", "app.uvprojx", "// 温度\nshow(\"温度\");", "2 toolchain"},
	{"app.ini", "cp1251", "app.dpr", "; Окно\nTitle=Окно", "2 toolchain"},
	{"app.ini", "cp1251", "", "Title=Окно", ""},
	{"d.inf", "cp1251", "", "[Version] ; Версия\nName=\"Окно\"", "2 toolchain"},
	{"s.js", "cp1251", "", "// Окно\nWScript.Echo('Окно');", "2 toolchain"},
	{"s.js", "cp1251", "", "alert('Окно');", ""},
	{"a.lsp", "cp1251", "", "(defun c:a () ; Окно\n(princ \"Окно\"))", "2 toolchain"},
	{"a.dxf", "cp1251", "", "$DWGCODEPAGE\nANSI_1251\nОкно", "3 toolchain"},
	{"ru.properties", "cp1251", "", "# Окно\ntitle=Окно", "2 toolchain"},
	{"A.java", "gbk", "build.xml", "// 成功", "1 declaration"},
	{"A.java", "gbk", "plugin/pom.xml", "// 成功", "1 declaration"},
	{"A.java", "gbk", "two/build.xml", "// 成功", "1 declaration"},
	{"A.java", "cp1251", "two/build.xml", "// Окно", ""},
	{"A.java", "gbk", "two/build.gradle", "// 成功", "1 declaration"},
	{"A.java", "gbk", "build.gradle", "// 成功", ""},
	{"A.java", "gbk", "site/pom.xml", "// 成功", ""},
	{"A.cs", "cp1251", "paged.csproj", "// Окно", ""},

	{"a.php", "cp1251", "", "<?php // charset=cp1251\nquery('SET NAMES cp1251');\necho iconv('UTF-8', 'Windows-1251', 'Да');", "2 declaration, 3 declaration"},
	{"a.php", "cp1251", "", "<?php header('Content-Type: text/html; charset=windows-1251');\n$charset = 'koi8-r'; echo 'Да';", ""},
	{"a.php", "cp1251", "", "<?php mysqli_set_charset($db, 'cp1251');\nsetlocale(LC_ALL, 'ru_RU.CP1251');\nf($encoding, $cp1251, 'Да');", "1 declaration, 2 declaration"},
	{"a.php", "cp1252", "", "<?php echo utf8_encode('Übersicht');", "1 declaration"},
	{"a.php", "cp1251", "", "<?php iconv('cp1251', 'utf-8', $feed); // Лента", ""},
	{"a.pm", "cp1251", "", "print 'Да';\n\n=pod\n\ncharset=cp1251\n", ""},
	{"a.cgi", "koi8-r", "", "# charset=koi8-r\nprint \"Content-type: text/html; charset=koi8-r\\n\\nДа\";", "2 declaration"},
	{"dump.sql", "cp1251", "", "--\nINSERT INTO t VALUES ('a:1:{s:1:\\\"n\\\";s:2:\\\"Да\\\";}');", "2 data"},
	{"dump.sql", "cp1251", "", "INSERT INTO t VALUES ('a:1:{s:1:\"n\";s:2:\"no\";}', 'Да');", ""},
	{"cache", "cp1251", "", `s:6:"a "b" я";`, "1 data"},
	{"staff.txt", "cp1251", "", strings.Repeat("Иванов            0012\nОрлова Анна       0345\n", 3), "1 data"},
	{"staff.txt", "cp1251", "", strings.Repeat("Иванов            0012\nОрлова Анна    345\n", 3), ""},
	{"staff.txt", "cp1251", "", "HEADER\r" + strings.Repeat("Иванов            0012\rОрлова Анна       0345\r\n", 3) + " \n", "1 data"},
	{"staff.dat", "cp1251", "", strings.Repeat("Иванов            0012", 20), "1 data"},
	{"box.txt", "cp866", "", strings.Repeat("║ Иванов            ║\n║ Орлова Анна       ║\n", 3), ""},
	{"eeprom.bin", "cp1251", "", "Иванов Иван\n", "1 data"},

	{"F.frx", "cp1251", "", "\x06Привет", "1 toolchain, 1 data"},
	{"report.frx", "cp1251", "", "<Report Name=\"Привет\"/>", ""},
	{"a.bat", "cp866", "", "rem Сборка\r\necho Готово", "2 toolchain"},
	{"a.bat", "cp866", "", "REM Сборка\r\n:: Всё\r\nmake", ""},
	{"a.cmd", "cp866", "", "chcp 65001\r\necho Готово", ""},
	{"a.rc", "cp1251", "", "// Окно\nCAPTION \"Окно\"", "2 declaration"},
	{"a.rc", "cp1251", "", "#pragma code_page(1251)\nCAPTION \"Окно\"", ""},
	{"mutt.rc", "cp1251", "", "set realname=\"Иван\"", ""},
	{"a.py", "mac", "", "# coding: mac_farsi\n# á", "1 declaration"},
	{"a.xml", "mac", "", `<?xml version="1.0" encoding="x-mac-hebrew"?><a>á</a>`, "1 declaration"},
	{"a.xml", "mac", "", `<?xml version="1.0" encoding="macintosh"?><a>á</a>`, ""},
	{"a.pl", "euc-jp", "", "use encoding 'euc-jp';\nprint '表示';", "1 declaration"},
	{"a.pl", "euc-jp", "", "# use encoding 'euc-jp';\nprint '表示';", ""},
	{"a.asp", "cp1251", "", "<% x = \"Окно\" %>", "1 declaration"},
	{"a.inc", "cp1251", "", "<% x = \"Окно\" %>", "1 declaration"},
	{"a.tex", "gbk", "", "\\begin{CJK}{GBK}{song}成功", "1 declaration"},
	{"a.sql", "cp1251", "", "SET NAMES latin1;\nINSERT INTO t VALUES ('Окно');", "1 declaration"},
	{"a.sql", "cp1251", "", "SET NAMES cp1251;\nINSERT INTO t VALUES ('Окно');", ""},

	{"a.php", "cp950", "", "<?php\necho \"成功\\\";", "2 trailByte"},
	{"a.php", "cp950", "", "<?php\necho \"儲存\\n\";", ""},
	{"a.c", "sjis", "", "puts(\"表\\示\");\nputs(\"可能\\n\"); /* 表\\ */", "1 trailByte"},
	{"a.c", "sjis", "app.vcxproj", `puts("表\\示");`, ""},
	{"a.c", "sjis", "Makefile", "// 可能\nrun();\n// 可能\n\nrun();", "1 trailByte"},
	{"A.java", "sjis", "", `s = "表\"";`, ""},

	{"a.f", "cp1251", "", "C" + strings.Repeat("я", 70) + "\n      PRINT *, '" + strings.Repeat("я", 40) + "'\n      PRINT *, 'Да'", "2 fixedColumn"},
	{"a.f90", "cp1251", "", "      PRINT *, '" + strings.Repeat("я", 40) + "'", ""},
	{"a.cbl", "cp1251", "", fmt.Sprintf("%-72sPROG0001", "000100     DISPLAY 'Да'."), ""},
	{"a.cbl", "cp1251", "", "Да0100     STOP RUN.", "1 fixedColumn"},
	{"a.cbl", "cp1251", "", "       >>SOURCE FORMAT FREE\n           DISPLAY '" + strings.Repeat("я", 40) + "'.", ""},

	// Code and settings that depend on the old encoding
	{"a.pl", "cp1251", "", "print $names{'Да'};\nok() if /x/ && $s =~ /^[А-Яа-я ]+$/;\ntr/ё/е/;\n# s/[её]//", "2 bytewise, 3 bytewise"},
	{"a.php", "latin1", "", "<?php strtr($s, array('ä' => 'ae', 'ö' => 'oe'));\nstrtr('a, b', 'äöü', 'aou');", "2 bytewise"},
	{"a.pl", "cp1251", "", "print \"Delete (y/n)? Да\";\nprint \"m/s: [нет данных]\";", ""},
	{"a.php", "cp1251", "", "<a href=\"/tr/\">Да</a>\n<a href=\"find.php\">[Поиск]</a><?php echo 'Да'; open('a', 'width=1251');", ""},
	{"a.php", "cp1251", "", "<?php preg_match('/^[её]/', $s);", "1 bytewise"},
	{"A.java", "cp1251", "other/build.properties", "// Да", ""},
	{"a.html", "cp1251", "part/nginx.conf", "<p>Да", ""},
	{"a.pl", "latin1", "", "# Größe\rtr/äö/ao/;\r", "1 bytewise"},
	{"a.lua", "cp1251", "", "print('Да')\ns:match('[её]')", "2 bytewise"},
	{"a.pl", "latin1", "", "print 'Größe';\nbinmode STDOUT, ':utf8';", "2 declaration"},
	{"a.pl", "latin1", "", "# Größe\nbinmode STDOUT, ':utf8';", ""},
	{"a.jsp", "latin1", "", "<%@ page import='java.util.*' %>\n<p>Größe", "2 declaration"},
	{"a.jsp", "cp1251", "WEB-INF/web.xml", "<p>Да", "1 declaration"},
	{"a.php", "cp1251", "php.ini", "<?php echo 'Да';", "1 declaration"},
	{"a.html", "cp1251", "nginx.conf", "<p>Да", "1 declaration"},
	{"a.html", "cp1251", "added/.htaccess", "<p>Да", "1 declaration"},
	{"a.html", "cp1251", "scripts/.htaccess", "<p>Да", ""},
	{"A.java", "cp1251", "build.properties", "// Да", "1 declaration"},
	{"a.cbl", "latin1", "", "       01 S PIC X(5).\n       01 T PIC X(9).\n           MOVE 'Größe' TO T.\n           MOVE 'Größe' TO s.", "4 fixedSize"},
	{"a.f", "latin1", "", "      CHARACTER*5 S\n      S = 'Größe'\n   10 FORMAT(5HGröße)\n", "2 fixedSize, 3 fixedSize"},
	{"a.f90", "cp1251", "", "print *, '" + strings.Repeat("я", 70) + "'\n! " + strings.Repeat("я", 70), "1 fixedColumn"},
	{"a.sh", "cp1251", "", "echo Привет\necho 'Content-Type: text/html; charset=windows-1251'", "2 declaration"},
	{"a.c", "cp1251", "", "puts(\"Привет\");\nSetConsoleOutputCP(1251);\nsetlocale(LC_ALL, \"Russian\");", "2 declaration, 3 declaration"},
	{"a.c", "cp1251", "app.vcxproj", "puts(\"Привет\");\nSetConsoleOutputCP(1251);", ""},
	{"a.c", "cp1251", "", "puts(\"Привет\");\nsetlocale(LC_ALL, \"\"); setlocale(LC_ALL, \"C\");", ""},
	{"a.c", "cp1251", "", "// Привет\nSetConsoleOutputCP(1251);", ""},
	{"a.py", "euc-jp", "", "# coding: euc-jp\n# 九時～\ns = '九時～'", "3 declaration"},
	{"a.py", "sjis", "", "# coding: cp932\ns = '九時～'", ""},
}

func hazardsOf(t testing.TB, s sample, to *charset.Encoding) string {
	conversion := toolchain.Conversion{
		Source: source(path.Base(s.name), s.text, s.projects), Path: s.name, Proven: true,
		From: charset.MustLookup(s.from), To: to,
	}
	conversion.BOM = to.UnitSize() > 1 || to == charset.UTF8 && conversion.NeedsBOM()
	raw, err := conversion.From.Encode(nil, s.text)
	require.NoError(t, err)
	var found []string
	for _, hazard := range conversion.Hazards(raw, 1) {
		assert.NotEmpty(t, hazard.Cure)
		found = append(found, fmt.Sprintf("%d %s", hazard.Line, hazard.Kind))
	}
	return strings.Join(found, ", ")
}

func TestHazardsOfMovingToUTF8(t *testing.T) {
	for _, s := range samples {
		assert.Equal(t, s.want, hazardsOf(t, s, charset.UTF8), "%s with %q: %s", s.name, s.projects, s.text)
	}
}

func TestHazardsOfOtherEncodings(t *testing.T) {
	for _, c := range []struct {
		to string
		sample
	}{
		{"koi8-r", sample{"a.c", "cp1251", "", "char c = 'П';", ""}},
		{"koi8-r", sample{"a.c", "cp1251", "", `c = "абвгдеж"[n]; memcpy(p, "Да", 3);`, ""}},
		{"koi8-r", sample{"a.pp", "cp1251", "", "{$codepage cp1251}", "1 declaration"}},
		{"latin1", sample{"DESCRIPTION", "cp850", "", "Author: André\nEncoding: latin1\n", ""}},
		{"cp1251", sample{"a.py", "utf-8", "", "\ns = 'Да'", "2 declaration"}},
		{"utf-16", sample{"run", "utf-8", "", "#!/bin/sh\n", "1 toolchain"}},
		{"utf-16", sample{"a.rc", "cp1251", "", "#pragma code_page(1251)\nCAPTION \"Окно\"", ""}},
		{"sjis", sample{"a.c", "utf-8", "", "// 表示\nputs(\"表示\");", "2 trailByte"}},
		{"sjis", sample{"a.c", "utf-8", "", "// 可能\n\n// 可能\nrun();", "3 trailByte"}},
		{"sjis", sample{"a.c", "utf-8", "app.vcxproj", "// 可能\nrun();", ""}},
		{"sjis", sample{"a.pl", "euc-jp", "", "# 表示\nprint \"表示\";", "2 trailByte"}},
		{"cp1251", sample{"a.pl", "utf-8", "", "use utf8;\nprint 'Да';", "1 declaration"}},
		{"cp1251", sample{"a.rb", "utf-8", "", "puts 'Да'", "1 declaration"}},
		{"cp1251", sample{"a.xml", "utf-8", "", "<?xml version='1.0'?>\n<a>Да</a>", "2 declaration"}},
		{"cp1251", sample{"a.svg", "utf-8", "", "<?xml version='1.0' encoding='utf-8'?><a>Да</a>", ""}},
		{"utf-16", sample{"a.xml", "utf-8", "", "<a>Да</a>", ""}},
		{"cp1251", sample{"a.json", "utf-8", "", "[\n\"Да\"]", "2 toolchain"}},
		{"utf-16", sample{".gitignore", "utf-8", "", "*.o\n", "1 toolchain"}},
		{"utf-16", sample{"Makefile", "utf-8", "", "all:\n", "1 toolchain"}},
		{"utf-16", sample{"a.js", "utf-8", "", "run()\n", "1 toolchain"}},
		{"utf-16", sample{"a.js", "utf-8", "", "WScript.Echo(1)\n", ""}},
		{"sjis", sample{"a.xml", "utf-8", "", "<?xml version='1.0' encoding='utf-8'?><a>手順\n①</a>", "2 toolchain"}},
		{"euc-kr", sample{"a.xml", "utf-8", "", "<?xml version='1.0' encoding='utf-8'?><a>방각\n똠</a>", "2 toolchain"}},
		{"euc-jp", sample{"a.py", "utf-8", "", "# coding: utf-8\ns = '①'", "2 toolchain"}},
		{"sjis", sample{"a.py", "utf-8", "", "# coding: utf-8\ns = '①'", ""}},
	} {
		assert.Equal(t, c.want, hazardsOf(t, c.sample, charset.MustLookup(c.to)), "%s to %s", c.text, c.to)
	}
}

func TestABOMIsAHazardEvenBeforeComments(t *testing.T) {
	conversion := toolchain.Conversion{Source: source("a.pas", "", "old.dof"), From: charset.MustLookup("cp1251"), To: charset.UTF8, BOM: true}
	assert.Len(t, conversion.Hazards([]byte("// \xc4\xe0"), 1), 1)
}

func TestAByteOrderMarkShowsThatWideCharactersAreText(t *testing.T) {
	conversion := toolchain.Conversion{Source: source("a.txt", "Да", ""), From: charset.UTF16LE, FromBOM: true, To: charset.UTF8}
	assert.Empty(t, conversion.Hazards([]byte("\x14\x04\x30\x04"), 1))
}

func TestWhoNeedsABOM(t *testing.T) {
	for _, c := range []struct {
		name, text, projects string
		want                 bool
	}{
		{"a.pas", "", "new.dproj", true}, {"a.PAS", "", "app.dpr", true}, {"a.pas", "", "paged.lpi", true},
		{"a.pas", "", "", false}, {"a.pas", "", "app.dpr app.lpi", false}, {"a.pas", "", "old.dof app.dpr", false},
		{"a.inc", "{$define X}", "new.dproj", true}, {"a.inc", "<?php\n#", "new.dproj", false},
		{"a.cpp", "", "app.vcxproj", true}, {"a.cpp", "", "utf8.vcxproj", false}, {"a.cpp", "", "Makefile", false},
		{"a.cs", "", "paged.csproj", true}, {"a.cs", "", "", false}, {"a.sql", "USE a\r\nGO\r\n", "", true}, {"a.sql", "USE a;", "", false},
		{"a.ps1", "", "", true}, {"a.ps1", "#!/usr/bin/env pwsh", "", false},
	} {
		assert.Equal(t, c.want, source(c.name, c.text, c.projects).NeedsBOM(), "%+v", c)
	}
}

func FuzzHazards(f *testing.F) {
	for _, s := range samples {
		raw, _ := charset.MustLookup(s.from).Encode(nil, s.text)
		f.Add(s.name, s.from == "cp1251", raw)
	}
	f.Fuzz(func(t *testing.T, name string, singleByte bool, raw []byte) {
		from := charset.MustLookup("sjis")
		if singleByte {
			from = charset.MustLookup("cp1251")
		}
		source := toolchain.Source{Name: name, Head: from.Decode(nil, raw)}
		found := toolchain.Conversion{Source: source, From: from, To: charset.UTF8}.Hazards(raw, 1)
		require.LessOrEqual(t, len(found), toolchain.MaxHazards)
		require.NotContains(t, toolchain.MentionsIn(name, raw).Site, charset.UTF8)
		require.LessOrEqual(t, len(toolchain.Includes(name, raw)), len(raw))
		require.LessOrEqual(t, len(toolchain.Patched("a.patch", raw)), len(raw))
		require.LessOrEqual(t, len(toolchain.FamilyOf("a.c").Exports(raw).Imports), len(raw))
		require.NotNil(t, toolchain.FamilyOf("a.pas").Exports(raw))
		for _, hazard := range found {
			require.LessOrEqual(t, hazard.Line, strings.Count(string(raw), "\n")+1)
		}
	})
}
