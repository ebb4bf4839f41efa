package textfile

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/workspace"
)

// partBytes is how much of a large file is searched at a time for lines in another encoding.
const partBytes = 8 << 20

// Divide returns the sections of data that are not in the encoding found for it. A call that
// names an encoding means it for every line.
func (s *Session) Divide(loc workspace.Location, data []byte, found detect.Result) []detect.Section {
	if s.named.Encoding != nil {
		return nil
	}
	return detect.Divide(data, found, s.survey.Around(loc))
}

// A division is a file's sections, and the encoding that they stand out from.
type division struct {
	main     *charset.Encoding
	sections []detect.Section
}

var divisionOfWhole = DeclareConclusion(func(d division) int {
	const ownBytes, sectionBytes = 64, 80
	return ownBytes + sectionBytes*len(d.sections)
})

// DivideWhole is [Session.Divide] for all the bytes of an open file, whose Info opened has.
// It divides each version of a legacy file once. The result must not be changed.
func (s *Session) DivideWhole(opened workspace.Location, data []byte, found detect.Result) []detect.Section {
	version := opened.Stamped(opened.Info.Stamp)
	if !version.Keepable() || found.Confidence == 100 {
		return s.Divide(opened, data, found)
	}
	if kept, ok := divisionOfWhole.Recall(s, opened, version.Facts()); ok && kept.main == found.Encoding {
		return kept.sections
	}
	inquiry := s.Inquire()
	sections := inquiry.Divide(opened, data, found)
	divisionOfWhole.Keep(inquiry, opened, division{main: found.Encoding, sections: sections})
	return sections
}

// OpenToSearch is [Session.OpenUpTo] and [File.Scan], but holds a larger file whole if it is mixed
// and within the size limit. A stream has only one encoding.
func (s *Session) OpenToSearch(loc workspace.Location, wholeBytes int64) (*File, error) {
	file, err := s.OpenUpTo(loc, wholeBytes)
	if err != nil || file.Whole() {
		return file, err
	}
	var passages Passages
	if err = file.Scan(s.ctx); err == nil && file.Info.Size <= s.limit.Max {
		passages, err = file.Passages(s.ctx)
	}
	if err == nil && len(passages) == 0 {
		return file, nil
	}
	file.Close()
	if err != nil {
		return nil, err
	}
	return s.Open(loc)
}

// ForRepair returns a session that reads the UTF-8 lines of a legacy file in that file's
// encoding, where they are garbled text that can be restored.
func (s *Session) ForRepair() *Session {
	other := *s
	other.garbling = true
	return &other
}

// Sections returns the parts of a whole file that are not in its encoding, or may not be.
func (f *File) Sections() []detect.Section {
	if f.divided || !f.Whole() || f.Binary {
		return f.sections
	}
	f.divided = true
	f.sections = f.session.DivideWhole(f.Location, f.data, f.Result)
	if f.session.garbling && f.Encoding != charset.UTF8 {
		f.sections = slices.DeleteFunc(slices.Clone(f.sections), func(s detect.Section) bool {
			return !s.Declared && (s.Encoding == charset.UTF8 || slices.Contains(s.Rivals, charset.UTF8))
		})
	}
	return f.sections
}

// declaredAtEnd returns the encoding that the file names for its last section, if that is not its own.
func (f *File) declaredAtEnd() *charset.Encoding {
	sections := f.Sections()
	if n := len(sections); n > 0 && sections[n-1].Declared && sections[n-1].End == len(f.data) {
		return sections[n-1].Encoding
	}
	return nil
}

// Legible is [File.Stream] for a reader: each line of a mixed file comes in its own encoding.
// Its offsets need not be those of the file.
func (f *File) Legible() text.Stream {
	if len(f.Sections()) == 0 {
		return f.Stream()
	}
	return f.Document().Unified()
}

// LineByLine returns a transform that gives another the text of a mixed file, as [File.Legible] does.
func (f *File) LineByLine(transform Transform) Transform {
	// The closure must not keep the file, or its content, alive.
	encoding, sections := f.Encoding, f.Sections()
	return func(ctx context.Context, from text.Stream, to io.Writer) error {
		data, err := blob.ReadRange(from.Source, 0, from.End)
		if err != nil {
			return err
		}
		return transform(ctx, text.NewMixed(encoding, data, sections).Unified(), to)
	}
}

// A Passage is lines in another encoding than the rest of their file.
type Passage struct {
	Line    int `json:"line"`
	EndLine int `json:"endLine"`
	// Encoding is the other encoding. If Unsure is set, the lines may be in the file's after all.
	Encoding string `json:"encoding"`
	Unsure   bool   `json:"unsure,omitempty"`

	// Evident says that the bytes or a pragma leave no doubt, and Wide that their code units are of another size.
	Evident, Wide bool `json:"-"`
}

