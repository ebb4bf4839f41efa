package contract

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/ports"
	"github.com/scripthold/scripthold/test/harness"
)

// Volumes tests the promises of [ports.Volume], of the traits that the volume claims, and
// of the optional interfaces that it has. newVolume returns an empty volume.
func Volumes(t *testing.T, newVolume func(testing.TB) ports.Volume) {
	for name, promise := range volumePromises {
		t.Run(name, func(t *testing.T) { promise(volumeCheck{t: t, ctx: t.Context(), v: newVolume(t)}) })
	}
}

var volumePromises = map[string]func(volumeCheck){
	"content reads back":               volumeCheck.contentReadsBack,
	"nothing shows before commit":      volumeCheck.nothingShowsBeforeCommit,
	"commit checks the version":        volumeCheck.commitChecksTheVersion,
	"a failed write leaves nothing":    volumeCheck.failedWriteLeavesNothing,
	"an open file outlasts its name":   volumeCheck.openFileOutlastsItsName,
	"lists are sorted":                 volumeCheck.listsAreSorted,
	"awkward names":                    volumeCheck.awkwardNames,
	"invalid paths are refused":        volumeCheck.invalidPathsAreRefused,
	"parents are never made":           volumeCheck.parentsAreNeverMade,
	"kinds are told apart":             volumeCheck.kindsAreToldApart,
	"move never replaces":              volumeCheck.moveNeverReplaces,
	"remove is never recursive":        volumeCheck.removeIsNeverRecursive,
	"modes and times are kept":         volumeCheck.modesAndTimesAreKept,
	"links are never followed":         volumeCheck.linksAreNeverFollowed,
	"one of several racing swaps wins": volumeCheck.oneRacingSwapWins,
	"the lock excludes":                volumeCheck.lockExcludes,
	"a wrapper hides nothing":          volumeCheck.wrapperHidesNothing,
	"one barrier serves many files":    volumeCheck.oneBarrierServesManyFiles,
	"an append can be cut off":         volumeCheck.appendCanBeCutOff,
	"an overwrite is whole or nothing": volumeCheck.overwriteIsWholeOrNothing,
	"metadata can be given back":       volumeCheck.metadataCanBeGivenBack,
	"the identity lasts":               volumeCheck.identityLasts,
	"a stamp vouches for content":      volumeCheck.stampVouchesForContent,
	"handles agree with paths":         volumeCheck.handlesAgreeWithPaths,
	"handles take only names":          volumeCheck.handlesTakeOnlyNames,
	"handles follow no links":          volumeCheck.handlesFollowNoLinks,
	"a peek gives all or nothing":      volumeCheck.peekGivesAllOrNothing,
}

type volumeCheck struct {
	t   testing.TB
	ctx context.Context
	v   ports.Volume
}

func (c volumeCheck) put(name, content string) {
	c.t.Helper()
	harness.Put(c.t, c.v, name, content, nil)
}

func (c volumeCheck) holds(want tree) {
	c.t.Helper()
	assert.Equal(c.t, want, harness.Tree(c.t, c.v))
}

func (c volumeCheck) stat(path ports.Path) ports.Info {
	c.t.Helper()
	info, err := c.v.Stat(c.ctx, path)
	require.NoError(c.t, err)
	info.Stamp = ports.Stamp{} // A file may get its stamp only some time after it was written.
	return info
}

func (c volumeCheck) write(draft ports.Draft, content string, expected ports.Version) error {
	if draft.Scratch == "" {
		draft.Scratch = "scratch"
	}
	return blob.Put(c.ctx, c.v, draft, blob.Bytes([]byte(content)), expected)
}

func (c volumeCheck) contentReadsBack() {
	content := strings.Repeat("\x00\xff\r\n0123456789", 50_000)
	c.put("dir/large", content)
	c.put("empty", "")
	c.holds(tree{"dir/": "", "dir/large": content, "empty": ""})

	file, err := c.v.Open(c.ctx, "dir/large")
	require.NoError(c.t, err)
	defer file.Close()
	assert.Equal(c.t, int64(len(content)), file.Info().Size)
	assert.Equal(c.t, c.stat("dir/large").Version, file.Info().Version)
	buffer := make([]byte, 8)
	n, err := file.ReadAt(buffer, int64(len(content)-3))
	assert.Equal(c.t, "789", string(buffer[:n]))
	assert.Equal(c.t, io.EOF, err)
	_, err = file.ReadAt(buffer, int64(len(content)+100))
	assert.Equal(c.t, io.EOF, err)
}

