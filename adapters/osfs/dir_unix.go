//go:build linux || darwin

package osfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/scripthold/scripthold/ports"
)

// directory is a bare descriptor. It opens only single names and never through a link,
// which confines it as [os.Root] would, in a third of the system calls.
type directory struct {
	descriptor
	top     string // the volume's directory
	path    ports.Path
	listing sync.Mutex // guards the descriptor's position
	listed  bool
	// opened stands in for the present in stamps. Being earlier, it can only withhold one.
	opened time.Time
}

// directory opens the directory at path. Where one call fails, the descent finds the reason.
func (v *Volume) directory(path ports.Path) (*directory, error) {
	if !valid(path) {
		return nil, ports.ErrInvalidPath
	}
	fd, err := openLinklessDescriptor(filepath.Join(v.dir, string(path)))
	if err != nil && !errors.Is(err, unix.ENOENT) {
		err = v.inDir("open", path, func(dir *os.Root) error {
			return withDescriptor(dir, func(parent int) error {
				fd, err = openAt(parent, ".", unix.O_DIRECTORY)
				return err
			})
		})
	}
	if err != nil {
		return nil, err
	}
	opened := newDirectory(v.dir, path)
	opened.fd.Store(int64(fd))
	return opened, nil
}

func newDirectory(top string, path ports.Path) *directory {
	return &directory{top: top, path: path, opened: time.Now()}
}

// prepareForWalk finds out whether the many calls of a walk can be made instantly.
func (d *directory) prepareForWalk() {
	const reachedByAWalk = 32
	if d.number() >= reachedByAWalk {
		ExpectManyDescriptors()
	}
	d.local = d.local || isLocal(d.number())
}

func (d *directory) List(ctx context.Context) ([]ports.Entry, error) {
	d.listing.Lock()
	defer d.listing.Unlock()
	entries, err := d.entries(ctx)
	d.listed = true
	return sorted(entries), failure("list", d.path, err)
}

func (d *directory) OpenDir(ctx context.Context, name string) (ports.Dir, error) {
	if !ports.ValidName(name) {
		return nil, failure("open", d.path, ports.ErrInvalidPath)
	}
	opened := newDirectory(d.top, d.path.Join(name))
	if err := d.openEntry(name, unix.O_DIRECTORY, &opened.descriptor); err != nil {
		return nil, d.refusal(ctx, name, err, ports.Directory, ports.ErrNotDir)
	}
	opened.prepareForWalk()
	return opened, nil
}

func (d *directory) Open(ctx context.Context, name string) (ports.File, error) {
	if !ports.ValidName(name) {
		return nil, failure("open", d.path, ports.ErrInvalidPath)
	}
	f := new(bareFile)
	if err := d.openEntry(name, 0, &f.descriptor); err != nil {
		return nil, d.refusal(ctx, name, err, ports.Regular, ports.ErrNotFile)
	}
	if err := f.examine(); err != nil {
		f.Close()
		return nil, failure("open", d.path.Join(name), err)
	}
	f.stamp = d.stampOf(name, &f.status)
	return f, nil
}

// refusal says why name could not be opened, on which systems do not agree.
func (d *directory) refusal(ctx context.Context, name string, err error, want ports.Kind, otherwise error) error {
	switch found, _ := d.Stat(ctx, name); found.Kind {
	case want, ports.Absent:
	case ports.Link:
		err = ports.ErrLink
	default:
		err = otherwise
	}
	return failure("open", d.path.Join(name), err)
}

func (d *directory) Stat(_ context.Context, name string) (ports.Info, error) {
	if !ports.ValidName(name) {
		return ports.Info{}, failure("stat", d.path, ports.ErrInvalidPath)
	}
	return d.stat(name)
}

// stat also takes ".".
func (d *directory) stat(name string) (ports.Info, error) {
	var status unix.Stat_t
	if err := d.statEntry(name, &status); err != nil {
		return ports.Info{}, failure("stat", d.path.Join(name), err)
	}
	info := describeStatus(&status)
	info.Stamp = d.stampOf(name, &status)
	if info.Kind == ports.Link {
		target := make([]byte, unix.PathMax)
		n, err := unix.Readlinkat(d.number(), name, target)
		if err != nil {
			return ports.Info{}, failure("stat", d.path.Join(name), ports.ErrConflict)
		}
		info.LinkTarget = string(target[:n])
	}
	return info, nil
}

// openBare opens a name for reading, whatever stands there.
func (d *directory) openBare(name string) (*os.File, error) {
	fd, err := openAt(d.number(), name, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), name), nil
}

// openHandle opens a regular file. It looks first, since merely opening a device can set it going.
func (d *directory) openHandle(name string, flag int) (*file, error) {
	found, err := d.stat(name)
	switch {
	case err != nil:
		return nil, err
	case found.Kind == ports.Link:
		return nil, ports.ErrLink
	case found.Kind != ports.Regular:
		return nil, ports.ErrNotFile
	}
	fd, err := openAt(d.number(), name, flag)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, ports.ErrInUse // A file server has a lease on it, and is now giving that up.
	}
	if err != nil {
		return nil, err
	}
	var status unix.Stat_t
	_, err = uninterrupted(func() (int, error) { return 0, unix.Fstat(fd, &status) })
	if err == nil && !modeOf(&status).IsRegular() {
		err = ports.ErrNotFile
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	info := describeStatus(&status)
	info.Stamp = d.stampOf(name, &status)
	return &file{File: os.NewFile(uintptr(fd), name), info: info}, nil
}

func (d *directory) mkdir(name string, mode fs.FileMode) error {
	_, err := uninterrupted(func() (int, error) { return 0, unix.Mkdirat(d.number(), name, uint32(mode)) })
	return err
}

func (d *directory) remove(name string) error {
	unlink := func(flags int) error {
		_, err := uninterrupted(func() (int, error) { return 0, unix.Unlinkat(d.number(), name, flags) })
		return err
	}
	err := unlink(0)
	if err == nil || errors.Is(err, unix.ENOENT) {
		return err
	}
	// Systems do not agree on how unlinking a directory fails.
	if dirErr := unlink(unix.AT_REMOVEDIR); !errors.Is(dirErr, unix.ENOTDIR) {
		return dirErr
	}
	return err
}

func modeOf(status *unix.Stat_t) fs.FileMode {
	mode := fs.FileMode(status.Mode) & fs.ModePerm
	for _, bit := range [...]struct {
		host uint32
		mode fs.FileMode
	}{{unix.S_ISUID, fs.ModeSetuid}, {unix.S_ISGID, fs.ModeSetgid}, {unix.S_ISVTX, fs.ModeSticky}} {
		if uint32(status.Mode)&bit.host != 0 { //nolint:unconvert // Mode is narrower on macOS.
			mode |= bit.mode
		}
	}
	switch status.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return mode
	case unix.S_IFDIR:
		return mode | fs.ModeDir
	case unix.S_IFLNK:
		return mode | fs.ModeSymlink
	}
	return mode | fs.ModeDevice
}

// describeStatus is [describe] for what the bare calls return.
func describeStatus(status *unix.Stat_t) ports.Info {
	mode := modeOf(status)
	info := ports.Info{
		Kind: ports.KindOf(mode), Size: status.Size, Mode: mode & ports.ModeBits,
		Modified: time.Unix(status.Mtim.Unix()), Accessed: time.Unix(status.Atim.Unix()),
		Owner: &ports.Owner{UID: int(status.Uid), GID: int(status.Gid)}, HardLinks: int(status.Nlink),
	}
	info.Version = version(status.Ino, info)
	return info
}
