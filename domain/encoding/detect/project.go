package detect

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file weighs a file's own bytes against the files around it.

const (
	// neighbourPrior is what one nearby file adds to an encoding's prior. Before that, the priors
	// of all encodings add up to one.
	neighbourPrior = 6
	// maxNeighbours is how many files count in full. More are scaled down to it.
	maxNeighbours = 8
	// anyOrderFactor multiplies what neighbours add where the model can say little. It divides what
	// Latin ones add to text that has the shape of another script.
	anyOrderFactor = 16
	// embeddedDivisor divides it for accents and signs in ASCII text, which often comes from elsewhere.
	embeddedDivisor = 3

	// stepWeight is what a vote keeps for each directory between its file and the one in question.
	stepWeight = 0.5
	// unprovenWeight is the weight of a file that has only signs or lone letters.
	unprovenWeight = 0.1

	// rareShare is the share of the votes below which an encoding is rare in a project.
	rareShare = 0.2
	// usualShare is the share above which it is the usual one.
	usualShare = 0.6
	// minVoters is how many files it takes to make an encoding usual.
	minVoters = 1.5
	// followedShare is the probability given to the usual encoding where the bytes say nothing.
	followedShare = 0.85
	// sureShare is the probability that a text needs to be beyond doubt.
	sureShare = 0.95
	// maxOverruledOdds is how much better another reading may fit the bytes, before it is
	// doubtful that the project's is right.
	maxOverruledOdds = 400
	// maxEastAsianOdds is the same for words of those scripts, and for suffixes as in "ID用".
	maxEastAsianOdds = 20
)

// Vote counts nearby files whose own text clearly shows an encoding.
type Vote struct {
	Encoding *charset.Encoding
	// Tied are the other encodings that the files around fit just as well.
	Tied []*charset.Encoding
	// Mixed has all the encodings of files whose lines are in several.
	Mixed []*charset.Encoding
	// Alphabet has the bytes that they use.
	Alphabet Alphabet
	Files    int
	// Distance is how many steps up and down the tree they are. Near files count for more.
	Distance int
	// Unproven says that they hold only signs, drawings or lone letters.
	Unproven bool
}

// Weight is how much the vote counts, where a file in the same directory counts 1.
func (v Vote) Weight() float64 {
	weight := float64(max(0, v.Files)) * math.Pow(stepWeight, float64(v.Distance))
	if v.Unproven {
		return weight * unprovenWeight
	}
	return weight
}

// Equal reports whether two votes say the same.
func (v Vote) Equal(other Vote) bool {
	sameVoters := v.Files == other.Files && v.Distance == other.Distance && v.Unproven == other.Unproven
	sameEncodings := v.Encoding == other.Encoding && slices.Equal(v.Tied, other.Tied) && slices.Equal(v.Mixed, other.Mixed)
	return sameVoters && sameEncodings && v.Alphabet == other.Alphabet
}

// applyNeighbours favours the encodings that nearby files use.
func (t *trial) applyNeighbours() {
	if t.around == nil {
		return
	}
	// Most projects have some UTF-8, which says nothing of their legacy files.
	utf8Text, _ := t.find(charset.UTF8)
	t.votes = slices.DeleteFunc(slices.Clone(t.around.Neighbours()), func(v Vote) bool {
		return v.Weight() == 0 || v.Encoding == charset.UTF8 && utf8Text == nil
	})
	// Distance matters most in how the votes are shared, and less in how much they count together.
	var weight float64
	for _, vote := range t.votes {
		weight += vote.Weight()
		vote.Distance /= 2
		t.voters += vote.Weight()
	}
	t.voters = min(t.voters, maxNeighbours)
	strength := neighbourPrior * t.voters
	for _, vote := range t.votes {
		t.cast(vote, strength*t.trustIn(vote.Encoding)*vote.Weight()/weight)
	}
	t.rank()
	if t.texts[0].options[0].votes > 0 {
		t.evidence += " and neighbouring files"
	}
}

// trustIn multiplies what the neighbours in an encoding add to it.
func (t *trial) trustIn(e *charset.Encoding) float64 {
	proven := t.own.wording().proves()
	voted, _ := t.find(e)
	switch {
	case !proven && t.mayBeInAnyOrder(e):
		return max(1, anyOrderFactor*t.voters/maxNeighbours)
	case t.isFamiliar(voted):
		return 1
	case t.shape == embedded:
		return 1.0 / embeddedDivisor
	case !proven && t.shape == clumped && t.isClumpedLatin(e):
		return 1.0 / anyOrderFactor
	}
	return 1
}

// cast adds prior to the vote's encoding. Tied pages of the same language gain in proportion, since
// the voter cannot tell them apart.
func (t *trial) cast(vote Vote, prior float64) {
	voted, option := t.find(vote.Encoding)
	if voted != nil {
		voted.weight += prior * voted.likelihood
		option.votes += vote.Weight()
	}
	m := loadModel()
	for _, e := range vote.Tied {
		if text, _ := t.find(e); text != nil && text != voted {
			text.weight += prior * m.find(e).oddsAgainst(m.find(vote.Encoding)) * text.likelihood
		}
	}
}

