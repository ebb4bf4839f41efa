package walk

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/gitignore"
	"github.com/scripthold/scripthold/domain/workspace/inventory"
	"github.com/scripthold/scripthold/ports"
)

// handle is an open directory that is closed when its last user lets go. Nil is none.
type handle struct {
	ports.Dir
	known   *inventory.Folder
	sharers atomic.Int32 // users besides the first
}

func (h *handle) retain() {
	if h != nil {
		h.sharers.Add(1)
	}
}

func (h *handle) release() {
	if h != nil && h.sharers.Add(-1) < 0 {
		h.Close()
	}
}

// listing is what a walk is to visit in one directory.
type listing struct {
	handle  *handle
	members []member
	omitted []omittedMember
	rules   *gitignore.Rules
	ignored map[ports.Path]bool
	leftOut LeftOut
	err     error
}

// member is the little that a listing keeps of an entry.
type member struct {
	path ports.Path
	kind ports.Kind
	// ordinary is what [workspace.IsOrdinary] says of its name.
	ordinary bool
}

type omittedMember struct {
	member
	why Omission
}

func (w *Walk) omit(l *listing, m member, why Omission) {
	if w.YieldOmitted {
		l.omitted = append(l.omitted, omittedMember{member: m, why: why})
	}
}

func (w *Walk) entry(dir *Entry, parent *handle, m member) Entry {
	e := Entry{Found: Found{Location: dir.At(m.path)}, Depth: dir.Depth + 1, parent: parent}
	w.moveTo(&e, m)
	return e
}

// moveTo makes e the entry of another member of its directory, for much less than a new one costs.
func (w *Walk) moveTo(e *Entry, m member) {
	e.Path = m.path
	e.Info.Kind = m.kind
	e.Relative = w.relative(m)
}

func (w *Walk) relative(m member) string {
	relative, _ := m.path.Under(w.Start.Path)
	return string(relative)
}

// read lists a directory under the ignore rules of its parent.
func (w *Walk) read(ctx context.Context, dir Entry, rules *gitignore.Rules) listing {
	opened, err := dir.openDir(ctx)
	if err != nil {
		return listing{err: err}
	}
	l := listing{handle: &handle{Dir: opened, known: dir.Inventory().Folder(dir.InventoryKey())}}
	found, err := list(ctx, dir, opened)
	if err != nil {
		l.err = err
		return l
	}
	if !w.includeIgnored {
		l.rules = rulesIn(ctx, dir.Location, rules, func(name string) bool {
			return slices.ContainsFunc(found.members, func(m member) bool { return !m.ordinary && m.path.Base() == name })
		})
		l.ignored = ignoredAmong(found, l.rules)
	}
	showsOrdinary := dir.ShowsOrdinary()
	l.members = filtered(found.members, func(m member) bool {
		if w.unsought(m) {
			return false
		}
		if m.ordinary && showsOrdinary {
			return w.visits(&l, m, workspace.Visible)
		}
		return w.visits(&l, m, dir.Sight(ports.Entry{Name: m.path.Base(), Kind: m.kind}))
	})
	return l
}

// filtered asks keep about each member once. It copies them only if one is turned away.
func filtered(members []member, keep func(member) bool) []member {
	first := slices.IndexFunc(members, func(m member) bool { return !keep(m) })
	if first < 0 {
		return members
	}
	kept := slices.Clone(members[:first])
	for _, m := range members[first+1:] {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// contents is all that one version of a directory holds, before any rule is applied.
type contents struct {
	members []member // which must not be changed
	version inventory.Version
	facts   inventory.Facts
}

var membersFact = inventory.Declare(func(members []member) (size int) {
	const memberBytes = 32
	for _, m := range members {
		size += memberBytes + len(m.path)
	}
	return size
})

// list returns the contents of a directory.
func list(ctx context.Context, dir Entry, opened ports.Dir) (contents, error) {
	var stamp ports.Stamp
	if stamper, ok := opened.(ports.Stamper); ok {
		stamp = stamper.Stamp(ctx, ".")
	}
	found := contents{version: dir.Stamped(stamp), facts: dir.FactsAt(stamp)}
	if members, ok := membersFact.Get(found.facts); ok {
		found.members = members
		return found, nil
	}
	entries, err := opened.List(ctx)
	if err != nil {
		return contents{}, err
	}
	found.members = make([]member, len(entries))
	for i, entry := range entries {
		found.members[i] = member{path: dir.Path.Join(entry.Name), kind: entry.Kind, ordinary: workspace.IsOrdinary(entry.Name)}
	}
	membersFact.Put(found.version, found.members)
	return found, nil
}

// visits reports whether the walk comes to m, and adds what it leaves out to a listing's account.
// What the caller's globs turn away is not counted.
func (w *Walk) visits(l *listing, m member, sight workspace.Sight) bool {
	if sight == workspace.Hidden {
		return false
	}
	if !m.ordinary && strings.EqualFold(m.path.Base(), gitDir) {
		w.omit(l, m, Repository)
		return false
	}
	relative := w.relative(m)
	isDir := m.kind == ports.Directory
	isLink := m.kind == ports.Link
	admitted := w.admits(relative, isDir)
	// A link whose name is not wanted may still lead to a directory of files that are.
	mayHideFiles := isLink && w.admits(relative, true)
	switch {
	case !admitted && !mayHideFiles:
	case sight == workspace.Protected:
		l.leftOut.Protected++
		w.omit(l, m, Protected)
	case l.ignored[m.path]:
		l.leftOut.Ignored++
		w.omit(l, m, Ignored)
	default:
		if isLink {
			l.leftOut.Links++
		}
		return admitted
	}
	return false
}
