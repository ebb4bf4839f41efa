// Package detect tells which encoding a file is in, from its bytes and from what the project around it
// says. It never looks at a file's name.
//
// [Detect] tries the cheap and certain signs first: a byte order mark, EBCDIC, UTF-16 and UTF-32,
// ASCII and valid UTF-8. Any other file is in a legacy encoding, which is found in three steps:
//  1. sample.go collects words that hold bytes outside ASCII.
//  2. race.go decodes them in each encoding, and pricer.go scores the results with a model of
//     how each language is spelled.
//  3. trial.go weighs those scores against declarations, and project.go against nearby files.
//
// [Divide] then finds the lines of a file that are in a second encoding.
//
// Scores are costs: the less likely a text, the more it costs. They are measured in nats, and a cost
// of n nats means a probability of e to the power -n. So costs add where probabilities multiply.
package detect

import (
	"unicode/utf8"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Surroundings is what the project around a file says. Both methods do I/O, so [Detect]
// calls each at most once, and only if the bytes alone do not settle the encoding.
type Surroundings interface {
	// Declarations returns what project files claim, in order of precedence.
	Declarations() []Declaration
	// Neighbours returns the encodings of nearby files.
	Neighbours() []Vote
}

// Declaration is a claim that a file is in some encoding.
type Declaration struct {
	Encoding *charset.Encoding
	Source   string // such as ".editorconfig"
}

// Candidate is one plausible way to read a file.
type Candidate struct {
	Encoding   *charset.Encoding
	Confidence int    // 0 to 100
	Sample     string // text that tells this reading from the others
}

// Result is what [Detect] found.
type Result struct {
	// Encoding is the best reading, also when Ambiguous. It is nil only if Binary.
	Encoding *charset.Encoding

	BOM       bool
	Binary    bool
	Assumed   bool // empty or pure ASCII, and taken as UTF-8
	Ambiguous bool // a wrong reading is plausible
	// Doubtful says that Encoding is likely enough to read by, but not to convert by: the file has
	// no real words to prove it and its project does not bear it out, or a rival is nearly plausible.
	Doubtful bool
	// Proven says that the file's own bytes show the encoding, as real words or valid UTF-8 do.
	Proven bool

	// Confidence is the chance, in percent, that Encoding gives the right text.
	Confidence int
	// Evidence is one short phrase that says what decided.
	Evidence string
	// Candidates holds two or more distinct readings, best first, when Ambiguous or Doubtful.
	Candidates []Candidate
	// Equivalent lists the other encodings that give the same text.
	Equivalent []*charset.Encoding
	// Alphabet has the bytes that a legacy file uses.
	Alphabet Alphabet
}

const (
	certain       = 100
	nearlyCertain = 99
)

// Detect finds the encoding of data. around may be nil. It is safe for concurrent use.
func Detect(data []byte, around Surroundings) Result {
	if e := charset.SniffBOM(data); e != nil {
		return Result{Encoding: e, BOM: true, Confidence: certain, Proven: true, Evidence: "byte order mark"}
	}
	if hasSignature(data) {
		return Result{Binary: true, Confidence: certain, Evidence: "the signature of a binary format"}
	}
	if isEBCDIC(data) {
		return asEBCDIC(data, around)
	}
	if !hasBinaryBytes(data) || startsMixed(data) {
		return asNarrow(blanked(data, wideSections(data)), around)
	}
	if e := wideEncoding(data); e != nil {
		return Result{Encoding: e, Confidence: nearlyCertain, Proven: true, Evidence: "wide code units that read as text"}
	}
	if hasStrayNULs(data) {
		return asNarrow(data, around)
	}
	return Result{Binary: true, Confidence: certain, Evidence: "NUL or control bytes"}
}

// asNarrow finds the encoding of text that stores ASCII as itself, or in seven bits.
func asNarrow(data []byte, around Surroundings) Result {
	ascii := charset.ASCIIPrefix(data)
	if ascii == len(data) {
		if e := shiftedEncoding(data); e != nil {
			return Result{Encoding: e, Confidence: nearlyCertain, Evidence: "escape sequences"}
		}
		return Result{Encoding: charset.UTF8, Assumed: true, Confidence: certain, Evidence: "only ASCII"}
	}
	if utf8.Valid(data[ascii:]) {
		if result, ok := validByChance(data, ascii, around); ok {
			return result
		}
		return Result{Encoding: charset.UTF8, Confidence: certain, Proven: true, Evidence: "valid UTF-8"}
	}
	if result, ok := byFirstPragma(data); ok {
		return result
	}
	census := countUTF8(data[ascii:])
	withStrays := Result{Encoding: charset.UTF8, Confidence: nearlyCertain, Proven: true, Evidence: "UTF-8 with a few stray bytes"}
	if census.clearlyUTF8() {
		return withStrays
	}
	if census.possiblyUTF8() {
		if result := asLegacy(data, ascii, true, around); result.Encoding == charset.UTF8 || census.valid < minValid {
			return result
		}
	}
	// The file may mix legacy lines with UTF-8 ones. A hopeless count stopped too early to rule that out.
	if census.valid >= minValidInLine || census.hopeless() {
		rest, valid := withoutUTF8Lines(data)
		if outweighs(valid, rest) {
			return withStrays
		}
		data = rest
		ascii = charset.ASCIIPrefix(rest)
	}
	return asLegacy(data, ascii, false, around)
}
