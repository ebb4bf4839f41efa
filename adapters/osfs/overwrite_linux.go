package osfs

import (
	"context"
	"os"

	"github.com/scripthold/scripthold/ports"
)

var _ ports.Overwriter = (*Volume)(nil)

// maxOverwrite fits in one page of memory, which a killed process has written wholly or not at all.
const maxOverwrite = 4 << 10

// Overwrite implements [ports.Overwriter]. It declines to shorten a file, which takes a second call.
// It also declines on a share, where other machines may go on reading what they have cached.
func (v *Volume) Overwrite(_ context.Context, path ports.Path, content []byte, expected ports.Version) (done bool) {
	if len(content) > maxOverwrite {
		return false
	}
	err := v.atParent("overwrite", path, func(dir *directory, name string) error {
		target, err := dir.openHandle(name, os.O_WRONLY)
		if err != nil {
			return err
		}
		defer target.Close()
		old := target.info
		if old.Version != expected || old.HardLinks > 1 || old.Size > int64(len(content)) || !isOnLocalDisk(dir.number()) {
			return ports.ErrUnsupported
		}
		_, err = target.Write(content)
		return err
	})
	return err == nil
}
