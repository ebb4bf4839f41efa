package detect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPageThatHasTheEscapedLettersIsNotTheFiles(t *testing.T) {
	const vietnamese = `trace=Theo dõi các \u0111i\u1ec3m
close=Vui lòng \u0111óng các c\u1eeda s\u1ed5
about=Thông tin v\u1ec1 ch\u01b0\u01a1ng trình
tools=Các công c\u1ee5 không có tên
`
	found := assertReads(t, "1252", encode(t, "1252", vietnamese), among(8, "1258"))
	assert.True(t, found.Doubtful)
	assert.Len(t, found.Candidates, 2)

	turkish := encode(t, "1252", `tools=Tüm araçlar\u0131 göster`+"\n"+`open=Seçili dosyay\u0131 aç`+"\n")
	found = assertReads(t, "1252", turkish, among(8, "1254"))
	assert.Equal(t, "windows-1252", found.Encoding.Name())
	assert.False(t, found.Doubtful, "both pages give the same text")
	assert.Equal(t, "windows-1254", assertReads(t, "1254", turkish, declaring("1254")).Encoding.Name())
}

func TestEscapedStringsSayNothingOfTheComments(t *testing.T) {
	czech := encode(t, "1250", `s = "P\u0159e\u010d\u00edst"; // Přečíst všechny položky`+"\n")
	assert.False(t, assertReads(t, "1250", czech, nil).Doubtful)
	russian := encode(t, "1251", `letters = "[а-я\u0451]"; // Только строчные буквы`+"\n")
	assert.False(t, assertReads(t, "1251", russian, nil).Doubtful)
}
