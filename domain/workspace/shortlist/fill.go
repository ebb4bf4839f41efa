package shortlist

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/walk"
	"github.com/scripthold/scripthold/ports"
)

const (
	// pieceBytes is how much of a file is read in one step.
	pieceBytes = 256 << 10
	// maxFileBytes is the size above which a file would set nearly all bits of its filter.
	maxFileBytes = 64 << 20
)

// backlog is the files that a search had to read for want of a filter.
type backlog struct {
	mu    sync.Mutex
	roots []rootBacklog
}

type rootBacklog struct {
	top   workspace.Location
	paths []ports.Path
}

// Opened says that the search has opened a file, whose Info e has. whole is its content,
// or nil if that is not at hand. The file gets a filter if it has none.
func (l *List) Opened(e *walk.Entry, whole []byte) {
	// Where the search waits on a network, a filter costs it less than a second fetch would.
	if !e.Volume().Traits().Remote {
		whole = nil
	}
	l.provide(e, whole)
}

// Reopened is [List.Opened] for a file that an earlier search has read too. The background has not
// kept up with the calls then, so the filter is made at once if the content is at hand.
func (l *List) Reopened(e *walk.Entry, whole []byte) { l.provide(e, whole) }

// provide gives a file the filter that it lacks: now if whole is its content, and later if whole is nil.
func (l *List) provide(e *walk.Entry, whole []byte) {
	version := e.Stamped(e.Info.Stamp)
	if l == nil || !version.Keepable() || !e.Inventory().Filling() || !isFilterable(e) {
		return
	}
	if _, known := filterFact.Get(e.FactsAt(e.Info.Stamp)); known {
		return
	}
	if whole != nil {
		filterFact.Put(version, filterOf(whole, int64(len(whole))))
		return
	}
	l.backlog.add(e.Location)
}

func (b *backlog) add(loc workspace.Location) {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.IndexFunc(b.roots, func(r rootBacklog) bool { return r.top.SameVolume(loc) })
	if i < 0 {
		i = len(b.roots)
		b.roots = append(b.roots, rootBacklog{top: loc.At(ports.Top)})
	}
	root := &b.roots[i]
	if len(root.paths) == cap(root.paths) {
		root.paths = slices.Grow(root.paths, len(root.paths)) // append alone would copy them twice as often.
	}
	root.paths = append(root.paths, loc.Path)
}

// Close leaves the making of the missing filters to the background.
func (l *List) Close() {
	if l == nil {
		return
	}
	l.backlog.mu.Lock()
	defer l.backlog.mu.Unlock()
	for _, root := range l.backlog.roots {
		root.top.Inventory().Later(root.fill)
	}
	l.backlog.roots = nil
}

func (r rootBacklog) fill(ctx context.Context, proceed func() bool) {
	slices.Sort(r.paths)
	f := filler{ctx: ctx, proceed: proceed, buffer: make([]byte, pieceBytes)}
	for _, paths := range runsOfSiblings(r.paths) {
		if !proceed() {
			return
		}
		f.fillSiblings(r.top, paths)
	}
}

// runsOfSiblings cuts paths into runs that lie in one directory.
func runsOfSiblings(paths []ports.Path) (runs [][]ports.Path) {
	start := 0
	for i, path := range paths {
		if i+1 == len(paths) || paths[i+1].Dir() != path.Dir() {
			runs = append(runs, paths[start:i+1])
			start = i + 1
		}
	}
	return runs
}

// filler makes filters. What it cannot read gets none, and is left to the searches.
type filler struct {
	ctx     context.Context
	proceed func() bool
	buffer  []byte
}

func (f filler) fillSiblings(top workspace.Location, paths []ports.Path) {
	dir, err := ports.OpenDir(f.ctx, top.Volume(), paths[0].Dir())
	if err != nil {
		return
	}
	defer dir.Close()
	for _, path := range paths {
		if !f.proceed() {
			return
		}
		f.fillOne(dir, top.At(path))
	}
}

// fillOne does not pause while the file is open, which could keep Windows from replacing it.
func (f filler) fillOne(dir ports.Dir, loc workspace.Location) {
	file, err := dir.Open(f.ctx, loc.Path.Base())
	if err != nil {
		return
	}
	defer file.Close()
	info := ports.BriefInfo(file)
	version := loc.Stamped(info.Stamp)
	if _, known := filterFact.Get(version.Facts()); known || !version.Keepable() {
		return
	}
	if made, err := f.read(file, info.Size); err == nil {
		filterFact.Put(version, made)
	}
}

func (f filler) read(file ports.File, size int64) (made *filter, err error) {
	for offset := int64(0); f.ctx.Err() == nil; offset += pieceBytes - (runBytes - 1) {
		n, err := file.ReadAt(f.buffer, offset)
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return nil, err
		}
		if offset == 0 {
			made = filterOf(f.buffer[:n], size)
		} else {
			made.add(f.buffer[:n])
		}
		switch {
		case last || !made.growing():
			return made, nil
		case max(size, offset) > maxFileBytes:
			return &filter{content: opaque}, nil
		}
	}
	return nil, f.ctx.Err()
}
