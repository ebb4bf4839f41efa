package walk

import (
	"context"
	"iter"

	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/inventory"
	"github.com/scripthold/scripthold/ports"
)

// Found is something that a walk came to. Unless it is the start, it knows only its kind.
type Found struct {
	workspace.Location
	Named bool  // the caller named this very file
	Err   error // why a directory could not be read
}

// Entry is a [Found] with its place in a walk that is under way.
type Entry struct {
	Found
	Relative string // the path from the start
	Depth    int    // 0 for the start
	// Omitted is set only with [Walk.YieldOmitted].
	Omitted Omission

	// parent is open while the entry is being yielded. The start has none.
	parent *handle
}

// Omission is why a walk leaves an entry out. The zero Omission is that it does not.
type Omission uint8

// The omissions.
const (
	Ignored Omission = iota + 1
	Protected
	Repository // git's own directory
)

// IsDir reports whether e is a directory.
func (e *Entry) IsDir() bool { return e.Info.Kind == ports.Directory }

// IsFile reports whether e is a regular file.
func (e *Entry) IsFile() bool { return e.Info.Kind == ports.Regular }

func (e *Entry) isFileOrFailure() bool { return e.IsFile() || e.Err != nil }

// Open opens the file through its open directory, which is faster than by its path.
// Like [Entry.Stat], it is for use while e is being yielded, or in a worker of [InOrder].
func (e *Entry) Open(ctx context.Context) (ports.File, error) {
	if e.parent == nil {
		return e.Volume().Open(ctx, e.Path)
	}
	return e.parent.Open(ctx, e.Path.Base())
}

// Peek returns the whole of a small file, if its directory is a [ports.Peeker] and does not decline.
func (e *Entry) Peek(ctx context.Context, buffer []byte) (content []byte, ok bool) {
	if e.parent == nil {
		return nil, false
	}
	peeker, ok := e.parent.Dir.(ports.Peeker)
	if !ok {
		return nil, false
	}
	return peeker.Peek(ctx, e.Path.Base(), buffer)
}

// Stat returns what stands at e now.
func (e *Entry) Stat(ctx context.Context) (ports.Info, error) {
	if e.parent == nil {
		return e.Volume().Stat(ctx, e.Path)
	}
	return e.parent.Stat(ctx, e.Path.Base())
}

// Stamp returns the entry's stamp, or zero if it has none. It costs less than [Entry.Stat].
func (e *Entry) Stamp(ctx context.Context) ports.Stamp {
	if e.parent != nil {
		return ports.StampIn(ctx, e.parent.Dir, e.Path.Base())
	}
	now, _ := e.Refresh(ctx) // What cannot be looked at has no stamp.
	return now.Info.Stamp
}

// Facts returns what the inventory knows of the entry as it is now.
func (e *Entry) Facts(ctx context.Context) inventory.Facts {
	if e.parent == nil {
		return e.Location.Facts(ctx)
	}
	name := e.Path.Base()
	return e.parent.known.Check(name, func() ports.Stamp { return ports.StampIn(ctx, e.parent.Dir, name) })
}

// FactsOf yields the facts of some entries, by their indexes. It takes each step for a batch
// of them before the next, so that the processor fetches several records from memory at a time.
func FactsOf(ctx context.Context, entries []Entry) iter.Seq2[int, inventory.Facts] {
	return func(yield func(int, inventory.Facts) bool) {
		var last [batchEntries]inventory.Unchecked
		var stamps [batchEntries]ports.Stamp
		for start := 0; start < len(entries); start += batchEntries {
			batch := entries[start:min(start+batchEntries, len(entries))]
			for i := range batch {
				last[i] = batch[i].lastKnown()
			}
			for i := range batch {
				if last[i].Exists() {
					stamps[i] = batch[i].Stamp(ctx)
				}
			}
			for i := range batch {
				if !yield(start+i, last[i].At(stamps[i])) {
					return
				}
			}
		}
	}
}

// lastKnown has nothing for the start of a walk.
func (e *Entry) lastKnown() inventory.Unchecked {
	if e.parent == nil {
		return inventory.Unchecked{}
	}
	return e.parent.known.Last(e.Path.Base())
}

// FactsAt is [Entry.Facts] for a caller that has the entry's stamp already.
func (e *Entry) FactsAt(stamp ports.Stamp) inventory.Facts {
	if e.parent == nil {
		return e.Stamped(stamp).Facts()
	}
	return e.parent.known.Check(e.Path.Base(), func() ports.Stamp { return stamp })
}

func (e *Entry) openDir(ctx context.Context) (ports.Dir, error) {
	if e.parent == nil {
		return ports.OpenDir(ctx, e.Volume(), e.Path)
	}
	return e.parent.OpenDir(ctx, e.Path.Base())
}

// Vanished reports whether err says that e was removed after its directory was read.
func (e *Entry) Vanished(err error) bool {
	return e.Depth > 0 && fault.CodeOf(err) == fault.NotFound
}

// Only yields the entries that keep accepts.
func Only(entries iter.Seq[Entry], keep func(Entry) bool) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for e := range entries {
			if keep(e) && !yield(e) {
				return
			}
		}
	}
}
