package tools_test

import (
	"strings"

	"github.com/scripthold/scripthold/domain/fault"
)

const (
	koreanComments = "// 재고는 매일 밤 다시 계산됩니다\r\nx := 1;\r\n// 주문을 찾을 수 없습니다\r\n// 고객 이름을 입력하세요\r\n"
	chineseComment = "// 重新计算库存数量\r\n"
	russianComment = "// Укажите дату начала периода\r\n"
)

func (s *toolSuite) TestAMixedFileIsListedReadAndSearchedLineByLine() {
	s.w.PutAll(tree{
		"a.pas":    in("euc-kr", koreanComments) + in("gbk", chineseComment),
		"list.txt": "build/\r\n" + in("utf-16-le", "output/\r\n"),
	})
	read := s.w.OK("read_text_file", args{"path": "a.pas"})
	s.Equal(koreanComments+chineseComment, read.Str("content"))
	s.Contains(read.Text, "mixed encodings: line 5 is gbk")
	s.Equal("build/\r\noutput/\r\n", s.w.OK("read_text_file", args{"path": "list.txt"}).Str("content"))

	audit := s.w.OK("audit_encodings", args{"path": "."})
	s.Equal([]string{"line 5 is gbk, and the rest is euc-kr", "line 2 is utf-16-le, and the rest is ascii"}, audit.Strings("findings.*.detail"))

	for range 2 { // The second search uses what the first remembered.
		found := s.w.OK("grep_text_files", args{"pattern": "库存|output", "paths": "."})
		s.Equal([]string{"gbk", "utf-16-le"}, found.Strings("matches.*.encoding"))
	}
}

func (s *toolSuite) TestAChangeIsWrittenInItsLinesEncoding() {
	files := func(word string) tree {
		return tree{
			"a.c":   in("cp1251", strings.Repeat(russianComment, 5)+"// "+word+"\r\n") + "// новая строка: " + word + "\r\n",
			"b.c":   strings.Repeat(russianComment, 20) + in("cp1251", "// старая строка: "+word+"\r\n"),
			"c.txt": "build/\r\n" + in("utf-16-le", word+"\r\n"),
			"d.rc":  in("cp1252", "#pragma code_page(1252)\r\n1 \"Café\"\r\n") + in("cp1251", "#pragma code_page(1251)\r\n1 \""+word+"\"\r\n"),
		}
	}
	s.w.PutAll(files("файл"))
	s.Equal(5, s.w.OK("replace_text", args{"paths": ".", "oldText": "файл", "newText": "каталог"}).Int("replacements"))
	s.Equal(files("каталог"), s.w.Tree())

	s.Contains(s.w.Refused(fault.Encoding, "replace_text", args{"paths": "d.rc", "oldText": "Café", "newText": "Кафе"}).Text, "windows-1252 cannot hold")
	s.w.Refused(fault.Encoding, "replace_text", args{"paths": "c.txt", "oldText": "/\r\n", "newText": ""})
	s.w.Refused(fault.Encoding, "change_line_endings", args{"path": "c.txt", "style": "lf"})
	s.Equal(files("каталог"), s.w.Tree())

	s.w.OK("write_file", args{"path": "d.rc", "content": "2 \"Да\"\r\n", "append": true})
	s.Equal(files("каталог")["d.rc"]+in("cp1251", "2 \"Да\"\r\n"), s.w.Tree()["d.rc"])
}

const (
	simplifiedSection  = "#pragma code_page(936)\r\n1 \"读取配置文件\"\r\n"
	traditionalSection = "#pragma code_page(950)\r\n1 \"請先儲存文件再關閉程式\"\r\n"
)

func (s *toolSuite) TestAWholeScriptIsWrittenInThePagesOfItsPragmas() {
	want := in("gbk", simplifiedSection) + in("cp950", traditionalSection)
	s.w.OK("write_file", args{"path": "a.rc", "content": simplifiedSection + traditionalSection})
	s.Equal(want, s.w.Get("a.rc"))

	r := s.w.OK("write_file", args{"path": "a.rc", "content": simplifiedSection + traditionalSection + "2 \"說明\"\r\n"})
	s.Equal(want+in("cp950", "2 \"說明\"\r\n"), s.w.Get("a.rc"))
	s.Contains(s.w.OK("history", args{"changeId": r.Str("changeId")}).Text, "+2 \"說明\"")

	s.Contains(s.w.Refused(fault.Encoding, "write_file", args{"path": "a.rc", "content": simplifiedSection + traditionalSection + "读"}).Text, "line 5")
}

func (s *toolSuite) TestRewritingAMixedFileKeepsTheBytesOfItsOldLines() {
	s.w.Put("a.pas", in("euc-kr", koreanComments)+in("gbk", strings.TrimSpace(chineseComment)))
	s.w.OK("write_file", args{"path": "a.pas", "content": chineseComment + koreanComments + "// 끝\r\n"})
	s.Equal(in("gbk", chineseComment)+in("euc-kr", koreanComments+"// 끝\r\n"), s.w.Get("a.pas"))
}

