package detect

import (
	"bytes"
	"compress/zlib"
	"io"
	"math/bits"
	"regexp"
	"slices"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file finds binary data behind a start that passes for text.

// signatures start the formats whose header passes for text, and whose offsets or samples follow it.
var signatures = []string{
	"%PDF-",
	"SIMPLE  =                    T", // FITS
	"id=ImageMagick",                 // MIFF
	"P7\nWIDTH ",                     // PAM
	"P7 332\n",                       // XV's thumbnails
	":)\n\x01",                       // Smile
	":)\n\x03",                       // Smile with shared values
	"d8:announce",                    // BitTorrent
}

var netpbmHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\AP[4-6](?:(?:\s|#.*)+\d+){2}\s`) })

func hasSignature(data []byte) bool {
	starts := func(signature string) bool { return bytes.HasPrefix(data, []byte(signature)) }
	switch {
	case starts("P4"), starts("P5"), starts("P6"):
		return netpbmHeader().Match(head(data, controlWindow))
	case starts("x\x01"), starts("x^"), starts("x\x9c"), starts("x\xda"):
		return isShortZlibStream(data)
	case starts("RIFF"): // Quiet sound can pass for UTF-16.
		return HasNUL(head(data, controlWindow))
	}
	return slices.ContainsFunc(signatures, starts)
}

// isShortZlibStream reports whether data starts with a whole stream whose checksum is right.
// A long one is told by its control bytes, but a short one may have none.
func isShortZlibStream(data []byte) bool {
	const longest = 2048
	stream, err := zlib.NewReader(bytes.NewReader(head(data, longest)))
	if err != nil {
		return false
	}
	_, err = io.Copy(io.Discard, stream)
	return err == nil
}

// FindData returns where text first has as many control characters as binary data has, or -1.
// A script with an archive at its end is such a text. One that is padded with NULs is not.
func FindData(text []byte) int {
	text = bytes.TrimRight(text, "\x00")
	for rest := skipPlainText(text); len(rest) > 0; {
		window := head(rest, controlWindow)
		if isData(window) {
			return len(text) - len(rest) + slices.IndexFunc(window, isNULOrOddControl)
		}
		rest = skipPlainText(rest[len(window):])
	}
	return -1
}

func isNULOrOddControl(b byte) bool { return b == 0 || isOddControl(b) }

// isData wants NULs or many kinds of control, since a program's messages may use one kind as a mark.
func isData(window []byte) bool {
	const manyKinds = 8
	var kinds uint32
	controls := 0
	for _, b := range window {
		if isNULOrOddControl(b) {
			kinds |= 1 << b
			controls++
		}
	}
	return controls*bytesPerControl > controlWindow && (HasNUL(window) || bits.OnesCount32(kinds) >= manyKinds)
}

// IsUnbroken reports whether data goes on for long with no line ending and hardly a space, as raw
// samples of sound do.
func IsUnbroken(data []byte) bool {
	const long, fewSpaces = 4096, 16
	return len(data) >= long && !bytes.ContainsAny(data[:long], "\r\n") && bytes.Count(data[:long], []byte(" ")) < fewSpaces
}

// HasControlsBesideHighBytes reports whether a byte outside ASCII is right beside a control that
// text does not use. Such bytes are data that has strayed into the text.
func HasControlsBesideHighBytes(data []byte) bool {
	for at := charset.ASCIIPrefix(data); at+1 < len(data); at += 1 + charset.ASCIIPrefix(data[at+1:]) {
		if isOddControl(data[at+1]) || at > 0 && isOddControl(data[at-1]) {
			return true
		}
	}
	return false
}