func (c volumeCheck) nothingShowsBeforeCommit() {
	staged, err := blob.Stage(c.ctx, c.v, ports.Draft{Target: "later/a", Scratch: "scratch"}, blob.Bytes([]byte("new")))
	require.NoError(c.t, err)
	require.NoError(c.t, c.v.Mkdir(c.ctx, "later", ports.Attributes{}))
	_, err = c.v.Stat(c.ctx, "later/a")
	require.ErrorIs(c.t, err, ports.ErrNotExist)
	_, err = c.v.Stat(c.ctx, "scratch")
	assert.Equal(c.t, c.v.Traits().AtomicMove, err == nil, "the scratch file is used just where moves are atomic")

	require.NoError(c.t, staged.Commit(c.ctx, ports.MustBeAbsent))
	require.NoError(c.t, staged.Discard(c.ctx))
	require.NoError(c.t, ports.Sync(c.ctx, c.v, "later"))
	c.holds(tree{"later/": "", "later/a": "new"})
}

func (c volumeCheck) commitChecksTheVersion() {
	a := ports.Draft{Target: "a"}
	c.put("a", "one")
	first := c.stat("a").Version
	require.ErrorIs(c.t, c.write(a, "lost", ports.MustBeAbsent), ports.ErrConflict)
	require.NoError(c.t, c.write(a, "two", first))
	require.ErrorIs(c.t, c.write(a, "lost", first), ports.ErrConflict)
	require.ErrorIs(c.t, c.write(ports.Draft{Target: "absent"}, "lost", first), ports.ErrConflict)
	c.put("dir/", "")
	require.ErrorIs(c.t, c.write(ports.Draft{Target: "dir"}, "lost", ports.MustBeAbsent), ports.ErrConflict)
	c.holds(tree{"a": "two", "dir/": ""})
}

func (c volumeCheck) failedWriteLeavesNothing() {
	c.put("a", "old")
	broken := errors.New("the source failed halfway")
	err := blob.Put(c.ctx, c.v, ports.Draft{Target: "a", Scratch: "scratch"}, func(_ context.Context, w io.Writer) error {
		_, err := w.Write([]byte("half"))
		return errors.Join(err, broken)
	}, c.stat("a").Version)
	require.ErrorIs(c.t, err, broken)
	c.holds(tree{"a": "old"})
}

func (c volumeCheck) openFileOutlastsItsName() {
	const count = 200_000
	c.put("a", strings.Repeat("old", count))
	file, err := c.v.Open(c.ctx, "a")
	require.NoError(c.t, err)
	defer file.Close()
	c.put("a", strings.Repeat("new", count))
	for _, offset := range []int64{0, 3 * (count - 1)} {
		data, err := blob.ReadRange(file, offset, 3)
		if !c.v.Traits().Remote || !errors.Is(err, ports.ErrConflict) {
			require.NoError(c.t, err)
			assert.Equal(c.t, "old", string(data))
		}
	}
}

func (c volumeCheck) listsAreSorted() {
	for _, name := range []string{"b", "a.txt", "Z", "a/x", "я"} {
		c.put(name, "")
	}
	entries, err := c.v.List(c.ctx, ports.Top)
	require.NoError(c.t, err)
	assert.Equal(c.t, "[{Z file} {a directory} {a.txt file} {b file} {я file}]", fmt.Sprint(entries))
	assert.Equal(c.t, ports.Directory, c.stat(ports.Top).Kind)
}

func (c volumeCheck) awkwardNames() {
	want := tree{}
	names := []string{"with space", "-dash", "100%25", "a+b&c=d#e", "[x]{y}", "..dots", "日本語", strings.Repeat("n", 200)}
	if c.v.Traits().RawNames {
		names = append(names, "\xc4\xe0", "line\nfeed", `back\slash`)
	}
	if !c.v.Traits().CaseFolding {
		names = append(names, "case", "CASE", "\u00e9", "e\u0301")
	}
	for _, name := range names {
		c.put(name, name)
		want[name] = name
	}
	c.holds(want)
}

