package detect_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
)

// project is a fixed answer that counts the questions.
type project struct {
	declarations                     []detect.Declaration
	votes                            []detect.Vote
	declarationCalls, neighbourCalls int
}

func (p *project) Declarations() []detect.Declaration {
	p.declarationCalls++
	return p.declarations
}

func (p *project) Neighbours() []detect.Vote {
	p.neighbourCalls++
	return p.votes
}

func declaring(names ...string) *project {
	p := new(project)
	for _, name := range names {
		p.declarations = append(p.declarations, detect.Declaration{Encoding: charset.MustLookup(name), Source: ".editorconfig"})
	}
	return p
}

func (p *project) with(files int, name string) *project {
	p.votes = append(p.votes, detect.Vote{Encoding: charset.MustLookup(name), Files: files})
	return p
}

func among(files int, name string) *project { return new(project).with(files, name) }

func TestDeclarationSettlesDoubt(t *testing.T) {
	for _, name := range []string{"1251", "1252", "1250", "1253", "koi8-r", "866", "iso-8859-5", "mac", "874"} {
		result := assertReads(t, name, []byte("c = '\xd9';\n"), declaring(name).with(20, "1257"))
		assert.Equal(t, "declared by .editorconfig", result.Evidence)
	}
}

func TestFirstDeclarationThatFitsWins(t *testing.T) {
	data := []byte("# coding: koi8-r\nc = '\xde'\n")
	assertReads(t, "1251", data, declaring("utf-8", "utf-16", "1251", "1252"))
	assert.Equal(t, "declared by a coding comment", assertReads(t, "koi8-r", data, declaring("utf-8")).Evidence)
}

func TestWrongDeclarationLosesToClearText(t *testing.T) {
	for _, c := range []struct{ declared, actual, text string }{
		{"latin1", "1251", "Остаток товара"},
		{"koi8-r", "1251", "Остаток товара"},
		{"utf-8", "1251", "Остаток"},
		{"1251", "utf-8", "Остаток"},
		{"1251", "1252", "Tübingen"},
		{"1252", "1250", "Zamówienie zostało wysłane"},
	} {
		result := assertReads(t, c.actual, encode(t, c.actual, inSource(c.text)), declaring(c.declared))
		assert.NotContains(t, result.Evidence, "declared")
	}
	assertReads(t, "1252", encode(t, "1252", inSource("don’t")), declaring("latin1"))
}

func TestNeighboursSettleDoubt(t *testing.T) {
	for _, name := range []string{"1251", "koi8-r", "866"} {
		for _, letter := range "ЮяйБё" {
			data := encode(t, name, "if c = '"+string(letter)+"' then\n")
			result := assertReads(t, name, data, among(3, name).with(40, "utf-8"))
			assert.Contains(t, result.Evidence, "neighbouring files")
		}
	}
	assertReads(t, "1252", encode(t, "1252", "c = 'é'"), among(1, "1252"))
}

func TestDividedNeighboursLeaveDoubt(t *testing.T) {
	assert.True(t, detect.Detect([]byte("c = '\xde';"), among(5, "1251").with(5, "1254")).Ambiguous)
}

func TestNeighboursNeverBeatClearText(t *testing.T) {
	for _, c := range []struct{ encoding, text string }{
		{"1252", "Tübingen"}, {"1252", "café"}, {"1252", "by André"}, {"1252", "Größe"}, {"1252", "by Søren"},
		{"1250", "by Michał"}, {"sjis", "在庫を計算する"}, {"koi8-r", "остаток товара"},
	} {
		assertReads(t, c.encoding, encode(t, c.encoding, inSource(c.text)), among(1000, "1251"))
	}
}

func TestTies(t *testing.T) {
	german := encode(t, "1252", inSource("Die Größe wird geprüft"))
	for want, c := range map[string]struct {
		data   []byte
		around *project
	}{
		"iso-8859-15":  {german, declaring("iso-8859-15").with(9, "1250")},
		"windows-1250": {german, among(2, "1252").with(3, "1250")},
		"windows-1252": {german, among(9, "1251")},
		"windows-1251": {[]byte("// \xa9 Acme"), among(2, "1251")},
		"gbk":          {encode(t, "gbk", "库存每天重新计算"), new(project)},
		"gb18030":      {encode(t, "gbk", "库存每天重新计算"), declaring("gb18030")},
		"euc-jp":       {encode(t, "euc-jp", "ありがとうございました"), new(project)},
	} {
		result := detect.Detect(c.data, c.around)
		assert.Equal(t, want, result.Encoding.Name())
		assert.NotEmpty(t, result.Equivalent, want)
	}
}

