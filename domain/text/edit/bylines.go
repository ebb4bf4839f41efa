package edit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
)

func (e Edit) validateLines() error {
	switch {
	case e.AfterLine != nil && (e.StartLine != nil || e.EndLine != nil):
		return fault.New(fault.InvalidInput, "give afterLine to insert, or startLine and endLine to replace, not both")
	case e.AfterLine != nil:
		return nil
	case e.StartLine == nil || *e.StartLine < 1:
		return fault.New(fault.InvalidInput, "startLine must be 1 or more; to insert at the top, give afterLine 0")
	case e.EndLine != nil && *e.EndLine < *e.StartLine:
		return fault.New(fault.InvalidInput, "endLine %d is before startLine %d; to insert, give afterLine", *e.EndLine, *e.StartLine)
	}
	return nil
}

// lineRange returns the first and last line that an edit replaces. An insertion ends before it starts.
func (e Edit) lineRange() (first, last int) {
	if e.AfterLine != nil {
		return *e.AfterLine + 1, *e.AfterLine
	}
	return *e.StartLine, *cmp.Or(e.EndLine, e.StartLine)
}

// editLines makes edits whose line numbers all refer to the document as it is now.
func (ed *editor) editLines(steps []step) error {
	if len(steps) == 0 {
		return nil
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		aFirst, aLast := a.lineRange()
		bFirst, bLast := b.lineRange()
		return cmp.Or(cmp.Compare(aFirst, bFirst), cmp.Compare(aLast, bLast))
	})
	lines := ed.lineCount()
	var all []placed
	covered := 0 // the last line that has been replaced
	for i, s := range steps {
		first, last := s.lineRange()
		switch {
		case last > lines:
			return s.failed(fault.New(fault.InvalidInput, "there is no line %d, since the file has %d lines", last, lines))
		case first <= covered:
			return s.failed(fault.New(fault.InvalidInput, "its lines overlap those of edit %d; merge the two", steps[i-1].index+1))
		}
		covered = last
		span := text.Span{Start: ed.lineOffset(first), End: ed.lineOffset(last + 1)}
		all = append(all, placed{step: s, Replacement: text.Replacement{Span: span, Text: withEnding(s.NewText)}})
		ed.matches[s.index] = Match{Kind: ByLine, Line: first, Count: 1}
	}
	ed.keepEndMarksLast(all)
	ed.keepLastLineOpen(all)
	return ed.replaceAtOnce(all)
}

func (ed *editor) endsOpen() bool { return ed.doc.Len() > 0 && ed.doc.EndingBefore(ed.doc.Len()) == "" }

func (ed *editor) lineCount() int {
	lines := ed.doc.LineNumber(ed.doc.Len())
	if ed.endsOpen() {
		return lines
	}
	return lines - 1
}

// lineOffset returns where a line starts, or the end if there is no such line.
func (ed *editor) lineOffset(number int) int {
	if offset, exists := ed.doc.LineOffset(number); exists {
		return offset
	}
	return ed.doc.Len()
}

// keepEndMarksLast moves the lines that would follow a final Ctrl-Z in front of it.
func (ed *editor) keepEndMarksLast(all []placed) {
	marks := ed.doc.Len()
	for marks > 0 && ed.doc.ByteAt(marks-1) == text.EndMark[0] {
		marks--
	}
	for i := range all {
		r := &all[i].Replacement
		if r.Len() > 0 && r.End > marks {
			return // The marks are replaced.
		}
		if r.Start <= marks || r.Text == "" {
			continue
		}
		r.Span = text.Span{Start: marks, End: marks}
		if marks > 0 && ed.doc.EndingBefore(marks) == "" {
			r.Text = text.LF + withoutEnding(r.Text)
		}
	}
}

// keepLastLineOpen lets a file that has no final line ending stay so.
func (ed *editor) keepLastLineOpen(all []placed) {
	if !ed.endsOpen() {
		return
	}
	open := true // the text so far ends inside a line
	for i := range all {
		r := &all[i].Replacement
		if r.End < ed.doc.Len() {
			continue
		}
		if r.Len() > 0 {
			open = false
		}
		if r.Text == "" {
			continue
		}
		r.Text = withoutEnding(r.Text)
		if open {
			r.Text = text.LF + r.Text
		}
		open = true
	}
}

// withEnding ends the last line of s, if it has one.
func withEnding(s string) string {
	if s == "" || strings.HasSuffix(s, text.LF) {
		return s
	}
	return s + text.LF
}

// withoutEnding takes one line ending off the end of s.
func withoutEnding(s string) string {
	if body, ended := strings.CutSuffix(s, text.LF); ended {
		return strings.TrimSuffix(body, "\r")
	}
	return s
}
