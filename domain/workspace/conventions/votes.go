package conventions

import (
	"cmp"
	"math"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
)

// count gives each ballot to the encoding on it that has most support, so that a Polish file with
// only "ó" counts for the page that the other Polish files need.
func count(cast []ballot) []detect.Vote {
	votes := make([]detect.Vote, len(cast))
	support := map[*charset.Encoding]float64{}
	for i, b := range cast {
		votes[i] = detect.Vote{Files: 1, Mixed: b.mixed, Alphabet: b.alphabet, Distance: b.distance, Unproven: !b.proven}
		for _, encoding := range b.encodings {
			support[encoding] += votes[i].Weight()
		}
	}
	for i, b := range cast {
		best := slices.MaxFunc(b.encodings, func(x, y *charset.Encoding) int { return cmp.Compare(support[x], support[y]) })
		votes[i].Encoding = best
		votes[i].Tied = slices.DeleteFunc(slices.Clone(b.encodings), func(e *charset.Encoding) bool {
			return e == best || support[e] < support[best]
		})
	}
	return votes
}

// prevails returns the encoding with two thirds of the votes and at least minFiles, or nil.
// Files without real words count only where the others are too few.
func prevails(cast []ballot, minFiles int) *charset.Encoding {
	votes := count(cast)
	proven := slices.DeleteFunc(slices.Clone(votes), func(v detect.Vote) bool { return v.Unproven })
	if len(proven) >= max(minFiles, quorum) {
		votes = proven
	}
	files := map[*charset.Encoding]int{}
	for _, vote := range votes {
		files[vote.Encoding]++
		if n := files[vote.Encoding]; n >= minFiles && 3*n >= 2*len(votes) {
			return vote.Encoding
		}
	}
	return nil
}

// nearest returns the distance of the nearest ballot.
func nearest(cast []ballot) int {
	distance := math.MaxInt
	for _, b := range cast {
		distance = min(distance, b.distance)
	}
	return distance
}
