package detect_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
)

func encode(tb testing.TB, name, text string) []byte {
	tb.Helper()
	data, err := charset.MustLookup(name).Encode(nil, text)
	require.NoError(tb, err)
	return data
}

func inSource(comment string) string { return "count := 0;\r\n// " + comment + "\r\nRun(count);\r\n" }

// assertReads checks that data is clearly read as the named encoding would read it.
func assertReads(t *testing.T, name string, data []byte, around detect.Surroundings) detect.Result {
	t.Helper()
	result := detect.Detect(data, around)
	require.NotNil(t, result.Encoding)
	want := charset.MustLookup(name).Decode(nil, data)
	assert.True(t, bytes.Equal(want, result.Encoding.Decode(nil, data)), "%s read as %s: %.80q", name, result.Encoding, want)
	assert.False(t, result.Ambiguous, "%s: %+v", name, result.Candidates)
	return result
}

var sentences = []struct{ encodings, text string }{
	{"1252 850 437 mac", "Die Rechnung für März wird später geprüft"},
	{"1252 850 863 mac roman8", "La fenêtre se ferme après la dernière étape"},
	{"1252 860", "A transação não pôde ser concluída"},
	{"1252 850", "¿Está seguro de que el año es válido?"},
	{"1252 865", "Prøv at åbne værktøjet på ny"},
	{"1252", "Það tókst ekki að vista færsluna"},
	{"861 mac-iceland", "Þú verður að slá inn númer áður en hægt er að prenta þessa síðu"},
	{"iso-8859-15", "Le cœur de l'œuvre coûte 20 €"},
	{"iso-8859-14", "Mae'r tŷ ger y dŵr a'r ŵyl"},
	{"1250 iso-8859-2 852 mazovia", "Zamówienie zostało wysłane, dziękujemy za cierpliwość"},
	{"1250 iso-8859-2 852 x-mac-ce kamenicky", "Při ukládání účtu došlo k neočekávané chybě"},
	{"1250 852 cwi-2", "A következő művelet hosszabb időt vehet igénybe"},
	{"1250 x-mac-croatian", "Račun još nije plaćen, a rok je već prošao"},
	{"1250", "Înregistrarea a fost ştearsă din bază"},
	{"x-mac-romanian", "Înregistrarea a fost ștearsă din bază"},
	{"1257 iso-8859-4 775 770 771 772 773 774", "Sąskaitos išrašyti nepavyko, bandykite vėliau"},
	{"1257", "Rēķinu neizdevās nosūtīt saņēmējam"},
	{"1254 iso-8859-3 857", "Sipariş kaydı bulunamadığı için işlem durduruldu"},
	{"iso-8859-3", "La ŝanĝoj ankoraŭ ne troviĝas ĉi tie"},
	{"1258", "Không tìm thấy hóa đơn của khách hàng"},
	{"1251 koi8-r 866 iso-8859-5 855 mac-cyrillic", "Остаток на складе пересчитывается каждую ночь"},
	{"1251 koi8-u", "Рахунок ще не сплачено, перевірте її дані"},
	{"1251", "Поруџбина је већ послата купцу"},
	{"kz-1048 pt154", "Қоймадағы тауар қалдығы әр түнде қайта есептеледі"},
	{"koi8-t pt154", "Бақияи мол дар анбор ҳар шаб аз нав ҳисоб карда мешавад"},
	{"georgian-ps georgian-academy", "შეკვეთა გაუგზავნეს მომხმარებელს"},
	{"1253 iso-8859-7 737 869", "Άγνωστος πελάτης, η παραγγελία ακυρώθηκε"},
	{"1255 862", "החשבונית נשלחה אל הלקוח"},
	{"1256 iso-8859-6 720", "تعذر إرسال الفاتورة إلى العميل"},
	{"1256", "پرونده براي چاپ آماده نيست"},
	{"874", "ไม่พบใบสั่งซื้อของลูกค้า"},
	{"gbk", "库存每天晚上重新计算"},
	{"gb18030", "客户的名字里有𠮷这个字"},
	{"big5", "庫存每天晚上重新計算"},
	{"sjis euc-jp iso-2022-jp", "在庫は毎晩計算し直されます"},
	{"sjis", "ﾃﾞｰﾀﾍﾞｰｽ ｴﾗｰ"},
	{"hz", "库存每天晚上重新计算"},
	{"euc-kr", "재고는 매일 밤 다시 계산됩니다"},
	{"utf-8 utf-16le utf-16be utf-32le utf-32be", "Остаток 在庫 café 🙂"},
}