func TestSurroundingsAreAskedOnlyInDoubt(t *testing.T) {
	for _, data := range [][]byte{nil, []byte("plain"), []byte("склад"), {0, 1, 2}, encode(t, "1251", "Остаток Товара Пересчитан")} {
		p := new(project)
		detect.Detect(data, p)
		assert.Zero(t, p.declarationCalls+p.neighbourCalls, "%q", data)
	}
	p := declaring("1251")
	detect.Detect([]byte("c = '\xde'"), p)
	assert.Equal(t, 1, p.declarationCalls)
	assert.Zero(t, p.neighbourCalls)
}

func TestWithoutRealWordsAFileTakesItsProjectsEncoding(t *testing.T) {
	for _, c := range []struct{ encoding, text string }{
		{"1251", "Swap('Ю', 'З', 'В', 'С')"},
		{"1255", "T = 'אבגדהוזחטיךכלםמןנסעףפץצקרשת';"},
		{"gbk", "('一', '上', '下', '不', '个')"},
		{"gbk", "c = '应';"}, // valid UTF-8 by chance
		{"euc-jp", "ka\tか\nki\tき\nku\tく\n"},
		{"big5", "\x1b[31m●●＊\x1b[m \x1b[32m◎◎\x1b[m \x1b[1;33m＊●\x1b[m"},
		{"857", "└└└▒▒▒  ▄▄▄└└"},
	} {
		assertReads(t, c.encoding, encode(t, c.encoding, c.text), among(8, c.encoding))
	}
}

func TestAWordThatIsValidUTF8ByChanceTakesItsProjectsEncoding(t *testing.T) {
	for word, name := range map[string]string{"список": "866", "только": "866", "Ні": "1251", "цілі": "koi8-u", "แบบ": "874"} {
		data := encode(t, name, "x := 1; // "+word+"\n")
		require.True(t, utf8.Valid(data), word)
		assert.True(t, assertReads(t, name, data, among(8, name)).Doubtful, word)
		assertReads(t, "utf-8", data, among(8, "1252"))
	}
	for _, text := range []string{"и", "α", "⟨a⟩", "缺纸", "ı"} {
		assertReads(t, "utf-8", []byte("x := 1; // "+text+"\n"), among(8, "1251"))
		assertReads(t, "utf-8", []byte("x := 1; // "+text+"\n"), among(8, "866"))
	}
}

func TestARareEncodingWithoutRealWordsIsDoubtful(t *testing.T) {
	box := encode(t, "866", "╔════╗\n╚════╝\n")
	result := assertReads(t, "866", box, among(8, "1251"))
	assert.True(t, result.Doubtful)
	assert.Contains(t, result.Candidates, detect.Candidate{Encoding: charset.MustLookup("1251"), Sample: "ЙНННН»"})

	assert.False(t, detect.Detect(box, among(8, "866")).Doubtful)
	assert.False(t, detect.Detect(box, declaring("866").with(8, "1251")).Doubtful)
	assert.False(t, detect.Detect(append(box, encode(t, "866", "Остаток товара")...), among(8, "1251")).Doubtful)
}

func TestNearFilesCountBeforeFarOnes(t *testing.T) {
	p := among(3, "1253")
	p.votes = append(p.votes, detect.Vote{Encoding: charset.MustLookup("1251"), Files: 6, Distance: 5})
	assertReads(t, "1253", encode(t, "1253", "c = 'λ';"), p)
}

