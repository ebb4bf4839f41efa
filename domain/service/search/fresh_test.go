package search_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/scripthold/scripthold/adapters/memfs"
	"github.com/scripthold/scripthold/adapters/osfs"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/service/search"
	"github.com/scripthold/scripthold/domain/text/pattern"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/inventory"
	"github.com/scripthold/scripthold/ports"
	"github.com/scripthold/scripthold/test/harness"
)

// remembering returns a workspace with an inventory, which the caller must close.
func remembering(t require.TestingT, volume ports.Volume, maxBytes int64) (*workspace.Workspace, *inventory.Inventory) {
	inv := inventory.New(maxBytes, new(harness.Clock))
	w, err := workspace.NewWithInventory(workspace.Config{Roots: []workspace.Root{{Path: harness.Root, Volume: volume}}}, inv)
	require.NoError(t, err)
	return w, inv
}

// outcome is all that a search reports.
type outcome struct {
	matches                   []search.Match
	searched, binary, ignored int
}

func run(ctx context.Context, t require.TestingT, w *workspace.Workspace, query search.Query) outcome {
	query.Selection = everything
	grep, err := newService(w).Grep(ctx, query)
	require.NoError(t, err)
	matches := slices.Collect(grep.Matches)
	require.NoError(t, grep.Err())
	require.Empty(t, grep.Skipped)
	return outcome{matches: matches, searched: grep.Searched, binary: grep.Binary, ignored: grep.Ignored}
}

func pathsWith(t *testing.T, w *workspace.Workspace, word string) (paths []string) {
	for _, m := range run(t.Context(), t, w, search.Query{Patterns: []string{word}}).matches {
		paths = append(paths, strings.TrimPrefix(m.Path, harness.Root+"/"))
	}
	return paths
}

// changingTree is a tree that other programs change between searches.
type changingTree struct {
	t      *testing.T
	volume ports.Volume
}

var (
	treeWords = []string{
		"Task", "task_7", "TAS\u212A", "a~b", "ж", "Остаток", "остаток на складе", "größe", "注文の一覧を表示", "Tiếng Việt", "표시", " ", "\n", "\r\n",
	}
	treeEncodings = oneOf("utf-8", "utf-16-le", "cp1251", "cp1251", "koi8-r", "cp866", "cp1252", "cp1258", "cp037", "shift_jis", "iso-2022-jp", "gbk", "hz")
	treeNames     = oneOf("a/1.pas", "a/2.pas", "a/3.pas", "a/4.pas", "b/1.pas", "b/2.pas")
	treeAtoms     = oneOf("Task", "task", "a~b", "ж", "æ", "Остаток", "склад", "größe", "一覧を", "Việt", "표시", `\w+`, ".", "^", " ?", "[А-я]{3}")
)

func drawContent(r *rapid.T) string {
	encoding := charset.MustLookup(treeEncodings.Draw(r, "encoding"))
	content, _ := encoding.Encode(nil, oneOf("", "\uFEFF").Draw(r, "mark"))
	for _, word := range rapid.SliceOfN(oneOf(treeWords...), 1, 12).Draw(r, "words") {
		content, _ = encoding.Encode(content, encoding.Spell(word)) // A word that it lacks is left out.
	}
	// The padding gives the file a filter that is large enough to rule something out.
	padding, _ := encoding.Encode(nil, strings.Repeat("\n", 600))
	return string(content) + string(padding) + oneOf("", "", "", "\xff", "\x00", "// Остаток\n").Draw(r, "tail")
}

func (c changingTree) put(name, content string) {
	harness.Put(c.t, c.volume, name, content, nil)
}

// exchange swaps two files or directories by renaming them.
func (c changingTree) exchange(a, b string) {
	for _, move := range [][2]string{{a, "aside"}, {b, a}, {"aside", b}} {
		require.NoError(c.t, c.volume.Move(c.t.Context(), ports.Path(move[0]), ports.Path(move[1])))
	}
}

func (c changingTree) change(r *rapid.T) {
	switch oneOf("write", "write", "swap files", "swap directories", "declare", "ignore").Draw(r, "change") {
	case "write":
		c.put(treeNames.Draw(r, "name"), drawContent(r))
	case "swap files":
		c.exchange("a/1.pas", "b/2.pas")
	case "swap directories":
		c.exchange("a", "b")
	case "declare":
		c.put(".gitattributes", "*.pas working-tree-encoding="+oneOf("cp1251", "cp1252", "koi8-r", "none").Draw(r, "declared")+"\n")
	case "ignore":
		c.put(".gitignore", oneOf("", "b/\n", "1.pas\n").Draw(r, "ignored"))
	}
}

// peeking is a volume whose directories are a [ports.Peeker].
type peeking struct{ ports.Volume }

type peekingDir struct{ ports.Dir }

func (v peeking) OpenDir(_ context.Context, dir ports.Path) (ports.Dir, error) {
	return peekingDir{ports.DirByPath(v.Volume, dir)}, nil
}

func (d peekingDir) OpenDir(ctx context.Context, name string) (ports.Dir, error) {
	inner, err := d.Dir.OpenDir(ctx, name)
	return peekingDir{inner}, err
}

func (d peekingDir) Peek(ctx context.Context, name string, buffer []byte) (content []byte, ok bool) {
	file, err := d.Open(ctx, name)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	n, err := file.ReadAt(buffer, 0)
	return buffer[:n], errors.Is(err, io.EOF)
}