// weights returns the share of each encoding in the votes.
func (t *trial) weights() map[*charset.Encoding]float64 {
	weights := map[*charset.Encoding]float64{}
	total := 0.0
	for _, vote := range t.votes {
		weights[vote.Encoding] += vote.Weight()
		total += vote.Weight()
	}
	for encoding := range weights {
		weights[encoding] /= total
	}
	return weights
}

// usual returns the encoding that most of the files around are in, or nil.
func (t *trial) usual() *charset.Encoding {
	for encoding, weight := range t.weights() {
		if weight > usualShare && t.voters >= minVoters {
			return encoding
		}
	}
	return nil
}

// rival returns the project's commonest encoding, if the best text is in one that is rare there.
func (t *trial) rival() *charset.Encoding {
	weights := t.weights()
	agreeing := 0.0
	for _, o := range t.texts[0].options {
		agreeing += weights[o.encoding]
	}
	if agreeing >= rareShare || len(weights) == 0 {
		return nil
	}
	return t.commonest(weights)
}

// dissenter returns the commonest of the project's encodings that make another legible text of the
// bytes than e does. It returns nil if even together they are rare.
func (t *trial) dissenter(e *charset.Encoding) *charset.Encoding {
	weights := t.weights()
	maps.DeleteFunc(weights, func(other *charset.Encoding, _ float64) bool {
		return t.agree(other, e) || !t.appearanceIn(other).isLegible()
	})
	dissent := 0.0
	for _, weight := range weights {
		dissent += weight
	}
	if dissent < rareShare {
		return nil
	}
	return t.commonest(weights)
}

func (t *trial) commonest(weights map[*charset.Encoding]float64) *charset.Encoding {
	return slices.MaxFunc(t.votes, func(a, b Vote) int { return cmp.Compare(weights[a.Encoding], weights[b.Encoding]) }).Encoding
}

// followProject makes the project's encoding the best for lone letters, tables of letters and pictures.
func (t *trial) followProject() {
	usual := t.usual()
	best := t.texts[0]
	usualText, _ := t.find(usual)
	settled := usualText == best && t.share(best) >= clearShare
	if usual == nil || settled {
		return
	}
	if !t.mayBeInAnyOrder(usual) || !t.yieldsTo(usual, usualText) {
		return
	}
	if usualText == nil {
		usualText = unpricedText(usual, 0)
		t.texts = append(t.texts, usualText)
	}
	t.promote(usualText, "neighbouring files")
}

// promote makes a text the best, but not beyond doubt.
func (t *trial) promote(chosen *text, evidence string) {
	others := 0.0
	for _, text := range t.texts {
		if text != chosen {
			others += text.weight
		}
	}
	chosen.weight = others * followedShare / (1 - followedShare)
	t.rank()
	t.evidence = evidence
}

// yieldsTo reports whether the bytes allow the usual encoding in place of their own best. Its text may be nil.
func (t *trial) yieldsTo(usual *charset.Encoding, usualText *text) bool {
	own := t.own.wording()
	ownEncoding := t.own.options[0].encoding
	if own.proves() {
		// Mac Cyrillic has the small letters of Windows-1251, so words prove both. It then wins
		// by making signs of a list of capitals.
		bothProven := t.own.isExotic() && usualText != nil && usualText.wording().proves()
		return bothProven && t.appearanceIn(usual).letters > t.appearanceIn(ownEncoding).letters
	}
	leads := usualText == t.texts[0] && own.spelled <= own.odd
	if !leads && t.own.orderly && t.isEastAsianWord(t.own) {
		return false
	}
	return leads || t.appearanceIn(usual).replaces(t.appearanceIn(ownEncoding), own)
}

// isOverruled reports whether the best text has outweighed one that fits the bytes better, by more
// than the model is likely to err.
func (t *trial) isOverruled() bool {
	best := t.texts[0]
	odds := t.own.likelihood / best.likelihood
	switch {
	case t.shape != clumped && t.isFamiliar(best):
		return odds > maxOverruledOdds
	case t.isClumpedLatin(best.options[0].encoding):
		return slices.ContainsFunc(t.texts, func(other *text) bool {
			return other.likelihood > best.likelihood && !isLatin(other.options[0].encoding)
		})
	case t.isEastAsianWord(best) && t.isEastAsianWord(t.own):
		return odds > maxEastAsianOdds
	case t.shape != embedded:
		return odds > maxOverruledOdds
	case best.isSingleByte():
		return odds > 1
	}
	return odds > maxEastAsianOdds
}

// isEastAsianWord reports whether a text is mostly double-byte letters, some of them side by side.
func (t *trial) isEastAsianWord(of *text) bool {
	look := t.appearanceIn(of.options[0].encoding)
	return look.doubleByte && 2*look.letters > look.all && look.kana == 0 && !look.isLoneCharacters()
}

// isBackedByWords reports whether some nearby file has real words in an encoding of the best text.
func (t *trial) isBackedByWords() bool {
	return slices.ContainsFunc(t.votes, func(v Vote) bool {
		text, _ := t.find(v.Encoding)
		return !v.Unproven && text == t.texts[0]
	})
}