func (s *toolSuite) TestTextUnderAFalsePragmaKeepsItsPage() {
	const script = "#pragma code_page(1251)\r\n" + russianComment + "#pragma code_page(1252)\r\n" + russianComment
	s.w.Put("a.rc", in("cp1251", script))
	s.w.OK("write_file", args{"path": "a.rc", "content": script + "// Да\r\n"})
	s.Equal(in("cp1251", script+"// Да\r\n"), s.w.Get("a.rc"))
}

func (s *toolSuite) TestANewPragmaGetsNoTextInTheOldPage() {
	s.w.Put("a.rc", in("gbk", simplifiedSection))
	s.w.Refused(fault.Encoding, "write_file", args{"path": "a.rc", "content": traditionalSection, "append": true})
	s.w.Refused(fault.Encoding, "edit_file", args{"path": "a.rc", "edits": []args{{"oldText": "件\"\n", "newText": "件\"\n" + traditionalSection}}})
	for line := range strings.Lines(traditionalSection) {
		s.w.OK("write_file", args{"path": "a.rc", "content": line, "append": true})
	}
	s.Equal(in("gbk", simplifiedSection)+in("cp950", traditionalSection), s.w.Get("a.rc"))
}

func (s *toolSuite) TestNamingTheSourceOverrulesNoPragma() {
	before := tree{"a.rc": in("gbk", simplifiedSection) + in("cp950", traditionalSection)}
	s.w.PutAll(before)
	s.Contains(s.w.Call("convert_encoding", args{"path": "a.rc", "from": "gbk", "to": "utf-8"}).Text, "lines 3-4 are cp950")
	s.Contains(s.w.OK("convert_encoding", args{"path": "a.rc", "to": "utf-8", "dryRun": true}).Text, "lines 3-4 are cp950")
	s.Equal(before, s.w.Tree())
}

func (s *toolSuite) TestAReplacementPassesOverNoLineThatASearchFinds() {
	before := tree{"a.c": strings.Repeat(russianComment, 20) + in("cp1251", "c = 'Ю';\r\n")}
	s.w.PutAll(before)
	s.Equal(1, s.w.OK("grep_text_files", args{"pattern": "Ю", "paths": "."}).Int("totalMatches"))
	s.w.Refused(fault.EncodingAmbiguous, "replace_text", args{"paths": ".", "oldText": "Ю", "newText": "Я"})
	s.Equal(before, s.w.Tree())
}

