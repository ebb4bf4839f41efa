package detect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/scripthold/scripthold/domain/encoding/detect"
)

var ownComments = map[string]string{
	"sjis":   "// 在庫の値は毎晩計算されます\n// 知らない値を確認してください\n",
	"gbk":    "// 库存每天晚上重新计算\n// 请输入客户名称\n",
	"big5":   "// 庫存每天晚上重新計算\n// 請輸入客戶名稱\n",
	"euc-kr": "// 재고는 매일 밤 다시 계산됩니다\n// 고객 이름을 입력하세요\n",
	"866":    "// Остаток на складе за последний день\n// Укажите дату начала периода\n",
	"1251":   "// Остаток на складе за последний день\n// Укажите дату начала периода\n",
	"850":    "// Relatório de operações do último período\n// Informe o endereço e a descrição\n",
	"1252":   "// Relatório de operações do último período\n// Informe o endereço e a descrição\n",
	"koi8-r": "// Остаток на складе за последний день\n// Укажите дату начала периода\n",
}

// sectionsAfterComments divides a file that has comments in its own language, and then a line.
func sectionsAfterComments(t *testing.T, name string, line []byte) []detect.Section {
	t.Helper()
	data := slices.Concat(encode(t, name, strings.Repeat(ownComments[name], 2)), line)
	return detect.Divide(data, assertReads(t, name, data, among(8, name)), nil)
}

func TestALineWithOneForeignSignOrWordIsInDoubt(t *testing.T) {
	for _, c := range []struct{ main, other, line string }{
		{"sjis", "1252", "don’t free it"},
		{"sjis", "1252", "we’ll see"},
		{"sjis", "1252", "cannot open «%s»"},
		{"sjis", "1252", "« Back"},
		{"1251", "gbk", "延时"},
		{"1252", "850", "cannot open »%s«"},
		{"gbk", "1252", "wait 10 µs"},
		{"gbk", "1252", "it´s slow"},
		{"gbk", "1250", "Lukáš Novak"},
		{"big5", "1252", "at 25 °C"},
		{"euc-kr", "1252", "wait 10 µs"},
		{"866", "1252", "Copyright © 1999 Acme"},
	} {
		line := encode(t, c.other, "// "+c.line+"\n")
		sections := sectionsAfterComments(t, c.main, line)
		if assert.Len(t, sections, 1, c.line) && assert.Len(t, sections[0].Rivals, 1, c.line) {
			assert.Contains(t, string(sections[0].Rivals[0].Decode(nil, line)), c.line)
		}
	}
}

func TestALoneCharacterOfTheFilesOwnScriptIsNotInDoubt(t *testing.T) {
	for name, lines := range map[string][]string{
		"sjis":   {`"土"`, "10秒", "%d年", "max値", "x軸", "10本", "MAX値"},
		"850":    {"Lei nº 8666"},
		"1252":   {"Profª Ana", "Engº Silva"},
		"gbk":    {"10 秒", "x轴", "ID号"},
		"big5":   {"%d個", "x軸"},
		"euc-kr": {"%d개", "ID를"},
		"866":    {"c = 'й'", "x и y", "F1░"},
		"koi8-r": {"int в string"},
	} {
		for _, line := range lines {
			assert.Empty(t, sectionsAfterComments(t, name, encode(t, name, "// "+line+"\n")), line)
		}
	}
}

func TestAFileWithOnlyWesternCharactersIsReadSoInAnyProject(t *testing.T) {
	for _, c := range []struct{ project, text string }{
		{"1251", "volts = 3.3 × n"},
		{"1251", "320×240"},
		{"1255", "320×240"},
		{"866", "Copyright © 1999 Acme"},
		{"sjis", "don’t free it"},
		{"sjis", "we’ll see"},
		{"gbk", "wait 10 µs"},
		{"gbk", "it´s slow"},
		{"gbk", "nur für Tests"},
		{"sjis", "see §4.2 of the standard"},
		{"euc-kr", "prints “Done” at last"},
		{"big5", "the caller’s buffer"},
		{"874", "turn by 90° first"},
		{"1251", "takes O(n²) steps"},
	} {
		t.Run(c.text+" among "+c.project, func(t *testing.T) {
			assertReads(t, "1252", encode(t, "1252", "// "+c.text+"\n"), among(8, c.project))
		})
	}
	assert.False(t, assertReads(t, "1251", encode(t, "1251", "case 'Ч':\n"), among(8, "1251")).Doubtful)
}

func TestSignsInTheirUsualPlacesNeedNoAgreementOfNeighbours(t *testing.T) {
	translated := among(3, "1252").with(3, "iso-8859-2").with(2, "koi8-r")
	assert.False(t, assertReads(t, "1252", encode(t, "1252", "// © 2006 Acme\n"), translated).Doubtful)
}

func TestALoneRareLetterMayBeAWesternSign(t *testing.T) {
	for _, name := range []string{"1251", "1250", "874"} {
		result := detect.Detect(encode(t, "1252", "currency = \"£\";\n"), among(8, name))
		assert.True(t, result.Doubtful || result.Ambiguous, name)
	}
}

func TestStrayBytesLeaveWesternWordsReadable(t *testing.T) {
	data := append(encode(t, "1252", "// Die beigefügte Datei enthält Sätze für den Empfänger\n"), "// Form\x86l\n"...)
	result := detect.Detect(data, nil)
	assert.False(t, result.Ambiguous)
	assert.True(t, result.Doubtful)
	assert.Equal(t, "windows-1252", result.Encoding.Name())
}
