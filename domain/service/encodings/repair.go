package encodings

import (
	"cmp"
	"context"
	"slices"

	"github.com/scripthold/scripthold/domain/change/commit"
	"github.com/scripthold/scripthold/domain/change/rewrite"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/encoding/mojibake"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/edit"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
	"github.com/scripthold/scripthold/domain/workspace/walk"
	"github.com/scripthold/scripthold/ports"
)

// RepairRequest restores garbled text in files and trees.
type RepairRequest struct {
	walk.Selection
	Encoding              string
	DryRun, Unrecoverable bool
}

// Cause is one way in which text was garbled.
type Cause struct {
	Layers []mojibake.Misreading `json:"-"` // outermost first
	Spans  int                   `json:"spans"`
}

// Unrepaired is a file that could not be repaired, or has lines whose text is gone for good.
type Unrepaired struct {
	Path      string `json:"path"`
	LostCount int    `json:"lostCount,omitempty"`
	LostLines []int  `json:"lostLines,omitempty"`
	Err       error  `json:"-"`
}

// Repaired is the outcome of a repair.
type Repaired struct {
	rewrite.Result
	FilesExamined   int          `json:"filesExamined"`
	UnrepairedCount int          `json:"unrepairedCount"`
	Causes          []Cause      `json:"-"`
	Unrepaired      []Unrepaired `json:"-"`
}

// repair is what becomes of one file. One with nothing to restore has no write.
type repair struct {
	lostLines []int
	causes    []Cause
	write     *commit.Write
}

// soundFiles remembers the files that have nothing to restore.
var soundFiles = rewrite.NewMemory(func(r repair) (size int, keep bool) {
	const ownBytes, lineBytes = 64, 8
	return ownBytes + lineBytes*len(r.lostLines), r.write == nil
})

// Repair undoes text that was decoded wrongly and saved again. In a tree, a file that cannot
// be repaired is listed, and the rest are.
func (s *Service) Repair(ctx context.Context, request RepairRequest) (Repaired, error) {
	session, err := s.opener.Begin(ctx, request.Encoding)
	if err != nil {
		return Repaired{}, err
	}
	session = session.ForRepair()
	r := repairer{session: session, writer: rewrite.NewWriter(session)}
	job := rewrite.Job[repair]{
		Workspace: s.workspace, Selection: request.Selection, Session: session,
		Stage: "examining", Examine: r.repair, Abort: abortIfNamed, Memory: soundFiles,
	}
	var out Repaired
	options := commit.Options{DryRun: request.DryRun, Unrecoverable: request.Unrecoverable}
	out.Result, err = job.Commit(ctx, s.committer, options, out.plan)
	return out, err
}

func abortIfNamed(failed walk.Found) error {
	if failed.Named {
		return failed.Err
	}
	return nil
}

func (r *Repaired) plan(plan *commit.Plan, files []rewrite.File[repair]) error {
	r.FilesExamined = len(files)
	for _, file := range files {
		if lost := file.Outcome.lostLines; file.Err != nil || len(lost) > 0 {
			r.UnrepairedCount++
			r.Unrepaired = append(r.Unrepaired, Unrepaired{Path: file.String(), LostCount: len(lost), LostLines: lost, Err: file.Err})
		}
		if file.Err != nil || file.Outcome.write == nil {
			continue
		}
		for _, cause := range file.Outcome.causes {
			r.Causes = withCause(r.Causes, cause)
		}
		if err := plan.Write(*file.Outcome.write); err != nil {
			return err
		}
	}
	return nil
}

func withCause(causes []Cause, cause Cause) []Cause {
	i := slices.IndexFunc(causes, func(known Cause) bool { return slices.Equal(known.Layers, cause.Layers) })
	if i < 0 {
		return append(causes, cause)
	}
	causes[i].Spans += cause.Spans
	return causes
}

// repairer decides what becomes of each file. It is safe for concurrent use.
type repairer struct {
	session *textfile.Session
	writer  *rewrite.Writer
}

// isBinaryAfterAll spots a binary file that a named encoding has made text of. In EBCDIC, text too
// has many control bytes, so there it takes a NUL.
func (r repairer) isBinaryAfterAll(data []byte) bool {
	named := r.session.Named()
	return named != nil && (named.ASCIICompatible() || detect.HasNUL(data)) && detect.IsBinary(data)
}

func (r repairer) repair(ctx context.Context, file *textfile.File, named bool) (out repair, err error) {
	if !named && r.isBinaryAfterAll(file.Bytes()) {
		return out, rewrite.ErrBinary
	}
	if err := cmp.Or(file.RequireCertain(), file.RequireWhole()); err != nil {
		return out, err
	}
	doc := file.Document()
	content := doc.Text()
	report := mojibake.Examine(content)
	for _, offset := range report.Lost {
		out.lostLines = append(out.lostLines, doc.LineNumber(offset))
	}
	if len(report.Fixes) == 0 {
		return out, nil
	}
	if err := cmp.Or(file.RequireBeyondDoubt(), file.RequireChangeable(ctx)); err != nil {
		return out, err
	}
	if !named && detect.HasControlsBesideHighBytes(content) {
		return out, fault.New(fault.Encoding, "%s has control characters among its letters, so it may be data and not garbled text; "+
			"it is repaired only if it is named itself", file.Location)
	}
	replacements := make([]text.Replacement, len(report.Fixes))
	for i, fix := range report.Fixes {
		replacements[i] = text.Replacement{Span: text.Span{Start: fix.Start, End: fix.End}, Text: fix.Text}
		out.causes = withCause(out.causes, Cause{Layers: fix.Layers, Spans: 1})
	}
	length := doc.Len()
	write, err := r.writer.Edit(file, file.Location, func(reread *text.Document) (*text.Document, error) {
		if reread.Len() != length {
			return nil, ports.ErrConflict
		}
		return edit.Replace(reread, slices.Values(replacements), r.session.FileLimit())
	})
	out.write = &write
	return out, err
}
