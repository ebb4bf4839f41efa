package search

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/text/pattern"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/shortlist"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
	"github.com/scripthold/scripthold/domain/workspace/walk"
	"github.com/scripthold/scripthold/ports"
)

const (
	// bufferBytes holds most files whole, and fits a core's cache.
	bufferBytes = 256 << 10
	// wholeBytes is the size above which a file is streamed. One so small never waits for memory.
	wholeBytes = 1<<20 - 1
	// keptBytes is how much a worker keeps of one file's matches.
	keptBytes = 16 << 10
)

// finding is what came of searching one file.
type finding struct {
	binary          bool
	unknownLanguage bool // under a scope
	count           int  // of matching lines, as far as the search went
	matches         []Match
	more            bool // there may be matches past those kept
	err             error
}

// searcher is one goroutine's means to search files.
type searcher struct {
	grep     *Grep
	ctx      context.Context
	scanners map[*charset.Encoding]*pattern.Scanner
	scanner  *pattern.Scanner // for text as it is typed
	// buffer is borrowed for one file at a time.
	buffer  *[bufferBytes]byte
	decoded []byte
}

// buffers are shared, so that only about one for each core is in use, and stays in its cache.
var buffers = sync.Pool{New: func() any { return new([bufferBytes]byte) }}

func (g *Grep) newSearcher(ctx context.Context) *searcher {
	return &searcher{grep: g, ctx: ctx, scanner: g.pattern.NewScanner(), scanners: map[*charset.Encoding]*pattern.Scanner{}}
}

// newWorker returns a function that judges a few files together, and then searches those that may match.
func (g *Grep) newWorker(ctx context.Context) walk.BatchWorker[finding] {
	search := g.newFileSearch(ctx)
	return func(batch []walk.Entry) func(int) finding {
		verdicts := g.shortlist.Judge(ctx, batch)
		return func(i int) finding { return search(&batch[i], verdicts[i]) }
	}
}

// newFileSearch returns a function that scans a file, and keeps its first matches.
func (g *Grep) newFileSearch(ctx context.Context) func(*walk.Entry, shortlist.Verdict) finding {
	s := g.newSearcher(ctx)
	var kept []Match
	var size int
	keep := func(m Match) bool {
		kept = append(kept, m)
		size += m.size()
		return size < keptBytes
	}
	// Matches come in clusters, so a file that follows one is not worth a peek.
	var lastMatched bool
	return func(e *walk.Entry, verdict shortlist.Verdict) finding {
		if e.Err != nil {
			return finding{err: e.Err}
		}
		if verdict == shortlist.Unfiltered && !lastMatched {
			verdict = g.peek(ctx, e)
		}
		if verdict == shortlist.Absent || verdict == shortlist.Binary {
			return finding{binary: verdict == shortlist.Binary}
		}
		kept, size = nil, 0
		found := s.search(e, keep)
		lastMatched = found.count > 0
		found.matches = kept
		found.more = size >= keptBytes
		return found
	}
}

func (g *Grep) peek(ctx context.Context, e *walk.Entry) shortlist.Verdict {
	buffer := buffers.Get().(*[bufferBytes]byte)
	defer buffers.Put(buffer)
	return g.shortlist.Peek(ctx, e, buffer[:])
}

// scan does no more for a file than it must: most are ruled out on their raw bytes.
func (s *searcher) scan(e *walk.Entry, emit func(Match) bool) finding {
	file, err := e.Open(s.ctx)
	if err != nil {
		return finding{err: err}
	}
	defer file.Close()
	s.buffer = buffers.Get().(*[bufferBytes]byte)
	defer buffers.Put(s.buffer)
	n, err := file.ReadAt(s.buffer[:], 0)
	head := s.buffer[:n]
	whole := errors.Is(err, io.EOF)
	if err != nil && !whole {
		return finding{err: err}
	}
	e.Info = ports.BriefInfo(file)
	if whole {
		s.grep.shortlist.Opened(e, head)
	} else {
		s.grep.shortlist.Opened(e, nil)
	}
	session := s.grep.session
	if session.Named() != nil && charset.SniffBOM(head) != nil {
		session = session.Naming(charset.Label{})
	}
	if s.needsWhole(e, head, whole) {
		return s.scanWhole(session, e, head, whole, emit)
	}
	named := session.Named()
	// With an encoding given, a file is text if the caller named it, or if text in that encoding looks binary.
	isText := named != nil && (e.Named || !named.ASCIICompatible())
	switch {
	case detect.IsNarrow(head) && (named == nil || named.ASCIICompatible()):
		if found, settled := s.scanUndecoded(file, head, whole, named == nil); settled {
			return found
		}
	case !isText && detect.IsBinary(head):
		return finding{binary: true}
	case whole && named == nil && !s.grep.sieve.PassesPadded(head):
		return finding{}
	}
	if whole {
		return s.scanSmall(session, e.Location, head, emit)
	}
	return s.scanLarge(session, e.Location, emit)
}

// scanUndecoded settles a file in a narrow encoding by its raw bytes, if it can.
func (s *searcher) scanUndecoded(file ports.File, head []byte, whole, detecting bool) (found finding, settled bool) {
	piece, passes, err := s.sift(file, head, whole, detecting)
	switch {
	case !passes:
		return finding{err: err}, true
	case !whole && s.provesPresence(piece):
		return finding{count: 1}, true
	case !detecting || s.grep.query.Detail.hasMatches():
	case whole:
		found.count, settled = s.countUndecoded(head)
	default:
		found.count, settled = s.countMediumUndecoded(file)
	}
	return found, settled
}

