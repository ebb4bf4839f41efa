package walk

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/scripthold/scripthold/domain/work"
)

const (
	// Even one core needs a few workers to wait on slow storage. Past a dozen, the walk is the limit.
	minWorkers, maxWorkers = 4, 12
	// window is how many batches may be under way, which bounds memory and open directories.
	// It leaves a batch for each worker on remote storage.
	window = work.Requests
	// A batch has at most this many entries, from at most this many directories.
	batchEntries, batchDirs = 32, 6
)

// batch is a few entries and, once done is closed, their results.
type batch[T any] struct {
	entries  []Entry
	dirs     []*handle
	results  []T
	panicked any
	done     chan struct{}
}

// Workers is how many goroutines should work on the entries of the walks.
func (walks Walks) Workers() int {
	if slices.ContainsFunc(walks, func(w *Walk) bool { return w.Start.Volume().Traits().Remote }) {
		return work.Requests
	}
	return min(max(work.Cores(), minWorkers), maxWorkers)
}

// InOrder works on entries with several goroutines, and yields the results in the entries' order.
// Each goroutine gets its own function from newWorker. The entries that it yields can be kept.
// It ends early and silently if ctx does.
func InOrder[T any](ctx context.Context, workers int, entries iter.Seq[Entry], newWorker func(context.Context) func(Entry) T) iter.Seq2[Entry, T] {
	return InBatches(ctx, workers, entries, func(ctx context.Context) BatchWorker[T] {
		do := newWorker(ctx)
		return func(batch []Entry) func(int) T {
			return func(i int) T { return do(batch[i]) }
		}
	})
}

// BatchWorker does what is quicker for a few entries together, and returns the rest of the work on each.
type BatchWorker[T any] func(batch []Entry) (finish func(i int) T)

// InBatches is [InOrder] for a [BatchWorker].
func InBatches[T any](ctx context.Context, workers int, entries iter.Seq[Entry], newWorker func(context.Context) BatchWorker[T]) iter.Seq2[Entry, T] {
	return func(yield func(Entry, T) bool) {
		ctx, cancel := context.WithCancel(ctx)
		p := pipeline[T]{ctx: ctx, maxWorkers: workers, newWorker: newWorker, queue: make(chan *batch[T], window+1), filling: new(batch[T])}
		defer func() {
			cancel()
			p.stop()
		}()
		for e := range entries {
			p.add(&e)
			if !p.deliver(window-1, yield) {
				return
			}
		}
		p.submit()
		p.deliver(0, yield)
	}
}

type pipeline[T any] struct {
	ctx        context.Context
	newWorker  func(context.Context) BatchWorker[T]
	maxWorkers int
	workers    sync.WaitGroup
	queue      chan *batch[T]
	filling    *batch[T]
	pending    []*batch[T]
	spent      *batch[T] // to be filled again
	submitted  int
}

func (p *pipeline[T]) add(e *Entry) {
	b := p.filling
	if len(b.dirs) == 0 || b.dirs[len(b.dirs)-1] != e.parent {
		e.parent.retain()
		b.dirs = append(b.dirs, e.parent)
	}
	if b.entries == nil {
		b.entries = make([]Entry, 0, batchEntries)
	}
	b.entries = append(b.entries, *e)
	// The first batches are small, so that a few large files are shared out too.
	if len(b.entries) >= min(batchEntries, p.submitted/8) || len(b.dirs) == batchDirs {
		p.submit()
	}
}

func (p *pipeline[T]) submit() {
	if len(p.filling.entries) == 0 {
		return
	}
	p.submitted++
	if p.submitted <= p.maxWorkers {
		p.workers.Go(func() {
			worker := p.newWorker(p.ctx)
			for b := range p.queue {
				b.run(p.ctx, worker)
			}
		})
	}
	p.filling.done = make(chan struct{})
	p.queue <- p.filling
	p.pending = append(p.pending, p.filling)
	p.filling = p.spent
	p.spent = nil
	if p.filling == nil {
		p.filling = new(batch[T])
	}
}

func (b *batch[T]) run(ctx context.Context, worker BatchWorker[T]) {
	defer close(b.done)
	defer b.release()
	defer func() { b.panicked = recover() }() // deliver raises it again, in the goroutine of the call.
	if ctx.Err() != nil {
		return
	}
	finish := worker(b.entries)
	b.results = slices.Grow(b.results, len(b.entries))
	for i := range b.entries {
		if ctx.Err() != nil {
			return
		}
		b.results = append(b.results, finish(i))
	}
}

func (b *batch[T]) release() {
	for _, dir := range b.dirs {
		dir.release()
	}
}

// deliver yields the oldest results until only keep batches are pending, and reports whether to go on.
func (p *pipeline[T]) deliver(keep int, yield func(Entry, T) bool) bool {
	for len(p.pending) > keep {
		b := p.pending[0]
		p.pending[0] = nil
		p.pending = p.pending[1:]
		<-b.done
		if b.panicked != nil {
			panic(b.panicked)
		}
		for i := range b.entries {
			b.entries[i].parent = nil // The batch has let go of its directories.
			if p.ctx.Err() != nil || !yield(b.entries[i], b.results[i]) {
				return false
			}
		}
		b.entries = b.entries[:0]
		b.dirs = b.dirs[:0]
		b.results = b.results[:0]
		p.spent = b
	}
	return true
}

func (p *pipeline[T]) stop() {
	p.filling.release()
	close(p.queue)
	p.workers.Wait()
}

// Stateless is the newWorker of work that needs no state of its own.
func Stateless[T any](work func(Entry) T) func(context.Context) func(Entry) T {
	return func(context.Context) func(Entry) T { return work }
}

// Workers is how many goroutines should work on the entries of the walk.
func (w *Walk) Workers() int { return Walks{w}.Workers() }