func (s *toolSuite) TestAMixedFileIsConvertedOnlyWhenNamed() {
	before := tree{
		"a.txt": in("euc-kr", koreanComments) + in("gbk", chineseComment),
		"b.txt": "build/\r\n" + in("utf-16-le", "вывод/\r\n"),
		"c.txt": strings.Repeat(russianComment, 20) + in("cp1251", russianComment),
	}
	s.w.PutAll(before)
	s.Contains(s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"}).Text, "line 5 is gbk")
	s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8", "from": "euc-kr"})
	s.w.OK("repair_mojibake", args{"path": "."})
	s.Equal(before, s.w.Tree())

	s.w.OK("convert_encoding", args{"paths": []string{"a.txt", "b.txt", "c.txt"}, "to": "utf-8"})
	s.Equal(tree{"a.txt": koreanComments + chineseComment, "b.txt": "build/\r\nвывод/\r\n", "c.txt": strings.Repeat(russianComment, 21)}, s.w.Tree())
}

func (s *toolSuite) TestInsistingOnOneEncodingWarnsOfTheLinesInAnother() {
	s.w.Put("a.txt", in("euc-kr", koreanComments)+in("gbk", chineseComment))
	r := s.w.OK("convert_encoding", args{"path": "a.txt", "from": "euc-kr", "to": "utf-8", "dryRun": true})
	s.Contains(r.Text, "check it: it looks as if line 5 is gbk")
}

func (s *toolSuite) TestADoubtfulFileIsReadButNotConverted() {
	const box = "╔════╗\r\n╚════╝\r\n"
	s.w.PutAll(tree{"a.txt": in("cp1251", russianComment), "b.txt": in("cp1251", russianComment), "box.txt": in("cp866", box)})
	s.True(s.w.OK("detect_encoding", args{"path": "box.txt"}).Bool("doubtful"))
	s.Equal(box, s.w.OK("read_text_file", args{"path": "box.txt"}).Str("content"))

	s.Contains(s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"}).Text, "ЙНННН»")
	s.Equal(tree{"a.txt": russianComment, "b.txt": russianComment, "box.txt": in("cp866", box)}, s.w.Tree())
	s.w.OK("convert_encoding", args{"path": "box.txt", "to": "utf-8", "from": "cp866"})
	s.Equal(box, s.w.Tree()["box.txt"])
}

func (s *toolSuite) TestASignThatPagesShareIsNoVote() {
	const keys = "Swap('Ю', 'З', 'В', 'С');\r\n"
	s.w.PutAll(tree{
		"main/a.pas": in("cp1251", russianComment), "main/b.pas": in("cp1251", russianComment), "main/c.pas": in("cp1251", russianComment),
		"keys/angle.pas": "s := '12\xb0';", "keys/turn.pas": "s := '90\xb0';", "keys/keys.pas": in("cp1251", keys),
	})
	s.Equal(keys, s.w.OK("read_text_file", args{"path": "keys/keys.pas"}).Str("content"))
}

func (s *toolSuite) TestWordsThatPagesShareAreNoVote() {
	// DOS 774 and 775 have the same letters, and the quotes of one are ¶ and § in the other.
	const quoted = "Nepavyko įrašyti į „%s“, nes aplankas užrakintas\r\n"
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		s.w.PutAll(tree{name: in("cp774", "Sąskaitos išrašyti nepavyko, bandykite vėliau\r\n")})
	}
	s.w.PutAll(tree{"quoted.txt": in("cp774", quoted)})

	s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"})
	s.Contains([]string{quoted, in("cp774", quoted)}, s.w.Tree()["quoted.txt"], "it is converted rightly or left")
	s.Contains(s.w.Tree()["a.txt"], "vėliau")
}

func (s *toolSuite) TestNewTextTakesItsLanguageFromNearFilesAndItsPageFromItsKind() {
	s.w.PutAll(tree{
		"app/a.pas": in("cp1251", russianComment), "app/b.pas": in("cp1251", russianComment),
		"lib/cn/a.inc": in("gbk", chineseComment), "lib/cn/b.inc": in("gbk", chineseComment),
		"lib/dos/a.prg": in("cp866", russianComment), "lib/dos/b.prg": in("cp866", russianComment),
	})
	for name, encoding := range map[string]string{"app/new.inc": "cp1251", "app/new.prg": "cp866"} {
		s.w.OK("write_file", args{"path": name, "content": "Да"})
		s.Equal(in(encoding, "Да"), s.w.Tree()[name])
	}
}

func (s *toolSuite) TestSearchesFindWhatAFileSeemsNotToHold() {
	s.w.PutAll(tree{
		"a.c": in("gbk", chineseComment), "b.c": in("gbk", chineseComment), "c.c": in("gbk", chineseComment),
		"chance.c": in("gbk", "// 状态\r\n"), // It is also valid UTF-8.
		"log.txt":  in("utf-16-le", "\uFEFFstarted\r\n") + "finished\r\n",
		"list.txt": "\uFEFFbuild/\r\n" + in("utf-16-le", "output/\r\n"),
	})
	for range 3 { // Later searches use what the first remembered.
		for _, word := range []string{"状态", "finished", "output"} {
			s.Equal(1, s.w.OK("grep_text_files", args{"pattern": word, "paths": "."}).Int("totalMatches"), word)
		}
	}
	s.True(s.w.OK("detect_encoding", args{"path": "chance.c"}).Bool("doubtful"))
}

func (s *toolSuite) TestALineInDoubtHoldsItsFileBackUntilTheCallerInsists() {
	before := tree{"a.txt": in("gbk", strings.Repeat(chineseComment, 3)+"// 找不到这个订单\n// 请输入客户名称\n") + in("euc-kr", "// 다름\n")}
	s.w.PutAll(before)
	s.Contains(s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"}).Text, `line 6 reads "// 促抚", or else "// 다름"`)
	s.w.Call("convert_encoding", args{"path": "a.txt", "to": "utf-8"})
	s.Equal(before, s.w.Tree())
	s.w.OK("convert_encoding", args{"path": "a.txt", "to": "utf-8", "from": "gbk"})
	s.Contains(s.w.Get("a.txt"), "促抚")
}

func (s *toolSuite) TestUTF8LinesAreFoundInAPageThatDetectionLacks() {
	before := tree{"a.txt": in("kz-1048", strings.Repeat("// Қазақстан қалалары мен өзендері\r\n", 9)) + russianComment}
	s.w.PutAll(before)
	s.Contains(s.w.Call("convert_encoding", args{"path": "a.txt", "to": "utf-8", "from": "kz-1048"}).Text, "is UTF-8")
	s.Equal(before, s.w.Tree())
}

func (s *toolSuite) TestAMixedNeighbourPutsAShortLineInDoubt() {
	const chinese = chineseComment + "// 找不到这个订单\r\n// 请输入客户名称\r\n// 库存每天晚上重新计算\r\n// 请输入开始日期\r\n"
	before := tree{"long.txt": in("gbk", chinese) + in("euc-kr", "// 재고는 매일 밤 다시 계산됩니다\r\n"), "short.txt": in("gbk", chinese) + in("euc-kr", "// 구별\r\n")}
	s.w.PutAll(before)
	s.Contains(s.w.Call("convert_encoding", args{"path": ".", "to": "utf-8"}).Text, `or else "// 구별"`)
	s.Equal(before, s.w.Tree())
}
