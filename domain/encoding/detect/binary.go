package detect

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

const (
	// nulWindow is how far into a file a NUL makes it binary. Git looks as far.
	nulWindow = 8000
	// controlWindow is how far control bytes are counted. Counting is slow, so it is shorter.
	controlWindow = 512
	// Compressed data has one control byte in twelve. Text has next to none.
	bytesPerControl = 20
	minControls     = 3

	// Text may have this many NULs in the window, if it is long enough.
	maxStrayNULs     = 16
	bytesPerStrayNUL = 16
)

// textControls has a bit for each control character that text uses: bell to
// carriage return, the DOS end of file, and escape.
const textControls uint32 = 1<<'\a' | 1<<'\b' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<0x1a | 1<<0x1b

// isOddControl reports whether b is a control character, other than NUL, that text does not use.
func isOddControl(b byte) bool { return b != 0 && b < ' ' && textControls&(1<<b) == 0 }

// IsBinary reports what [Detect] reports as Binary, from the first few kilobytes alone.
func IsBinary(data []byte) bool {
	return hasSignature(data) || hasBinaryBytes(data) && charset.SniffBOM(data) == nil && !isEBCDIC(data) &&
		wideEncoding(data) == nil && !hasStrayNULs(data) && !startsMixed(data)
}

// PadsASCII reports that every reading of data stores ASCII as itself, with or without NULs between.
func PadsASCII(data []byte) bool { return !isEBCDIC(data) }

// IsNarrow reports that [Detect] will find text that is ASCII-compatible or in a seven-bit encoding
// throughout.
func IsNarrow(data []byte) bool {
	if HasNUL(data) {
		return false
	}
	if marked := charset.SniffBOM(data); marked != nil {
		return marked == charset.UTF8
	}
	return !startsWithManyControls(data) && !isEBCDIC(data) && !hasSignature(data)
}

// HasNUL reports whether data has a NUL. In narrow text, that may belong to lines in UTF-16.
func HasNUL(data []byte) bool { return bytes.IndexByte(data, 0) >= 0 }

// startsMixed reports whether data starts as narrow text that goes on in UTF-16.
func startsMixed(data []byte) bool {
	const window = 2 * nulWindow
	// A line that starts in the window may end after it.
	return wideSectionsBefore(head(data, window+wideWindow), window) != nil
}

// hasStrayNULs reports whether data is lines of text but for a few NULs, as in a string literal.
func hasStrayNULs(data []byte) bool {
	window := head(data, nulWindow)
	if hasControls(window) {
		return false
	}
	nuls := bytes.Count(window, []byte{0})
	return nuls <= maxStrayNULs && nuls*bytesPerStrayNUL <= len(window) && bytes.IndexByte(window, '\n') >= 0
}

func hasControls(data []byte) bool { return slices.ContainsFunc(skipPlainText(data), isOddControl) }

// hasBinaryBytes reports whether data is either binary or in a wide encoding.
func hasBinaryBytes(data []byte) bool {
	return HasNUL(head(data, nulWindow)) || startsWithManyControls(data)
}

func startsWithManyControls(data []byte) bool {
	window := head(data, controlWindow)
	controls := 0
	for _, b := range skipPlainText(window) {
		if isOddControl(b) {
			controls++
		}
	}
	return controls >= minControls && controls*bytesPerControl > len(window)
}

// skipPlainText passes, eight bytes at a time, over text whose only controls are bell to
// carriage return.
func skipPlainText(data []byte) []byte {
	const each, highBits = 0x0101010101010101, 0x8080808080808080
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint64(data)
		// atLeast sets the high bit of each byte that is b or more.
		atLeast := func(b uint64) uint64 { return word | (word | highBits - b*each) }
		if plain := atLeast(' ') | atLeast('\a')&^atLeast('\r'+1); plain&highBits != highBits {
			break
		}
	}
	return data
}

func head(data []byte, n int) []byte { return data[:min(n, len(data))] }
