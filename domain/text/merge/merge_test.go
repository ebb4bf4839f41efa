package merge_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/merge"
)

func in(t testing.TB, name, text string) merge.Text {
	encoding := charset.MustLookup(name)
	data, err := encoding.Encode(nil, text)
	require.NoError(t, err)
	return merge.Text{Data: data, Encoding: encoding}
}

func plain(text string) merge.Text { return merge.Text{Data: []byte(text), Encoding: charset.UTF8} }

// someLines draws lines of which about half come from a few common ones, as in source code.
func someLines(r *rand.Rand, n, variety int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = fmt.Sprintf("line %d\n", r.IntN(variety))
		if r.IntN(2) == 0 {
			lines[i] = []string{"\n", "}\n", "end;\r\n"}[r.IntN(3)]
		}
	}
	return lines
}

func edited(r *rand.Rand, lines []string, edits, variety int) string {
	lines = slices.Clone(lines)
	for range edits {
		from := r.IntN(len(lines) + 1)
		to := min(from+r.IntN(4), len(lines))
		lines = slices.Replace(lines, from, to, someLines(r, r.IntN(4), variety)...)
	}
	if r.IntN(10) == 0 {
		return strings.TrimSuffix(strings.Join(lines, ""), "\n")
	}
	return strings.Join(lines, "")
}

func TestMergesAgreeWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	git := func(flags ...string) (merged string, clean bool) {
		cmd := exec.CommandContext(t.Context(), "git", slices.Concat([]string{"merge-file", "-p"}, flags, []string{"ours", "base", "theirs"})...)
		cmd.Dir = dir
		out, err := cmd.Output()
		return string(out), err == nil
	}
	r := rand.New(rand.NewPCG(1, 2))
	const rounds = 400
	cleanMerges := 0
	for range rounds {
		variety := []int{1, 5, 1000}[r.IntN(3)]
		lines := someLines(r, r.IntN(80), variety)
		base, ours, theirs := strings.Join(lines, ""), edited(r, lines, 1+r.IntN(4), variety), edited(r, lines, 1+r.IntN(4), variety)
		for name, text := range map[string]string{"base": base, "ours": ours, "theirs": theirs} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		}
		result, err := merge.Merge(plain(base), plain(ours), plain(theirs))
		require.NoError(t, err)
		want, clean := git()
		require.Equal(t, clean, result.Clean(), "%q\n%q\n%q", base, ours, theirs)
		if clean {
			cleanMerges++
		} else {
			want, _ = git("--theirs")
		}
		require.Equal(t, want, string(result.Merged), "%q\n%q\n%q", base, ours, theirs)
	}
	assert.InDelta(t, rounds/2, cleanMerges, rounds/3, "both outcomes are tried")
}

func TestEveryEncodingMergesInItsOwnBytes(t *testing.T) {
	for _, encoding := range charset.All() {
		name := encoding.Name()
		result, err := merge.Merge(in(t, name, "1\n2\n3\n4\n"), in(t, name, "5\n2\n3\n4\n"), in(t, name, "1\n2\n3\n6\n"))
		require.NoError(t, err, name)
		assert.True(t, result.Clean(), name)
		assert.Equal(t, in(t, name, "5\n2\n3\n6\n").Data, result.Merged, name)
	}
}

