package osfs

import (
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

// writers watches for programs that open a file to write to it. A look at the file cannot show
// one that has opened it and not yet written. While we hold a read lease, it waits in open.
type writers struct{ leased int }

// A program that has the file open gets this long to finish its save. One that keeps it open,
// as a logger does, is not waited for.
const (
	writerPause    = 200 * time.Microsecond
	writerPatience = 100 * time.Millisecond
)

// watchWriters sees nothing where leases are not granted: on a share, or for another user's file.
func watchWriters(dir *directory, name string) writers {
	fd, err := openAt(dir.number(), name, 0)
	if err != nil {
		return writers{leased: -1}
	}
	deadline := time.Now().Add(writerPatience)
	for {
		_, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
		if err == nil {
			return writers{leased: fd}
		}
		if !errors.Is(err, unix.EAGAIN) || time.Now().After(deadline) || !isOnLocalDisk(fd) {
			unix.Close(fd)
			return writers{leased: -1}
		}
		time.Sleep(writerPause)
	}
}

// isOnLocalDisk is false on a share, which may refuse every lease as if the file were open.
func isOnLocalDisk(fd int) bool {
	var filesystem unix.Statfs_t
	return unix.Fstatfs(fd, &filesystem) == nil && keepsChangeTimes(&filesystem)
}

// waiting reports whether a program has begun to open the file for writing.
func (w writers) waiting() bool {
	if w.leased < 0 {
		return false
	}
	lease, err := unix.FcntlInt(uintptr(w.leased), unix.F_GETLEASE, 0)
	return err == nil && lease != unix.F_RDLCK
}

func (w writers) stop() {
	if w.leased < 0 {
		return
	}
	// Closing a file that has been replaced frees its blocks, and no caller need wait for that.
	var status unix.Stat_t
	replaced := unix.Fstat(w.leased, &status) == nil && status.Nlink == 0
	if !replaced || !closers.TryGo(func() error { return unix.Close(w.leased) }) {
		unix.Close(w.leased)
	}
}

// closers close files in the background. They are few, so that a change to many files piles up no threads.
var closers = func() *errgroup.Group {
	const limit = 2
	group := new(errgroup.Group)
	group.SetLimit(limit)
	return group
}()
