package shortlist

import (
	"context"
	"errors"
	"io"

	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/workspace/walk"
	"github.com/scripthold/scripthold/ports"
)

// This file judges a file that has no filter by its raw bytes, if they fit in a buffer. A file that
// is not ruled out is read again by the caller, who also meets any failure.

// Peek judges an [Unfiltered] file, but only where the storage can read it for less than opening it costs.
func (l *List) Peek(ctx context.Context, e *walk.Entry, buffer []byte) Verdict {
	if l.sieve().pattern.Required() == nil {
		return Possible
	}
	data, ok := e.Peek(ctx, buffer)
	if !ok {
		return Possible
	}
	verdict := l.judgeRaw(data)
	if verdict != Possible && e.Inventory().Filling() {
		l.backlog.add(e.Location)
	}
	return verdict
}

// Sift is [List.Peek] on any local storage, for a caller who would otherwise detect the file's encoding first.
func (l *List) Sift(ctx context.Context, e walk.Entry, buffer []byte) Verdict {
	// A remote file that passes would be fetched twice.
	if l == nil || e.Named || e.Volume().Traits().Remote || !isFilterable(&e) {
		return Possible
	}
	file, err := e.Open(ctx)
	if err != nil {
		return Possible
	}
	defer file.Close()
	e.Info = ports.BriefInfo(file)
	if e.Info.Size >= int64(len(buffer)) {
		return Possible
	}
	n, err := file.ReadAt(buffer, 0)
	data := buffer[:n]
	if !errors.Is(err, io.EOF) || hasShifts(data) || l.judgeRaw(data) != Absent {
		return Possible
	}
	l.Opened(&e, data)
	return Absent
}

func (l *List) judgeRaw(data []byte) Verdict {
	narrow := detect.IsNarrow(data)
	switch {
	case narrow && !l.sieve().Passes(data, l.detecting):
		return Absent
	case !narrow && detect.IsBinary(data):
		return Binary
	}
	return Possible
}
