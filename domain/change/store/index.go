package store

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/work"
	"github.com/scripthold/scripthold/ports"
)

// Usage is what some changes take up.
type Usage struct {
	Changes int   `json:"changes"`
	Backups int   `json:"backups"`
	Pinned  int   `json:"pinned"`
	Bytes   int64 `json:"bytes"`
}

func (u *Usage) add(h head, bytes int64, sign int) {
	u.Changes += sign
	u.Backups += sign * h.Backups
	u.Pinned += sign * h.Pinned
	u.Bytes += int64(sign) * bytes
}

// These bound the index, so that its cost does not grow with the store.
const (
	maxSpent    = 64
	maxProjects = 32
)

// index holds totals, so that a change need not read every record. It covers the journal too.
// It can always be rebuilt from the records, so it is not flushed.
type index struct {
	Version int `json:"version"`
	// Next is the first unused number.
	Next int64 `json:"next"`
	All  Usage `json:"all"`
	// Kept counts each change by its weight, as if it shared nothing.
	Kept Usage `json:"kept"`
	// Projects has the projects that hold the most.
	Projects map[string]holding `json:"projects"`
	// Spent are changes that were undone lately, and are the only ones that an undo may evict.
	Spent []string `json:"spent,omitempty"`
	// Oversize are undos and restores that alone exceed the quota. They go before older changes.
	Oversize []string `json:"oversize,omitempty"`
	// Stale is set while records are being changed and the totals may not match them.
	Stale bool `json:"stale,omitempty"`

	// stored is the version of the file that it was read from, or empty once that is replaced.
	stored ports.Version
}

// holding is one project's part of the store.
type holding struct {
	Changes int64 `json:"changes"`
	Bytes   int64 `json:"bytes"`
}

// count adds a record to the totals, or with a sign of -1 takes it off. Packs count apart.
func (x *index) count(project string, h head, sign int) {
	x.All.add(h, h.Bytes, sign)
	if h.kept() {
		x.Kept.add(h, h.weight(), sign)
	}
	x.hold(project, int64(sign), int64(sign)*h.Bytes)
}

// countPacks adds the bytes of packs to the totals.
func (x *index) countPacks(project string, bytes int64) {
	x.All.Bytes += bytes
	x.hold(project, 0, bytes)
}

func (x *index) hold(project string, changes, bytes int64) {
	held := x.Projects[project]
	x.Projects[project] = holding{Changes: max(held.Changes+changes, 0), Bytes: max(held.Bytes+bytes, 0)}
}

func byBytes(h holding) int64 { return h.Bytes }

func byChanges(h holding) int64 { return h.Changes }

// ranked returns the projects, with those that hold the most first.
func (x *index) ranked(measure func(holding) int64) []string {
	keys := slices.Sorted(maps.Keys(x.Projects))
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(measure(x.Projects[b]), measure(x.Projects[a])) })
	return keys
}

// trim forgets the projects that are among the largest by neither measure, except for current.
func (x *index) trim(current string) {
	if len(x.Projects) <= maxProjects {
		return
	}
	largest := slices.Concat(x.ranked(byBytes)[:maxProjects/2], x.ranked(byChanges)[:maxProjects/2])
	maps.DeleteFunc(x.Projects, func(key string, _ holding) bool { return key != current && !slices.Contains(largest, key) })
}

// withLatest adds id to a bounded list, as its newest.
func withLatest(ids []string, id string) []string {
	ids = append(slices.DeleteFunc(ids, func(other string) bool { return other == id }), id)
	return ids[max(len(ids)-maxSpent, 0):]
}

// readIndex returns the stored index. It is Stale if it cannot be trusted.
func (s *Store) readIndex(ctx context.Context) (index, error) {
	var x index
	data, info, err := s.read(ctx, indexPath)
	if err != nil && !unusable(err) {
		return x, err
	}
	if unseal(data, &x) != nil || x.Version < FormatVersion || x.Next < 1 || x.Projects == nil {
		x = index{Stale: true}
	}
	x.stored = info.Version
	return x, refuseLater(x.Version)
}

