package textfile

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
)

func (f *File) appended(c Composition) (whole blob.Blob, added *blob.Blob, err error) {
	if c.BOM != f.BOM && c.Policy != BOMAuto {
		return blob.Blob{}, nil, fault.Suggest(fault.New(fault.InvalidInput, "appending cannot add or remove a byte order mark"), fault.UsualBOM)
	}
	if declared := f.declaredAtEnd(); declared != nil && (c.Encoding == f.Encoding || f.Assumed) {
		c.Encoding = declared
	}
	data, err := text.Encode(f.writing(c.Encoding), c.text, text.Position{Line: 1, Column: 1})
	if err != nil {
		return blob.Blob{}, nil, err
	}
	marks := f.endMarks()
	if !f.Whole() && len(marks) > 0 {
		whole, err = f.withBeforeEnd(data, marks)
		return whole, nil, err
	}
	if !f.Whole() {
		return blob.Blob{}, new(blob.Of(data)), nil
	}
	before := text.New(c.Encoding, f.data)
	at := before.Len() - len(marks)
	end := text.Replacement{Span: text.Span{Start: at, End: at}, Text: c.text}
	after, err := before.Apply(slices.Values([]text.Replacement{end}), math.MaxInt64/4)
	if err == nil {
		err = f.requirePragmasFollowed(before, after)
	}
	if err != nil {
		return blob.Blob{}, nil, err
	}
	source := slices.Concat(after.Source()...)
	if tail, onlyAdds := bytes.CutPrefix(source, f.data); onlyAdds {
		added = new(blob.Of(tail))
	}
	return blob.Of(source), added, nil
}

// withBeforeEnd streams a large file with data before its last bytes, which are marks.
func (f *File) withBeforeEnd(data, marks []byte) (blob.Blob, error) {
	return blob.Measure(f.session.ctx, func(ctx context.Context, w io.Writer) error {
		handle, err := f.Volume().Open(ctx, f.Path)
		if err != nil {
			return err
		}
		defer handle.Close()
		body := text.Stream{Source: handle, End: handle.Info().Size - int64(len(marks)), Encoding: f.Encoding}
		if err := body.Copy(ctx, w); err != nil {
			return err
		}
		return blob.Bytes(slices.Concat(data, marks))(ctx, w)
	})
}

// endMarks returns the Ctrl-Z bytes at the end of the file.
func (f *File) endMarks() []byte {
	const record = 128 // CP/M fills the last one with them.
	if f.Binary || !f.Encoding.ASCIICompatible() {
		return nil
	}
	tail, _ := blob.ReadRange(f.source, max(f.Info.Size-record, 0), min(f.Info.Size, record)) // Without it the text goes at the very end.
	return tail[len(bytes.TrimRight(tail, text.EndMark)):]
}
