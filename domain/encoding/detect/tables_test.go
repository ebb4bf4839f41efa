package detect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
)

// characterTable lists every Chinese character of an encoding that has two high bytes, one to a
// line, as an input method does.
func characterTable(name string) (table []byte) {
	encoding := charset.MustLookup(name)
	for lead := 0xf6; lead >= 0xb0; lead-- {
		for trail := 0xa1; trail <= 0xfe; trail++ {
			code := []byte{byte(lead), byte(trail)}
			if r := []rune(string(encoding.Decode(nil, code)))[0]; '一' <= r && r <= '龥' {
				table = fmt.Appendf(table, "k%d\t%s\n", len(table), code)
			}
		}
	}
	return table
}

func TestATableOfChineseCharactersIsNotReadAsPairsOfSigns(t *testing.T) {
	for _, name := range []string{"gbk", "big5", "euc-jp"} {
		assert.False(t, detect.Detect(characterTable(name), nil).Encoding.SingleByte(), name)
	}
	table := characterTable("gbk")
	assert.True(t, assertReads(t, "gbk", table, among(8, "gbk")).Doubtful, "every code in order is no text, and could be any EUC")
}

func TestAChartOfACodePageIsAmbiguous(t *testing.T) {
	var chart []byte
	for code := 0xa0; code <= 0xff; code++ {
		chart = fmt.Appendf(chart, "%s\t%d\n", []byte{byte(code)}, code)
	}
	assert.True(t, detect.Detect(chart, nil).Ambiguous)
	assertReads(t, "iso-8859-4", chart, declaring("iso-8859-4"))
}

func TestOtherTablesDoNotVouchForATable(t *testing.T) {
	letters := encode(t, "1251", "T = 'бвгджзклмнпрстфхцчшщ';")
	tables := &project{votes: []detect.Vote{{Encoding: charset.MustLookup("1251"), Files: 40, Unproven: true}}}
	assert.True(t, assertReads(t, "1251", letters, tables).Doubtful)
	assert.False(t, assertReads(t, "1251", letters, among(4, "1251")).Doubtful)
}

func TestLoneLettersDoNotVouchForTheirAlphabet(t *testing.T) {
	pattern := []byte("/^\\\x81/\n    \x81\n")
	alike := &project{votes: []detect.Vote{{Encoding: charset.MustLookup("866"), Files: 40, Unproven: true}}}
	assert.True(t, assertReads(t, "866", pattern, alike).Doubtful)
	assert.False(t, assertReads(t, "866", pattern, among(8, "866")).Doubtful)
}

func TestASignInsideSeveralWordsIsAnotherPagesLetter(t *testing.T) {
	const sound = "Änderungen für die Übersicht können später geprüft werden, höchstens fünf. Die Fläche ist 3×4 oder a×b.\n" +
		"width×height, rows×cols, len×size\n"
	assert.False(t, assertReads(t, "850", encode(t, "850", sound), among(8, "850")).Doubtful)
	// The Atari has its ß there.
	atari := encode(t, "850", sound+"Die Grö×e der Fu×note ist mä×ig.\n")
	found := detect.Detect(atari, among(8, "850"))
	assert.True(t, found.Doubtful)
	assert.NotEmpty(t, found.Candidates[0].Sample)
}

func TestAWordThatRivalsShareDoesNotSettleTheRest(t *testing.T) {
	data := encode(t, "1252", "the Sámi page\nä -> ae\nshown as ^À..^ß\n")
	assert.True(t, detect.Detect(data, among(8, "iso-8859-2")).Doubtful)
}

func TestTheKeysOfATableDoNotProveItsEncoding(t *testing.T) {
	// GBK has the same kana as EUC-JP, and common letters where that has rare ones.
	keys := []string{"かん", "こう", "しょう", "せい", "とう", "きょう", "しん", "けい"}
	var table []byte
	for i := range 2000 {
		table = fmt.Appendf(table, "%s\t%s\n", encode(t, "euc-jp", keys[i/250]), []byte{byte(0xd0 + i%8), byte(0xa1 + i/8%94)})
	}
	assertReads(t, "euc-jp", table, among(8, "euc-jp"))
}

func TestAListOfCapitalsDoesNotMakeAnExoticPageWin(t *testing.T) {
	text := "# таблица на близките букви\nMAP АЪЬ\nMAP ЕИ\nMAP ОУ\nMAP БП\nMAP ВФ\nMAP ГК\nMAP ДТ\nMAP ЖШ\nMAP ЗС\n"
	assertReads(t, "1251", encode(t, "1251", text), among(8, "1251"))
	assertReads(t, "x-mac-cyrillic", encode(t, "x-mac-cyrillic", "Остаток товара на Складе. Печать накладной для Клиента"), among(8, "1251"))
}

