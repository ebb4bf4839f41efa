package contract

import (
	"io"
	"strconv"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/ports"
)

// The promises of [ports.Dir], whether the volume has handles or [ports.OpenDir] stands in.

func (c volumeCheck) openDir(path ports.Path) ports.Dir {
	c.t.Helper()
	dir, err := ports.OpenDir(c.ctx, c.v, path)
	require.NoError(c.t, err)
	c.t.Cleanup(func() { dir.Close() })
	return dir
}

// enter lists a subdirectory, since opening alone need not look at it.
func (c volumeCheck) enter(dir ports.Dir, name string) ([]ports.Entry, error) {
	inner, err := dir.OpenDir(c.ctx, name)
	if err != nil {
		return nil, err
	}
	defer inner.Close()
	return inner.List(c.ctx)
}

func (c volumeCheck) handlesAgreeWithPaths() {
	for _, name := range []string{"d/b", "d/B2", "d/a/x", "d/я"} {
		c.put(name, "content")
	}
	dir := c.openDir("d")
	want, err := c.v.List(c.ctx, "d")
	require.NoError(c.t, err)
	for range 2 {
		got, err := dir.List(c.ctx)
		require.NoError(c.t, err)
		assert.Equal(c.t, want, got)
	}
	inner, err := c.enter(dir, "a")
	require.NoError(c.t, err)
	assert.Equal(c.t, []ports.Entry{{Name: "x", Kind: ports.Regular}}, inner)

	info, err := dir.Stat(c.ctx, "b")
	require.NoError(c.t, err)
	info.Stamp = ports.Stamp{}
	assert.Equal(c.t, c.stat("d/b"), info)
	file, err := dir.Open(c.ctx, "b")
	require.NoError(c.t, err)
	defer file.Close()
	require.NoError(c.t, dir.Close())
	assert.Equal(c.t, info.Version, file.Info().Version)
	part, err := blob.ReadRange(file, 1, 3)
	require.NoError(c.t, err)
	assert.Equal(c.t, "ont", string(part))
	n, err := file.ReadAt(make([]byte, 100), 2)
	assert.Equal(c.t, len("ntent"), n)
	assert.ErrorIs(c.t, err, io.EOF)
}

// peekGivesAllOrNothing tries sizes on both sides of a sector, a page and the buffer.
func (c volumeCheck) peekGivesAllOrNothing() {
	const bufferBytes = 9000
	c.put("d/inner/secret", "secret")
	peeker, ok := c.openDir("d").(ports.Peeker)
	if !ok {
		c.t.Skip("this storage does not peek")
	}
	buffer := make([]byte, bufferBytes)
	for _, size := range []int{0, 1, 511, 512, 4096, 4097, bufferBytes - 1, bufferBytes, bufferBytes + 1} {
		name := strconv.Itoa(size)
		want := strings.Repeat("x", size)
		c.put("d/"+name, want)
		if content, ok := peeker.Peek(c.ctx, name, buffer); ok {
			assert.Equal(c.t, want, string(content))
		}
	}
	_ = ports.Symlink(c.ctx, c.v, "d/link", "inner/secret") // Without links, the name is merely missing.
	for _, name := range []string{"link", "inner", "inner/secret", "../d/1", "1\x00", "missing", ""} {
		_, ok := peeker.Peek(c.ctx, name, buffer)
		assert.False(c.t, ok, "%q", name)
	}
}

func (c volumeCheck) handlesTakeOnlyNames() {
	c.put("d/a/x", "")
	c.put("d/f", "")
	dir := c.openDir("d")
	for name, want := range map[string]error{
		"": ports.ErrInvalidPath, ".": ports.ErrInvalidPath, "..": ports.ErrInvalidPath, "a/x": ports.ErrInvalidPath,
		"../d": ports.ErrInvalidPath, "/": ports.ErrInvalidPath, "f\x00": ports.ErrInvalidPath, "missing": ports.ErrNotExist,
	} {
		_, statErr := dir.Stat(c.ctx, name)
		_, openErr := dir.Open(c.ctx, name)
		_, enterErr := c.enter(dir, name)
		for _, err := range []error{statErr, openErr, enterErr} {
			require.ErrorIs(c.t, err, want, "%q", name)
		}
	}
	_, err := dir.Open(c.ctx, "a")
	require.ErrorIs(c.t, err, ports.ErrNotFile)
	_, err = c.enter(dir, "f")
	assert.ErrorIs(c.t, err, ports.ErrNotDir)
}

func (c volumeCheck) handlesFollowNoLinks() {
	c.put("d/own", "")
	c.put("other/secret", "")
	if err := ports.Symlink(c.ctx, c.v, "d/file", "own"); err != nil {
		c.t.Skip("this storage makes no links: ", err)
	}
	require.NoError(c.t, ports.Symlink(c.ctx, c.v, "d/dir", "../other"))
	dir := c.openDir("d")
	_, err := dir.Open(c.ctx, "file")
	require.ErrorIs(c.t, err, ports.ErrLink)
	_, err = c.enter(dir, "dir")
	require.ErrorIs(c.t, err, ports.ErrLink)
	info, err := dir.Stat(c.ctx, "file")
	require.NoError(c.t, err)
	assert.Equal(c.t, "own", info.LinkTarget)

	if c.v.Move(c.ctx, "d", "moved") != nil {
		return // Windows keeps an open directory in its place.
	}
	require.NoError(c.t, ports.Symlink(c.ctx, c.v, "d", "other"))
	_, err = dir.Open(c.ctx, "secret")
	assert.Error(c.t, err, "a link that took the directory's place was followed")
}
