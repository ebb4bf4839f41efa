package inventory

import (
	"sync"
	"sync/atomic"

	"github.com/scripthold/scripthold/ports"
)

// Folder has the records of one directory's entries. A nil Folder has none.
type Folder struct {
	// mu is taken after the inventory's own lock, which every writer holds.
	mu      sync.RWMutex
	records map[string]*record // by name
}

// record is the facts of one version of a file. It is replaced to add one.
type record struct {
	stamp  ports.Stamp
	values []value
	used   atomic.Bool // since the last sweep
}

// Rough sizes of the inventory's own structures: a folder, a record with its slot, and a value.
const folderBytes, recordBytes, valueBytes = 256, 96, 32

func (r *record) size(dir Key, name string) int64 {
	if r == nil {
		return 0
	}
	size := recordBytes + len(dir.Path) + len(name)
	for _, v := range r.values {
		size += valueBytes + v.size
	}
	return int64(size)
}

// Check is [Inventory.Check] for the entry of a name.
func (f *Folder) Check(name string, stamp func() ports.Stamp) Facts {
	last := f.Last(name)
	if !last.Exists() {
		return Facts{}
	}
	return last.At(stamp())
}

// Unchecked is what was last known of a file, which may have changed since.
type Unchecked struct{ record *record }

// Last returns what was last known of the entry of a name.
func (f *Folder) Last(name string) Unchecked { return Unchecked{f.get(name)} }

// Exists reports whether there is anything to check.
func (u Unchecked) Exists() bool { return u.record != nil }

// At returns the facts, if they were learnt at this stamp.
func (u Unchecked) At(stamp ports.Stamp) Facts {
	r := u.record
	if r == nil || r.stamp != stamp {
		return Facts{}
	}
	if !r.used.Load() {
		r.used.Store(true)
	}
	return Facts{values: r.values}
}

func (f *Folder) get(name string) *record {
	if f == nil {
		return nil
	}
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.records[name]
}

func (f *Folder) set(name string, r *record) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.records[name] = r
}

// dropUnused drops the records that nobody has used since it was last called, and returns their size.
func (f *Folder) dropUnused(dir Key) (freed int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for name, r := range f.records {
		if !r.used.Swap(false) {
			freed += r.size(dir, name)
			delete(f.records, name)
		}
	}
	return freed
}
