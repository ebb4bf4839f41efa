package contract

import (
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/ports"
)

// These promises hold on all storage, through its own optional interfaces or their fallbacks.

func (c volumeCheck) oneBarrierServesManyFiles() {
	for _, count := range []int{2, 70} {
		dir := ports.Path(fmt.Sprint(count))
		require.NoError(c.t, c.v.Mkdir(c.ctx, dir, ports.Attributes{}))
		var waiting []ports.Staged
		var scratches []ports.Path
		for i := range count {
			draft := ports.Draft{Target: dir.Join(fmt.Sprint(i)), Scratch: dir.Join(fmt.Sprint("scratch", i))}
			staged, err := blob.Stage(c.ctx, c.v, ports.Unflushed(c.v, draft), blob.Bytes([]byte("new")))
			require.NoError(c.t, err)
			waiting = append(waiting, staged)
			scratches = append(scratches, draft.Scratch)
		}
		require.NoError(c.t, ports.Flush(c.ctx, c.v, scratches, nil))
		for _, staged := range waiting {
			require.NoError(c.t, staged.Commit(c.ctx, ports.MustBeAbsent))
		}
		require.NoError(c.t, ports.Flush(c.ctx, c.v, nil, []ports.Path{ports.Top, dir, "gone", dir.Join("0/below")}))
		entries, err := c.v.List(c.ctx, dir)
		require.NoError(c.t, err)
		assert.Len(c.t, entries, count)
	}
}

func (c volumeCheck) overwriteIsWholeOrNothing() {
	c.put("totals", "first")
	outdated := c.stat("totals").Version
	for _, content := range []string{"again", "a longer one", "short", "", strings.Repeat("large", 2000)} {
		c.put("totals", "before")
		assert.False(c.t, ports.Overwrite(c.ctx, c.v, "totals", []byte(content), outdated))
		c.holds(tree{"totals": "before"})
		if ports.Overwrite(c.ctx, c.v, "totals", []byte(content), c.stat("totals").Version) {
			c.holds(tree{"totals": content})
		} else {
			c.holds(tree{"totals": "before"})
		}
	}
	assert.False(c.t, ports.Overwrite(c.ctx, c.v, "missing", []byte("new"), ports.MustBeAbsent))
}

func (c volumeCheck) appendCanBeCutOff() {
	draft := ports.Draft{Target: "log", Scratch: "scratch"}
	_, err := blob.Append(c.ctx, c.v, draft, blob.Bytes([]byte("lost")))
	require.ErrorIs(c.t, err, ports.ErrNotExist)
	readOnly := ports.Attributes{Mode: new(fs.FileMode(0o444))}
	require.NoError(c.t, c.write(ports.Draft{Target: "log", Attributes: readOnly}, "one\n", ports.MustBeAbsent))
	before := c.stat("log")

	offset, err := blob.Append(c.ctx, c.v, draft, blob.Bytes([]byte("two"), []byte("\n")))
	require.NoError(c.t, err)
	assert.Equal(c.t, before.Size, offset)
	require.ErrorIs(c.t, blob.Truncate(c.ctx, c.v, draft, offset, before.Version), ports.ErrConflict)
	require.ErrorIs(c.t, blob.Truncate(c.ctx, c.v, draft, 100, c.stat("log").Version), ports.ErrConflict)
	c.holds(tree{"log": "one\ntwo\n"})

	draft.Modified = time.Date(2001, time.February, 3, 4, 5, 6, 0, time.UTC)
	require.NoError(c.t, blob.Truncate(c.ctx, c.v, draft, offset, c.stat("log").Version))
	c.holds(tree{"log": "one\n"})
	assert.Equal(c.t, before.Mode, c.stat("log").Mode)
	if c.v.Traits().Modes {
		assert.WithinDuration(c.t, draft.Modified, c.stat("log").Modified, 0)
	}
}

func (c volumeCheck) metadataCanBeGivenBack() {
	read := func(path ports.Path) ports.Metadata {
		metadata, err := ports.ReadMetadata(c.ctx, c.v, path)
		require.NoError(c.t, err)
		return metadata
	}
	c.put("dir/a", "a")
	file := c.stat("dir/a").Attributes()
	file.Metadata = read("dir/a")
	dir := c.stat("dir").Attributes()
	dir.Metadata = read("dir")

	require.NoError(c.t, c.v.Mkdir(c.ctx, "twin", dir))
	require.NoError(c.t, c.write(ports.Draft{Target: "twin/a", Attributes: file}, "a", ports.MustBeAbsent))
	c.put("twin/a", "replaced")
	assert.Equal(c.t, dir.Metadata, read("twin"))
	assert.Equal(c.t, file.Metadata, read("twin/a"))
	assert.Equal(c.t, *file.Mode, c.stat("twin/a").Mode)
}

func (c volumeCheck) identityLasts() {
	before, err := ports.Identity(c.ctx, c.v)
	require.NoError(c.t, err)
	c.put("dir/a", "a")
	after, err := ports.Identity(c.ctx, c.v)
	require.NoError(c.t, err)
	assert.Equal(c.t, before, after)
}