func TestRepeatedSearchesAgreeWithReadingEveryFile(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		tree := changingTree{t: t, volume: memfs.New()}
		for _, name := range []string{"a/1.pas", "a/2.pas", "b/1.pas", "b/2.pas"} {
			tree.put(name, drawContent(r))
		}
		forgetful := newWorkspace(t, tree.volume, nil)
		volume := tree.volume
		if rapid.Bool().Draw(r, "peeking") {
			volume = peeking{volume}
		}
		w, inv := remembering(r, volume, rapid.SampledFrom([]int64{1000, 1 << 20, 1 << 20}).Draw(r, "bound"))
		defer inv.Close()
		for round := range 8 {
			query := search.Query{
				Patterns: []string{oneOrTwo("|", oneOrTwo("", treeAtoms)).Draw(r, "pattern")},
				Options:  pattern.Options{IgnoreCase: rapid.Bool().Draw(r, "fold")},
				Encoding: oneOf("", "", "", "", "cp1251", "utf-16-le").Draw(r, "named"),
			}
			got := run(t.Context(), r, w, query)
			require.Equal(r, run(t.Context(), r, forgetful, query), got)
			if query.Encoding == "" && got.ignored == 0 {
				requireEveryPlainMatch(t, r, forgetful, query, got)
			}
			if round%4 == 0 {
				inv.Wait() // In the other rounds, the filling races with the change.
			}
			tree.change(r)
		}
	})
}

// requireEveryPlainMatch checks that a search found each line that [plainly] does. It may find more
// in a file's other readings.
func requireEveryPlainMatch(t *testing.T, r require.TestingT, w *workspace.Workspace, query search.Query, got outcome) {
	source := strings.ReplaceAll(query.Patterns[0], `\w`, `[\pL\pM\p{Nd}_]`)
	if query.IgnoreCase {
		source = "(?i)" + source
	}
	found := map[string]bool{}
	for _, m := range got.matches {
		found[fmt.Sprint(m.Path, m.Line)] = true
	}
	for _, name := range []string{"a/1.pas", "a/2.pas", "b/1.pas", "b/2.pas"} {
		for _, m := range plainly(t, w, name, regexp.MustCompile(source), 0) {
			require.True(r, found[fmt.Sprint(m.Path, m.Line)], "missed %+v", m)
		}
	}
}

func TestARepeatedSearchOpensOnlyWhatMayMatchOrHasChanged(t *testing.T) {
	volume := counting{memfs.New(), new(atomic.Int64), new(atomic.Int64)}
	filler := strings.Repeat("Итого := Сумма + Налог;\n", 200)
	for i := range 100 {
		harness.Put(t, volume, fmt.Sprint(i), harness.In("cp1251", filler), nil)
	}
	harness.Put(t, volume, "legacy", harness.In("cp1251", filler+"Накладная\n"), nil)
	harness.Put(t, volume, "wide", "\xff\xfe"+harness.In("utf-16-le", filler+"НАКЛАДНАЯ\n"), nil)
	// The word lies across two of the pieces in which a filter is made.
	harness.Put(t, volume, "large", strings.Repeat("-", 256<<10-9)+"накладная\n", nil)
	w, inv := remembering(t, volume, 1<<20)
	defer inv.Close()
	pathsWith(t, w, "anything")
	inv.Wait()

	harness.Put(t, volume, "7", "накладная\n", nil)
	volume.opened.Store(0)
	assert.Equal(t, []string{"7", "large", "legacy", "wide"}, pathsWith(t, w, "(?i)накладная"))
	assert.LessOrEqual(t, volume.opened.Load(), int64(5), "one more may be the filling of the changed file")
}

func TestARememberedEncodingGivesWayToNewNeighbours(t *testing.T) {
	volume := memfs.New()
	harness.Put(t, volume, "a.pas", "c := '\xe6';\n", nil)
	w, inv := remembering(t, volume, 1<<20)
	defer inv.Close()
	for _, neighbours := range []struct{ encoding, text, want string }{
		{"cp1251", "// Укажите дату начала периода и нажмите кнопку\n", "c := 'ж';"},
		{"cp1252", "// Veuillez préciser la date de début de la période\n", "c := 'æ';"},
	} {
		for i := range 4 {
			harness.Put(t, volume, fmt.Sprint(i, ".pas"), harness.In(neighbours.encoding, neighbours.text), nil)
		}
		found := run(t.Context(), t, w, search.Query{Patterns: []string{"c :="}})
		require.Len(t, found.matches, 1)
		assert.Equal(t, neighbours.want, found.matches[0].Text)
	}
}

func TestChangesOnDiskAreSeenHoweverTheyAreMade(t *testing.T) {
	dir := t.TempDir()
	past := time.Now().Add(-time.Hour)
	write := func(name, word string) {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, []byte(word+strings.Repeat("\n", 2000)), 0o644))
		require.NoError(t, os.Chtimes(path, past, past))
	}
	changes := map[string]func(){
		"rewritten": func() { write("rewritten", "second") },
		"swapped":   func() { require.NoError(t, os.Rename(filepath.Join(dir, "spare"), filepath.Join(dir, "swapped"))) },
		"created":   func() { write("created", "second") },
	}
	write("rewritten", "oldest")
	write("swapped", "oldest")
	write("spare", "second")
	volume, err := osfs.New(dir)
	require.NoError(t, err)
	w, inv := remembering(t, volume, 1<<20)
	defer inv.Close()
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		time.Sleep(150 * time.Millisecond) // Only then do the files have stamps.
		require.NotContains(t, pathsWith(t, w, "second"), name)
		inv.Wait()
		changes[name]()
		require.Contains(t, pathsWith(t, w, "second"), name)
	}
	for i := range 50 {
		word := fmt.Sprintf("word%02d", i)
		write("rewritten", word)
		require.Equal(t, []string{"rewritten"}, pathsWith(t, w, word))
		inv.Wait()
	}
}
