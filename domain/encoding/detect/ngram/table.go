// Package ngram stores letter n-gram models of many languages in one table that
// is queried in place.
//
// Each model backs off from long n-grams to short ones, but is stored in additive
// form: a word costs [Unseen] for each letter and for its end, plus the weight of
// each of its n-grams that the table holds. So one pass over a word prices it in
// every language.
//
// The layout, with integers little-endian:
//
//	magic
//	a count, then for each language: tag length, tag, rarity       (uint8, but for the tag)
//	for each bucket, and once more: where its records start       (uint32)
//	records: fingerprint (uint16), then pairs of language (uint8) and weight (int8)
//
// Most records have one pair. Before several there is a byte with their count and the top bit set.
package ngram

import (
	"errors"
	"strings"
)

// Cost is a negative log probability, in fractions of a [Nat].
type Cost int32

const (
	// Nat is the cost of a chance of one in e.
	Nat Cost = 8
	// Unseen is the cost of a letter that a language never uses.
	Unseen = 14 * Nat

	// MaxOrder is the length of the longest n-grams.
	MaxOrder = 4
	// MaxLanguages is how many languages a table can hold.
	MaxLanguages = 68
	// Boundary stands in n-grams for the start and the end of a word.
	Boundary = ' '
)

const (
	magic           = "ngram\x02"
	bucketBits      = 15
	buckets         = 1 << bucketBits
	offsetSize      = 4
	fingerprintSize = 2
	countMark       = 0x80
	postingSize     = 2
)

// Costs holds a cost for each language, in the order of [Table.Languages].
type Costs [MaxLanguages]Cost

// Language describes one model in a table.
type Language struct {
	Tag string
	// Rarity is the cost of a word having a letter outside ASCII at all.
	Rarity Cost
}

// Table is a set of models. It is safe for concurrent use.
type Table struct {
	Languages []Language
	offsets   string
	records   string
}

var errMalformed = errors.New("malformed n-gram table")

// Open reads the header of what [Builder.Bytes] wrote. It copies nothing.
func Open(data string) (*Table, error) {
	data, ok := strings.CutPrefix(data, magic)
	if !ok || data == "" || data[0] > MaxLanguages {
		return nil, errMalformed
	}
	languages := make([]Language, data[0])
	data = data[1:]
	for i := range languages {
		if data == "" || len(data) < int(data[0])+2 {
			return nil, errMalformed
		}
		end := 1 + int(data[0])
		languages[i] = Language{Tag: data[1:end], Rarity: Cost(data[end])}
		data = data[end+1:]
	}
	const size = (buckets + 1) * offsetSize
	if len(data) < size {
		return nil, errMalformed
	}
	t := &Table{Languages: languages, offsets: data[:size], records: data[size:]}
	if t.offset(buckets) != uint(len(t.records)) {
		return nil, errMalformed
	}
	return t, nil
}

// Price sets costs to what a word costs in each language. The word is of folded
// letters, with a [Boundary] at each end.
func (t *Table) Price(costs *Costs, word []rune) {
	for i := range t.Languages {
		costs[i] = Unseen * Cost(len(word)-1)
	}
	for last := 1; last < len(word); last++ {
		var k key
		for first := last; first >= max(0, last-MaxOrder+1); first-- {
			k = k.prepend(word[first])
			postings := t.find(k)
			if postings == "" {
				break // No n-gram is stored without its suffixes.
			}
			for i := 1; i < len(postings); i += postingSize {
				costs[postings[i-1]%MaxLanguages] += Cost(int8(postings[i]))
			}
		}
	}
}

// Knows reports whether any language uses a folded letter.
func (t *Table) Knows(letter rune) bool { return t.find(key(0).prepend(letter)) != "" }

func (t *Table) find(k key) (postings string) {
	at, end := t.offset(k.bucket()), min(t.offset(k.bucket()+1), uint(len(t.records)))
	for at < end && fingerprintSize < end-at {
		record := t.records[at:end]
		start, count := fingerprintSize, 1
		if first := record[start]; first >= countMark {
			start, count = start+1, int(first-countMark)
		}
		size := min(start+postingSize*count, len(record))
		if uint16(record[0])|uint16(record[1])<<8 == k.fingerprint() {
			return record[start:size]
		}
		at += uint(size)
	}
	return ""
}

func (t *Table) offset(bucket int) uint {
	b := t.offsets[bucket*offsetSize:][:offsetSize]
	return uint(b[0]) | uint(b[1])<<8 | uint(b[2])<<16 | uint(b[3])<<24
}

// A key is the hash of an n-gram, taken from its last letter to its first.
type key uint64

func (k key) prepend(r rune) key {
	const golden = 0x9e3779b97f4a7c15
	return (k ^ k>>32 ^ key(r)) * golden
}

func (k key) bucket() int         { return int(k >> (64 - bucketBits)) }
func (k key) fingerprint() uint16 { return uint16(k >> (48 - bucketBits)) }
