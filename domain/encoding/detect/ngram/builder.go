package ngram

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
)

// Builder collects models for a [Table]. The zero value is empty and ready.
type Builder struct {
	languages []Language
	postings  map[string][]byte
}

// Add takes a language and the weights of its n-grams, which must include the
// suffixes of each. Weights beyond what a byte holds are clamped.
func (b *Builder) Add(language Language, weights map[string]Cost) error {
	if len(b.languages) == MaxLanguages {
		return fmt.Errorf("%s: a table holds only %d languages", language.Tag, MaxLanguages)
	}
	if len(language.Tag) > math.MaxUint8 || language.Rarity < 0 || language.Rarity > math.MaxUint8 {
		return fmt.Errorf("%s: tag or rarity out of range", language.Tag)
	}
	if b.postings == nil {
		b.postings = make(map[string][]byte)
	}
	for gram, weight := range weights {
		weight = min(max(weight, math.MinInt8), math.MaxInt8)
		b.postings[gram] = append(b.postings[gram], byte(len(b.languages)), byte(weight))
	}
	b.languages = append(b.languages, language)
	return nil
}

// Bytes returns the table. The same models always give the same bytes.
func (b *Builder) Bytes() []byte {
	out := append([]byte(magic), byte(len(b.languages)))
	for _, language := range b.languages {
		out = append(out, byte(len(language.Tag)))
		out = append(out, language.Tag...)
		out = append(out, byte(language.Rarity))
	}
	var records []byte
	for _, bucket := range b.fillBuckets() {
		out = binary.LittleEndian.AppendUint32(out, uint32(len(records)))
		records = append(records, bucket...)
	}
	out = binary.LittleEndian.AppendUint32(out, uint32(len(records)))
	return append(out, records...)
}

// fillBuckets puts short n-grams first: they are looked up most, and must be the
// ones found if two share a fingerprint.
func (b *Builder) fillBuckets() [][]byte {
	grams := slices.SortedFunc(maps.Keys(b.postings), func(x, y string) int {
		return cmp.Or(cmp.Compare(len([]rune(x)), len([]rune(y))), cmp.Compare(x, y))
	})
	filled := make([][]byte, buckets)
	for _, gram := range grams {
		var k key
		for _, r := range slices.Backward([]rune(gram)) {
			k = k.prepend(r)
		}
		bucket := binary.LittleEndian.AppendUint16(filled[k.bucket()], k.fingerprint())
		if count := len(b.postings[gram]) / postingSize; count > 1 {
			bucket = append(bucket, countMark|byte(count))
		}
		filled[k.bucket()] = append(bucket, b.postings[gram]...)
	}
	return filled
}
