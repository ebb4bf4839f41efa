package text

import (
	"bytes"
	"iter"
	"sort"
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Line endings. Only these two end a line; a lone CR is an ordinary character.
const (
	LF   = "\n"
	CRLF = "\r\n"
)

// EndMark is Ctrl-Z, which ends a file of DOS or CP/M. Its readers stop at the first.
const EndMark = "\x1a"

// Endings counts line endings by kind.
type Endings struct{ LF, CRLF int }

// CountEndings counts the line endings in encoded bytes.
func CountEndings(encoding *charset.Encoding, raw []byte) Endings {
	crlf := encoding.CountCRLFs(raw)
	return Endings{LF: encoding.CountLineFeeds(raw) - crlf, CRLF: crlf}
}

// Plus adds two counts.
func (e Endings) Plus(other Endings) Endings { return Endings{e.LF + other.LF, e.CRLF + other.CRLF} }

// joinCRLF recounts an LF as a CRLF, for one whose CR ended the previous chunk.
func (e *Endings) joinCRLF() {
	e.LF--
	e.CRLF++
}

// Uniform returns the one ending in use, or "" if there are none or both.
func (e Endings) Uniform() string {
	switch {
	case e.LF > 0 && e.CRLF == 0:
		return LF
	case e.CRLF > 0 && e.LF == 0:
		return CRLF
	}
	return ""
}

// Style returns "lf", "crlf", "mixed" or "none".
func (e Endings) Style() string {
	switch {
	case e.LF > 0 && e.CRLF > 0:
		return "mixed"
	case e.LF > 0:
		return "lf"
	case e.CRLF > 0:
		return "crlf"
	}
	return "none"
}

// Position is a place in text. Both parts count from 1, and columns count characters.
type Position struct{ Line, Column int }

// LineNumber returns the number of the line that holds offset.
func (d *Document) LineNumber(offset int) int {
	i := d.blockAt(offset)
	b := d.blocks[i]
	return 1 + b.firstLine + bytes.Count(d.text(i)[:offset-b.start], []byte{'\n'})
}

// Position returns the position of offset.
func (d *Document) Position(offset int) Position {
	position := Position{Line: d.LineNumber(offset), Column: 1}
	for chunk := range d.Chunks(Span{d.LineStart(offset), offset}) {
		position.Column += utf8.RuneCount(chunk)
	}
	return position
}

// LineCount returns how many lines there are. The last counts even without an ending.
func (d *Document) LineCount() int {
	if d.Len() == 0 {
		return 0
	}
	return d.LineNumber(d.Len() - 1)
}

// LineOffset returns where a line starts. The line after a final line feed starts at
// the end; no later one exists.
func (d *Document) LineOffset(number int) (offset int, exists bool) {
	lineFeeds := number - 1
	i := sort.Search(len(d.blocks), func(i int) bool { return d.blocks[i].firstLine+d.blocks[i].lineFeeds >= lineFeeds })
	if number < 1 || i == len(d.blocks) {
		return 0, false
	}
	for range lineFeeds - d.blocks[i].firstLine {
		offset += bytes.IndexByte(d.text(i)[offset:], '\n') + 1
	}
	return d.blocks[i].start + offset, true
}

// LineStart returns the start of the line that holds offset.
func (d *Document) LineStart(offset int) int {
	for i := d.blockAt(offset); i >= 0; i-- {
		if b := d.blocks[i]; b.lineFeeds > 0 {
			if at := bytes.LastIndexByte(d.text(i)[:min(offset-b.start, b.size)], '\n'); at >= 0 {
				return b.start + at + 1
			}
		}
	}
	return 0
}

// LineEnd returns the end of the line that holds offset, past its ending.
func (d *Document) LineEnd(offset int) int {
	for i := d.blockAt(offset); i < len(d.blocks); i++ {
		if b := d.blocks[i]; b.lineFeeds > 0 {
			from := max(offset-b.start, 0)
			if at := bytes.IndexByte(d.text(i)[from:], '\n'); at >= 0 {
				return b.start + from + at + 1
			}
		}
	}
	return d.Len()
}

// EndingBefore returns the line ending that stops at offset, or "".
func (d *Document) EndingBefore(offset int) string {
	switch {
	case d.ByteAt(offset-1) != '\n':
		return ""
	case d.ByteAt(offset-2) == '\r':
		return CRLF
	}
	return LF
}

// EndingNear returns the ending of the line that holds offset, or else of the line
// before it. It is "" if the text has no line ending.
func (d *Document) EndingNear(offset int) string {
	if ending := d.EndingBefore(d.LineEnd(offset)); ending != "" {
		return ending
	}
	return d.EndingBefore(d.LineStart(offset))
}

// Line is one line of a document.
type Line struct {
	Span // with its ending
	// Body is the line without its ending. It is valid until the next line is yielded.
	Body []byte
	// Clipped says that Body is only the start of a line that was too long.
	Clipped bool
}

// Lines yields the lines of span, holding at most maxBytes of each.
func (d *Document) Lines(span Span, maxBytes int) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		var joined []byte
		start, at := span.Start, span.Start
		for chunk := range d.Chunks(span) {
			for piece := range bytes.Lines(chunk) {
				whole := at == start
				ended := piece[len(piece)-1] == '\n'
				at += len(piece)
				if !whole || !ended {
					joined = append(joined, piece[:min(len(piece), max(maxBytes+len(CRLF)-len(joined), 0))]...)
					piece = joined
				}
				if !ended {
					continue
				}
				if !yield(newLine(Span{start, at}, piece, maxBytes)) {
					return
				}
				start = at
				joined = joined[:0]
			}
		}
		if at > start {
			yield(newLine(Span{start, at}, joined, maxBytes))
		}
	}
}

func newLine(span Span, text []byte, maxBytes int) Line {
	if body, ended := bytes.CutSuffix(text, []byte(LF)); ended {
		text = bytes.TrimSuffix(body, []byte{'\r'})
	}
	return Line{Span: span, Body: text[:min(len(text), maxBytes)], Clipped: len(text) > maxBytes}
}
