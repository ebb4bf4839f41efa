package detect

import (
	"bytes"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file finds what a shell has appended in another width. Windows PowerShell's >> writes
// UTF-16 whatever the file holds, and the command prompt's writes single bytes.

const wideLineFeed = "\n\x00"

// wideSections returns the lines of UTF-16 in a file that starts as narrow text. It returns
// nil if any NUL lies outside them.
func wideSections(data []byte) []Section { return wideSectionsBefore(data, len(data)) }

// wideSectionsBefore is [wideSections] for the NULs before an offset.
func wideSectionsBefore(data []byte, limit int) []Section {
	var sections []Section
	for from := 0; ; {
		nul := bytes.IndexByte(data[from:], 0)
		if nul < 0 || from+nul >= limit {
			return joined(sections)
		}
		line, ok := wideLineAt(data, from, from+nul)
		if !ok || from == 0 && !isNarrowHead(data[:line.start]) {
			return nil
		}
		sections = append(sections, Section{Start: line.start, End: line.end, Encoding: charset.UTF16LE, Evident: true})
		from = line.end
	}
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

// narrowTail returns the narrow lines that end a file in UTF-16, if there are any.
func narrowTail(data []byte, around Surroundings) []Section {
	if !bytes.HasSuffix(data, []byte{'\n'}) {
		return nil
	}
	start := bytes.LastIndexByte(data, 0) + 1
	tail := data[start:]
	if start%2 != 0 || !bytes.HasSuffix(data[:start], []byte(wideLineFeed)) || hasControls(tail) || readsAsWide(tail) {
		return nil
	}
	found := Detect(tail, around)
	if found.Binary {
		return nil
	}
	return []Section{{Start: start, End: len(data), Encoding: found.Encoding, Rivals: found.encodings()[1:], Evident: true}}
}
