package ports

import (
	"context"
	"time"
)

// Syncer is a [Volume] whose directories must be flushed to outlast a power cut.
type Syncer interface {
	Sync(ctx context.Context, dir Path) error
}

func syncerOf(v Volume) Syncer {
	if syncer, ok := v.(Syncer); ok {
		return syncer
	}
	return v.Traits().Syncer
}

// Sync makes the names in dir durable. On a volume without a [Syncer] they already are.
func Sync(ctx context.Context, v Volume, dir Path) error {
	if syncer := syncerOf(v); syncer != nil {
		return syncer.Sync(ctx, dir)
	}
	return nil
}

// Linker is a [Volume] with symbolic links.
type Linker interface {
	// Symlink fails with [ErrExist] if the name is taken.
	Symlink(ctx context.Context, path Path, target string) error
}

// Symlink creates a link, or fails with [ErrUnsupported].
func Symlink(ctx context.Context, v Volume, path Path, target string) error {
	if linker, ok := v.(Linker); ok {
		return linker.Symlink(ctx, path, target)
	}
	return ErrUnsupported
}

// Overwriter is a [Volume] that can write over a small file for less than replacing it costs. A reader
// may see the write half done, and a power cut may lose it. So it is only for a file that has a
// checksum and can be rebuilt, and whose writers take turns.
type Overwriter interface {
	// Overwrite makes content all that a file holds. It declines a file that is not at the expected
	// version, and may decline any other, which leaves [Volume.Stage] to replace it or to say why not.
	Overwrite(ctx context.Context, path Path, content []byte, expected Version) (done bool)
}

// Overwrite reports whether the volume is an [Overwriter] and has written the file.
func Overwrite(ctx context.Context, v Volume, path Path, content []byte, expected Version) (done bool) {
	overwriter, ok := v.(Overwriter)
	return ok && overwriter.Overwrite(ctx, path, content, expected)
}

// AccessChecker is a [Volume] on which the server's user may not be able to write everywhere.
type AccessChecker interface {
	// CheckWritable fails with [ErrPermission] if no name can be made in dir.
	CheckWritable(ctx context.Context, dir Path) error
}

// CheckWritable foresees a refusal to write in dir, where the volume can.
func CheckWritable(ctx context.Context, v Volume, dir Path) error {
	if checker, ok := v.(AccessChecker); ok {
		return checker.CheckWritable(ctx, dir)
	}
	return nil
}

// BirthRecorder is a [Volume] that may know when a file was created.
type BirthRecorder interface {
	Created(ctx context.Context, path Path) time.Time
}

// Created returns when path was created, or the zero time if that is not known.
func Created(ctx context.Context, v Volume, path Path) time.Time {
	if recorder, ok := v.(BirthRecorder); ok {
		return recorder.Created(ctx, path)
	}
	return time.Time{}
}

// Hosted is a [Volume] that the host's other programs can use too.
type Hosted interface {
	HostPath(path Path) string
}

// HostPath returns the absolute name by which programs know path, if they can reach it.
func HostPath(v Volume, path Path) (string, bool) {
	if hosted, ok := v.(Hosted); ok {
		return hosted.HostPath(path), true
	}
	return "", false
}
