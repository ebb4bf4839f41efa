package detect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
)

// assertNotGarbled allows any answer that is right, or that no conversion would go by.
func assertNotGarbled(t *testing.T, name, text string, around detect.Surroundings) {
	t.Helper()
	data := encode(t, name, text)
	found := detect.Detect(data, around)
	if !found.Doubtful && !found.Ambiguous {
		assert.Equal(t, text, string(found.Encoding.Decode(nil, data)), name)
	}
}

func TestAWesternProjectDoesNotClaimAWordOfAnotherScript(t *testing.T) {
	for _, c := range []struct{ name, text string }{
		{"euc-jp", "ヱ we\n"},
		{"euc-jp", "name = '色';\n"},
		{"sjis", "例: make all\n"},
		{"big5", "total = \"總和\";\n"},
		{"1251", "month = \"дек\";\n"},
	} {
		assertNotGarbled(t, c.name, c.text, among(8, "1252"))
	}
}

func TestAnEastAsianProjectDoesNotClaimItsNeighboursWord(t *testing.T) {
	assertNotGarbled(t, "gbk", `show("防御");`, among(8, "big5"))
}

func TestANameInAnotherLatinPageIsNotGarbled(t *testing.T) {
	for _, c := range []struct{ name, project, text string }{
		{"1252", "1250", "// Não use\n"},
		{"1252", "1250", "// by João Brandão\n"},
		{"1250", "1252", "// by Rafał Nowak\n"},
		{"1254", "1252", "// by Ali KARATAŞ\n"},
		{"1250", "1252", "// by Ion MUREŞ\n"},
	} {
		assertNotGarbled(t, c.name, c.text, among(8, c.project))
	}
}

func TestNamesAndRegionalLanguagesOfTheWestAreRead(t *testing.T) {
	for _, text := range []string{
		"Added by Loïc Martin",
		"Thanks to Gaël Ibáñez",
		"Erôr: no si pues lei il file, parcè che la sô dimension e je plui grande de memorie. Prove a sierâ cualchi aplicazion e a tornâ a inviâ il program.",
	} {
		assert.False(t, assertReads(t, "1252", encode(t, "1252", inSource(text)), nil).Doubtful, text)
	}
}

func TestHungarianNamesDoNotDecideTheOtherLettersOfAFile(t *testing.T) {
	const log = "László Németh\nAndrás Tímár\nGábor Halácsy\nZoltán Bartkó\nDániel Molnár\nJános Mohácsi\nEleonóra Gáspár\nPiero Niccolò\n"
	assertNotGarbled(t, "1252", log, nil)
}

func TestANameInAnotherScriptOutweighsTheSignsBesideIt(t *testing.T) {
	assertReads(t, "1251", encode(t, "1251", "// © 2014 Руслан Ижбулатов\n// “fast” – “safe”\n"), among(8, "1252"))
}

func TestACurrencySignAloneDoesNotProveLatin9(t *testing.T) {
	for _, text := range []string{"# keys like !\"#¤%&/()\n", "# Définitions des caractères spéciaux\nsign ¤ 45\n", "sep = '¤';\n"} {
		assertNotGarbled(t, "iso-8859-1", text, among(8, "iso-8859-15"))
	}
	for _, text := range []string{"// Gebühr: 5 €\n", "// Beträge in €\n", `printf("%.2f €", sum);`} {
		assert.False(t, assertReads(t, "iso-8859-15", encode(t, "iso-8859-15", text), among(8, "iso-8859-15")).Doubtful, text)
	}
}

func TestOneRepeatedByteDoesNotProveAPageThatFewDrewIn(t *testing.T) {
	assertNotGarbled(t, "1252", "header = '"+strings.Repeat("Ž", 60)+"';\n", among(1, "iso-8859-2"))
}

func TestAShortLineInASecondEastAsianEncodingIsFound(t *testing.T) {
	for _, c := range []struct{ main, other, word string }{
		{"gbk", "euc-kr", "파일"},
		{"gbk", "euc-kr", "사용자"},
		{"euc-kr", "gbk", "删除"},
		{"big5", "gbk", "文件"},
	} {
		assert.Len(t, sectionsAfterComments(t, c.main, encode(t, c.other, "// "+c.word+"\n")), 1, c.word)
	}
}

func TestAShorterLeadWillDoBesideMixedFiles(t *testing.T) {
	data := slices.Concat(encode(t, "gbk", strings.Repeat(ownComments["gbk"], 2)), encode(t, "euc-kr", "// 구별\n"))
	around := among(8, "gbk")
	found := assertReads(t, "gbk", data, around)
	assert.Empty(t, detect.Divide(data, found, around))

	around.votes[0].Mixed = []*charset.Encoding{charset.MustLookup("gbk"), charset.MustLookup("euc-kr")}
	assert.Len(t, detect.Divide(data, found, around), 1)
}
