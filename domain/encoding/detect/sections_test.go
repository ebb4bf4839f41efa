package detect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/detect"
)

// readLineByLine decodes each section of data in its own encoding.
func readLineByLine(t *testing.T, data []byte) string {
	t.Helper()
	found := detect.Detect(data, nil)
	require.False(t, found.Binary || found.Ambiguous, "%+v", found)
	require.False(t, detect.IsBinary(data))
	var text []byte
	at := 0
	for _, s := range detect.Divide(data, found, nil) {
		assert.Empty(t, s.Rivals)
		text = found.Encoding.Decode(text, data[at:s.Start])
		text = s.Encoding.Decode(text, data[s.Start:s.End])
		at = s.End
	}
	return string(found.Encoding.Decode(text, data[at:]))
}

func TestEachLineIsReadInItsOwnEncoding(t *testing.T) {
	const russian = "// Остаток на складе пересчитывается каждую ночь\r\nx := 1;\r\n// Укажите дату начала периода\r\n"
	const korean = "// 재고는 매일 밤 다시 계산됩니다\r\n// 주문을 찾을 수 없습니다\r\n// 고객 이름을 입력하세요\r\n"
	// Each file is pairs of an encoding and text.
	for kind, parts := range map[string][]string{
		"a UTF-8 line":            {"1251", russian, "utf-8", "s := 'да';\r\n", "1251", russian},
		"a legacy line":           {"utf-8", strings.Repeat(russian, 9), "1251", "// Список товаров\r\n"},
		"a legacy line and a BOM": {"utf-8", "\uFEFF" + russian, "1251", "// Список товаров\r\n"},
		"Chinese among Korean":    {"euc-kr", korean, "gbk", "// 重新计算库存\r\n", "euc-kr", korean},
		"a German name":           {"1252", "// by Jürgen Müller\r\n", "1251", russian},
		"DOS among Windows":       {"1251", russian, "866", "// Печать накладной\r\n", "1251", russian},
		"three":                   {"1251", russian, "utf-8", "// 在庫の計算\r\n", "sjis", "// 在庫は毎晩計算されます\r\n", "1251", russian},
		"pragmas": {
			"1252", "#pragma code_page(1252)\r\n1 \"Café\"\r\n", "1251", "#pragma code_page(1251)\r\n1 \"Да\"\r\n",
			"1253", "#pragma code_page(1253)\r\n1 \"Ναι\"\r\n",
		},
		"a wide tail":                 {"utf-8", "build/\r\ndist/\r\n", "utf-16le", "output/\r\n"},
		"a long wide tail":            {"utf-8", "build/\r\n", "utf-16le", strings.Repeat("output/\r\n", 4000)},
		"a wide tail far in":          {"1251", strings.Repeat(russian, 300), "utf-16le", "Остаток\r\n"},
		"a wide tail on an open line": {"utf-8", "build/\r\ndist/", "utf-16le", "output/\r\n"},
		"a wide tail in Russian":      {"1251", russian, "utf-16le", "\uFEFFГотово\r\nОшибок нет\r\n"},
		"a wide tail in Japanese":     {"utf-8", "log:\r\n", "utf-16le", "在庫の計算\r\n上書きしました\r\n"},
		"a wide middle":               {"utf-8", "one\r\n", "utf-16le", "two\r\n", "utf-8", "three\r\n", "utf-16le", "four\r\n", "utf-8", "five\r\n"},
		"a narrow tail":               {"utf-16le", "\uFEFFone\r\n", "866", "Остаток товара\r\n"},
		"a narrow middle":             {"utf-16le", "\uFEFFone\r\n", "utf-8", "build ok\r\nall done\r\n", "utf-16le", "end"},
		"an odd narrow middle":        {"utf-16le", "\uFEFFone\r\n", "utf-8", "two\r\n", "utf-16le", "Готово\r\n", "866", "Остаток товара\r\n"},
		"a narrow middle from Unix":   {"utf-16le", "\uFEFFone\r\n", "utf-8", "build ok\n", "utf-16le", "上書きしました\r\n"},
		"wide with the byte of LF":    {"utf-16le", "\uFEFFone\r\n我们明天上海见\r\nગુજરાતી ભાષા\r\nਪੰਜਾਬੀ ਬੋਲੀ\r\n"},
		"a final NUL":                 {"1251", russian + "\x00"},
		"a NUL that starts a line":    {"1251", russian + "\x00" + russian},
		"only wide":                   {"utf-16le", "上\r\n下\r\n"},
	} {
		t.Run(kind, func(t *testing.T) {
			var data []byte
			want := ""
			for ; len(parts) > 0; parts = parts[2:] {
				data = append(data, encode(t, parts[0], parts[1])...)
				want += parts[1]
			}
			assert.Equal(t, want, readLineByLine(t, data))
		})
	}
}