func TestReadsEachLanguageInItsEncodings(t *testing.T) {
	for _, s := range sentences {
		for name := range strings.FieldsSeq(s.encodings) {
			t.Run(name, func(t *testing.T) {
				result := assertReads(t, name, encode(t, name, inSource(s.text)), nil)
				assert.False(t, result.Assumed)
				assert.NotEmpty(t, result.Evidence)
			})
		}
	}
}

func TestReadsWhatIsNotProse(t *testing.T) {
	for kind, c := range map[string]struct{ encoding, text string }{
		"capitals":             {"1251", "ОСТАТОК НА СКЛАДЕ"},
		"capitals in KOI8":     {"koi8-r", "ОСТАТОК НА СКЛАДЕ"},
		"Greek capitals":       {"1253", "ΑΓΝΩΣΤΟΣ ΠΕΛΑΤΗΣ"},
		"camel case":           {"1251", "ПолучитьОстатокТовара()"},
		"escapes":              {"1251", `"Сбой\nПовторите"`},
		"a Latin look-alike":   {"1251", "Cписок товаров"},
		"a name":               {"1252", "by Jürgen"},
		"a Polish name":        {"1250", "by Paweł Wójcik"},
		"a copyright sign":     {"1252", "© 1999 Acme"},
		"a trademark":          {"1252", "Acme™"},
		"punctuation":          {"1252", "don’t say “never” – ever…"},
		"Mac punctuation":      {"mac", "don’t say “never”"},
		"units":                {"1252", "25 °C ± 2, 10 µs, 4 m²"},
		"a box":                {"437", "╔════╦════╗ ║ ok ║ ╚════╩════╝"},
		"a box around Russian": {"866", "┌──────┐ │ Меню │ └──────┘"},
		"capitals in a box":    {"866", "│ИМЯ│ЦЕНА│\r\n├───┼────┤"},
		"a rule with a title":  {"866", "────────Отчёт────────"},
		"terminal art":         {"big5", "\x1b[1;31m◢██◣\x1b[m  \x1b[33m◥█◤\x1b[m \x1b[32m▄▅▆▇\x1b[m"},
		"shading":              {"437", "░░░▒▒▒▓▓▓███"},
		"accented letters":     {"1252", "'áàãâäéèêëíìîïóòõôöúùûüçñ'"},
		"Polish letters":       {"1250", "'ąćęłńóśźż'"},
		"the Russian alphabet": {"1251", "'абвгдеёжзийклмнопрстуфхцчшщъыьэюя'"},
		"a transliteration":    {"1251", "'" + strings.Join(strings.Split("абвгдеёжзийклмнопрстуфхцчшщъыьэюя", ""), "' => x, '") + "'"},
		"a repeated sign":      {"1252", "a×b + c×d + 19×e×f + 2×BYTE"},
		"visual Hebrew":        {"862", "חוקלה לא החלשנ תינובשחה"},
	} {
		t.Run(kind, func(t *testing.T) { assertReads(t, c.encoding, encode(t, c.encoding, inSource(c.text)), nil) })
	}
}

func TestBOMDecides(t *testing.T) {
	for _, e := range []*charset.Encoding{charset.UTF8, charset.UTF16LE, charset.UTF16BE, charset.UTF32LE, charset.UTF32BE} {
		result := detect.Detect(append(e.BOM(), encode(t, e.Name(), "a\x01\x00")...), nil)
		assert.Equal(t, e, result.Encoding)
		assert.True(t, result.BOM)
	}
}

func TestASCIIIsAssumedToBeUTF8(t *testing.T) {
	for _, text := range []string{
		"", "x = 1\n", "\x1b[1mbold\x1b(B\x1b[m\n", "end\r\n\x1a", "@echo@off@and@on@again",
		`(format t "~{~a~^, ~}" items)`, `(format t "~{item ~s ~}" items)`,
	} {
		result := detect.Detect([]byte(text), nil)
		assert.Equal(t, charset.UTF8, result.Encoding, "%q", text)
		assert.True(t, result.Assumed, "%q", text)
	}
}

func TestWideTextNeedsNoBOM(t *testing.T) {
	for _, text := range []string{"ok", "plain words\n", "Остаток", "在庫は毎晩計算されます。\n", "재고는 매일 밤\n", "स्टॉक हर रात गिना जाता है\n"} {
		for _, name := range []string{"utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"} {
			assertReads(t, name, encode(t, name, text), nil)
		}
	}
}

