//go:build linux || darwin

package osfs_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/scripthold/scripthold/adapters/osfs"
	"github.com/scripthold/scripthold/ports"
)

func TestHandlesNeverWaitOnAFIFO(t *testing.T) {
	volume, err := osfs.New(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, unix.Mkfifo(volume.HostPath("pipe"), 0o600))
	dir, err := volume.OpenDir(t.Context(), ports.Top)
	require.NoError(t, err)
	defer dir.Close()

	entries, err := dir.List(t.Context())
	require.NoError(t, err)
	require.Equal(t, []ports.Entry{{Name: "pipe", Kind: ports.Special}}, entries)
	_, err = dir.Open(t.Context(), "pipe")
	require.ErrorIs(t, err, ports.ErrNotFile)
	_, peeked := dir.(ports.Peeker).Peek(t.Context(), "pipe", make([]byte, 16))
	require.False(t, peeked)
	_, err = dir.OpenDir(t.Context(), "pipe")
	require.ErrorIs(t, err, ports.ErrNotDir)
}
