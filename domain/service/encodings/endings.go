package encodings

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/scripthold/scripthold/domain/change/commit"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
)

// LineEndings is how a file's lines end.
type LineEndings struct {
	workspace.Location
	text.Survey
	// Inconsistent are some of the lines that have the rarer ending.
	Inconsistent []int
	// Doubled counts the lines that end in CR CR LF. It is set only by a change.
	Doubled int
	// CR counts the lines of a classic Mac file, which has no other endings.
	CR int
}

// Style names the endings in use.
func (e LineEndings) Style() string {
	if e.CR > 0 {
		return "cr"
	}
	return e.Survey.Style()
}

// rarer returns the ending that fewer lines of a mixed file have.
func rarer(endings text.Endings) string {
	if endings.CRLF < endings.LF {
		return text.CRLF
	}
	return text.LF
}

// survey counts the endings of a text file. Doubt between code pages does not matter to them.
func survey(ctx context.Context, file *textfile.File) (LineEndings, error) {
	if err := textfile.RequireText(file.Location, file.Result); err != nil {
		return LineEndings{}, err
	}
	counted, err := file.Legible().Survey(ctx)
	found := LineEndings{Location: file.Location, Survey: counted}
	if counted.LF+counted.CRLF == 0 && file.Encoding.ASCIICompatible() && file.EndsLinesInCR() {
		found.CR = bytes.Count(file.Bytes(), []byte{'\r'})
	}
	return found, fault.At(file.Location, err)
}

// DetectLineEndings counts a file's line endings, and lists up to limit of the odd ones after the first skip.
func (s *Service) DetectLineEndings(ctx context.Context, path, encoding string, skip, limit int) (LineEndings, error) {
	file, err := s.opener.OpenPath(ctx, s.workspace, path, encoding, workspace.Read)
	if err != nil {
		return LineEndings{}, err
	}
	defer file.Close()
	found, err := survey(ctx, file)
	if err != nil || min(found.LF, found.CRLF) == 0 {
		return found, err
	}
	err = file.Legible().LinesEndingIn(ctx, rarer(found.Endings), func(line int) bool {
		skip--
		if skip < 0 {
			found.Inconsistent = append(found.Inconsistent, line)
		}
		return len(found.Inconsistent) < limit
	})
	return found, fault.At(file.Location, err)
}

func countDoubled(ctx context.Context, stream text.Stream) (lines int, err error) {
	cr := stream.Encoding.CR()
	twice := slices.Concat(cr, cr)
	for piece, err := range stream.Pieces(ctx) {
		if err != nil {
			return 0, err
		}
		if piece.Ends && bytes.HasSuffix(piece.Raw[:len(piece.Raw)-len(cr)], twice) {
			lines++
		}
	}
	return lines, nil
}

func replacingCRs(ending string) textfile.Transform {
	return func(ctx context.Context, from text.Stream, to io.Writer) error {
		for chunk, err := range from.Chunks(ctx, from.Start) {
			if err == nil {
				_, err = to.Write(bytes.ReplaceAll(chunk, []byte{'\r'}, []byte(ending)))
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// RelineRequest gives every line of a file one ending.
type RelineRequest struct {
	Path, Encoding string
	Ending         string // [text.LF] or [text.CRLF]
	Unrecoverable  bool
}

// ChangeLineEndings changes a file's line endings and no other byte. It returns them as they were.
func (s *Service) ChangeLineEndings(ctx context.Context, request RelineRequest) (before LineEndings, receipt commit.Receipt, err error) {
	options := commit.Options{Unrecoverable: request.Unrecoverable}
	receipt, err = s.committer.Commit(ctx, options, func(plan *commit.Plan) error {
		file, err := s.opener.OpenPath(ctx, s.workspace, request.Path, request.Encoding, workspace.Change)
		if err != nil {
			return err
		}
		defer file.Close()
		if before, err = survey(ctx, file); err != nil {
			return err
		}
		if before.Doubled, err = countDoubled(ctx, file.Stream()); err != nil {
			return fault.At(file.Location, err)
		}
		relined := func(ctx context.Context, from text.Stream, to io.Writer) error {
			return from.Relined(ctx, to, request.Ending)
		}
		if before.CR > 0 {
			relined = replacingCRs(request.Ending)
		}
		summary := "line endings changed from " + before.Style() + " to " + text.FromString(request.Ending).Endings().Style()
		write, err := derive(ctx, file, marked(bomOf(file.Encoding, file.BOM), relined), summary, func() error {
			return file.RequireOneWidth(ctx)
		})
		if err != nil {
			return fault.At(file.Location, err)
		}
		return plan.Write(write)
	})
	return before, receipt, err
}
