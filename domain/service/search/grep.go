package search

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text/pattern"
	"github.com/scripthold/scripthold/domain/text/scope"
	"github.com/scripthold/scripthold/domain/work"
	"github.com/scripthold/scripthold/domain/workspace/shortlist"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
	"github.com/scripthold/scripthold/domain/workspace/walk"
)

// Detail is how much a search finds out about each file.
type Detail int

// The details.
const (
	Lines       Detail = iota // a match for each matching line
	Occurrences               // a match for each piece of text that matches
	Counts                    // how many lines match
	Presence                  // only that one does
)

func (d Detail) hasMatches() bool { return d == Lines || d == Occurrences }

// Query is a search through the text of files.
type Query struct {
	walk.Selection
	Patterns []string // a line may match any
	pattern.Options
	Encoding      string // for files without a byte order mark; "" to detect each one's
	Detail        Detail
	Before, After int // lines of context
	LineChars     int // where longer lines are cut; 0 for never
	// Scope keeps matches to one part of source files, and leaves out those of unknown language.
	Scope scope.Scope
	// Multiline lets a match span lines. It counts on the line where it starts.
	Multiline  bool
	ShowSymbol bool
}

// maxContext bounds Before and After.
const maxContext = 1000

// Grep is a search that is ready to run, once.
type Grep struct {
	// These grow as the search goes on.
	walk.LeftOut
	Searched int

	ctx       context.Context
	query     Query
	walks     walk.Walks
	pattern   *pattern.Pattern
	sieve     *shortlist.Sieve
	shortlist *shortlist.List
	session   *textfile.Session
	lineBytes fault.Bound
	// beyondASCII says that a pattern holds a character that is not ASCII.
	beyondASCII bool
	own         *searcher // for the goroutine that takes the hits
}

// Grep checks a query and prepares its search, which lasts as long as ctx.
func (s *Service) Grep(ctx context.Context, query Query) (*Grep, error) {
	if max(query.Before, query.After) > maxContext {
		return nil, fault.New(fault.Limit, "a match can have at most %d lines of context on each side; read the file for more", maxContext)
	}
	g := &Grep{ctx: ctx, query: query, lineBytes: s.limits.LineBytes, beyondASCII: !charset.IsASCII(strings.Join(query.Patterns, ""))}
	var err error
	if g.pattern, err = pattern.Compile(query.Options, query.Patterns...); err != nil {
		return nil, err
	}
	g.pattern = g.pattern.Within(ctx)
	if g.pattern.SpansLines() && !query.Multiline {
		err := fault.New(fault.InvalidInput, "the pattern needs a line break, but lines are matched one by one; search for one line, with context")
		return nil, fault.Suggest(err, fault.MatchAcrossLines)
	}
	if err := query.Scope.Validate(); err != nil {
		return nil, err
	}
	g.sieve = shortlist.NewSieve(g.pattern, query.Patterns)
	if g.session, err = s.opener.Begin(ctx, query.Encoding); err != nil {
		return nil, err
	}
	// Under a scope every file is looked at, to count those of unknown language.
	if query.Scope == scope.Anywhere {
		g.shortlist = shortlist.New(g.session.Named(), query.Options, query.Patterns...)
	}
	g.walks, err = walk.ResolveOrRoots(ctx, s.workspace, query.Selection)
	return g, err
}

// Hit is a file in which something matches.
type Hit struct {
	Path  string `json:"path"`
	Count int    `json:"count"` // of matching lines, with [Counts]
	// Matches, with [Lines] and [Occurrences], can be used until the next hit is asked for.
	// It reads on in the file as needed, so any number take little memory.
	Matches iter.Seq[Match] `json:"-"`
}

// Hits searches on all cores, and yields the files that match in the order of the walk.
// What cannot be read is counted as skipped. Check [Grep.Err] afterwards.
func (g *Grep) Hits(yield func(Hit) bool) {
	defer g.shortlist.Close()
	stage := work.NewStage(g.ctx, "searching files", 0)
	for e, found := range walk.InBatches(g.ctx, g.walks.Workers(), g.walks.Files(g.ctx, &g.LeftOut), g.newWorker) {
		stage.Add(1)
		more := true
		if found.count > 0 {
			var rereading error
			path := e.String()
			more = yield(Hit{Path: path, Count: found.count, Matches: g.matches(e, path, found, &rereading)})
			found.err = cmp.Or(found.err, rereading)
		}
		g.tally(e, found)
		if !more {
			return
		}
	}
}

// Matches is [Grep.Hits], but yields the matches of one file after another.
func (g *Grep) Matches(yield func(Match) bool) {
	for hit := range g.Hits {
		for m := range hit.Matches {
			if !yield(m) {
				return
			}
		}
	}
}

// Err reports whether the search was cut short by its context.
func (g *Grep) Err() error {
	if err := g.ctx.Err(); err != nil {
		return fault.New(fault.Cancelled, "the search was cancelled before it finished: %w", err)
	}
	return nil
}

func (g *Grep) tally(e walk.Entry, found finding) {
	switch {
	case found.binary:
		g.CountBinary(e.Location)
	case found.unknownLanguage:
		g.UnknownLanguage++
	case found.err == nil:
		g.Searched++
	case !e.Vanished(found.err):
		g.Skip(e.Location, fault.At(e.Location, found.err))
	}
}

// matches yields what a worker has kept, and then searches the file again for the rest,
// which may fail.
func (g *Grep) matches(e walk.Entry, path string, found finding, failure *error) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for _, m := range found.matches {
			m.Path = path
			if !yield(m) {
				return
			}
		}
		if !found.more {
			return
		}
		last := found.matches[len(found.matches)-1]
		if g.own == nil {
			g.own = g.newSearcher(g.ctx)
		}
		*failure = g.own.search(&e, func(m Match) bool {
			m.Path = path
			return m.Line < last.Line || m.Line == last.Line && m.Column <= last.Column || yield(m)
		}).err
	}
}
