package detect

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// declarationPrior is what a declaration adds to an encoding's prior. Before that, the priors of
// all encodings add up to one.
const declarationPrior = 1000

const (
	// clearShare is the probability from which a reading is not ambiguous.
	clearShare = 0.8
	// plausibleShare is the probability from which a reading is a candidate.
	plausibleShare = 0.01
	maxCandidates  = 8
)

// A text is one way to read a file, with the encodings that give it.
type text struct {
	options    []option // the preferred one first, once ranked
	likelihood float64  // of the bytes, in the encoding that suits them best
	weight     float64  // prior times likelihood, summed over the options
	noise      bool     // no language explains it
	fluent     bool     // a language explains it well, even if its words are too rare to prove it
	orderly    bool     // its letters are likelier than common ones in a random order
	wording    func() wording
}

// An option is one of the encodings that give a text.
type option struct {
	encoding *charset.Encoding
	// usage ranks encodings that give the same text: by how common each is, overall and in this language.
	usage    float64
	votes    float64
	declared bool
}

func (t *text) add(e *charset.Encoding, prior, likelihood float64) {
	t.options = append(t.options, option{encoding: e, usage: prior * prior * likelihood})
	t.likelihood = max(t.likelihood, likelihood)
	t.weight += prior * likelihood
}

func (t *text) isSingleByte() bool { return t.options[0].encoding.SingleByte() }

// isExotic reports whether few files anywhere are in the encodings that give the text.
func (t *text) isExotic() bool {
	const exoticShare = 0.002
	prior := 0.0
	for _, o := range t.options {
		if p := loadModel().find(o.encoding); p != nil {
			prior += p.prior
		}
	}
	return 0 < prior && prior < exoticShare
}

// unpricedText is a text that the model has not read, and that has no weight until the project gives it some.
func unpricedText(e *charset.Encoding, likelihood float64) *text {
	return &text{options: []option{{encoding: e}}, likelihood: likelihood, wording: func() wording { return wording{} }}
}

// A trial weighs the texts that the bytes allow against what the project says.
type trial struct {
	data     []byte
	high     []byte // the distinct bytes outside ASCII; nil for EBCDIC
	shape    shape
	around   Surroundings
	texts    []*text // the best first, once ranked
	excerpts iter.Seq[[]byte]
	evidence string

	appearances map[*charset.Encoding]appearance // those that have been asked for

	own    *text // the best by the bytes alone
	votes  []Vote
	voters float64 // how many files the votes count as
}

func (t *trial) decide() Result {
	t.rank()
	t.own = t.texts[0]
	proven := t.own.wording().proves()
	needsBacking := !proven || t.own.isExotic() || t.restsOnShortWord()
	if needsBacking || t.couldChange(declarationPrior) || t.mayBeUnmodelled() {
		declared := t.applyDeclarations()
		if !declared && (needsBacking || t.couldChange(neighbourPrior*maxNeighbours)) {
			t.applyNeighbours()
			t.followProject()
			t.preferWesternSigns()
			t.preferSignsToControls()
		}
	}
	best := t.texts[0]
	result := Result{Encoding: best.options[0].encoding, Confidence: percent(t.share(best)), Evidence: t.evidence}
	result.Proven = proven && best == t.own
	result.Alphabet = alphabetOf(t.high)
	for _, o := range best.options[1:] {
		result.Equivalent = append(result.Equivalent, o.encoding)
	}
	if t.share(best) < clearShare {
		result.Ambiguous = true
		result.Evidence = "several readings are plausible"
		result.Candidates = t.candidates(t.rival())
		return result
	}
	t.question(&result)
	t.followEscapes(&result)
	return result
}

func (t *trial) rank() {
	slices.SortStableFunc(t.texts, func(a, b *text) int { return cmp.Compare(b.weight, a.weight) })
	for _, text := range t.texts {
		slices.SortStableFunc(text.options, func(a, b option) int {
			return cmp.Or(compareBools(b.declared, a.declared), cmp.Compare(b.votes, a.votes), cmp.Compare(b.usage, a.usage))
		})
	}
}

