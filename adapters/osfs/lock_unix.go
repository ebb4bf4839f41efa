//go:build linux || darwin

package osfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"github.com/scripthold/scripthold/ports"
)

func canonical(dir string) string { return dir }

// tryLockDir locks the directory itself, which leaves no file and needs no agreement between
// servers on where to keep one. On a filesystem that cannot do that, it locks the directory's name.
func tryLockDir(dir string, exclusive bool) (ports.Unlock, error) {
	// Without O_NONBLOCK, Go spends four calls on setting that flag and clearing it again.
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY|unix.O_DIRECTORY|unix.O_NONBLOCK))
	try := lock.TryRLock
	if exclusive {
		try = lock.TryLock
	}
	locked, err := try()
	switch {
	case locked:
		return func() { lock.Close() }, nil
	case errors.Is(err, fs.ErrPermission), errors.Is(err, fs.ErrNotExist):
		return func() {}, nil // No server can hold that directory.
	case errors.Is(err, errors.ErrUnsupported), errors.Is(err, unix.ENOLCK), errors.Is(err, unix.EBADF), errors.Is(err, unix.EINVAL):
		unlock, err := tryLockName(lockName(dir), exclusive)
		if err != nil {
			return nil, fmt.Errorf("the filesystem has no locks, and none can be kept in %s: %v", lockFiles, err) //nolint:errorlint // The cause is not about the volume.
		}
		return unlock, nil
	}
	return nil, err
}
