package ports

import (
	"context"
	"io"
	"strings"
)

// Dir is an open directory, through which its entries are reached without descending
// from the top again. Its methods are those of [Volume], for one name. It is safe for
// concurrent use until it is closed, and what it has opened outlives it.
type Dir interface {
	List(ctx context.Context) ([]Entry, error)
	Stat(ctx context.Context, name string) (Info, error)
	Open(ctx context.Context, name string) (File, error)
	OpenDir(ctx context.Context, name string) (Dir, error)
	io.Closer
}

// DirOpener is a [Volume] with handles on directories, which make walks fast.
type DirOpener interface {
	OpenDir(ctx context.Context, dir Path) (Dir, error)
}

// OpenDir opens a directory of any volume. Where there are no handles, a path that is
// no directory fails only when it is used.
func OpenDir(ctx context.Context, v Volume, dir Path) (Dir, error) {
	if opener, ok := v.(DirOpener); ok {
		return opener.OpenDir(ctx, dir)
	}
	return DirByPath(v, dir), nil
}

// Peeker is a [Dir] that can read a small file for less than opening it costs. Only storage that gives
// stamps should be one, since each file that a search peeks at is read again later, to be remembered.
type Peeker interface {
	// Peek reads all of a regular file that is smaller than buffer. It may decline any file, which
	// leaves [Dir.Open] to read it or to say why not.
	Peek(ctx context.Context, name string, buffer []byte) (content []byte, ok bool)
}

// DirByPath returns a [Dir] that reaches each entry by its path in the volume.
func DirByPath(v Volume, dir Path) Dir { return pathDir{v, dir} }

// ValidName reports whether name could be that of an entry.
func ValidName(name string) bool {
	return name != "" && name != "." && name != ".." && strings.IndexByte(name, '/') < 0 && strings.IndexByte(name, 0) < 0
}

// pathDir stands in for a handle by remembering the path.
type pathDir struct {
	volume Volume
	path   Path
}

func (d pathDir) List(ctx context.Context) ([]Entry, error) { return d.volume.List(ctx, d.path) }

func (d pathDir) Stat(ctx context.Context, name string) (Info, error) {
	if !ValidName(name) {
		return Info{}, ErrInvalidPath
	}
	return d.volume.Stat(ctx, d.path.Join(name))
}

func (d pathDir) Open(ctx context.Context, name string) (File, error) {
	if !ValidName(name) {
		return nil, ErrInvalidPath
	}
	return d.volume.Open(ctx, d.path.Join(name))
}

func (d pathDir) OpenDir(_ context.Context, name string) (Dir, error) {
	if !ValidName(name) {
		return nil, ErrInvalidPath
	}
	return pathDir{d.volume, d.path.Join(name)}, nil
}

func (pathDir) Close() error { return nil }