func TestBinary(t *testing.T) {
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	const image = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01\x00"
	for kind, data := range map[string][]byte{
		"an image":          []byte(image),
		"a large image":     []byte(image + strings.Repeat(strings.ReplaceAll(string(noise), "\n", ""), 8)),
		"samples of sound":  []byte("\x24\x10\x00\x00" + strings.Repeat("\x80\x7b\x81\x79\x7f\x89", 700)),
		"quiet sound":       []byte("RIFF\x24\x10\x00\x00WAVE" + strings.Repeat("\x20\x00\x2c\x00\x31\x00", 700)),
		"a padded header":   []byte("HEADER  =   T" + strings.Repeat(" ", 2867) + strings.Repeat("\x00\x01", 500)),
		"a PDF":             []byte("%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n"),
		"a Netpbm image":    []byte("P5\n# a comment\n2 2\n255\n\x80\x90\xa0\xb0"),
		"zeros":             make([]byte, 64),
		"small integers":    []byte("\x01\x00\x02\x00\x03\x00\x04\x00"),
		"separated by NUL":  []byte("first\x00second\x00third\x00fourth\x00"),
		"noise":             noise,
		"noise without NUL": bytes.ReplaceAll(noise, []byte{0}, nil),
	} {
		result := detect.Detect(data, nil)
		assert.True(t, result.Binary, kind)
		assert.Nil(t, result.Encoding, kind)
		assert.True(t, detect.IsBinary(data), kind)
	}
}

func TestTextMayStartLikeANetpbmImage(t *testing.T) {
	for _, text := range []string{"P5 1st edition\n", "P4\n# Notes\nNothing yet\n", "P2 2 1 255\n0 255\n"} {
		assert.False(t, detect.IsBinary([]byte(text)), text)
	}
}

func TestWideTextMayHaveFewPauses(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("我们今天去学校上课,老师说明天考试.", 20),
		strings.Repeat("今日は学校へ行きます､明日は試験です｡", 20),
		strings.Repeat(strings.Repeat("วันนี้เราไปโรงเรียน", 10)+" ", 5),
	} {
		assertReads(t, "utf-16-le", encode(t, "utf-16-le", text+"\r\n"), nil)
	}
}

func TestUTF8ThatHasLostBytesIsStillUTF8(t *testing.T) {
	damaged := []byte(strings.Repeat("設定ファイルを開いてから、このボタンを押してください。\n", 3))
	for i, b := range damaged {
		if strings.IndexByte("\x81\x8d\x8f\x90\x9d", b) >= 0 {
			damaged[i] = '?'
		}
	}
	assertReads(t, "utf-8", damaged, nil)
}

func TestWideLinesMayCrossTheEndOfWhatIsLookedAt(t *testing.T) {
	appended := encode(t, "utf-16-le", strings.Repeat("Сборка завершена успешно\r\n", 400))
	for length := range 60 {
		data := append([]byte("build log"+strings.Repeat(".", length)+"\r\n"), appended...)
		assert.False(t, detect.IsBinary(data), length)
	}
}

func TestEBCDIC(t *testing.T) {
	for _, name := range []string{"ibm037", "ibm1047"} {
		data := encode(t, name, "\tint total = items[0] + items[1];\u0085\treturn total;\u0085")
		assertReads(t, name, data, nil)
		assert.False(t, detect.IsBinary(data))
	}
}

func TestEBCDICRecordsOfDigits(t *testing.T) {
	for _, text := range []string{
		"00012345202401150009876500004321" + "00012346202401160001234500009999",
		"A0017 20240115 000987.65\nB0018 20240116 001234.50\n",
		"1001,250,17.50\n1002,300,18.25\n1003,125,9.99\n",
	} {
		assert.False(t, assertReads(t, "ibm037", encode(t, "ibm037", text), nil).Doubtful)
	}
	packed := append(encode(t, "ibm037", "0001234520240115000987650000"), 0x12, 0x34, 0x5c)
	assert.True(t, assertReads(t, "ibm037", packed, nil).Doubtful)
	for name, words := range map[string]string{
		"1251": "структура\nхрустят\nшуршать\nсутуры\nтрусцу\nрусс\n", "1253": "στρώσουν\nπροσώπου\nτρόπους\nπρώτους\n",
	} {
		assertReads(t, name, encode(t, name, words), nil)
	}
}

func TestNationalEBCDIC(t *testing.T) {
	for name, text := range map[string]string{
		"ibm273": "MOVE 'Die Größe für März wird geprüft' TO TEXT.",
		"ibm297": "MOVE 'La dernière étape a échoué' TO TEXTE.",
		"ibm278": "MOVE 'Försök igen när kön är tömd' TO TEXT.",
		"ibm037": "#include <stdio.h>\nint main() { if (a[0] || !b) { puts(\"$1\\n\"); } }\n",
	} {
		assertReads(t, name, encode(t, name, text), nil)
	}
}

