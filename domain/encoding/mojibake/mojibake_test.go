package mojibake_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/mojibake"
)

// garble saves text in the first encoding and opens it as the second, and so on for each pair.
func garble(tb testing.TB, text string, encodings ...string) string {
	tb.Helper()
	for ; len(encodings) > 0; encodings = encodings[2:] {
		saved, err := charset.MustLookup(encodings[0]).Encode(nil, text)
		require.NoError(tb, err)
		var opened strings.Builder
		for c := range charset.MustLookup(encodings[1]).Chars(saved) {
			if !c.Valid && saved[0] < 0xa0 {
				c.Rune = rune(saved[0])
			}
			opened.WriteRune(c.Rune)
			saved = saved[c.Size:]
		}
		text = opened.String()
	}
	return text
}

// repair applies the fixes, and checks what a report promises of them.
func repair(t *testing.T, text string) string {
	t.Helper()
	var repaired strings.Builder
	end := 0
	for _, f := range mojibake.Examine([]byte(text)).Fixes {
		require.LessOrEqual(t, end, f.Start)
		require.Less(t, f.Start, f.End)
		require.NotEmpty(t, f.Layers)
		require.True(t, utf8.ValidString(text[f.Start:f.End]) && utf8.ValidString(f.Text))
		require.False(t, strings.ContainsAny(text[f.Start:f.End]+f.Text, "\r\n"))
		repaired.WriteString(text[end:f.Start] + f.Text)
		end = f.End
	}
	return repaired.String() + text[end:]
}

func TestOneGarbledLineAmongSoundOnes(t *testing.T) {
	for _, c := range []struct{ line, how string }{
		{"un café très serré", "utf-8 cp1252"},
		{"Don’t stop — it’s “fine” 😀", "utf-8 cp1252"},
		{"Copyright © 2004", "utf-8 cp1252"},
		{"Список пуст", "utf-8 cp1252"}, // has undefined bytes
		{"ሰላም ለዓለም, नमस्ते", "utf-8 cp1252"},
		{"Список пуст", "utf-8 latin1"},
		{"Список пуст", "utf-8 cp1251"},
		{"Zapisać zmiany w pliku źródłowym?", "utf-8 cp1250"},
		{"Schließen und öffnen", "utf-8 macintosh"},
		{"Список пуст", "utf-8 cp866"},
		{"Список пуст", "utf-8 koi8-r"},
		{"你好世界", "utf-8 gbk"},
		{"déjà payé", "utf-8 cp1252 utf-8 cp1252 utf-8 cp1252"},
		{"Список пуст", "cp1251 cp1252 utf-8 cp1252"},
		{"Сохранить изменения", "cp1251 cp1252"},
		{"Сохранить изменения", "koi8-r cp1251"},
		{"Сохранить изменения", "cp1251 cp866"},
		{"Αποθήκευση αλλαγών", "cp1253 cp1252"},
		{"Nie można otworzyć połączenia", "cp1250 cp1252"},
		{"ファイルを表示できません", "shift_jis cp1252"},
		{"无法打开文件", "gbk latin1"},
		{"It’s “%s”", "cp1252 latin1"},
	} {
		t.Run(c.how+" "+c.line, func(t *testing.T) {
			const around = "Besançon, Köln\r\n%s\r\nSeñor Ødegård"
			garbled := garble(t, c.line, strings.Fields(c.how)...)
			assert.Equal(t, fmt.Sprintf(around, c.line), repair(t, fmt.Sprintf(around, garbled)))
		})
	}
}

func TestSpans(t *testing.T) {
	for name, c := range map[string]struct{ garbled, want string }{
		"sound words on the line":  {"Größe: fÃ¼r Ã„pfel, Maß", "Größe: für Äpfel, Maß"},
		"sound quotes on the word": {"«rÃ©sumÃ©»", "«résumé»"},
		"two misreadings":          {"Ñîõðàíèòü èçìåíåíèÿ\nrÃ©sumÃ©", "Сохранить изменения\nrésumé"},
		"after an escape":          {`"\nÑîõðàíèòü èçìåíåíèÿ"`, `"\nСохранить изменения"`},
		"no-break space lost":      {"dÃ©jÃ  payÃ©, Ð ÐµÐ¶Ð¸Ð¼", "déjà payé, Режим"},
		"byte order mark":          {"ï»¿using System;", "using System;"},
		"a byte lost":              {"ÐŸÑ€Ð¸Ð²ÐµÑ‚Ñ\ufffd", "ПриветÑ\ufffd"},
		"short span follows":       {"Ñîõðàíèòü èçìåíåíèÿ\nÎòêðûòü ôàéë\nÄà", "Сохранить изменения\nОткрыть файл\nДа"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, repair(t, c.garbled)) })
	}
}

