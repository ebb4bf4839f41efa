package textfile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/diff"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/conventions"
)

// Content is text to write, and how.
type Content struct {
	Text    string
	BOM     BOMPolicy
	Endings EndingPolicy
	Append  bool
}

// Composition is a file's new content, encoded.
type Composition struct {
	New blob.Blob
	// Added is the end of New, if all before it is the file as it was. For a file that is too
	// large to hold, New is then left empty.
	Added    *blob.Blob
	Encoding *charset.Encoding
	BOM      bool
	Policy   BOMPolicy
	// Note says what chose the encoding and line endings, if the file's own content did not, and what to beware of.
	Note string

	text     string           // as written, unless appended
	sections []detect.Section // of New, if it is in several encodings
}

// Compose encodes content for the file at loc. existing is that file, or nil for a new
// one. It must have been opened without naming an encoding, since the session's is the new one.
func (s *Session) Compose(loc workspace.Location, existing *File, content Content) (Composition, error) {
	if existing != nil && existing.Info.Size == 0 {
		existing = nil
	}
	if rest, marked := strings.CutPrefix(content.Text, "\uFEFF"); marked {
		content.Text = rest
		if existing == nil && s.named.Encoding == nil {
			s = s.Naming(charset.Label{Encoding: charset.UTF8, WithBOM: true})
		}
	}
	content.Append = content.Append && existing != nil
	choice, err := s.encodingFor(loc, existing, content)
	if err != nil {
		return Composition{}, err
	}
	c := Composition{Encoding: choice.Encoding, Policy: cmp.Or(content.BOM, s.defaultBOMPolicy(existing, choice)), Note: choice.Note()}
	if c.BOM, err = c.Policy.Wants(c.Encoding, existing != nil && existing.BOM); err != nil {
		return Composition{}, err
	}
	if c.Policy == BOMAuto && existing == nil && s.named.Encoding == nil && choice.WithBOM {
		c.BOM = true
	}
	if !c.BOM && s.needsBOM(loc, existing, content, choice) {
		c.BOM = true
		c.Policy = BOMAuto
		c.Note = JoinNotes(c.Note, bomNote)
	}
	ending, err := s.endingFor(loc, existing, content)
	if err != nil {
		return Composition{}, fault.At(loc, err)
	}
	c.text = withEnding(content.Text, ending.Text)
	if c.text != content.Text && ending.Source != "" {
		c.Note = JoinNotes(c.Note, strings.ToUpper(text.FromString(ending.Text).Endings().Style())+" line endings were chosen by "+ending.Source)
	}
	if content.Append {
		c.New, c.Added, err = existing.appended(c)
	} else {
		c.New, c.sections, err = s.replaced(loc, existing, c)
	}
	if err != nil {
		return Composition{}, explainChoice(fmt.Errorf("%s: %w", loc, err), choice)
	}
	if existing == nil || existing.Assumed && choice.Source != "" {
		c.Note = JoinNotes(c.Note, s.survey.UnseenAttributes(loc))
	}
	c.Note = JoinNotes(c.Note, s.composedTrailByteNote(loc, existing, c))
	return c, nil
}

func headOf(content Content) []byte { return []byte(content.Text[:min(len(content.Text), headBytes)]) }

// needsBOM reports that the file's tools need a mark, and that the caller has left that open.
func (s *Session) needsBOM(loc workspace.Location, existing *File, content Content, choice conventions.Choice) bool {
	if content.Append || choice.Encoding != charset.UTF8 || charset.IsASCII(content.Text) {
		return false
	}
	// A file that is UTF-8 already keeps its habit, unless the caller asks.
	unsettled := existing == nil || existing.Assumed || existing.Encoding != charset.UTF8
	automatic := content.BOM == BOMAuto || content.BOM == "" && unsettled
	return automatic && s.survey.NeedsBOM(loc, headOf(content))
}

// composedTrailByteNote is [File.trailByteNote] for new content that is small enough to look through.
func (s *Session) composedTrailByteNote(loc workspace.Location, existing *File, c Composition) string {
	if !toolchain.HasBackslashTrail(c.Encoding) || c.New.Size == 0 || c.New.Size > maxComposedDiff {
		return ""
	}
	var before []byte
	if existing != nil {
		before = existing.data
	}
	after, _ := c.New.Bytes(s.ctx) // Without it there is no note.
	return toolchain.TrailByteNote(loc.Path.Base(), c.Encoding, before, [][]byte{after})
}

