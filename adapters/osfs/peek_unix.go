//go:build linux || darwin

package osfs

import (
	"context"
	"errors"
	"io"

	"github.com/scripthold/scripthold/ports"
)

// sectorBytes divides the size of every block and page.
const sectorBytes = 512

// Peek implements [ports.Peeker].
func (d *directory) Peek(_ context.Context, name string, buffer []byte) (content []byte, ok bool) {
	var f bareFile
	if !d.local || len(buffer) == 0 || !ports.ValidName(name) || d.openEntry(name, 0, &f.descriptor) != nil {
		return nil, false
	}
	defer f.Close()
	if f.local {
		// A read that misses the cache stops at a multiple of the sector size, and a block device has such
		// a size. So a read that stops elsewhere has met the end of a file, and need not ask for its size.
		n, done := readInstantly(f.number(), buffer, 0)
		if done && n < len(buffer) && n%sectorBytes != 0 {
			return buffer[:n], true
		}
	}
	if f.examine() != nil || f.status.Size >= int64(len(buffer)) {
		return nil, false
	}
	n, err := f.ReadAt(buffer, 0)
	return buffer[:n], errors.Is(err, io.EOF)
}