func TestADeclarationMayNameARarePage(t *testing.T) {
	for name, text := range map[string]string{
		"kz-1048": "Остаток товара на складе в городе Қарағанды пересчитывается каждую ночь",
		"ibm922":  "Šokolaad on täna müügil",
		"viscii":  "Không tìm thấy đơn hàng",
	} {
		data := encode(t, name, inSource(text))
		assert.False(t, assertReads(t, name, data, declaring(name).with(20, "1251")).Doubtful, name)
		assertReads(t, name, append([]byte("# coding: "+name+"\n"), data...), nil)
	}
	russian := encode(t, "1251", inSource("Остаток товара"))
	for _, stale := range []string{"viscii", "us-ascii", "x-user-defined"} {
		assertReads(t, "1251", russian, declaring(stale))
	}
}

func TestWithoutRealWordsADividedProjectLeavesDoubt(t *testing.T) {
	data := encode(t, "1253", "files = αrxeivn\n")
	result := detect.Detect(data, among(6, "1252").with(2, "1253"))
	assert.True(t, result.Doubtful)
	assert.True(t, slices.ContainsFunc(result.Candidates, func(c detect.Candidate) bool { return c.Encoding.Name() == "windows-1253" }))

	assert.False(t, detect.Detect(data, among(6, "1252").with(2, "1250")).Doubtful, "they read it alike")
	assert.False(t, detect.Detect(encode(t, "1252", "by Jürgen Müller"), among(6, "1252").with(2, "1253")).Doubtful)
}

func TestEUCIsNotTakenForTheNarrowKatakanaOfItsNeighbours(t *testing.T) {
	for _, text := range []string{"open = \"【\"; close = \"】\";", "/* 大竹敏史 */"} {
		result := detect.Detect(encode(t, "euc-jp", text), among(6, "sjis").with(2, "euc-jp"))
		assert.Equal(t, "euc-jp", result.Encoding.Name(), text)
	}
}

func TestBytesThatAreNoTextAreDoubtfulEvenInTheProjectsEncoding(t *testing.T) {
	for name, data := range map[string]string{
		"euc-jp": "tones = 'Ma\x8e\xc0', '\x8e\xc1', '\x8e\xc2', '\x8e\xc3', '\x8e\xc4'\n", // private codes
		"1252":   "static char *icon[] = {\n/*\xe8\xa0\x03*/\n\"16 16 2 1\",\n/* width height colours */\n",
	} {
		result := detect.Detect([]byte(data), among(8, name))
		assert.True(t, result.Doubtful || result.Ambiguous, name)
	}
	assert.False(t, detect.Detect(encode(t, "sjis", "// ﾌｧｲﾙを開く\n// ﾃﾞｰﾀﾍﾞｰｽ\n"), among(8, "sjis")).Doubtful)
}

func TestAListOfManyCharactersNeedsItsProjectToBearItOut(t *testing.T) {
	var chart []byte
	for b := byte(0xb0); b < 0xf0; b++ {
		chart = fmt.Appendf(chart, "rule %s x\n", []byte{b})
	}
	alone := detect.Detect(chart, nil)
	assert.True(t, alone.Doubtful)
	assert.False(t, detect.Detect(chart, among(8, alone.Encoding.Name())).Doubtful)

	signs := strings.Split("€‚„…†‡‰‹‘’“”•–—™›¡¢£¤¥¦§¨©ª«¬®¯°±²³´µ¶·¸¹º»¼½¾¿×÷", "")
	assert.True(t, detect.Detect(encode(t, "1252", "1"+strings.Join(signs, "\n1")), nil).Ambiguous)
}

func TestACharacterOutOfPlaceLeavesDoubt(t *testing.T) {
	for _, text := range []string{
		"// the widthÝ(in pixels)\n", "// turn by 45› first\n", "// pami‘tanie\n", "// Müller, hØrt av €sen\n", "id\x16····\n",
		"// cannot open ®%s¯\n",
	} {
		result := detect.Detect(encode(t, "1252", text), among(8, "1252"))
		assert.True(t, result.Doubtful || result.Ambiguous, text)
	}
	for _, text := range []string{
		"// turn by 45° first\n", "// 1½ turns\n", "// don’t\n", "// “open” the file\n", "holeÜbersicht();\n", "// © Jürgen Müller\n",
		"// Index\n// ¯¯¯¯¯\n",
	} {
		assert.False(t, assertReads(t, "1252", encode(t, "1252", text), among(8, "1252")).Doubtful, text)
	}
}