func (s *Session) encodingFor(loc workspace.Location, existing *File, content Content) (conventions.Choice, error) {
	if s.named.Encoding != nil {
		named := s.named
		if existing != nil && named.Admits(existing.Encoding) {
			named.Encoding = existing.Encoding
		}
		if content.Append && existing.contradicts(named.Encoding, content.Text) {
			err := fault.New(fault.Encoding, "%s is %s, and appending %s would mix two encodings", loc, existing.Encoding, named.Encoding)
			return conventions.Choice{}, fault.Suggest(err, fault.DetectEncoding, fault.ConvertFirst)
		}
		return conventions.Choice{Label: named, Source: "the call"}, nil
	}
	isASCII := charset.IsASCII(content.Text)
	head := headOf(content)
	fits := func(*charset.Encoding) bool { return true }
	if existing != nil {
		if !isASCII {
			if err := existing.Scan(s.ctx); err != nil {
				return conventions.Choice{}, err
			}
		}
		if existing.Binary || existing.Ambiguous && !isASCII {
			return conventions.Choice{}, existing.RequireCertain()
		}
		if declared, ok := existing.declaredFor(content); ok {
			return declared, nil
		}
		if !existing.Assumed || isASCII {
			return conventions.Choice{Label: charset.Label{Encoding: existing.Encoding}}, nil
		}
		fits = (*charset.Encoding).ASCIICompatible
		if content.Append {
			head, _ = blob.ReadRange(existing.source, 0, headBytes) // Without it there is no declaration.
		}
	}
	return s.firstEncoding(loc, head, fits, existing == nil, isASCII), nil
}

// firstEncoding chooses for a file that is new, or has held only ASCII.
func (s *Session) firstEncoding(loc workspace.Location, head []byte, fits func(*charset.Encoding) bool, isNew, isASCII bool) conventions.Choice {
	plain := conventions.Choice{Label: charset.Label{Encoding: charset.UTF8}}
	if len(head) == 0 {
		return plain
	}
	// ASCII is the same in most encodings, but a file declared as UTF-16 must start so.
	declared, isDeclared := s.survey.Declared(loc, head, fits)
	if isNew && (!isDeclared || declared.SilentOnBOM && declared.Encoding == charset.UTF8) {
		if habit, ok := s.survey.Habitual(loc, head, isASCII); ok && (!isDeclared || habit.Encoding == charset.UTF8) {
			return habit
		}
	}
	if isDeclared {
		return declared
	}
	if isASCII {
		return plain
	}
	return s.survey.ForNewText(loc, head, fits)
}

// contradicts reports that added text in an encoding could not be read along with the file's own.
// Between two code pages, the caller's word beats detection.
func (f *File) contradicts(encoding *charset.Encoding, added string) bool {
	switch {
	case f.Binary || f.Encoding == encoding:
		return false
	case f.BOM || !f.Encoding.ASCIICompatible() || !encoding.ASCIICompatible():
		return true
	}
	return !f.Assumed && !charset.IsASCII(added) && (f.Encoding == charset.UTF8 || encoding == charset.UTF8)
}

func (s *Session) defaultBOMPolicy(existing *File, choice conventions.Choice) BOMPolicy {
	switch {
	case choice.WithoutBOM:
		return BOMNever
	case choice.WithBOM && (existing == nil || s.named.WithBOM):
		return BOMAlways
	case existing != nil && existing.Encoding == choice.Encoding:
		return BOMPreserve
	}
	return BOMAuto
}

// endingFor returns the ending for each line of content, or none to leave them as they are.
func (s *Session) endingFor(loc workspace.Location, existing *File, content Content) (conventions.Ending, error) {
	switch content.Endings {
	case EndingsLF:
		return conventions.Ending{Text: text.LF}, nil
	case EndingsCRLF:
		return conventions.Ending{Text: text.CRLF}, nil
	case EndingsAsIs:
		return conventions.Ending{}, nil
	}
	if existing != nil {
		ending, hasAny, err := existing.lineEnding()
		if hasAny || err != nil {
			return conventions.Ending{Text: ending}, err
		}
	}
	// Text that mixes both, as a patch may, does so on purpose.
	if text.CountEndings(charset.UTF8, []byte(content.Text)).Uniform() == "" {
		return conventions.Ending{}, nil
	}
	return s.survey.EndingFor(loc, headOf(content)), nil
}