// currentIndex returns a trustworthy index, changing nothing.
func (s *Store) currentIndex(ctx context.Context) (index, error) {
	x, err := s.readIndex(ctx)
	if err == nil && x.Stale {
		return s.rebuild(ctx, x)
	}
	return x, err
}

// survey reads record files, and visits the sound ones one at a time in any order.
func (s *Store) survey(ctx context.Context, places []place, visit func(place, head)) error {
	var visiting sync.Mutex
	return work.Each(ctx, s.width(), places, func(ctx context.Context, _ int, at place) error {
		f, err := s.readRecordFile(ctx, at)
		if unusable(err) {
			return nil
		}
		if err != nil {
			return err
		}
		visiting.Lock()
		defer visiting.Unlock()
		visit(at, f.head)
		return nil
	})
}

// rebuild counts every record. It keeps old.Next, so that no number is used twice.
func (s *Store) rebuild(ctx context.Context, old index) (index, error) {
	x := index{
		Version: FormatVersion, Next: max(old.Next, 1), Projects: map[string]holding{},
		Spent: old.Spent, Oversize: old.Oversize, stored: old.stored,
	}
	counted := map[ports.Path]bool{}
	count := func(at place, h head) {
		if counted[at.filed().path()] {
			return
		}
		counted[at.filed().path()] = true
		x.count(at.project, h, +1)
		for name, size := range h.Packs {
			if path := packsDir(at.project).Join(name); !counted[path] {
				counted[path] = true
				x.countPacks(at.project, size)
			}
		}
	}
	// A change leaves the journal without the lock. Reading the journal first misses none.
	pending, _, err := s.listJournal(ctx)
	if err == nil {
		err = s.survey(ctx, pending, count)
	}
	if err != nil {
		return index{}, err
	}
	all, err := s.listAll(ctx)
	if err != nil {
		return index{}, err
	}
	x.Next = max(x.Next, all.highest()+1, listing{records: pending}.highest()+1)
	err = s.survey(ctx, all.records, count)
	return x, err
}

// checkIndex rebuilds an index that is behind a project, as it can be after a power cut. The
// caller holds the lock.
func (s *Store) checkIndex(ctx context.Context, project string) error {
	x, err := s.readIndex(ctx)
	if err != nil {
		return err
	}
	l, err := s.listProjects(ctx, project)
	if err != nil || !x.Stale && x.Next > l.highest() {
		return err
	}
	if x, err = s.rebuild(ctx, x); err != nil {
		return err
	}
	return s.writeIndex(ctx, &x, project)
}

// writeIndex stores the index after a change to a project. The caller holds the lock.
func (s *Store) writeIndex(ctx context.Context, x *index, project string) error {
	trimmed := *x
	trimmed.Projects = maps.Clone(x.Projects)
	trimmed.trim(project)
	expected := x.stored
	x.stored = ""
	if expected == "" {
		current, err := s.volume.Stat(ctx, indexPath)
		if err != nil && !absent(err) {
			return err
		}
		expected = current.Version
	}
	content := seal(trimmed)
	if ports.Overwrite(ctx, s.volume, indexPath, content, expected) {
		return nil
	}
	draft := private(indexPath, scratchPath)
	draft.Volatile = true
	return s.put(ctx, draft, blob.Bytes(content), expected)
}

// revise runs a change to a project's records under the lock. If it is cut short, the index
// is left stale, and the next change rebuilds it.
func (s *Store) revise(ctx context.Context, project string, do func(context.Context, *index) error) error {
	return s.locked(ctx, func(ctx context.Context) error {
		x, err := s.currentIndex(ctx)
		if err != nil {
			return err
		}
		x.Stale = true
		if err := s.writeIndex(ctx, &x, project); err != nil {
			return err
		}
		x.Stale = false
		if err = do(ctx, &x); err != nil {
			var rebuildErr error
			if x, rebuildErr = s.rebuild(ctx, x); rebuildErr != nil {
				return err
			}
		}
		return errors.Join(err, s.writeIndex(ctx, &x, project))
	})
}
