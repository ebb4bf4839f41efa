package main

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

func pak(messages ...string) []byte {
	data := binary.LittleEndian.AppendUint32(nil, pakVersion)
	data = binary.LittleEndian.AppendUint32(data, 1)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(messages)))
	offset := pakHeaderSize + (len(messages)+1)*pakEntrySize
	for id, message := range append(slices.Clone(messages), "") {
		data = binary.LittleEndian.AppendUint16(data, uint16(id))
		data = binary.LittleEndian.AppendUint32(data, uint32(offset))
		offset += len(message)
	}
	return append(data, strings.Join(messages, "")...)
}

const locale = `<ldml><exemplarCharacters>[a ä b ö {ch} ü]</exemplarCharacters><pattern>yMMMd</pattern>
	<month>März</month><day>Größe  der	Tür</day></ldml>`

const people = `formats = ('{{first_name}} {{last_name}}',)
	last_names = ('Jäger', "van Rüden", u'Groß-Döring')`

func smallLibrary(message string) *library {
	control := &fstest.MapFile{Data: []byte("Package: p\nVersion: 1.2-3\n")}
	return newLibrary(
		fstest.MapFS{"DEBIAN/control": control, cldrRoot + "main/de.xml": {Data: []byte(locale)}},
		fstest.MapFS{"DEBIAN/control": control, "usr/lib/chromium/locales/de.pak": {Data: pak(message)}},
		fstest.MapFS{
			"package.json":         {Data: []byte("{\n  \"version\": \"4.5.6\"\n}")},
			"declaration/deu.html": {Data: []byte("<!doctype html><html><title>German</title><p>Würde für alle</p></html>")},
		},
		fstest.MapFS{"DEBIAN/control": control, namesRoot + "de_DE/__init__.py": {Data: []byte(people)}})
}

var smallRecipes = []recipe{
	{tag: "de", page: "1252", shape: major, cldr: "de", chromium: "de", udhr: "deu", names: "de_DE"},
	{tag: "letters", page: "1252", shape: sketch, alphabets: "de", pageOrder: true},
}

func TestBuildIsReproducibleAndLearns(t *testing.T) {
	first, err := build(smallRecipes, smallLibrary("Tür öffnen"), keepAll)
	require.NoError(t, err)
	second, err := build(smallRecipes, smallLibrary("Tür öffnen"), keepAll)
	require.NoError(t, err)
	assert.Equal(t, first, second)

	table, err := ngram.Open(string(first))
	require.NoError(t, err)
	var word, list ngram.Costs
	table.Price(&word, []rune(" tür "))
	table.Price(&list, []rune(" äöü "))
	assert.Less(t, word[0], word[1])
	assert.Less(t, list[1], list[0])
}

func TestBuildNamesAMissingFile(t *testing.T) {
	_, err := build([]recipe{{tag: "fr", page: "1252", cldr: "fr"}}, smallLibrary(""), keepAll)
	assert.ErrorContains(t, err, "main/fr.xml")
}

func TestProvenanceFollowsWhatWasRead(t *testing.T) {
	provenance := func(message string) []string {
		texts := smallLibrary(message)
		_, err := build(smallRecipes, texts, keepAll)
		require.NoError(t, err)
		sums, err := texts.provenance()
		require.NoError(t, err)
		return strings.Split(sums, "\n")
	}
	before, after := provenance("Tür"), provenance("Tor")
	assert.Equal(t, before[0], after[0])
	assert.NotEqual(t, before[1], after[1])
	assert.Contains(t, before[1], "chromium-l10n 1.2-3 sha256:")
	assert.Contains(t, before[2], "udhr 4.5.6 sha256:")
}

func TestHeldOutLinesAreNotKept(t *testing.T) {
	var heldOut strings.Builder
	keep := holdOutTenth(&heldOut)
	for n := range 200 {
		line := strings.Repeat("a", n)
		kept := keep("de", line)
		assert.Equal(t, !kept, strings.Contains(heldOut.String(), "de\t"+line+"\n"))
	}
	assert.InDelta(t, 20, strings.Count(heldOut.String(), "\n"), 12)
}

func TestPrunedModelIsADistributionThatItsWeightsReproduce(t *testing.T) {
	words := vocabulary{"tür": 5 * once, "türen": 2 * once, "rute": once, "nur": 3 * once}
	model := countGrams(words, 3).prune(shape{minGain: 2e4, minASCIIGain: 4e4})
	for _, before := range []string{"", " ", "t", "tü", "ür", "nn"} {
		sum := 0.0
		for _, r := range " türenu" {
			sum += model.probability(before + string(r))
		}
		assert.InDelta(t, 1, sum, 1e-4, "after %q", before)
	}

	var builder ngram.Builder
	require.NoError(t, builder.Add(ngram.Language{}, model.weights()))
	table, err := ngram.Open(string(builder.Bytes()))
	require.NoError(t, err)
	for _, word := range []string{" tür ", " nüt ", " rex "} {
		letters, nats := []rune(word), 0.0
		for last := 1; last < len(letters); last++ {
			nats -= math.Log(model.probability(string(letters[max(0, last-2) : last+1])))
		}
		var costs ngram.Costs
		table.Price(&costs, letters)
		assert.InDelta(t, nats, float64(costs[0])/float64(ngram.Nat), 0.5, word)
	}
}

func TestSplitWords(t *testing.T) {
	assert.Equal(t, []string{"l", "école", "pdf", "文件", "да"}, slices.Collect(splitWords("L’École: PDF文件 2Да")))
}

func TestRespelling(t *testing.T) {
	assert.Equal(t, "Τέλος ΤΕΛΟΣ", alsoInGreekCapitals("Τέλος"))
	assert.Equal(t, "ﾃﾞｰﾀ ｺﾋﾟｰ", onlyHalfwidthKatakana("データを三ヶ月コピー"))
	assert.Equal(t, "םולש", inVisualOrder("שלום"))
}

func TestMarkupLines(t *testing.T) {
	lines, err := markupLines([]byte(locale))
	require.NoError(t, err)
	assert.Equal(t, []string{"März", "Größe der Tür"}, lines)
	assert.Equal(t, []rune("aäböchü"), exemplarLetters([]byte(locale)))
}

func TestQuotedNames(t *testing.T) {
	names, err := quotedNames([]byte(people))
	require.NoError(t, err)
	assert.Equal(t, []string{"Jäger", "van Rüden", "Groß-Döring"}, names)
}

func TestPakLines(t *testing.T) {
	data := pak("&Öffnen <b>$1</b>", "\x1f\x8b\x08", "{N, plural, =1{Tür} other{Türen}}")
	lines, err := pakLines(data)
	require.NoError(t, err)
	assert.Equal(t, []string{"Öffnen", "Tür} Türen}}"}, lines)
	_, err = pakLines(data[:len(data)-1])
	assert.ErrorIs(t, err, errPak)
}

func FuzzParsers(f *testing.F) {
	f.Add(pak("eins", "zwei\n"))
	f.Add([]byte(locale))
	f.Fuzz(func(t *testing.T, data []byte) {
		fromPak, _ := pakLines(data)
		fromMarkup, _ := markupLines(data)
		names, _ := quotedNames(data)
		for _, line := range slices.Concat(fromPak, fromMarkup, names, []string{string(exemplarLetters(data))}) {
			assert.NotContains(t, line, "\n")
		}
	})
}
