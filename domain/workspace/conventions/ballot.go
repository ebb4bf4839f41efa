package conventions

import (
	"slices"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/inventory"
)

// A ballot is what one file says by its own bytes.
type ballot struct {
	// encodings all give the file's text, the likeliest first. There are none if it is not clear.
	encodings []*charset.Encoding
	// mixed has those and the encodings of its other lines, if it has any.
	mixed    []*charset.Encoding
	alphabet detect.Alphabet
	proven   bool
	distance int // from the file in question, once cast
}

var knownBallot = inventory.Declare(func(b ballot) int {
	const ownBytes, pointerBytes = 88, 8
	return ownBytes + pointerBytes*(len(b.encodings)+len(b.mixed))
})

func (s *Survey) ballot(file workspace.Location) ballot {
	return s.ballots.get(file.Place(), func() ballot {
		if known, ok := knownBallot.Get(file.Facts(s.ctx)); ok {
			return known
		}
		handle, err := file.Volume().Open(s.ctx, file.Path)
		if err != nil {
			return ballot{}
		}
		defer handle.Close()
		info := handle.Info()
		data, err := blob.ReadRange(handle, 0, min(info.Size, ballotBytes))
		cast := ballotOf(data) // After an error, what was read still counts for this call.
		if err == nil {
			knownBallot.Put(file.Stamped(info.Stamp), cast)
		}
		return cast
	})
}

// ballotOf judges the first bytes of a file.
func ballotOf(data []byte) ballot {
	if end := charset.UTF8.LastLineEnd(data); len(data) == ballotBytes && end > 0 {
		data = data[:end]
	}
	found := detect.Detect(data, nil)
	if found.Binary || found.Assumed || found.Ambiguous || found.Doubtful || found.Confidence < minConfidence || !found.Encoding.ASCIICompatible() {
		return ballot{}
	}
	return ballot{encodings: found.Supported(), mixed: mixtureOf(data, found), alphabet: found.Alphabet, proven: found.Proven}
}

// mixtureOf returns the encodings of a double-byte file that surely has lines in another. Only among
// those does a short line pass for the file's own.
func mixtureOf(data []byte, found detect.Result) []*charset.Encoding {
	const mixtureBytes = 32 << 10
	if found.Encoding.SingleByte() || found.Encoding == charset.UTF8 {
		return nil
	}
	var others []*charset.Encoding
	for _, section := range detect.Divide(data[:min(len(data), mixtureBytes)], found, nil) {
		if section.Rivals == nil && !slices.Contains(others, section.Encoding) {
			others = append(others, section.Encoding)
		}
	}
	if others == nil {
		return nil
	}
	return append(found.Supported(), others...)
}
