package tools_test

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/adapters/memfs"
	"github.com/scripthold/scripthold/ports"
	"github.com/scripthold/scripthold/test/harness"
	"github.com/scripthold/scripthold/test/s3test"
)

// letStampsSettle waits until files on a disk are old enough to have stamps.
func letStampsSettle() { time.Sleep(150 * time.Millisecond) }

// treeCalls are the calls that gain from the inventory.
var treeCalls = map[string]args{
	"grep_text_files": {"paths": ".", "pattern": "Накладная|c = "},
	"replace_text":    {"paths": ".", "oldText": "Накладная", "newText": "Счёт", "dryRun": true},
	"audit_encodings": {"path": "."},
	"repair_mojibake": {"path": ".", "dryRun": true},
	"tree":            {"path": ".", "showEncoding": true},
}

func (s *toolSuite) TestAServerThatRemembersAnswersAsANewOneDoes() {
	filler := strings.Repeat("// Укажите дату начала периода\n", 30)
	s.w.PutAll(tree{"a.pas": in("cp1251", filler), "b.txt": filler, "odd/c.src": "c = '\xde';\n", "d.bin": "\x00\x01\x02"})
	old := s.w.Serve()
	for _, change := range []tree{
		{},
		{"a.pas": in("cp1251", filler+"Накладная\r\n"), "b.txt": "Ð\u009dÐ°ÐºÐ»Ð°Ð´Ð½Ð°Ñ\u008f\n", "d.bin": "Накладная"},
		{".gitattributes": "*.src working-tree-encoding=cp1252\n*.pas working-tree-encoding=utf-8\n"},
		{".gitattributes": "*.src working-tree-encoding=cp1251\n", ".gitignore": "*.bin\n"},
		{".gitignore": "*.src\n"}, // The directory that it concerns stays as it is.
	} {
		s.w.PutAll(change)
		fresh := s.w.Serve()
		for tool, call := range treeCalls {
			s.Equal(fresh.OK(tool, call).Text, old.OK(tool, call).Text, "%s after %q", tool, change)
		}
		letStampsSettle()
		for tool, call := range treeCalls {
			old.OK(tool, call)
		}
	}
}

// A file that a call names is always decoded, and the others only if their bytes may match.
func (s *toolSuite) TestReplacingInATreeFindsWhatNamingEachFileDoes() {
	const russian = "// Укажите дату начала периода\r\nTotal := 1;\r\n"
	files := tree{
		"utf8.pas": russian, "cp1251.pas": in("cp1251", russian), "koi8.pas": in("koi8-r", russian), "wide.pas": in("utf-16-le", "\uFEFF"+russian),
		"sjis.pas": in("shift_jis", "// 注文の一覧を表示します\nTotal := 2;\n"), "jis.pas": in("iso-2022-jp", "// 注文の一覧を表示します\n"),
		"form.dfm": "object A: TLabel\r\n  Caption = #1076#1072#1090#1091\r\nend\r\n", "other.pas": "begin end.\n",
	}
	s.w.PutAll(files)
	for old, count := range map[string]int{"ДАТУ": 5, "периода\ntotal": 4, "一覧を表示": 2, "Total :=": 5} {
		for _, paths := range [][]string{{"."}, slices.Collect(maps.Keys(files))} {
			call := args{"paths": paths, "oldText": old, "newText": "x", "caseSensitive": false, "dryRun": true, "expectedCount": count}
			s.w.OK("replace_text", call)
		}
	}
}

// openCounter counts how often Pascal files are opened.
type openCounter struct {
	ports.Volume
	opened atomic.Int64
}

func (v *openCounter) Open(ctx context.Context, path ports.Path) (ports.File, error) {
	if strings.HasSuffix(string(path), ".pas") {
		v.opened.Add(1)
	}
	return v.Volume.Open(ctx, path)
}

func putSoundUnits(w *harness.Workspace) {
	for i := range 20 {
		w.Put(fmt.Sprint(i, ".pas"), in("cp1251", strings.Repeat("// Укажите дату начала периода\n", 30)))
	}
}

func TestARepeatedCallOpensNoFileThatItKnows(t *testing.T) {
	for tool, call := range treeCalls {
		t.Run(tool, func(t *testing.T) {
			w := harness.New(t, harness.Setup{})
			counter := &openCounter{Volume: memfs.New()}
			w.Volume = counter
			putSoundUnits(w)
			opensNothing := func() bool {
				counter.opened.Store(0)
				w.OK(tool, call)
				return counter.opened.Load() == 0
			}
			if tool == "grep_text_files" {
				call = args{"paths": ".", "pattern": "Накладная"}
			}
			require.False(t, opensNothing())
			require.Eventually(t, opensNothing, 10*time.Second, 20*time.Millisecond)
		})
	}
}

// objectCounter counts the requests for Pascal files.
type objectCounter struct {
	http.RoundTripper
	requests atomic.Int64
}

func (c *objectCounter) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.HasSuffix(request.URL.Path, ".pas") {
		c.requests.Add(1)
	}
	return c.RoundTripper.RoundTrip(request)
}

func TestOnS3TheListingSparesTheFetches(t *testing.T) {
	counter := &objectCounter{RoundTripper: s3test.Direct(t)}
	config := s3test.Config("http://127.0.0.1")
	config.Transport = counter
	w := harness.New(t, harness.Setup{})
	w.Volume = s3test.Open(t, config, s3test.Location())
	putSoundUnits(w)
	requestsFor := func(word string) int64 {
		counter.requests.Store(0)
		w.OK("grep_text_files", args{"paths": ".", "pattern": word})
		return counter.requests.Load()
	}
	assert.EqualValues(t, 20, requestsFor("Накладная"))
	assert.Zero(t, requestsFor("Остаток"))
	w.Put("3.pas", "Остаток\n")
	assert.EqualValues(t, 1, requestsFor("Остаток"))
}
