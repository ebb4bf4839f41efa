package detect

import (
	"bytes"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file finds what a shell has appended in another width. Windows PowerShell's >> writes
// UTF-16 whatever the file holds, and the command prompt's writes single bytes.

// wideSections returns the lines of UTF-16 in a file that starts as narrow text. It returns
// nil if any NUL lies outside them.
func wideSections(data []byte) []Section { return wideSectionsBefore(data, len(data)) }

// wideSectionsBefore is [wideSections] for the NULs before an offset.
func wideSectionsBefore(data []byte, limit int) []Section {
	var sections []Section
	for from := 0; ; {
		nul := bytes.IndexByte(data[from:], 0)
		if nul < 0 || from+nul >= limit {
			break
		}
		line, ok := wideLineAt(data, from, from+nul)
		if !ok || from == 0 && !isNarrowHead(data[:line.start]) {
			return nil
		}
		sections = append(sections, Section{Start: line.start, End: line.end, Encoding: charset.UTF16LE, Evident: true})
		from = line.end
	}
	sections = joined(sections)
	// Any ASCII character before a stray NUL passes for a wide one.
	isOneUnit := func(s Section) bool { return s.End-s.Start == charset.UTF16LE.UnitSize() }
	if slices.ContainsFunc(sections, isOneUnit) {
		return nil
	}
	return sections
}

// wideLineAt returns the line of UTF-16 whose first NUL is data[nul]. It starts no earlier than from.
func wideLineAt(data []byte, from, nul int) (span, bool) {
	start := wideLineStart(data, from, nul)
	size := charset.UTF16LE.LineEnd(data[start:])
	if start+size <= nul {
		return span{}, false
	}
	line := bytes.TrimPrefix(data[start:start+size], charset.UTF16LE.BOM())
	return span{start, start + size}, averageFamiliarity(charset.UTF16LE, head(line, wideWindow)) > minFamiliarity
}

// wideLineStart finds where UTF-16 begins before a NUL. Letters outside Latin have no NUL, and
// some have the byte of a line feed.
func wideLineStart(data []byte, from, nul int) int {
	lineStart := func(end int) int { return from + bytes.LastIndexByte(data[from:max(from, end)], '\n') + 1 }
	last := lineStart(nul - 1)
	for _, start := range []int{from, lineStart(last - 1), last} {
		wholeUnits := data[start : nul-(nul-start)%2]
		if bytes.HasPrefix(wholeUnits, charset.UTF16LE.BOM()) || start > 0 && nul-start <= wideWindow && readsAsWide(wholeUnits) {
			return start
		}
	}
	// The narrow text may not have ended its last line.
	before := data[last:max(last, nul-1)]
	if hasControls(before) {
		return last
	}
	if mark := bytes.Index(before, charset.UTF16LE.BOM()); mark >= 0 {
		return last + mark
	}
	return last + len(before)
}

func isNarrowHead(data []byte) bool {
	return len(data) > 1 && !hasControls(head(data, nulWindow)) && !readsAsWide(data) &&
		(bytes.IndexByte(data, '\n') >= 0 || charset.ASCIIPrefix(data) == len(data))
}

func readsAsWide(data []byte) bool {
	data = head(data, wideWindow)
	return len(data)%2 == 0 && max(averageFamiliarity(charset.UTF16LE, data), averageFamiliarity(charset.UTF16BE, data)) > minFamiliarity
}

// narrowSections returns the narrow lines of a file in UTF-16.
func narrowSections(data []byte, around Surroundings) []Section {
	var sections []Section
	for at := len(firstWideLine(data)); at < len(data); at += len(firstWideLine(data[at:])) {
		lines := firstNarrowLines(data[at:])
		if lines == nil {
			continue
		}
		if found := Detect(lines, around); !found.Binary {
			sections = append(sections, Section{Start: at, End: at + len(lines), Encoding: found.Encoding, Rivals: found.encodings()[1:], Evident: true})
			at += len(lines)
		}
	}
	return sections
}

func firstWideLine(data []byte) []byte {
	if end := charset.UTF16LE.LineEnd(data); end >= 0 {
		return data[:end]
	}
	return data
}

// firstNarrowLines returns the narrow lines that data starts with, if UTF-16 or the end of the file
// follows them. Otherwise it returns nil.
func firstNarrowLines(data []byte) []byte {
	lines := data
	if nul := bytes.IndexByte(data, 0); nul >= 0 {
		if bytes.IndexByte(data[:max(0, nul-1)], '\n') < 0 {
			return nil
		}
		lines = data[:wideLineStart(data, 0, nul)]
		if !hasNarrowEndings(lines) || !readsAsWide(firstWideLine(data[len(lines):])) {
			return nil
		}
	}
	if !bytes.HasSuffix(lines, []byte{'\n'}) || hasControls(lines) || readsAsWide(lines) {
		return nil
	}
	return lines
}

// hasNarrowEndings tells line feeds from the same byte in wide characters: in 上, and in every letter of Gujarati.
func hasNarrowEndings(lines []byte) bool {
	const usualLine = 6 // bytes, at least
	if bytes.HasSuffix(lines, []byte("\r\n")) {
		return true
	}
	return len(lines) >= usualLine*bytes.Count(lines, []byte{'\n'}) && !readsAsWide(lines[:len(lines)-len(lines)%2])
}