func TestAFileInOneEncodingHasNoSections(t *testing.T) {
	files := map[string]string{
		"874":    "บันทึกใบสั่งซื้อของลูกค้า\nแพคเกจ\n",
		"gbk":    "库存每天晚上重新计算\n// 目录\n// 状态\n// 位\n",
		"1251":   "Рахунок ще не сплачено\nНі\nЧІЛІ\n'Ю'\n('А', 'Б', 'В', 'Г', 'Д', 'Е', 'Ж', 'З', 'И', 'Й', 'К', 'Л', 'М', 'Н')\n",
		"866":    "Остаток на складе\n┌──┬──┐\nсписок\n",
		"euc-jp": "在庫は毎晩計算し直されます\n臓&蔵&贈&造&促&側&則&即&息&捉&束\nあ\nいい\n山下 肇\n清水 和子\n",
	}
	for name, text := range files {
		data := encode(t, name, text)
		assert.Empty(t, detect.Divide(data, assertReads(t, name, data, nil), nil), name)
	}
}

func TestALineTooShortToProveItsPageIsInDoubt(t *testing.T) {
	const russian = "// Остаток на складе пересчитывается каждую ночь\n// Укажите дату начала периода\n"
	const chinese = "// 库存每天晚上重新计算\n// 找不到这个订单\n// 请输入客户名称\n"
	const german = "// Die Rechnung für März wird später geprüft\n// Bitte wählen Sie eine gültige Größe\n"
	for _, c := range []struct {
		main, text string
		line       []byte
	}{
		{"gbk", chinese, encode(t, "euc-kr", "// 다름\n")},
		{"gbk", chinese, encode(t, "cp950", "// 旗標\n")},
		{"1252", german, encode(t, "gbk", "// 康柏 iPaq\n")},
		{"1252", german, encode(t, "gbk", "// <未知>\n")},
		{"1252", german, encode(t, "850", "// Liste anhängen\n")},
		{"1251", russian, append(encode(t, "1251", "s := 'Список товаров'; "), "// на сегодня\n"...)},
	} {
		before := encode(t, c.main, strings.Repeat(c.text, 3))
		data := slices.Concat(before, c.line)
		sections := detect.Divide(data, detect.Detect(data, nil), nil)
		if assert.Len(t, sections, 1, "%q among %s", c.line, c.main) {
			assert.Equal(t, len(before), sections[0].Start)
		}
	}
}

const italian = `// La cartella non può essere creata, perché è già presente
// Il file è stato modificato: la proprietà non è più valida
// Caricamento… l’operazione «%s» richiede %.1f secondi – 5 € l’ora
`

func TestALineWithOneLetterInASiblingPageIsNoticed(t *testing.T) {
	const french = "// Le fichier a été modifié à l'extérieur\n// Vérifiez la quantité déjà livrée\n"
	const czech = "// Množství zboží na skladě se přepočítá každou noc\n// Všechny položky jsou již vyřízené\n"
	for _, c := range []struct{ main, text, other, line string }{
		{"1252", italian, "850", "// Il magazzino è vuoto\n"},
		{"1252", italian, "850", "// Il cliente non può ordinare\n"},
		{"1252", french, "850", "// Le client a refusé la facture\n"},
		{"1252", french, "mac", "// étiquette du rapport\n"},
		{"iso-8859-2", czech, "1250", "// Vždy zobrazit sklad\n"},
	} {
		text, line := encode(t, c.main, strings.Repeat(c.text, 3)), encode(t, c.other, c.line)
		for start, data := range map[int][]byte{0: slices.Concat(line, text), len(text): slices.Concat(text, line)} {
			found := detect.Detect(data, nil)
			sections := detect.Divide(data, found, nil)
			require.Len(t, sections, 1, c.line)
			assert.Equal(t, start, sections[0].Start)
			other := sections[0].Encoding
			if other == found.Encoding {
				other = sections[0].Rivals[0]
			}
			assert.Equal(t, c.line, string(other.Decode(nil, line)))
		}
	}
}

