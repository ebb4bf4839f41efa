package detect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/scripthold/scripthold/domain/encoding/detect"
)

// amongFilesOf is a project whose files have some text.
func amongFilesOf(t *testing.T, name, text string) *project {
	t.Helper()
	around := among(8, name)
	around.votes[0].Alphabet = detect.Detect(encode(t, name, text), nil).Alphabet
	return around
}

func TestLettersThatTheProjectUsesNeedNoProof(t *testing.T) {
	polish := amongFilesOf(t, "1250", "Błąd: zamówienie już zostało wysłane, więc proszę podać ilość")
	for _, text := range []string{`s = "%.2f zł";`, "// że", "c = 'ą';"} {
		assert.False(t, assertReads(t, "1250", encode(t, "1250", text), polish).Doubtful, text)
	}
	for _, text := range []string{"c = 'å';", "// à faire", "// Não use"} {
		assertNotGarbled(t, "1252", text, polish)
	}
	assertNotGarbled(t, "437", "// computes Γ(x)", amongFilesOf(t, "1252", "Die Größe wird geprüft und geändert"))
}

func TestShortWordsOfTheProjectsScriptAreNotInDoubt(t *testing.T) {
	for name, texts := range map[string][]string{
		"874":  {"%d คน", "จบ"},
		"sjis": {"ID用", "PC側", "char型", "山田"},
		"big5": {"BBS站"},
		"1251": {"База"},
	} {
		for _, text := range texts {
			assert.False(t, assertReads(t, name, encode(t, name, inSource(text)), among(8, name)).Doubtful, text)
		}
	}
}

func TestAThaiWordThatIsValidUTF8IsReadAsThaiInItsProject(t *testing.T) {
	for _, word := range []string{"ลบ", "หญิง"} {
		assertReads(t, "874", encode(t, "874", `s = "`+word+`";`), among(8, "874"))
	}
	assertReads(t, "utf-8", encode(t, "874", `s = "ลบ";`), among(8, "1251"))
	assertReads(t, "utf-8", []byte(`s = "ลบ";`), among(8, "874"))
}
