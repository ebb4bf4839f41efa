package osfs_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pkg/xattr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/ports"
	"github.com/scripthold/scripthold/test/harness"
)

const accessACL, defaultACL = "system.posix_acl_access", "system.posix_acl_default"

// grant sets a list that lets in the owner and one other user, and not the group.
func grant(t *testing.T, path, list string, user uint32) {
	type entry struct {
		Tag, Rights uint16
		ID          uint32
	}
	const nobody = ^uint32(0)
	entries := []entry{{0x01, 7, nobody}, {0x02, 6, user}, {0x04, 0, nobody}, {0x10, 6, nobody}, {0x20, 0, nobody}}
	value, err := binary.Append([]byte{2, 0, 0, 0}, binary.LittleEndian, entries)
	require.NoError(t, err)
	if err := errors.Join(xattr.Set(path, list, value), xattr.Set(path, "user.note", []byte("\xff&="))); err != nil {
		t.Skip("no access lists or extended attributes here:", err)
	}
}

// access returns the mode and the extended attributes of path.
func access(t *testing.T, path string) map[string]string {
	found, err := os.Stat(path)
	require.NoError(t, err)
	all := map[string]string{"mode": found.Mode().String()}
	names, err := xattr.List(path)
	require.NoError(t, err)
	for _, name := range names {
		value, err := xattr.Get(path, name)
		require.NoError(t, err)
		all[name] = string(value)
	}
	return all
}

func TestMetadataOverridesWhatADirectoryHandsDown(t *testing.T) {
	disk := open(t, t.TempDir())
	volume := wrapped{disk}
	for _, name := range []string{"listed", "plain", "listed-dir/", "plain-dir/", "shared/"} {
		harness.Put(t, volume, name, "", nil)
	}
	grant(t, disk.HostPath("listed"), accessACL, 1001)
	grant(t, disk.HostPath("listed-dir"), accessACL, 1002)
	grant(t, disk.HostPath("listed-dir"), defaultACL, 1003)
	grant(t, disk.HostPath("shared"), defaultACL, 1004)

	for _, original := range []ports.Path{"listed", "plain", "listed-dir", "plain-dir"} {
		info, err := volume.Stat(t.Context(), original)
		require.NoError(t, err)
		attributes := info.Attributes()
		attributes.Metadata, err = ports.ReadMetadata(t.Context(), volume, original)
		require.NoError(t, err)
		twin := "shared/" + original
		if info.Kind == ports.Directory {
			require.NoError(t, volume.Mkdir(t.Context(), twin, attributes))
		} else {
			draft := ports.Draft{Target: twin, Scratch: "shared/scratch", Attributes: attributes}
			require.NoError(t, blob.Put(t.Context(), volume, draft, blob.Bytes(), ports.MustBeAbsent))
			harness.Put(t, volume, string(twin), "replaced", nil)
		}
		assert.Equal(t, access(t, disk.HostPath(original)), access(t, disk.HostPath(twin)), original)
	}
}

func TestAnAccessListThatCannotBeSetLetsOnlyTheOwnerIn(t *testing.T) {
	volume := open(t, t.TempDir())
	for i, metadata := range []ports.Metadata{ports.UnknownMetadata, "windows?security=D", "linux?" + accessACL + "=damaged"} {
		attributes := ports.Attributes{Mode: new(fs.FileMode(0o664)), Metadata: metadata}
		draft := ports.Draft{Target: ports.Path(fmt.Sprint(i)), Scratch: "scratch", Attributes: attributes}
		require.NoError(t, blob.Put(t.Context(), volume, draft, blob.Bytes(), ports.MustBeAbsent))
		assert.Equal(t, "-rw-------", access(t, volume.HostPath(draft.Target))["mode"], metadata)
	}
}

func TestSavesThatRaceWithCommitsAreNotLost(t *testing.T) {
	volume := open(t, t.TempDir())
	harness.Put(t, volume, "a", "", nil)
	const saves = 400
	var finished atomic.Bool
	var editor sync.WaitGroup
	editor.Go(func() {
		defer finished.Store(true)
		for range saves {
			file, err := os.OpenFile(volume.HostPath("a"), os.O_WRONLY|os.O_APPEND, 0)
			if assert.NoError(t, err) {
				_, err = file.WriteString("s")
				assert.NoError(t, errors.Join(err, file.Close()))
			}
			time.Sleep(200 * time.Microsecond)
		}
	})
	commits := 0
	for !finished.Load() {
		old, info, err := blob.Read(t.Context(), volume, "a", 1<<20)
		if err == nil {
			draft := ports.Draft{Target: "a", Scratch: "scratch", Volatile: true}
			err = blob.Put(t.Context(), volume, draft, blob.Bytes(old, []byte("c")), info.Version)
		}
		if err == nil {
			commits++
		} else {
			require.ErrorIs(t, err, ports.ErrConflict)
		}
	}
	editor.Wait()
	content := harness.Tree(t, volume)["a"]
	// Nothing shows a program that the kernel suspends inside open for the whole of a commit.
	const suspended = 1
	assert.InDelta(t, saves, strings.Count(content, "s"), suspended)
	assert.Equal(t, commits, strings.Count(content, "c"))
}

func TestOverwriteSparesOtherHardLinks(t *testing.T) {
	volume := open(t, t.TempDir())
	harness.Put(t, volume, "index", "old", nil)
	require.NoError(t, os.Link(volume.HostPath("index"), volume.HostPath("copy")))
	info, err := volume.Stat(t.Context(), "index")
	require.NoError(t, err)
	assert.False(t, volume.Overwrite(t.Context(), "index", []byte("new"), info.Version))
	assert.Equal(t, "old", harness.Tree(t, volume)["copy"])
}

// BenchmarkReplaceMany replaces 2,000 small files with a barrier before and after their commits.
func BenchmarkReplaceMany(b *testing.B) {
	volume := harness.OnDisk(b)
	var drafts []ports.Draft
	var scratches, dirs []ports.Path
	for i := range 2000 {
		target := ports.Path(fmt.Sprintf("d%d/%d", i%40, i))
		harness.Put(b, volume, string(target), "old", nil)
		drafts = append(drafts, ports.Unflushed(volume, ports.Draft{Target: target, Scratch: target + ".new"}))
		scratches = append(scratches, target+".new")
		if i < 40 {
			dirs = append(dirs, target.Dir())
		}
	}
	content := blob.Bytes(make([]byte, 3000))
	for b.Loop() {
		var waiting []ports.Staged
		for _, draft := range drafts {
			staged, err := blob.Stage(b.Context(), volume, draft, content)
			require.NoError(b, err)
			waiting = append(waiting, staged)
		}
		require.NoError(b, ports.Flush(b.Context(), volume, scratches, nil))
		for i, staged := range waiting {
			old, err := volume.Stat(b.Context(), drafts[i].Target)
			require.NoError(b, err)
			require.NoError(b, staged.Commit(b.Context(), old.Version))
		}
		require.NoError(b, ports.Flush(b.Context(), volume, nil, dirs))
	}
}