func TestFixNamesItsLayersOutermostFirst(t *testing.T) {
	western, cyrillic := charset.MustLookup("cp1252"), charset.MustLookup("cp1251")
	garbled := garble(t, "Сохранить изменения", "cp1251", "cp1252", "utf-8", "cp1252")
	assert.Equal(t, []mojibake.Fix{{
		Start: 5, End: 5 + len(garbled), Text: "Сохранить изменения",
		Layers: []mojibake.Misreading{{Saved: charset.UTF8, Opened: western}, {Saved: cyrillic, Opened: western}},
	}}, mojibake.Examine([]byte("s = '"+garbled+"';")).Fixes)
}

func TestSoundTextStays(t *testing.T) {
	for _, text := range []string{
		"",
		"Äà",
		"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞß\nàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿ",
		"'á', 'é', 'í', 'ó', 'ú', 'ñ', 'ç'\náàâãä éèêë íìîï óòôõö úùûü",
		"¡¢£¤¥¦§¨©ª«¬®¯°±²³´µ¶·¸¹º»¼½¾¿",
		"АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ\nйцукенгшщзхъ фывапролджэ ячсмитьбю",
		"╔═══╤═══╗\n║ a │░▒▓║\n╚═══╧═══╝",
		"ÄÄÄÄÄÄÄÄ ЫЫЫЫЫЫ ééééé",
		"„Viel Spaß“, NESTLÉ®, CAFÉ…, IRMÃ E MÃE, «\u00a0un café\u00a0»",
		"Ні, Він і Рівне. MŮŽE, TĚŠÍ, ÚŽAS",
		"Þórður Guðmundsson, Søren Kierkegård, Jüri Õunapuu",
		"3×½ m², Ø¼, 25 °C ± 2 µm",
		"Өзгерістерді сақтау қажет пе?\nÀwọn ọmọ náà ń kàwé\nLa libertât e la dignitât a son stâts ricognossûts",
		"TEXT ·add(SB)\nTEXT ·sub(SB)\nTEXT ·load(SB)\nTEXT ·store(SB)\nTEXT ·test(SB)",
		"Die Ebenen »Hell« und »Dunkel«, dann »Öffnen« für »Größe«",
		`line.removePrefix("ï»¿")`,
		"abhainn\nÂ\u0080\nbád\nÂ\u0084\ncapall\nÂ\u0080Â\u0088\n",
		"'\u0090', '\u0091', '\u0092', '\u0093', '\u0094', '\u0096'",
	} {
		assert.Empty(t, mojibake.Examine([]byte(text)).Fixes, text)
	}
}

func TestLost(t *testing.T) {
	for text, want := range map[string][]int{
		"a\ufffdb\ufffd\nok\r\ufffd": {1, 12},
		"cafï¿½\nпїЅпїЅ":             {3, 10},
		"// ????????? ??? ????":      {3},
		"Caption = '???????';":       {11},
		"x\nTitle=??????\r\n":        {8},
		"'?????' \ufffd":             {1},
		"a ?? b ??= c":               nil,
		"VALUES (?, ?, ?, ?, ?, ?)":  nil,
		"why????? ??? // ???":        nil,
		"log-????-??-??.txt":         nil,
		"mask 0??? ????":             nil,
	} {
		assert.Equal(t, want, mojibake.Examine([]byte(text)).Lost, text)
	}
}

func TestKindredPageFinishesWhatACommonOneBegins(t *testing.T) {
	sound := strings.Repeat("ファイルを保存してください\nしばらくお待ちください\n", 20) + "フォルダーを選択してください\n言語の選択"
	assert.Equal(t, sound, repair(t, garble(t, sound, "utf-8", "cp1254")))
}

