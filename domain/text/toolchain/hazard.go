package toolchain

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text/syntax"
)

// Kind is a way in which a conversion can change a program.
type Kind string

// The kinds of hazard.
const (
	Unreadable  Kind = "toolchain"   // its tools cannot read the new encoding
	Misdeclared Kind = "declaration" // its tools would go on reading it in the old one
	CharLiteral Kind = "charLiteral" // a character no longer fits in one byte
	TrailByte   Kind = "trailByte"   // a second byte of 0x5C was read as a backslash
	FixedColumn Kind = "fixedColumn" // text crosses a column that has a meaning
	FixedSize   Kind = "fixedSize"   // a literal outgrows the room declared for it
	Bytewise    Kind = "bytewise"    // code takes each byte of a text for a character
	Data        Kind = "data"        // it is no text, though it reads as some
)

// Hazard is a place where a program would change, or stop building, if its file were converted.
type Hazard struct {
	Line   int    `json:"line"`
	Kind   Kind   `json:"kind"`
	Detail string `json:"detail"`
	Cure   string `json:"cure"`
	// Undeclared says that there is no hazard if a file that includes this one declares the encoding.
	Undeclared bool `json:"-"`
}

// MaxHazards is how many hazards are listed for one file.
const MaxHazards = 10

// Conversion is a change of one file's encoding.
type Conversion struct {
	Source
	// Path is the file's, from the top of its workspace.
	Path     string
	From, To *charset.Encoding
	// Proven says that the file's own bytes show it to be text, as real words do.
	Proven bool
	// BOM says that the result has a byte order mark, and FromBOM that the file has one now.
	BOM, FromBOM bool
}

// Hazards returns the first hazards in some whole lines of the file, which start at firstLine.
// Comments and strings are told apart best if it is given all of the file at once.
func (c Conversion) Hazards(raw []byte, firstLine int) []Hazard {
	if c.From == c.To {
		return c.bomHazards(firstLine)
	}
	in := &inspection{Conversion: c, raw: raw, firstLine: firstLine, found: c.bomHazards(firstLine)}
	in.checkReader()
	in.checkDeclarations()
	beyondASCII := in.beyondASCII()
	in.checkData(beyondASCII)
	if beyondASCII {
		in.checkMentions()
		in.checkSerialised()
		in.checkLiterals()
		in.checkTrailBytes()
		in.checkColumns()
	}
	slices.SortStableFunc(in.found, func(a, b Hazard) int { return cmp.Compare(a.Line, b.Line) })
	return in.found
}

func (c Conversion) bomHazards(firstLine int) []Hazard {
	if firstLine > 1 || !c.BOM || c.To != charset.UTF8 || !c.BrokenByBOM() {
		return nil
	}
	return []Hazard{{Line: 1, Kind: Unreadable, Detail: "a byte order mark would be read as part of the script", Cure: "convert it without one"}}
}

// An inspection looks at some lines. It decodes and lexes them only if a check asks.
type inspection struct {
	Conversion
	raw       []byte
	firstLine int
	found     []Hazard

	decoded []byte
	lexed   []syntax.Region
	lowered string
	// lineFeeds is how many there are before countedTo.
	lineFeeds, countedTo int
}

// inspectionOf looks at a file that is not being converted. text must be ASCII-compatible.
func inspectionOf(name string, text []byte) *inspection {
	source := Source{Name: name, Head: text[:min(len(text), declare.Window)]}
	return &inspection{Conversion: Conversion{Source: source, From: charset.UTF8}, decoded: text}
}

func (in *inspection) beyondASCII() bool {
	if in.From.ASCIICompatible() {
		return charset.ASCIIPrefix(in.raw) < len(in.raw) || bytes.Contains(in.raw, []byte("\x1b$"))
	}
	return charset.ASCIIPrefix(in.text()) < len(in.text())
}

// text returns the lines as UTF-8. All offsets are into it.
func (in *inspection) text() []byte {
	if in.decoded == nil {
		in.decoded = in.From.Decode(make([]byte, 0, len(in.raw)+len(in.raw)/2), in.raw)
	}
	return in.decoded
}

// regions divides the text. In a language that cannot be lexed, all of it is code.
func (in *inspection) regions() []syntax.Region {
	if in.lexed != nil {
		return in.lexed
	}
	in.lexed = []syntax.Region{{Kind: syntax.Code, End: len(in.text())}}
	name := in.Name
	if in.is(resourceKinds + " y css") {
		name = "like.c" // These have the comments and literals of C.
	}
	if language, ok := syntax.For(name, in.Head); ok && len(in.text()) > 0 {
		in.lexed = slices.Collect(language.Regions(in.text()))
	}
	return in.lexed
}

func (in *inspection) regionAt(offset int) syntax.Region {
	regions := in.regions()
	i := sort.Search(len(regions), func(i int) bool { return regions[i].End > offset })
	return regions[min(i, len(regions)-1)]
}

// literals yields the strings that go beyond ASCII.
func (in *inspection) literals() iter.Seq[syntax.Region] {
	return func(yield func(syntax.Region) bool) {
		for _, region := range in.regions() {
			if in.isLiteral(region) && (in.full() || !yield(region)) {
				return
			}
		}
	}
}

func (in *inspection) isLiteral(region syntax.Region) bool {
	return region.Kind == syntax.String && charset.ASCIIPrefix(in.text()[region.Start:region.End]) < region.End-region.Start
}

// firstInCode returns the offset of the first character beyond ASCII that is in no comment, or -1.
func (in *inspection) firstInCode() int {
	for _, region := range in.regions() {
		at := region.Start + charset.ASCIIPrefix(in.text()[region.Start:region.End])
		if region.Kind != syntax.Comment && at < region.End {
			return at
		}
	}
	return -1
}

// lines yields each line without its ending, and its offset. A lone CR ends one too, as on old Macs.
func (in *inspection) lines() iter.Seq2[int, []byte] { return in.linesOf(in.text()) }

// linesOf is [inspection.lines] for a copy of the text that has the same offsets.
func (in *inspection) linesOf(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		offset := 0
		for line := range bytes.Lines(text) {
			start := offset
			for part := range bytes.SplitSeq(bytes.TrimRight(line, "\r\n"), []byte{'\r'}) {
				if in.full() || !yield(start, part) {
					return
				}
				start += len(part) + 1
			}
			offset += len(line)
		}
	}
}

// sizeIn returns how many bytes some text takes in an encoding.
func sizeIn(encoding *charset.Encoding, text []byte) int {
	if encoding == charset.UTF8 {
		return len(text)
	}
	encoded, _ := encoding.Encode(nil, string(text)) // Text that it cannot hold fails the conversion anyway.
	return len(encoded)
}

func (in *inspection) full() bool { return len(in.found) >= MaxHazards }

// lineAt counts on from the last offset that it was asked for, since those mostly come in order.
func (in *inspection) lineAt(offset int) int {
	if offset < in.countedTo {
		in.countedTo = 0
		in.lineFeeds = 0
	}
	in.lineFeeds += bytes.Count(in.text()[in.countedTo:offset], []byte{'\n'})
	in.countedTo = offset
	return in.firstLine + in.lineFeeds
}

// report adds a hazard, unless its line has one of that kind.
func (in *inspection) report(offset int, kind Kind, cure, format string, args ...any) {
	line := in.lineAt(offset)
	if in.full() || slices.ContainsFunc(in.found, func(h Hazard) bool { return h.Line == line && h.Kind == kind }) {
		return
	}
	in.found = append(in.found, Hazard{Line: line, Kind: kind, Detail: fmt.Sprintf(format, args...), Cure: cure})
}
