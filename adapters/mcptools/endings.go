package mcptools

import (
	"context"
	"fmt"
	"strings"

	"github.com/scripthold/scripthold/domain/service/encodings"
	"github.com/scripthold/scripthold/domain/text"
)

type endingsInput struct {
	fileInput
	encoded
	Offset int `json:"offset" doc:"To skip."`
	paged
}

type endingsResult struct {
	Path              string `json:"path"`
	Style             string `json:"style"`
	TotalLines        int    `json:"totalLines"`
	LFCount           int    `json:"lfCount"`
	CRLFCount         int    `json:"crlfCount"`
	InconsistentLines []int  `json:"inconsistentLines"`
	continuation
}

func (r endingsResult) render(w *strings.Builder) {
	fmt.Fprintf(w, "%s: %s; %s, %d ending in LF and %d in CRLF.", oneLine(r.Path), r.Style, plural(r.TotalLines, "line"), r.LFCount, r.CRLFCount)
	if len(r.InconsistentLines) > 0 {
		fmt.Fprintf(w, "\nLines with the rarer ending: %v", r.InconsistentLines)
	}
	r.renderContinuation(w)
}

// longestLineNumber is the most that a line's number takes in a list.
const longestLineNumber = len("999999999,")

func (c *Catalog) detectLineEndings(ctx context.Context, in endingsInput) (endingsResult, error) {
	page := c.pager(ctx)
	page.reserve(endingsResult{Path: in.Path})
	found, err := c.Encodings.DetectLineEndings(ctx, in.Path, in.Encoding, in.Offset, max(page.left/longestLineNumber, 1))
	if err != nil {
		return endingsResult{}, err
	}
	out := endingsResult{
		Path: found.String(), Style: found.Style(), TotalLines: found.Lines, LFCount: found.LF, CRLFCount: found.CRLF,
		InconsistentLines: append([]int{}, found.Inconsistent...),
	}
	if next := in.Offset + len(found.Inconsistent); next < min(found.LF, found.CRLF) {
		out.continuation = cutAt(next)
	}
	return out, nil
}

type relineInput struct {
	fileInput
	Style string `json:"style" required:"true" enum:"lf crlf" doc:"The ending."`
	encoded
	undoOptional
}

type relineResult struct {
	Path          string `json:"path"`
	OriginalStyle string `json:"originalStyle"`
	NewStyle      string `json:"newStyle"`
	LinesChanged  int    `json:"linesChanged"`
	Changed       bool   `json:"changed"`
	changed
}

func (r relineResult) render(w *strings.Builder) {
	fmt.Fprintf(w, "%s: from %s to %s, %s changed.", oneLine(r.Path), r.OriginalStyle, r.NewStyle, plural(r.LinesChanged, "line"))
	r.renderChange(w)
}

func (c *Catalog) changeLineEndings(ctx context.Context, in relineInput) (relineResult, error) {
	request := encodings.RelineRequest{Path: in.Path, Encoding: in.Encoding, Ending: text.LF, Unrecoverable: in.Unrecoverable}
	if in.Style == "crlf" {
		request.Ending = text.CRLF
	}
	before, receipt, err := c.Encodings.ChangeLineEndings(ctx, request)
	if err != nil {
		return relineResult{}, err
	}
	out := relineResult{
		Path: before.String(), OriginalStyle: before.Style(), NewStyle: in.Style, LinesChanged: before.CRLF + before.CR,
		Changed: receipt.Changed, changed: changedBy(receipt),
	}
	if request.Ending == text.CRLF {
		out.LinesChanged = before.LF + before.Doubled + before.CR
	}
	return out, nil
}