// countMediumUndecoded is [searcher.countUndecoded] for a file that is larger than the buffer.
func (s *searcher) countMediumUndecoded(file ports.File) (count int, settled bool) {
	size := ports.BriefInfo(file).Size
	if size > wholeBytes {
		return 0, false
	}
	data, err := blob.ReadRange(file, 0, size)
	if err != nil || !detect.IsNarrow(data) {
		return 0, false
	}
	return s.countUndecoded(data)
}

func (s *searcher) scanSmall(session *textfile.Session, loc workspace.Location, data []byte, emit func(Match) bool) finding {
	found, err := session.IdentifyWhole(loc, data)
	if err != nil {
		return finding{err: err}
	}
	return s.scanIdentified(session, loc, data, found, emit)
}

// scanIdentified searches all the bytes of a file, each line in its own encoding.
func (s *searcher) scanIdentified(session *textfile.Session, loc workspace.Location, data []byte, found detect.Result, emit func(Match) bool) finding {
	sections := session.DivideWhole(loc, data, found)
	start := 0
	if found.BOM {
		start = len(found.Encoding.BOM())
	}
	as := func(encoding *charset.Encoding) finding {
		read := s.newReading(session, loc, found)
		read.encoding = encoding
		return read.match(func(yield func([]byte, error) bool) { yield(read.decodeAll(data, start, sections), nil) }, emit)
	}
	best := as(found.Encoding)
	// In a file of doubtful encoding, finding the caller's word is the best evidence there is.
	for _, candidate := range found.Candidates {
		if best.count == 0 && found.Ambiguous && candidate.Encoding != found.Encoding {
			best = as(candidate.Encoding)
		}
	}
	return best
}

func (s *searcher) scanLarge(session *textfile.Session, loc workspace.Location, emit func(Match) bool) finding {
	file, err := session.OpenToSearch(loc, wholeBytes)
	if err != nil {
		return finding{err: err}
	}
	defer file.Close()
	switch {
	case file.Binary:
		return finding{binary: true}
	case file.Whole():
		return s.scanIdentified(session, file.Location, file.Bytes(), file.Result, emit)
	}
	read := s.newReading(session, loc, file.Result)
	return read.match(read.blocks(file), emit)
}

// sift puts a whole file through the sieve, and returns the first piece that passes. It overwrites
// head, unless head is the whole file.
func (s *searcher) sift(file ports.File, head []byte, whole, detecting bool) (piece []byte, passes bool, err error) {
	piece = head
	last := whole
	var offset int64
	for !s.grep.sieve.Passes(piece, whole && detecting) {
		// The head is known to be narrow, but lines in UTF-16 may come later.
		if offset > 0 && detecting && detect.HasNUL(piece) && s.grep.sieve.PassesPadded(piece) {
			break
		}
		if last {
			return nil, false, nil
		}
		offset += int64(len(piece) - shortlist.SieveOverlap)
		n, err := file.ReadAt(s.buffer[:], offset)
		last = errors.Is(err, io.EOF)
		if err != nil && !last || s.ctx.Err() != nil {
			return nil, false, cmp.Or(s.ctx.Err(), err)
		}
		piece = s.buffer[:n]
	}
	return piece, true, nil
}

// provesPresence spares a large file its decoding, if one piece of it answers whether it matches.
func (s *searcher) provesPresence(piece []byte) bool {
	if s.grep.query.Detail != Presence || shortlist.MayShift(piece) || detect.HasNUL(piece) {
		return false
	}
	// The piece's first and last lines may be incomplete.
	_, lines, _ := bytes.Cut(piece, lineFeed)
	return s.matchesASCIILine(lines[:bytes.LastIndexByte(lines, '\n')+1])
}

// countUndecoded spares a legacy file its detection where only lines of plain ASCII are
// in question, since those read the same in every encoding that it could be in.
func (s *searcher) countUndecoded(data []byte) (count int, settled bool) {
	if detect.IsSurelyUTF8(data) {
		return 0, false
	}
	if s.grep.pattern.Required() == nil {
		// Any line may match once it is decoded, so only a match can settle anything.
		if s.grep.query.Detail == Presence && s.matchesASCIILine(data) {
			return 1, true
		}
		return 0, false
	}
	settled = s.grep.sieve.Universal
	for start, end := range s.scanner.Candidates(data) {
		switch line := data[start:end]; {
		case charset.ASCIIPrefix(line) < len(line):
			settled = false
		case !s.scanner.Matches(line):
		case s.grep.query.Detail == Presence:
			return 1, true
		default:
			count++
		}
	}
	return count, settled
}

func (s *searcher) matchesASCIILine(data []byte) bool {
	for start, end := range s.scanner.Lines(data) {
		if charset.ASCIIPrefix(data[start:end]) == end-start {
			return true
		}
	}
	return false
}

// scannerFor spells the patterns as an encoding does, which matters for Vietnamese.
func (s *searcher) scannerFor(encoding *charset.Encoding) *pattern.Scanner {
	if s.scanners[encoding] == nil {
		s.scanners[encoding] = s.scanner
		query := &s.grep.query
		if p := shortlist.Respell(s.grep.pattern, encoding, query.Options, query.Patterns); p != s.grep.pattern {
			s.scanners[encoding] = p.Within(s.ctx).NewScanner()
		}
	}
	return s.scanners[encoding]
}
