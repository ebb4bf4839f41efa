package toolchain

import (
	"bytes"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A program may name the encoding in which it reads another file, as in open("a.txt", encoding="gbk").

const (
	// openingKinds are the languages in which that is usual.
	openingKinds = scriptKinds + " " + byteStringKinds + " " + dotNetKinds + " java kt groovy js r tcl sh bash ps1 mk"
	// inputKinds are files that programs read as data.
	inputKinds = "txt csv tsv dat lst dic ini cfg conf"
)

// An Input is a file that a program may read, and the legacy encodings that it names for reading.
type Input struct {
	// Path is as written, but with slashes.
	Path      string
	Encodings []*charset.Encoding
}

var fileName = pattern(`\w[\w./\\-]*\.[a-zA-Z]\w{0,4}\b`)

// inputs returns the files named on the line of a mention, and the data files named in any string.
func (in *inspection) inputs(mentions []mention) (inputs []Input) {
	if len(mentions) == 0 {
		return nil
	}
	var all []*charset.Encoding
	byLine := map[int][]*charset.Encoding{}
	for _, m := range mentions {
		line := in.lineAt(m.at)
		byLine[line] = appendNew(byLine[line], m.encoding)
		all = appendNew(all, m.encoding)
	}
	for offset, line := range in.lines() {
		named := byLine[in.lineAt(offset)]
		firstQuote := bytes.IndexAny(line, `"'`)
		if named == nil && firstQuote < 0 {
			continue
		}
		for _, name := range fileName().FindAllIndex(line, -1) {
			path := string(line[name[0]:name[1]])
			encodings := named
			if named == nil && firstQuote < name[0] && listed(inputKinds, kindOf(path)) {
				encodings = all
			}
			if encodings != nil && !in.isRemark(offset+name[0]) {
				inputs = append(inputs, Input{Path: strings.ReplaceAll(path, `\`, "/"), Encodings: encodings})
			}
		}
	}
	return inputs
}

func appendNew(encodings []*charset.Encoding, e *charset.Encoding) []*charset.Encoding {
	if slices.Contains(encodings, e) {
		return encodings
	}
	return append(encodings, e)
}
