//go:build linux || darwin

package osfs

import (
	"errors"
	"io"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/scripthold/scripthold/ports"
)

// openFlags open a name for reading, never through a link.
const openFlags = unix.O_RDONLY | unix.O_CLOEXEC | unix.O_NOFOLLOW | unix.O_NOCTTY | neverBlock

// descriptor is a file descriptor that cannot be closed twice, or used once it is closed.
type descriptor struct {
	fd atomic.Int64
	// local says that the filesystem asks no server, so that each call may first be tried instantly.
	local bool
}

func (d *descriptor) number() int { return int(d.fd.Load()) }

func (d *descriptor) Close() error {
	fd := int(d.fd.Swap(-1))
	if d.local && closeInstantly(fd) {
		return nil
	}
	return unix.Close(fd)
}

// openEntry opens a name in the directory d, and makes entry its descriptor.
func (d *descriptor) openEntry(name string, flags int, entry *descriptor) (err error) {
	var fd int
	if d.local {
		fd, entry.local = openInstantly(d.number(), name, flags|openFlags)
	}
	if !entry.local {
		fd, err = openAt(d.number(), name, flags)
	}
	entry.fd.Store(int64(fd))
	return err
}

// statSelf describes what d has open.
func (d *descriptor) statSelf(status *unix.Stat_t) error {
	if d.local && statInstantly(d.number(), status) {
		return nil
	}
	_, err := uninterrupted(func() (int, error) { return 0, unix.Fstat(d.number(), status) })
	return err
}

// statEntry describes a name in the directory d, and follows no link.
func (d *descriptor) statEntry(name string, status *unix.Stat_t) error {
	_, err := uninterrupted(func() (int, error) { return 0, unix.Fstatat(d.number(), name, status, unix.AT_SYMLINK_NOFOLLOW) })
	return err
}

// glanceAtEntry is statEntry for a stamp. If a network share is mounted at the name, the answer may be
// an old one, but a share gets no stamp.
func (d *descriptor) glanceAtEntry(name string, status *unix.Stat_t) error {
	if d.local && statAtInstantly(d.number(), name, status) {
		return nil
	}
	return d.statEntry(name, status)
}

// readSome fills some of p, which must not be empty.
func (d *descriptor) readSome(p []byte, offset int64) (int, error) {
	if d.local {
		if n, done := readInstantly(d.number(), p, offset); done {
			return n, nil
		}
	}
	return uninterrupted(func() (int, error) { return unix.Pread(d.number(), p, offset) })
}

func openAt(dir int, name string, flags int) (int, error) {
	return uninterrupted(func() (int, error) { return unix.Openat(dir, name, flags|openFlags, 0) })
}

// uninterrupted repeats a call that a signal cut short, as happens on network filesystems.
func uninterrupted(call func() (int, error)) (int, error) {
	for {
		if n, err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return n, err
		}
	}
}

// bareFile spares a walk what an [os.File] costs: a finalizer and a try at the poller.
type bareFile struct {
	descriptor
	status unix.Stat_t
	stamp  ports.Stamp
}

// examine fills in the status, and refuses what is not a regular file.
func (f *bareFile) examine() error {
	err := f.statSelf(&f.status)
	if err == nil && !modeOf(&f.status).IsRegular() {
		return ports.ErrNotFile
	}
	return err
}

func (f *bareFile) Info() ports.Info {
	info := describeStatus(&f.status)
	info.Stamp = f.stamp
	return info
}

// Brief implements [ports.Briefer].
func (f *bareFile) Brief() (size int64, stamp ports.Stamp) { return f.status.Size, f.stamp }

func (f *bareFile) ReadAt(p []byte, offset int64) (total int, err error) {
	for total < len(p) {
		n, err := f.readSome(p[total:], offset+int64(total))
		if err != nil {
			return total, err
		}
		// A short read that stops at the known size needs no second call to prove the end.
		total += n
		if n == 0 || total < len(p) && offset+int64(total) == f.status.Size {
			return total, io.EOF
		}
	}
	return total, nil
}