func TestTheDigitsOfHyphenationPatternsDoNotMakeSignsOfLetters(t *testing.T) {
	var patterns string
	for _, consonant := range "бвгдзклмнпрст" {
		for _, vowel := range "аеиоу" {
			patterns += fmt.Sprintf("1%c%c 2%c3%c\n", consonant, vowel, vowel, consonant)
		}
	}
	assert.Equal(t, "koi8-r", detect.Detect(encode(t, "koi8-r", patterns), nil).Encoding.Name())
}

func TestATableOfKanaIsToldFromOneOfKoreanLetters(t *testing.T) {
	var kana, korean string
	for _, first := range "きぎしじちぢにひびぴみり" {
		for _, second := range "ゃぃゅぇょ" {
			kana += fmt.Sprintf("table[%d] = \"%c%c\";\n", len(kana), first, second)
		}
	}
	for pair := range strings.FieldsSeq("ㅂㅃ ㅈㅉ ㄷㄸ ㄱㄲ ㅅㅆ ㅛ ㅕ ㅑ ㅐㅒ ㅔㅖ ㅁ ㄴ ㅇ ㄹ ㅎ ㅗ ㅓ ㅏ ㅣ ㅋ ㅌ ㅊ ㅍ ㅠ ㅜ ㅡ") {
		korean += fmt.Sprintf("keys[%d] = \"%s\";\n", len(korean), pair)
	}
	assertReads(t, "euc-jp", encode(t, "euc-jp", kana), nil)
	assertReads(t, "euc-kr", encode(t, "euc-kr", korean), among(8, "euc-kr"))
}

func TestALoneRuleOfBlocksIsADrawing(t *testing.T) {
	assertReads(t, "437", encode(t, "437", "NOTES\r\n"+strings.Repeat("▄", 60)+"\r\n"), nil)
	assertReads(t, "1252", encode(t, "1252", "NOTES\r\n"+strings.Repeat("¯", 60)+"\r\n"), among(2, "1252"))
}

func TestOldVerseIsReadInAProjectOfAnotherEncoding(t *testing.T) {
	// By Li Bai.
	const verse = "噫吁戲，危乎高哉！蜀道之難，難於上青天！\n蠶叢及魚鳧，開國何茫然！\n爾來四萬八千歲，不與秦塞通人煙。\n" +
		"西當太白有鳥道，可以橫絕峨眉巔。\n地崩山摧壯士死，然後天梯石棧相鉤連。\n"
	data := encode(t, "big5", verse)
	assert.False(t, assertReads(t, "big5", data, among(8, "1252")).Doubtful, "no other reading comes near")
	assert.True(t, assertReads(t, "big5", data, among(8, "gbk")).Doubtful, "no usual words prove it")
}

func TestEastAsianTermsNeedNoNeighbours(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"gbk", "// 液晶显示屏初始化，显示温度和湿度\n"},
		{"gbk", "土地 经营 收入 长期 徘徊 在 低 水 平 ，\n"},
		{"sjis", "// タイマ割り込み初期化\n// 得意先ﾏｽﾀ\n// 締日\n// ﾓｰﾀ正転\n"},
		{"big5", "// 堆疊指標暫存器\n// 步進馬達正轉\n"},
	} {
		assert.False(t, assertReads(t, c.name, encode(t, c.name, c.text), nil).Doubtful, c.text)
		assert.False(t, assertReads(t, c.name, encode(t, c.name, c.text), among(8, "1252")).Doubtful, c.text)
	}
}

func TestIdeographsInNoOrderAreNotTakenOnTrust(t *testing.T) {
	var table []byte
	for i := range 60 {
		table = append(table, byte(0xb0+i*7%39), byte(0xb0+i*11%40))
	}
	found := detect.Detect(table, nil)
	assert.True(t, found.Doubtful || found.Ambiguous)
}

func TestStrayBytesDoNotMakeKanaChinese(t *testing.T) {
	var table []byte
	for _, kana := range "かきくけこさしすせそたちつてと" {
		table = fmt.Appendf(table, "%s\x80\x80 /%d/\n", encode(t, "euc-jp", string(kana)), kana)
	}
	assert.True(t, detect.Detect(table, nil).Doubtful)
	assert.True(t, detect.Detect(table, among(2, "euc-jp")).Doubtful)
}

func TestTheFirstCandidateForAChartIsTheCommonestPage(t *testing.T) {
	var chart []byte
	for b := 0xa1; b <= 0xff; b++ {
		chart = append(chart, "case '"...)
		chart = append(chart, byte(b))
		chart = append(chart, "':\n"...)
	}
	result := detect.Detect(chart, nil)
	assert.True(t, result.Ambiguous)
	assert.Equal(t, "windows-1252", result.Candidates[0].Encoding.Name())
	assert.Less(t, result.Confidence, 80)
}