// share returns the probability that a text is the right one.
func (t *trial) share(of *text) float64 {
	sum := 0.0
	for _, text := range t.texts {
		sum += text.weight
	}
	return of.weight / sum
}

// couldChange reports whether adding prior to some encoding's prior could change the answer.
func (t *trial) couldChange(prior float64) bool {
	best := t.texts[0]
	return best.isTied() || slices.ContainsFunc(t.texts[1:], func(rival *text) bool {
		return best.weight < clearShare*(best.weight+rival.weight+prior*rival.likelihood)
	})
}

// applyDeclarations follows the first declaration that fits the bytes, and reports whether there was
// one.
func (t *trial) applyDeclarations() bool {
	for d := range declarations(t.data, t.around) {
		if d.Encoding = t.meantBy(d.Encoding); d.Encoding == nil {
			continue
		}
		if t.isChartOf(d.Encoding) {
			t.texts = []*text{unpricedText(d.Encoding, 1)}
		}
		t.admit(d.Encoding)
		text, option := t.find(d.Encoding)
		if text != nil && text.weight+declarationPrior*text.likelihood >= t.texts[0].weight {
			text.weight += declarationPrior * text.likelihood
			option.declared = true
			t.evidence = "declared by " + d.Source
			t.rank()
			return true
		}
	}
	return false
}

// windowsSupersets has the pages that put signs where an ISO page has controls.
var windowsSupersets = map[string]string{"iso-8859-1": "windows-1252", "iso-8859-9": "windows-1254"}

// meantBy takes a declaration as browsers do: Latin-1 with ™ or curly quotes in it is Windows-1252.
// It returns nil if the text would have other controls, since the declaration is then false.
func (t *trial) meantBy(declared *charset.Encoding) *charset.Encoding {
	const firstGraphic, windowsSigns = 0xa0, "\x80\x85\x91\x92\x93\x94\x95\x96\x97\x99"
	name, has := windowsSupersets[declared.Name()]
	if !has || t.own.noise {
		return declared // Latin-1 is also a way to read any bytes.
	}
	meant := declared
	for _, b := range t.high {
		if strings.IndexByte(windowsSigns, b) >= 0 {
			meant = charset.MustLookup(name)
		} else if b < firstGraphic {
			return nil
		}
	}
	return meant
}

func (t *trial) find(e *charset.Encoding) (*text, *option) {
	for _, text := range t.texts {
		if i := slices.IndexFunc(text.options, func(o option) bool { return o.encoding == e }); i >= 0 {
			return text, &text.options[i]
		}
	}
	return nil, nil
}

// candidates returns the plausible readings, and that in a rival encoding however unlikely it is.
// rival may be nil.
func (t *trial) candidates(rival *charset.Encoding) []Candidate {
	var candidates []Candidate
	rivalText, _ := t.find(rival)
	for i, text := range t.texts {
		plausible := i < maxCandidates && t.share(text) >= plausibleShare
		if plausible || text == rivalText || i < 2 {
			candidates = append(candidates, Candidate{Encoding: text.options[0].encoding, Confidence: percent(t.share(text))})
		}
	}
	listed := func(c Candidate) bool { return t.agree(c.Encoding, rival) }
	if rivalText == nil && rival != nil && t.appearanceIn(rival).isLegible() && !slices.ContainsFunc(candidates, listed) {
		candidates = append(candidates, Candidate{Encoding: rival})
	}
	addSamples(candidates, t.excerpts)
	return candidates
}

// declarations yields what the project declares, and then what the file does.
func declarations(data []byte, around Surroundings) iter.Seq[Declaration] {
	return func(yield func(Declaration) bool) {
		if around != nil {
			for _, d := range around.Declarations() {
				if !yield(d) {
					return
				}
			}
		}
		if d, _, _, ok := InFile(data); ok {
			yield(d)
		}
	}
}

// percent never says 100, which is kept for what the bytes prove.
func percent(probability float64) int { return min(int(100*probability), nearlyCertain) }

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
