package osfs_test

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/scripthold/scripthold/adapters/osfs"
	"github.com/scripthold/scripthold/ports"
)

// What is not in memory cannot be read instantly, and must be read all the same.
func TestHandlesReadWhatIsOnlyPartlyInMemory(t *testing.T) {
	volume, err := osfs.New(t.TempDir())
	require.NoError(t, err)
	name := strings.Repeat("n", 255)
	content := bytes.Repeat([]byte("0123456789abcde\n"), 1<<18)
	written, err := os.Create(volume.HostPath(ports.Path(name)))
	require.NoError(t, err)
	defer written.Close()
	_, err = written.Write(content)
	require.NoError(t, err)
	require.NoError(t, written.Sync())
	dir, err := volume.OpenDir(t.Context(), ports.Top)
	require.NoError(t, err)
	defer dir.Close()

	for _, inMemory := range []int64{int64(len(content)) / 2, 0} {
		require.NoError(t, unix.Fadvise(int(written.Fd()), inMemory, 0, unix.FADV_DONTNEED))
		file, err := dir.Open(t.Context(), name)
		require.NoError(t, err)
		read := make([]byte, len(content)+1)
		n, err := file.ReadAt(read, 0)
		require.ErrorIs(t, err, io.EOF)
		require.True(t, bytes.Equal(content, read[:n]))
		require.NoError(t, file.Close())
		require.Error(t, file.Close())
	}
	_, err = dir.Open(t.Context(), name+"n")
	require.Error(t, err, "a name that is too long must not be cut to one that exists")
}

func TestAPeekTakesNoGapInMemoryForTheEnd(t *testing.T) {
	volume, err := osfs.New(t.TempDir())
	require.NoError(t, err)
	const page = 4096
	written, err := os.Create(volume.HostPath("file"))
	require.NoError(t, err)
	defer written.Close()
	// Written in small steps, the file is cached in pieces that can be dropped one by one.
	step := bytes.Repeat([]byte("x"), page)
	for range 32 {
		_, err = written.Write(step)
		require.NoError(t, err)
	}
	_, err = written.WriteString("end")
	require.NoError(t, err)
	require.NoError(t, written.Sync())
	dir, err := volume.OpenDir(t.Context(), ports.Top)
	require.NoError(t, err)
	defer dir.Close()

	for _, inMemory := range []int64{33 * page, 16 * page, 0} {
		require.NoError(t, unix.Fadvise(int(written.Fd()), inMemory, 0, unix.FADV_DONTNEED))
		content, ok := dir.(ports.Peeker).Peek(t.Context(), "file", make([]byte, 64*page))
		if !ok {
			t.Skip("the temporary directory is not on a local filesystem")
		}
		require.Len(t, content, 32*page+len("end"))
	}
}
