package encodings

import (
	"bytes"
	"context"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
)

// maxLineByLine is the largest mixed file that is converted line by line.
const maxLineByLine = 8 << 20

// passagesToConvert returns a mixed file's lines in other encodings, if the file is to be converted line
// by line. For that the caller must name the file and no source encoding, and no line may be in doubt.
func (c converter) passagesToConvert(ctx context.Context, file *textfile.File, named bool) textfile.Passages {
	if !named || c.from.Encoding != nil || !file.Whole() || file.Info.Size > maxLineByLine {
		return nil
	}
	passages, _ := file.Passages(ctx) // A whole file is in memory.
	if len(passages) == 0 || slices.ContainsFunc(passages, isUnsure) {
		return nil
	}
	return passages
}

func isUnsure(p textfile.Passage) bool { return p.Unsure }

func isSure(p textfile.Passage) bool { return !p.Unsure }

// requireUnmixed refuses a file with lines in another encoding. A caller who insists on the
// encoding overrules all but the plainest evidence of those.
func requireUnmixed(ctx context.Context, file *textfile.File, insisted bool) error {
	passages, err := file.PassagesThat(ctx, func(p textfile.Passage) bool { return p.Evident || !insisted })
	if len(passages) == 0 {
		return err
	}
	if !slices.ContainsFunc(passages, isSure) {
		return doubtAbout(ctx, file, passages)
	}
	err = fault.New(fault.Encoding, "it is %s, but %s, and converting it as one encoding would garble it", file.Encoding, passages)
	if passages[0].Encoding == charset.UTF8.Name() {
		err = fault.Suggest(err, fault.RepairFirst)
	}
	if !slices.ContainsFunc(passages, isUnsure) && file.Info.Size <= maxLineByLine {
		err = fault.Suggest(err, fault.ConvertLineByLine)
	}
	return err
}

// overruledLines warns of the lines that detection is sure of, where the caller has insisted on
// another encoding. It returns "" if there are none, or the file is too large to look through again.
func overruledLines(ctx context.Context, file *textfile.File) string {
	if !file.Whole() {
		return ""
	}
	passages, _ := file.PassagesThat(ctx, isSure) // A whole file is in memory.
	if len(passages) == 0 {
		return ""
	}
	return "check it: it looks as if " + passages.String()
}

// doubtAbout shows the first line that may be in another encoding, for the caller to judge.
func doubtAbout(ctx context.Context, file *textfile.File, passages textfile.Passages) error {
	first := passages[0]
	var raw []byte
	for piece, err := range file.Stream().Pieces(ctx) {
		if err != nil || piece.Line == first.Line {
			raw = bytes.Clone(piece.Raw)
			break
		}
	}
	err := fault.New(fault.Encoding, "it is %s, but %s: line %d reads %q, or else %q", file.Encoding, passages,
		first.Line, sampleOf(file.Encoding, raw), sampleOf(charset.MustLookup(first.Encoding), raw))
	if first.Encoding == charset.UTF8.Name() {
		err = fault.Suggest(err, fault.RepairFirst)
	}
	return fault.Suggest(err, fault.InsistOnSource)
}
