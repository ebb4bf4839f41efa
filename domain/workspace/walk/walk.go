// Package walk is the one way to choose files: a selection of paths, globs and ignore
// rules, a walker, and an account of what it left out.
//
// [Gather] lists a selection's files. To work on them as they are found, [Resolve] the
// selection and give [Walks.Files] or [Walk.Entries] to [InOrder].
package walk

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/gitignore"
	"github.com/scripthold/scripthold/domain/workspace/glob"
	"github.com/scripthold/scripthold/ports"
)

// Walk is one pass over a directory: depth first, with names in the order of their bytes.
// It stays out of .git and follows no link.
type Walk struct {
	Start workspace.Location
	// MaxDepth, unless it is 0, is the depth of the deepest entries.
	MaxDepth int
	// YieldOmitted makes [Walk.Entries] also yield what is ignored, protected or git's, without
	// looking into it. Such entries must not be read, and the protected ones not be named to callers.
	YieldOmitted bool
	// LeftOut grows as the walk goes on.
	LeftOut LeftOut

	include, exclude []glob.Glob
	includeIgnored   bool
	// sought, if set, keeps the walk to where this glob can match.
	sought *glob.Glob
	// counted, if set, has the directories that overlapping walks have already accounted for.
	counted places
	readers *readers
}

// New prepares a walk from start. It fails on a bad glob, and on a start that is
// neither a directory nor a regular file.
func New(start workspace.Location, filter Filter) (*Walk, error) {
	if start.Info.Kind != ports.Directory {
		if err := start.RequireFile(); err != nil {
			return nil, err
		}
	}
	include, err := newFilters(start, filter.Include, filter.FoldGlobs)
	if err != nil {
		return nil, err
	}
	exclude, err := newFilters(start, filter.Exclude, filter.FoldGlobs)
	if err != nil {
		return nil, err
	}
	return &Walk{Start: start, include: include, exclude: exclude, includeIgnored: filter.IncludeIgnored}, nil
}

// Files yields the regular files, which know only their kind. A start that is a file is
// yielded whatever the filter says. A directory that cannot be read is yielded with the
// reason, and the walk goes on. If ctx ends, so does the walk, with ctx's error.
func (w *Walk) Files(ctx context.Context) iter.Seq2[workspace.Location, error] {
	return func(yield func(workspace.Location, error) bool) {
		for e := range w.Entries(ctx) {
			if ctx.Err() == nil && e.isFileOrFailure() && !yield(e.Location, e.Err) {
				return
			}
		}
		if err := ctx.Err(); err != nil {
			yield(w.Start, fault.At(w.Start, err))
		}
	}
}

// Entries yields the start and all that passes the filter, parents first. It ends early
// and silently if ctx does.
func (w *Walk) Entries(ctx context.Context) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		start := w.start()
		if !start.IsDir() {
			yield(start)
			return
		}
		resume := w.Start.Inventory().Pause()
		defer resume()
		var rules *gitignore.Rules
		if !w.includeIgnored {
			rules = rulesAbove(ctx, w.Start)
		}
		w.readers = newReaders(w.Workers())
		defer w.readers.stop()
		w.visit(ctx, start, w.read(ctx, start, rules), yield)
	}
}

func (w *Walk) start() Entry {
	return Entry{Found: Found{Location: w.Start, Named: w.Start.Info.Kind == ports.Regular}}
}

// readAhead is how many subdirectories of a directory are read before their turn.
const readAhead = 16

// visit yields dir and what it holds, and reports whether to go on.
func (w *Walk) visit(ctx context.Context, dir Entry, l listing, yield func(Entry) bool) bool {
	defer l.handle.release()
	if dir.Depth > 0 && errors.Is(l.err, ports.ErrNotExist) {
		return true // It was removed after its parent was read.
	}
	if w.counted == nil || w.counted.add(dir.Location) {
		w.LeftOut.Add(l.leftOut)
	}
	if l.err != nil {
		dir.Err = fault.At(dir.Location, l.err)
	}
	if ctx.Err() != nil || !yield(dir) {
		return false
	}
	for _, m := range l.omitted {
		e := w.entry(&dir, l.handle, m.member)
		e.Omitted = m.why
		if !yield(e) {
			return false
		}
	}
	return w.visitMembers(ctx, &dir, &l, yield)
}

func (w *Walk) visitMembers(ctx context.Context, dir *Entry, l *listing, yield func(Entry) bool) bool {
	var ahead []func() listing
	defer func() {
		for _, unused := range ahead {
			unused().handle.release()
		}
	}()
	unread := l.members
	e := w.entry(dir, l.handle, member{})
	for _, m := range l.members {
		for ; len(unread) > 0 && len(ahead) < readAhead; unread = unread[1:] {
			if w.enters(unread[0], dir.Depth+1) {
				ahead = append(ahead, w.readSoon(ctx, w.entry(dir, l.handle, unread[0]), l.rules))
			}
		}
		w.moveTo(&e, m)
		var more bool
		if w.enters(m, e.Depth) {
			inner := ahead[0]()
			ahead = ahead[1:]
			more = w.visit(ctx, e, inner, yield)
		} else {
			more = yield(e)
		}
		if !more {
			return false
		}
	}
	return true
}

// readSoon starts to read a directory, and returns the way to wait for it.
func (w *Walk) readSoon(ctx context.Context, dir Entry, rules *gitignore.Rules) func() listing {
	return w.readers.offer(func() listing { return w.read(ctx, dir, rules) })
}

// enters reports whether m is a directory to look into.
func (w *Walk) enters(m member, depth int) bool {
	if m.kind != ports.Directory || depth == w.MaxDepth {
		return false
	}
	return w.sought == nil || w.sought.Reaches(w.relative(m))
}

// admits applies the caller's globs to a path from the start.
func (w *Walk) admits(relative string, isDir bool) bool {
	if slices.ContainsFunc(w.exclude, func(g glob.Glob) bool { return g.Matches(relative, isDir) }) {
		return false
	}
	return len(w.include) == 0 || slices.ContainsFunc(w.include, func(g glob.Glob) bool {
		if isDir {
			return g.Reaches(relative)
		}
		return g.Selects(relative)
	})
}
