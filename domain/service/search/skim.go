package search

import (
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/workspace/shortlist"
	"github.com/scripthold/scripthold/domain/workspace/walk"
)

// skim judges a file that has no filter yet by a peek at its bytes, which rules out most files for
// less than [searcher.scan] does. Any other file is then read a second time.
func (s *searcher) skim(e *walk.Entry) shortlist.Verdict {
	if s.grep.pattern.Required() == nil || s.grep.query.Multiline {
		return shortlist.Possible
	}
	buffer := buffers.Get().(*[bufferBytes]byte)
	defer buffers.Put(buffer)
	data, ok := e.Peek(s.ctx, buffer[:])
	if !ok {
		return shortlist.Possible
	}
	verdict := s.judgeBytes(data)
	if verdict != shortlist.Possible {
		s.grep.shortlist.Peeked(e)
	}
	return verdict
}

func (s *searcher) judgeBytes(data []byte) shortlist.Verdict {
	narrow := detect.IsNarrow(data)
	switch {
	case narrow && !s.grep.sieve.Passes(data, s.grep.session.Named() == nil):
		return shortlist.Absent
	case !narrow && detect.IsBinary(data):
		return shortlist.Binary
	}
	return shortlist.Possible
}
