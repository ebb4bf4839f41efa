// Package shortlist tells which files a search need not read. For each version of a file the
// inventory keeps a small filter of the runs of four bytes in its words. A pattern's required literals
// are looked up there as every encoding would store them, so a verdict follows from the file's
// bytes alone, and holds whichever encoding its surroundings suggest.
//
// A search asks [List.Judge] before it opens a file, tells [List.Opened] of each that it does
// open, and calls [List.Close] at its end.
package shortlist

import (
	"context"
	"slices"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/text/escape"
	"github.com/scripthold/scripthold/domain/text/pattern"
	"github.com/scripthold/scripthold/domain/workspace/inventory"
	"github.com/scripthold/scripthold/domain/workspace/walk"
)

var filterFact = inventory.Declare((*filter).size)

// Verdict is what is known of a file without reading it.
type Verdict int

// The verdicts.
const (
	Possible Verdict = iota // it has to be read
	Absent                  // it is text, and no reading of it has a match
	Binary
	Unfiltered // it has no filter yet, but [List.Peek] may rule it out
)

// List judges the files of one search. It is safe for concurrent use. A nil List rules nothing out.
type List struct {
	// sought is built for the first file that has a filter, so a first search does not pay for it.
	sought func() sought
	sieve  func() *Sieve
	// detecting says that the call names no encoding.
	detecting bool
	backlog   backlog
}

// New returns the list for a search that matches any of sources in the decoded text of files.
// named is the encoding that the call gave, or nil. A search that also matches other spellings,
// such as escapes, must not have the files judged that may hold those.
func New(named *charset.Encoding, options pattern.Options, sources ...string) *List {
	if named != nil && !named.ASCIICompatible() {
		return nil
	}
	typed, err := pattern.Compile(options, sources...)
	if err != nil {
		return nil
	}
	return &List{
		sought:    sync.OnceValue(func() sought { return seek(typed, options, sources) }),
		sieve:     sync.OnceValue(func() *Sieve { return NewSieve(typed, sources) }),
		detecting: named == nil,
	}
}

// ForWord returns the list for a search for the files that hold a word.
func ForWord(word string, ignoreCase bool) *List {
	return New(nil, pattern.Options{Literal: true, IgnoreCase: ignoreCase}, word)
}

// Judge checks a batch of entries against the storage, and returns their verdicts. A file that the caller
// named is always read.
func (l *List) Judge(ctx context.Context, entries []walk.Entry) []Verdict {
	verdicts := slices.Repeat([]Verdict{Possible}, len(entries))
	if l == nil {
		return verdicts
	}
	// The filters are read once all are found, so that the processor fetches several from memory at a time.
	filters := make([]*filter, len(entries))
	for i, known := range walk.FactsOf(ctx, entries) {
		e := &entries[i]
		if e.Named {
			continue
		}
		filters[i], _ = filterFact.Get(known)
		if filters[i] == nil && isFilterable(e) {
			verdicts[i] = Unfiltered
		}
	}
	for i, f := range filters {
		if f != nil {
			verdicts[i] = l.judgeFilter(f)
		}
	}
	return verdicts
}

// isFilterable is false for a file that may have escapes, since its text is sought in the plain spelling too.
func isFilterable(e *walk.Entry) bool { return escape.KindOf(e.Path.Base()) == escape.None }

// JudgeBy is [List.Judge] for a caller that has a file's facts already. It gives [Possible] for [Unfiltered].
func (l *List) JudgeBy(known inventory.Facts) Verdict {
	f, ok := filterFact.Get(known)
	if l == nil || !ok {
		return Possible
	}
	return l.judgeFilter(f)
}

func (l *List) judgeFilter(f *filter) Verdict {
	switch {
	case f.content == opaque:
		return Possible
	case f.content == binaryData:
		return Binary
	case l.sought().mayBeIn(f):
		return Possible
	}
	return Absent
}
