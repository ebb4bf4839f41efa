package textfile

import (
	"context"
	"fmt"
	"io"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/diff"
	"github.com/scripthold/scripthold/domain/text/slip"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/conventions"
	"github.com/scripthold/scripthold/ports"
)

// headBytes is as far into a file as a declaration may stand.
const headBytes = 4 << 10

// Editor changes a document's text. It may be called more than once for one file.
type Editor func(*text.Document) (*text.Document, error)

// Rewrite is a file's text before and after a change that has not been made yet.
type Rewrite struct {
	workspace.Location
	Before, After *text.Document
	Old, New      blob.Blob
	// Note says what chose the encoding of the file's first non-ASCII text, and what to beware of.
	Note string
}

// Changed reports whether the bytes differ.
func (r Rewrite) Changed() bool { return r.Old.Digest != r.New.Digest }

// Diff compares the two texts.
func (r Rewrite) Diff() diff.Files {
	return diff.Files{OldName: r.String(), NewName: r.String(), Before: r.Before, After: r.After}
}

// Deferred returns the rewrite without its documents, and with content that is made again
// when it is needed. A change to thousands of files then holds none of them.
func (s *Session) Deferred(r Rewrite, editor Editor) Rewrite {
	loc := r.Location
	again := func(ctx context.Context, w io.Writer) error {
		file, err := s.Open(loc)
		if err != nil {
			return err
		}
		defer file.Close()
		redone, err := file.Rewrite(editor)
		if err != nil {
			return fmt.Errorf("%v: %w", err, ports.ErrConflict) //nolint:errorlint // It worked before, so the cause is the conflict.
		}
		return redone.New.Copy(ctx, w)
	}
	return Rewrite{
		Location: loc,
		Old:      blob.Expect(r.Old.Digest, r.Old.Size, blob.File(loc.Volume(), loc.Path)),
		New:      blob.Expect(r.New.Digest, r.New.Size, again),
		Note:     r.Note,
	}
}

// Rewrite runs an editor on the file's text, in the encoding that the result needs.
func (f *File) Rewrite(editor Editor) (Rewrite, error) {
	rewrite, err := f.rewrite(editor)
	if err == nil {
		rewrite.Note = JoinNotes(rewrite.Note, slip.BrokenJSON(f.Path.Base(), rewrite.Before, rewrite.After))
	}
	return rewrite, err
}

func (f *File) rewrite(editor Editor) (Rewrite, error) {
	if err := RequireText(f.Location, f.Result); err != nil {
		return Rewrite{}, err
	}
	if err := f.RequireWhole(); err != nil {
		return Rewrite{}, err
	}
	if f.Ambiguous {
		return f.rewriteAmbiguous(editor)
	}
	rewrite, err := f.rewriteAs(f.Encoding, editor)
	if err != nil {
		return rewrite, err
	}
	if !f.Assumed || rewrite.After.IsASCII() {
		rewrite.Note = JoinNotes(f.trailByteNote(f.Encoding, rewrite.After), f.redeclaredNote(rewrite.After))
		return rewrite, nil
	}
	head := rewrite.After.AppendText(nil, text.Span{End: headBytes})
	choice := f.session.survey.ForNewText(f.Location, head, (*charset.Encoding).ASCIICompatible)
	if choice.Encoding != f.Encoding {
		rewrite, err = f.rewriteAs(choice.Encoding, editor)
	}
	if err != nil {
		return rewrite, explainChoice(err, choice)
	}
	return f.withFirstText(rewrite, choice, head), nil
}

func (f *File) rewriteAs(encoding *charset.Encoding, editor Editor) (Rewrite, error) {
	rewrite := Rewrite{Location: f.Location, Before: text.NewMixed(encoding, f.data, f.Sections())}
	var err error
	if rewrite.After, err = editor(rewrite.Before); err == nil {
		err = f.requirePragmasFollowed(rewrite.Before, rewrite.After)
	}
	if err != nil {
		return Rewrite{}, fmt.Errorf("%s: %w", f.Location, err)
	}
	rewrite.New = blob.Of(rewrite.After.Source()...)
	rewrite.Old, err = f.Content()
	return rewrite, err
}

// rewriteAmbiguous goes ahead if every plausible reading comes to the same bytes.
func (f *File) rewriteAmbiguous(editor Editor) (Rewrite, error) {
	first, firstErr := f.rewriteAs(f.Encoding, editor)
	for _, candidate := range f.Candidates {
		if candidate.Encoding == f.Encoding {
			continue
		}
		other, err := f.rewriteAs(candidate.Encoding, editor)
		if (err == nil) != (firstErr == nil) || other.New.Digest != first.New.Digest {
			return Rewrite{}, f.RequireCertain()
		}
	}
	if fault.CodeOf(firstErr) == fault.Encoding {
		return Rewrite{}, f.RequireCertain()
	}
	return first, firstErr
}

// explainChoice adds to an encoding error where the encoding came from.
func explainChoice(err error, choice conventions.Choice) error {
	if err == nil || fault.CodeOf(err) != fault.Encoding || choice.Source == "" {
		return err
	}
	return fault.Suggest(fmt.Errorf("%w. %s, and another encoding, such as utf-8, may do", err, choice.Note()), fault.NameEncoding)
}