// lineEnding returns the ending that all of the file's lines share, if they do.
func (f *File) lineEnding() (ending string, hasAny bool, err error) {
	if f.Binary {
		return "", true, nil
	}
	stream := f.Stream()
	stream.End = min(stream.End, f.session.limit.Max)
	survey, err := stream.Survey(f.session.ctx)
	hasAny = survey.Endings != text.Endings{}
	if !hasAny && f.EndsLinesInCR() {
		return "\r", true, err
	}
	return survey.Uniform(), hasAny, err
}

func withEnding(content, ending string) string {
	if ending == "" {
		return content
	}
	return strings.ReplaceAll(strings.ReplaceAll(content, text.CRLF, text.LF), text.LF, ending)
}

// EndsLinesInCR spots a classic Mac file among those without a line feed.
func (f *File) EndsLinesInCR() bool {
	cr := f.Encoding.CR()
	return bytes.HasSuffix(f.data, cr) || bytes.Count(f.data, cr) > 1
}

func (s *Session) replaced(loc workspace.Location, existing *File, c Composition) (blob.Blob, []detect.Section, error) {
	if err := s.requireNothingLost(existing, c); err != nil {
		return blob.Blob{}, nil, err
	}
	var bom []byte
	if c.BOM {
		bom = c.Encoding.BOM()
	}
	data, sections, err := encodeSections(existing.writing(c.Encoding), len(bom), c.text, s.sectionsFor(loc, existing, c))
	return blob.Of(bom, data), sections, err
}

// requireNothingLost refuses text that has U+FFFD in the place of bytes which could not be decoded.
func (s *Session) requireNothingLost(existing *File, c Composition) error {
	if existing == nil || !strings.Contains(c.text, text.ReplacementChar) {
		return nil
	}
	// The caller may have read the file in either encoding.
	for _, encoding := range slices.Compact([]*charset.Encoding{cmp.Or(existing.Encoding, c.Encoding), c.Encoding}) {
		stream := text.Stream{Source: existing.source, End: existing.Info.Size, Encoding: encoding}
		line, err := stream.FirstDamagedLine(s.ctx)
		if err != nil {
			return err
		}
		if line > 0 {
			err := fault.New(fault.Encoding, "content holds U+FFFD, which stands for bytes of this file "+
				"that are not valid %s, and writing it would lose them", encoding)
			return fault.Suggest(err, fault.EditInPlace)
		}
	}
	return nil
}

// writing returns the form of an encoding that ends lines as the file does. f may be nil.
func (f *File) writing(encoding *charset.Encoding) *charset.Encoding {
	if f == nil || !encoding.EBCDIC() || !f.Binary && f.Encoding.UnitSize() > 1 {
		return encoding
	}
	head, _ := blob.ReadRange(f.source, 0, headBytes) // Without it the page's usual ending serves.
	return encoding.Following(head)
}

// maxComposedDiff is the size of file above which writing it is not held up for a diff.
const maxComposedDiff = 1 << 20

// Diff compares existing, which may be nil, with the composition. It is cut at maxChars,
// and wholly so for a large file.
func (c Composition) Diff(ctx context.Context, loc workspace.Location, existing *File, maxChars int) diff.Text {
	files := diff.Files{OldName: diff.NoFile, NewName: loc.String(), Before: text.FromString("")}
	if c.New.Size > maxComposedDiff || existing != nil && (existing.Binary || !existing.Whole() || existing.Info.Size > maxComposedDiff) {
		return diff.Text{Cut: true}
	}
	if existing != nil {
		files.OldName = files.NewName
		files.Before = existing.Document()
	}
	data, err := c.New.Bytes(ctx)
	if err != nil {
		return diff.Text{Cut: true}
	}
	files.After = text.NewMixed(c.Encoding, data, c.sections)
	return files.Unified(maxChars)
}