// each returns what every operation makes of a path.
func (c volumeCheck) each(path ports.Path) map[string]error {
	c.put("spare", "")
	_, statErr := c.v.Stat(c.ctx, path)
	_, listErr := c.v.List(c.ctx, path)
	_, openErr := c.v.Open(c.ctx, path)
	outcomes := map[string]error{
		"Stat": statErr, "List": listErr, "Open": openErr,
		"Commit": c.write(ports.Draft{Target: path}, "x", ports.MustBeAbsent),
		"Mkdir":  c.v.Mkdir(c.ctx, path, ports.Attributes{}),
		"Remove": c.v.Remove(c.ctx, path),
	}
	if c.v.Traits().AtomicMove {
		outcomes["Move to"] = c.v.Move(c.ctx, "spare", path)
		outcomes["Move from"] = c.v.Move(c.ctx, path, "elsewhere")
	}
	return outcomes
}

func (c volumeCheck) refusesEach(path ports.Path, want error) {
	c.t.Helper()
	for operation, err := range c.each(path) {
		require.ErrorIs(c.t, err, want, "%s %q", operation, path)
	}
}

func (c volumeCheck) invalidPathsAreRefused() {
	c.put("dir/a", "a")
	for _, path := range []ports.Path{"", "/dir/a", "../a", "dir/../dir/a", "dir//a", "dir/", "./dir", "a\x00b"} {
		c.refusesEach(path, ports.ErrInvalidPath)
	}
	c.holds(tree{"dir/": "", "dir/a": "a", "spare": ""})
}

func (c volumeCheck) parentsAreNeverMade() {
	c.refusesEach("missing/a", ports.ErrNotExist)
	c.holds(tree{"spare": ""})
}

func (c volumeCheck) kindsAreToldApart() {
	c.put("dir/file", "x")
	c.refusesEach("dir/file/below", ports.ErrNotDir)
	_, err := c.v.Open(c.ctx, "dir")
	require.ErrorIs(c.t, err, ports.ErrNotFile)
	_, err = c.v.List(c.ctx, "dir/file")
	require.ErrorIs(c.t, err, ports.ErrNotDir)
	require.ErrorIs(c.t, c.v.Mkdir(c.ctx, "dir", ports.Attributes{}), ports.ErrExist)
	require.ErrorIs(c.t, c.v.Mkdir(c.ctx, "dir/file", ports.Attributes{}), ports.ErrExist)
}

func (c volumeCheck) moveNeverReplaces() {
	for name, content := range (tree{"a": "a", "b": "b", "dir/sub/c": "c", "dir2/d": "d", "empty/": ""}) {
		c.put(name, content)
	}
	if !c.v.Traits().AtomicMove {
		require.ErrorIs(c.t, c.v.Move(c.ctx, "a", "free"), ports.ErrUnsupported)
		return
	}
	require.ErrorIs(c.t, c.v.Move(c.ctx, "a", "b"), ports.ErrExist)
	require.ErrorIs(c.t, c.v.Move(c.ctx, "dir", "empty"), ports.ErrExist)
	require.ErrorIs(c.t, c.v.Move(c.ctx, "dir", "dir/sub/inside"), ports.ErrInvalidPath)
	require.NoError(c.t, c.v.Move(c.ctx, "dir", "empty/moved"))
	require.NoError(c.t, c.v.Move(c.ctx, "a", "A"))
	c.holds(tree{"A": "a", "b": "b", "dir2/": "", "dir2/d": "d", "empty/": "", "empty/moved/": "", "empty/moved/sub/": "", "empty/moved/sub/c": "c"})
}