func TestMergesOfEncodedText(t *testing.T) {
	for name, c := range map[string]struct{ base, ours, theirs, want merge.Text }{
		"lines that end in CR": {plain("a\rb\rc\r"), plain("A\rb\rc\r"), plain("a\rb\rC\r"), plain("A\rb\rC\r")},
		"lines that end in NL": {
			in(t, "ibm037-nl", "a\nb\nc"), in(t, "ibm037-nl", "A\nb\nc"), in(t, "ibm037-nl", "a\nb\nC"), in(t, "ibm037-nl", "A\nb\nC"),
		},
		"undecodable bytes":   {plain("a\n\xff\nc\n"), plain("\xfe\n\xff\nc\n"), plain("a\n\xff\n"), plain("\xfe\n\xff\n")},
		"they converted it":   {plain("да\nb\nc\n"), plain("да\nb\nнет\n"), in(t, "cp1251", "да\nb\nc\n"), in(t, "cp1251", "да\nb\nнет\n")},
		"both added to ASCII": {plain("a\nb\nc\n"), plain("да\nb\nc\n"), in(t, "cp1251", "a\nb\nнет\n"), plain("да\nb\nнет\n")},
		"we converted it": {
			in(t, "cp1251", "да\nb\n"), in(t, "utf-16le", "\uFEFFда\nb\n"), in(t, "cp1251", "да\nнет\n"), in(t, "utf-16le", "\uFEFFда\nнет\n"),
		},
	} {
		result, err := merge.Merge(c.base, c.ours, c.theirs)
		require.NoError(t, err, name)
		assert.True(t, result.Clean(), name)
		assert.Equal(t, c.want.Data, result.Merged, name)
	}
}

func TestALineFeedAcrossTwoWideCharactersEndsNoLine(t *testing.T) {
	const straddling = "\u0A41\u4E00x\u0A41\u4E00"
	result, err := merge.Merge(in(t, "utf-16le", "a"+straddling+"b"), in(t, "utf-16le", "A"+straddling+"b"), in(t, "utf-16le", "a"+straddling+"B"))
	require.NoError(t, err)
	assert.False(t, result.Clean())
}

func TestEncodingsAreNeverMixed(t *testing.T) {
	_, err := merge.Merge(plain("да\nb\nc\n"), plain("да\nb\n日本\n"), in(t, "cp1251", "да\nb\nc\n"))
	require.ErrorIs(t, err, merge.ErrEncodings)
	_, err = merge.Merge(in(t, "koi8-r", "да\nb\nc\n"), in(t, "koi8-r", "да\nb\nнет\n"), in(t, "cp1251", "да\nb\nc\n"))
	require.ErrorIs(t, err, merge.ErrEncodings)
}

func TestThousandsOfScatteredChangesMerge(t *testing.T) {
	var base, ours, theirs, want strings.Builder
	for i := range 3000 {
		const block = "first %d\n%s\nmiddle %[1]d\n%[3]s\n"
		fmt.Fprintf(&base, block, i, "x", "y")
		fmt.Fprintf(&ours, block, i, "y", "y")
		fmt.Fprintf(&theirs, block, i, "x", "x")
		fmt.Fprintf(&want, block, i, "y", "x")
	}
	result, err := merge.Merge(plain(base.String()), plain(ours.String()), plain(theirs.String()))
	require.NoError(t, err)
	assert.True(t, result.Clean())
	assert.Equal(t, want.String(), string(result.Merged))
}

func FuzzAOneSidedChangeComesThroughWhole(f *testing.F) {
	f.Add("a\nb\na\n", "b\na\nb")
	f.Fuzz(func(t *testing.T, base, changed string) {
		for _, sides := range [][2]string{{base, changed}, {changed, base}, {changed, changed}} {
			result, err := merge.Merge(plain(base), plain(sides[0]), plain(sides[1]))
			require.NoError(t, err)
			require.True(t, result.Clean())
			require.Equal(t, changed, string(result.Merged))
		}
	})
}

func BenchmarkMerge(b *testing.B) {
	for _, size := range []int{100_000, 1_000_000} {
		r := rand.New(rand.NewPCG(1, 2))
		lines := someLines(r, size, size)
		base, theirs := plain(strings.Join(lines, "")), plain(edited(r, lines, 100, size))
		for name, ours := range map[string]string{
			"edited":    edited(r, lines, 100, size),
			"unrelated": strings.Join(someLines(r, size, size), ""),
			"repeating": strings.Join(someLines(r, size, 2), ""),
		} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					_, err := merge.Merge(base, plain(ours), theirs)
					require.NoError(b, err)
				}
			})
		}
	}
}