func TestALetterThatPassesForAnApostropheLeavesDoubt(t *testing.T) {
	for _, text := range []string{"% tu wywaliłem kropki\n", "* to nie dzialało na starym dysku\n", "// brak gałęzi\n"} {
		data := encode(t, "mazovia", text)
		result := detect.Detect(data, nil)
		assert.True(t, result.Doubtful || result.Ambiguous || string(result.Encoding.Decode(nil, data)) == text, text)
	}
	assert.False(t, assertReads(t, "1250", encode(t, "1250", "// książka Harry’ego\n"), nil).Doubtful)
}

func TestTextThatARarePageSharesIsNoEvidenceForIt(t *testing.T) {
	kazakh := charset.MustLookup("kz-1048")
	russian := detect.Detect(encode(t, "1251", "Остаток Товара Пересчитан"), nil)
	assert.Contains(t, russian.Equivalent, kazakh)
	assert.Equal(t, []*charset.Encoding{charset.MustLookup("1251")}, russian.Supported())

	assert.Contains(t, detect.Detect(encode(t, "kz-1048", "Тауар қалдығы қайта есептелді"), nil).Supported(), kazakh)
}

func TestNeighboursThatFitTwoPagesDoNotChooseBetweenThem(t *testing.T) {
	// DOS 774 and 775 have the same letters, and the quotes of one are ¶ and § in the other.
	data := encode(t, "774", "Nepavyko įrašyti į „%s“, nes aplankas užrakintas")
	around := among(8, "775")
	assert.False(t, assertReads(t, "775", data, around).Doubtful)

	around.votes[0].Tied = []*charset.Encoding{charset.MustLookup("774")}
	assert.Equal(t, "ibm774", detect.Detect(data, around).Encoding.Name())
}

func TestNeighboursDoNotVouchForSignsInAListOfLetters(t *testing.T) {
	const letters = "keys: č ć đ š ž Č Ć Đ Š Ž \n"
	result := detect.Detect(encode(t, "iso-8859-2", letters), among(8, "1250"))
	assert.True(t, result.Doubtful || result.Ambiguous)
	assert.False(t, assertReads(t, "1250", encode(t, "1250", letters), among(8, "1250")).Doubtful)
}

func TestLoneLettersDoNotProveLatin9(t *testing.T) {
	keys := encode(t, "iso-8859-1", "plain: § ´ å ¨ ö ä\nshift: ½ ¤ Å Ö Ä\nlabels: ½\\n§ ¤\\n4 `\\n´ ^\\n¨\n")
	assert.True(t, detect.Detect(keys, nil).Doubtful)
	swedish := amongFilesOf(t, "iso-8859-15", "Kunden måste välja ett lösenord")
	assert.False(t, assertReads(t, "iso-8859-15", keys, swedish).Doubtful)

	french := encode(t, "iso-8859-15", "# Le cœur de l'œuvre a été vérifié après la manœuvre\n")
	assert.False(t, assertReads(t, "iso-8859-15", french, nil).Doubtful)
}

func TestALanguageThatTheModelLacksIsDoubtful(t *testing.T) {
	// Mongolian, with its own two vowels in the places of Ukrainian letters.
	const mongolian = "// Энэ програм нь агуулахын барааны їлдэгдлийг єдєр бїр тооцоолж тайлан гаргана . " +
		"Хэрэглэгч нууц їгээ оруулсны дараа жагсаалтаас хэрэгтэй баримтаа сонгоод хэвлэх товчийг дарна уу . " +
		"Алдаа гарвал систем файл болон сервер дээрх тохиргоог дахин шалгаж мэдээллийг хадгална .\n"
	assert.True(t, detect.Detect(encode(t, "1251", mongolian), among(8, "1251")).Doubtful)
}

func TestLooseLettersThatNoNeighbourBearsOutAreAmbiguous(t *testing.T) {
	var frame []byte
	for b := byte(0xb3); b <= 0xda; b++ {
		frame = fmt.Appendf(frame, "piece%d = %d; {%s}\n", b, b, []byte{b})
	}
	assert.True(t, detect.Detect(frame, nil).Ambiguous)
}