func TestAStrayNULLeavesText(t *testing.T) {
	data := encode(t, "1251", "key := a + '\x00' + b;\r\n"+inSource("Остаток на складе"))
	assertReads(t, "1251", data, nil)
	assert.False(t, detect.IsBinary(data))
	assert.True(t, detect.IsBinary(append(data, make([]byte, 512)...)))
}

func TestStrayBytesLeaveUTF8(t *testing.T) {
	for _, text := range []string{"crème brûlée\n\xa9\n", "\xff" + strings.Repeat("склад ", 9), "在庫の計算\xe3\x81"} {
		assertReads(t, "utf-8", []byte(text), nil)
	}
}

func TestDamageLeavesEastAsianTextReadable(t *testing.T) {
	for name, text := range map[string]string{"gbk": "库存每天晚上重新计算", "sjis": "在庫は毎晩計算されます", "euc-kr": "재고는 매일 밤 계산됩니다"} {
		line := encode(t, name, text)
		assertReads(t, name, bytes.Join([][]byte{line[:5], {0xff}, line}, []byte("\n")), nil)
	}
}

func TestLargeFiles(t *testing.T) {
	filler := strings.Repeat("x = 1;\n", 200_000)
	t.Run("one word deep inside", func(t *testing.T) {
		assertReads(t, "1251", encode(t, "1251", filler+"s = 'Остаток';\n"+filler), nil)
	})
	t.Run("the telling byte comes late", func(t *testing.T) {
		text := strings.Repeat("zamówienie było wysłane\n", 2000) + "środa, śnieg\n"
		assertReads(t, "iso-8859-2", encode(t, "iso-8859-2", text), nil)
	})
	t.Run("one late word is not enough", func(t *testing.T) {
		var text strings.Builder
		for n := range 200 {
			fmt.Fprintf(&text, "η παραγγελία%d ακυρώθηκε\n", n)
		}
		text.WriteString("Άκυρο\nΆνοιγμα\nΆγνωστος\nΆδεια\n")
		assertReads(t, "1253", encode(t, "1253", text.String()), nil)
	})
	t.Run("a four-byte code comes late", func(t *testing.T) {
		text := strings.Repeat("库存每天晚上重新计算\n", 2000) + "€ ß\n"
		assertReads(t, "gb18030", encode(t, "gb18030", text), nil)
	})
	t.Run("valid UTF-8 is judged to the end", func(t *testing.T) {
		assert.Less(t, detect.Detect([]byte("é"+filler+"\xe9"), nil).Confidence, 100)
	})
}

func TestForeignHeaderDoesNotDecide(t *testing.T) {
	header := encode(t, "1252", "// Jürgen Müller, Universität Tübingen, Größe\n")
	body := encode(t, "1251", "// Остаток на складе пересчитывается каждую ночь после закрытия смены и выгрузки отчёта\n")
	assertReads(t, "1251", append(header, body...), nil)
}

func TestDoubtListsDistinctCandidates(t *testing.T) {
	result := detect.Detect([]byte("a = 1;\nc = '\xde';\n"), nil)
	require.True(t, result.Ambiguous)
	require.GreaterOrEqual(t, len(result.Candidates), 2)
	var samples []string
	for _, c := range result.Candidates {
		assert.NotContains(t, samples, c.Sample)
		samples = append(samples, c.Sample)
	}
	assert.Contains(t, samples, "c = 'Ю';")
	assert.Contains(t, samples, "c = 'Þ';")
}

func TestBytesThatAreNoTextAreAmbiguous(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	data := []byte("key = '")
	for range 300 {
		data = append(data, byte(0xa1+random.IntN(0x5e)), byte(0x80+random.IntN(0x80)), 'a'+byte(random.IntN(26)))
	}
	assert.True(t, detect.Detect(data, nil).Ambiguous)
	assertReads(t, "iso-8859-1", data, declaring("iso-8859-1"))
}

func TestConcurrentCallsAgree(t *testing.T) {
	data := encode(t, "sjis", inSource("在庫は毎晩計算されます"))
	results := make([]detect.Result, 8)
	var calls sync.WaitGroup
	for i := range results {
		calls.Go(func() { results[i] = detect.Detect(data, nil) })
	}
	calls.Wait()
	for _, result := range results[1:] {
		assert.Equal(t, results[0], result)
	}
}

func TestLinesSavedSinceInUTF8DoNotMislead(t *testing.T) {
	const line = "// Сверка расчётов с поставщиками за квартал\r\n"
	want := charset.MustLookup("windows-1251")
	for _, legacyLines := range []int{2, 9} {
		data, err := want.Encode([]byte(line), strings.Repeat(line, legacyLines))
		require.NoError(t, err)
		assert.Equal(t, want, detect.Detect(data, nil).Encoding, legacyLines)
	}
}