func TestSignsAndNamesAreNotTakenForASiblingPage(t *testing.T) {
	data := encode(t, "1252", italian+"// © 1999 Jürgen Šimek, Søren Ångström\n// • Acme™, 20 °C, “prova”\n")
	assert.Empty(t, detect.Divide(data, assertReads(t, "1252", data, nil), nil))
}

func TestAListOfAccentedLettersIsNotReadAsChinese(t *testing.T) {
	data := encode(t, "1252", "# Wörter für die Prüfung der Größe\nTRY xyzäüößáéêàâñABCÄÜÖÉ\n")
	for _, section := range detect.Divide(data, assertReads(t, "1252", data, nil), nil) {
		assert.Equal(t, "windows-1252", section.Encoding.Name())
	}
}

func TestRareLettersWedgedIntoLatinWordsAreInDoubt(t *testing.T) {
	chinese := encode(t, "gbk", strings.Repeat("// 库存每天晚上重新计算\n// 请输入x轴和y轴的名称\n", 3))
	assert.Empty(t, detect.Divide(chinese, detect.Detect(chinese, nil), nil))

	data := slices.Concat(chinese, encode(t, "gbk", "// 中国 名词 "), []byte("Zh\x8e\xadng Gu\x8e\xae\n"))
	sections := detect.Divide(data, detect.Detect(data, nil), nil)
	require.Len(t, sections, 1)
	assert.Equal(t, len(chinese), sections[0].Start)
	assert.NotEmpty(t, sections[0].Rivals)
}

func TestRareLettersOnBothSidesOfALatinOneAreInDoubt(t *testing.T) {
	chinese := encode(t, "gbk", strings.Repeat("// 库存每天晚上重新计算\n// 请输入x轴和y轴的名称\n", 3))
	data := slices.Concat(chinese, []byte("// \x8e\xa1n\x8e\xc0\n"))
	sections := detect.Divide(data, detect.Detect(data, nil), nil)
	require.Len(t, sections, 1)
	assert.Equal(t, len(chinese), sections[0].Start)
}

func TestLinesAreJudgedInTheirOwnLanguageWhateverTheNeighboursCallThePage(t *testing.T) {
	const text = "// Il magazzino è vuoto\n// La quantità è già nota\n// Se è così, non si può ordinare\n// Non è più valido\n"
	data := encode(t, "1252", text)
	found := detect.Detect(data, among(8, "1254"))
	require.Equal(t, "windows-1254", found.Encoding.Name())
	assert.Empty(t, detect.Divide(data, found, nil))

	data = append(data, encode(t, "1252", text+"// Il cliente non può ordinare\n")...)
	data = append(data, encode(t, "850", "// Il prezzo è cambiato\n")...)
	found = detect.Detect(data, among(8, "1254"))
	sections := detect.Divide(data, found, nil)
	require.Len(t, sections, 1)
	assert.Same(t, found.Encoding, sections[0].Encoding)
}

func TestAForeignLineIsFoundFarIntoAFile(t *testing.T) {
	const line = "INSERT INTO t VALUES ('Остаток товара на складе');\n"
	before := encode(t, "1251", strings.Repeat(line, 51_000))
	foreign := encode(t, "koi8-r", line)
	data := slices.Concat(before, foreign, encode(t, "1251", line))
	sections := detect.Divide(data, detect.Detect(data, nil), nil)
	require.Len(t, sections, 1)
	assert.Equal(t, foreign, data[sections[0].Start:sections[0].End])
	assert.Empty(t, sections[0].Rivals)
}