func (p Passage) String() string {
	lines, verb := fmt.Sprintf("line %d", p.Line), "is"
	if p.EndLine > p.Line {
		lines = fmt.Sprintf("lines %d-%d", p.Line, p.EndLine)
		verb = "are"
	}
	if p.Unsure {
		verb = "may be"
	}
	name := p.Encoding
	if name == charset.UTF8.Name() {
		name = "UTF-8"
	}
	return fmt.Sprintf("%s %s %s", lines, verb, name)
}

// Passages are in the order of their lines.
type Passages []Passage

// String names the first few.
func (p Passages) String() string {
	const maxNamed = 6
	var named []string
	for _, passage := range p[:min(len(p), maxNamed)] {
		named = append(named, passage.String())
	}
	if more := len(p) - maxNamed; more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(named, ", ")
}

// Passages returns the lines of a file of any size that are in another encoding. For a file
// above the size limit that takes a pass, which ends at the first few.
func (f *File) Passages(ctx context.Context) (Passages, error) {
	return f.PassagesThat(ctx, func(Passage) bool { return true })
}

// PassagesThat is [File.Passages] for those that pass a test.
func (f *File) PassagesThat(ctx context.Context, test func(Passage) bool) (Passages, error) {
	fails := func(p Passage) bool { return !test(p) }
	if f.Whole() || f.Binary {
		return slices.DeleteFunc(passagesOf(f.data, f.Encoding, f.Sections(), 1), fails), nil
	}
	if f.onlyUTF8 && f.Encoding == charset.UTF8 || f.session.named.Encoding != nil {
		return nil, nil
	}
	line := 1
	for from := int64(0); from < f.Info.Size && ctx.Err() == nil; {
		part, err := blob.ReadRange(f.source, from, min(partBytes, f.Info.Size-from))
		if err != nil || len(part) == 0 {
			return nil, fault.At(f.Location, err)
		}
		if cut := f.Encoding.Cut(part); cut > 0 && len(part) == partBytes {
			part = part[:cut]
		}
		found := passagesOf(part, f.Encoding, f.session.Divide(f.Location, part, f.Result), line)
		if found = slices.DeleteFunc(found, fails); len(found) > 0 {
			return found, nil
		}
		line += f.Encoding.CountLineFeeds(part)
		from += int64(len(part))
	}
	return nil, ctx.Err()
}

// passagesOf numbers the sections of data, which starts on a given line.
func passagesOf(data []byte, main *charset.Encoding, sections []detect.Section, line int) Passages {
	var passages Passages
	at := 0
	for _, s := range sections {
		raw := data[s.Start:s.End]
		line += main.CountLineFeeds(data[at:s.Start])
		p := Passage{Line: line, Unsure: len(s.Rivals) > 0, Wide: s.Encoding.UnitSize() != main.UnitSize()}
		p.Evident = s.Evident || s.Declared && !p.Unsure
		line += s.Encoding.CountLineFeeds(raw)
		at = s.End
		p.EndLine = line
		if s.Encoding.LastLineEnd(raw) == len(raw) {
			p.EndLine--
		}
		other := s.Encoding
		if other == main {
			other = s.Rivals[0]
		}
		p.Encoding = other.Name()
		// Stray bytes in UTF-8 are damage, and ASCII is the same under any pragma.
		isDamage := s.Encoding == charset.UTF8 && main == charset.UTF8
		if !isDamage && (p.Wide || charset.ASCIIPrefix(raw) < len(raw)) {
			passages = append(passages, p)
		}
	}
	return passages
}

// RequireOneWidth refuses a file that is partly in UTF-16, for work that goes by code units.
func (f *File) RequireOneWidth(ctx context.Context) error {
	passages, err := f.PassagesThat(ctx, func(p Passage) bool { return p.Wide })
	if len(passages) > 0 {
		return fault.Suggest(fault.New(fault.Encoding, "%s is %s, but %s", f.Location, f.Encoding, passages[0]), fault.ConvertFirst)
	}
	return err
}

// RequireNoneMissed refuses a file with a line of unsure encoding that has more matches in a
// rival reading. A search finds those, so a replacement must not pass them over.
func (f *File) RequireNoneMissed(matches func(*text.Document) int) error {
	for _, s := range f.Sections() {
		raw := f.data[s.Start:s.End]
		for _, rival := range s.Rivals {
			if matches(text.New(rival, raw)) > matches(text.New(s.Encoding, raw)) {
				line := 1 + f.Encoding.CountLineFeeds(f.data[:s.Start])
				err := fault.New(fault.EncodingAmbiguous, "%s is %s, but the text at line %d matches if it is read as %s", f.Location, f.Encoding, line, rival)
				return fault.Suggest(err, fault.NameEncoding)
			}
		}
	}
	return nil
}