func TestLineWithoutBreaks(t *testing.T) {
	sound := strings.Repeat("无法打开文件，请重试。", 5000)
	assert.Equal(t, sound, repair(t, garble(t, sound, "utf-8", "cp1252")))
}

func TestAWordThatIsValidUTF8ByChanceStays(t *testing.T) {
	for _, c := range []struct{ page, word, line string }{
		{"cp874", "แพคเกจ", "ใบเสนอราคา"},
		{"cp866", "список", "Документ отправлен на печать"},
		{"cp1251", "ЛІВІ", "Рахунок ще не сплачено"},
		{"cp1251", "ЕЁ", "Документ отправлен на печать"},
		{"gbk", "目录", "你好世界"},
	} {
		sound := "a = '" + c.word + "'\n"
		assert.Equal(t, sound, repair(t, sound))
		assert.Equal(t, sound+c.line, repair(t, sound+c.line))
		assert.Equal(t, sound+c.line, repair(t, sound+garble(t, c.line, "utf-8", c.page)))
	}
}

func TestTypographyThatIsValidUTF8ByChanceStays(t *testing.T) {
	for name, line := range map[string]string{
		"dash":                  "KESÄ–ELOKUU: suljettu",
		"no-break space":        "<a>PÅ\u00a0SVENSKA</a>",
		"two no-break spaces":   "ALLTSÅ\u00a0FÅ\u00a0SVAR",
		"after a sound letter":  "ĐÃ\u00a0GIAO",
		"ellipsis":              "AMANHÃ…",
		"quote":                 "”SLÅ PÅ”",
		"guillemet":             "«\u00a0VAR SÅ»",
		"trademark":             "HYVÄ™",
		"three characters":      "Colocará\u00a0€",
		"currency":              "Tickets: 2×£10, 1×£5",
		"fraction":              `valve,Ø½"`,
		"Mac Roman":             "‖x‖ = √∑ xᵢ²",
		"Windows-1250":          "PHUVĂ–KERDĂ",
		"Windows-1251":          "В\u00a0Windows",
		"Windows-1251, a range": "Р–С",
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, line, repair(t, line))
			assert.Equal(t, "Besançon\n"+line, repair(t, "Besançon\n"+line))
			assert.Equal(t, "Müller\n"+line, repair(t, "MÃ¼ller\n"+line))
		})
	}
}

func TestAFrameIsNotMadeIntoLetters(t *testing.T) {
	const table = "║НАДІЙШЛО║\n║ПОШКОДЖЕНЕ║\n║ОБРОБЛЯЄМО║\n║МОВ║\n║ДВІ║"
	assert.Equal(t, table, repair(t, table))
}

func TestOneGarbledWordIsNotTakenForTypography(t *testing.T) {
	for _, c := range []struct{ word, page string }{
		{"Müller", "cp1252"},
		{"it’s", "cp1252"},
		{"©", "cp1252"},
		{"→", "cp1252"},
		{"Да", "cp1252"},
		{"Michał", "cp1252"},
		{"voilà", "cp1252"},
		{"Título", "cp1252"},
		{"MÖGLICH", "cp1252"},
		{"INFORMACIÓ", "cp1252"},
		{"«%s»", "cp1251"},
		{"fișier", "macintosh"},
	} {
		t.Run(c.page+" "+c.word, func(t *testing.T) {
			garbled := garble(t, c.word, "utf-8", c.page)
			assert.Equal(t, c.word, repair(t, garbled))
			assert.Equal(t, "Besançon\n"+c.word, repair(t, "Besançon\n"+garbled))
		})
	}
}

func TestGarbledTextBearsOutAWordThatLooksTypeset(t *testing.T) {
	const evident = "Veličina\nPomoć\nSačuvaj\nPoništi\nGreška\nPočetak\nDužina\nPoložaj\nZnačka\nTraži\n"
	for _, sound := range []string{evident + "Širina", evident + "Širina ruba\nŠirina ikone\nŠalje podatke\nŠEMA"} {
		assert.Equal(t, sound, repair(t, garble(t, sound, "utf-8", "cp1252")))
	}
}