func (c volumeCheck) removeIsNeverRecursive() {
	c.put("dir/a", "a")
	require.ErrorIs(c.t, c.v.Remove(c.ctx, "dir"), ports.ErrNotEmpty)
	require.NoError(c.t, c.v.Remove(c.ctx, "dir/a"))
	c.holds(tree{"dir/": ""})
	require.NoError(c.t, c.v.Remove(c.ctx, "dir"))
	require.ErrorIs(c.t, c.v.Remove(c.ctx, "dir"), ports.ErrNotExist)
	require.Error(c.t, c.v.Remove(c.ctx, ports.Top))
	c.holds(tree{})
}

func (c volumeCheck) modesAndTimesAreKept() {
	if !c.v.Traits().Modes {
		return
	}
	attributes := ports.Attributes{Mode: new(fs.FileMode(0o750)), Modified: time.Date(2001, time.February, 3, 4, 5, 6, 0, time.UTC)}
	require.NoError(c.t, c.write(ports.Draft{Target: "a", Attributes: attributes}, "one", ports.MustBeAbsent))
	assert.WithinDuration(c.t, attributes.Modified, c.stat("a").Modified, 0)
	c.put("a", "two")
	assert.Equal(c.t, *attributes.Mode, c.stat("a").Mode)
	assert.True(c.t, c.stat("a").Modified.After(attributes.Modified))
	require.NoError(c.t, c.v.Mkdir(c.ctx, "dir", attributes))
	if c.v.Traits().DirectoryModes {
		assert.Equal(c.t, *attributes.Mode, c.stat("dir").Mode)
	}
}

func (c volumeCheck) linksAreNeverFollowed() {
	c.put("dir/a", "a")
	err := ports.Symlink(c.ctx, c.v, "link", "dir")
	if errors.Is(err, ports.ErrUnsupported) {
		return
	}
	require.NoError(c.t, err)
	require.NoError(c.t, ports.Symlink(c.ctx, c.v, "alias", "dir/a"))
	require.ErrorIs(c.t, ports.Symlink(c.ctx, c.v, "alias", "dir"), ports.ErrExist)
	c.refusesEach("link/a", ports.ErrLink)
	_, err = c.v.Open(c.ctx, "alias")
	require.ErrorIs(c.t, err, ports.ErrLink)
	_, err = c.v.List(c.ctx, "link")
	require.ErrorIs(c.t, err, ports.ErrLink)
	require.ErrorIs(c.t, c.write(ports.Draft{Target: "alias"}, "x", ports.MustBeAbsent), ports.ErrConflict)
	require.NoError(c.t, c.v.Remove(c.ctx, "alias"))
	if c.v.Traits().AtomicMove {
		require.NoError(c.t, c.v.Move(c.ctx, "link", "moved"))
		c.holds(tree{"dir/": "", "dir/a": "a", "moved": "-> dir", "spare": ""})
	}
}

func (c volumeCheck) oneRacingSwapWins() {
	if !c.v.Traits().StrictSwap {
		return
	}
	c.put("a", "start")
	version := c.stat("a").Version
	var wins atomic.Int32
	var racers sync.WaitGroup
	for i := range 12 {
		racers.Go(func() {
			if c.write(ports.Draft{Target: "a", Scratch: ports.Path(fmt.Sprint("scratch", i))}, fmt.Sprint(i), version) == nil {
				wins.Add(1)
			}
		})
	}
	racers.Wait()
	assert.Equal(c.t, int32(1), wins.Load())
}

func (c volumeCheck) lockExcludes() {
	locker := ports.LockerOf(c.v)
	if locker == nil {
		assert.Zero(c.t, c.v.Traits().LockLapse, "the volume says that its lock lapses, and has none")
		return
	}
	lease, err := locker.Lock(c.ctx)
	require.NoError(c.t, err)
	impatient, cancel := context.WithTimeout(c.ctx, 20*time.Millisecond)
	defer cancel()
	_, err = locker.Lock(impatient)
	require.ErrorIs(c.t, err, context.DeadlineExceeded)
	require.NoError(c.t, lease.Check(c.ctx))
	c.holds(tree{})
	lease.Release()
	lease, err = locker.Lock(c.ctx)
	require.NoError(c.t, err)
	lease.Release()
}

func (c volumeCheck) wrapperHidesNothing() { assert.NoError(c.t, ports.CheckWrapper(c.v)) }
