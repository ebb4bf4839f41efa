package detect

import (
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/detect/ngram"
)

const (
	repeatedSignCost = 3 * nat
	continuedRunCost = nat / 4
	oddRuleCost      = 3 * nat // for the third in a row of a sign that few people draw with
	joinedLineCost   = 2 * nat
	nextBlockCost    = 4 * nat

	// An author who uses a sign once is likely to use it so again.
	reuseDiscount = 3 * nat
	minReuseCost  = 7 * nat / 2 // the least that the discount leaves
	// A file that has begun a drawing is likely to go on with it, also right beside its words.
	drawingReuseCost = 9 * nat / 2
	// minDrawing is how many signs begin one.
	minDrawing = 3
	// A file that uses signs in more ways than this is taken for a table of signs, rare ones included.
	minUsesInTable  = 5
	signInTableCost = 11 * nat / 2

	longestUnit = len("km")
)

// signUses records which kinds of sign a reading has met so far, and in which positions.
type signUses struct {
	used   [signKinds][inner + 1]bool
	count  int
	drawn  int // signs that carried on a box or a picture
	recent [6]rune
}

func (h *signUses) has(kind signKind) bool { return slices.Contains(h.used[kind][:], true) }

// charge prices the sign at word[i], and remembers its use.
func (h *signUses) charge(word []glyph, i int) ngram.Cost {
	kind := word[i].sign
	if cost, ok := continuationCost(word, i); ok {
		if kind.draws() && cost <= joinedLineCost {
			h.drawn++
		}
		return cost
	}
	if h.drawn >= minDrawing && suitsDrawing(word, i) {
		return drawingReuseCost
	}
	at := positionOf(word, i)
	cost := toCost(signs[kind].at[at])
	switch used := &h.used[kind][at]; {
	case kind == damage || word[i].ascii():
	case !*used:
		*used = true
		h.count++
	case kind.isLine() && suitsDrawing(word, i):
		cost = min(cost, drawingReuseCost)
	case kind < uncommonSign: // Later kinds have too many members for one to predict another.
		cost = min(cost, max(minReuseCost, cost-reuseDiscount))
	}
	if h.recalls(word, i) {
		cost = min(cost, drawingReuseCost)
	}
	if len(word) == 1 && kind != damage && h.count > minUsesInTable {
		cost = min(cost, signInTableCost)
	}
	if touchesWord(word, i, -1) || touchesWord(word, i, +1) {
		cost += toCost(signs[kind].onWord)
	}
	return cost
}

// recalls reports whether this very sign has lately stood in a word without letters, as it does
// now. A picture is made of a few signs, however rare they are.
func (h *signUses) recalls(word []glyph, i int) bool {
	g := word[i]
	isLetter := func(g glyph) bool { return g.script != ngram.NotLetter }
	if g.ascii() || g.sign == damage || g.sign == boxJoint || len(word) == 1 || slices.ContainsFunc(word, isLetter) {
		return false
	}
	if slices.Contains(h.recent[:], g.char) {
		return true
	}
	copy(h.recent[1:], h.recent[:])
	h.recent[0] = g.char
	return false
}

// suitsDrawing reports whether word[i] stands as a piece of a box or a picture would. Text in the
// wrong code page is full of such pieces, but their lines end in nothing.
func suitsDrawing(word []glyph, i int) bool {
	before, g, after := glyphAt(word, i-1), word[i], glyphAt(word, i+1)
	switch g.sign {
	case block:
		return before.script == ngram.NotLetter && after.script == ngram.NotLetter
	case boxEdge:
		return !before.sign.isLine() || !reachesRight(before.char) && !reachesRight(g.char)
	case boxJoint:
		opensLeft := before.char == 0 || !reachesLeft(g.char) && !reachesRight(before.char)
		return opensLeft && (after.char == 0 || linesJoin(g.char, after.char))
	}
	return false
}

func toCost(nats float32) ngram.Cost { return ngram.Cost(nats * float32(nat)) }

// continuationCost prices a sign that carries on a rule, a box or shading.
func continuationCost(word []glyph, i int) (ngram.Cost, bool) {
	before, g := glyphAt(word, i-1), word[i]
	switch {
	case g.ascii() || g.sign == damage:
		return 0, false
	case g.char == before.char && g.char == glyphAt(word, i-2).char:
		if g.char != glyphAt(word, i-3).char && !g.makesRules() {
			return oddRuleCost, true
		}
		return continuedRunCost, true
	case g.char == before.char:
		return repeatedSignCost, true
	case (g.sign == boxEdge || before.sign == boxEdge) && linesJoin(before.char, g.char):
		return joinedLineCost, true
	}
	return nextBlockCost, g.sign == block && before.sign == block
}

// makesRules reports whether people repeat this sign to draw a line or to fill space.
func (g glyph) makesRules() bool {
	switch g.sign {
	case boxEdge, block, dash, ellipsis, space, wideStop, wideSign:
		return true
	case boxJoint:
		return linesJoin(g.char, g.char)
	}
	return strings.ContainsRune("¯·•°¤§«»×―", g.char)
}

func positionOf(word []glyph, i int) position {
	before := glyphAt(word, i-1)
	sign := &signs[word[i].sign]
	at := alone
	if glyphAt(word, i+1).spaced() {
		at = opening
	}
	// A digit before the sign counts as a letter. For a sign that goes with numbers, it does so
	// only if that is cheaper.
	if before.spaced() || before.sign == digit && (sign.onWord == 0 || sign.at[at|closing] < sign.at[at]) {
		at |= closing
	}
	return at
}

// touchesWord reports whether word[i] has more letters on one side than a unit such as "km" has.
func touchesWord(word []glyph, i, direction int) bool {
	for distance := 1; distance <= longestUnit+1; distance++ {
		if !glyphAt(word, i+direction*distance).spaced() {
			return false
		}
	}
	return true
}

// The box-drawing characters that have an arm on a side, single and double.
const (
	singleRight = "─┌└├┬┴┼╓╙╟╥╨╫━┏┗┣┳┻╋╭╰"
	singleLeft  = "─┐┘┤┬┴┼╖╜╢╥╨╫━┓┛┫┳┻╋╮╯"
	doubleRight = "═╔╚╠╦╩╬╒╘╞╤╧╪"
	doubleLeft  = "═╗╝╣╦╩╬╕╛╡╤╧╪"
)

func reachesRight(r rune) bool { return strings.ContainsRune(singleRight+doubleRight, r) }

func reachesLeft(r rune) bool { return strings.ContainsRune(singleLeft+doubleLeft, r) }

func linesJoin(left, right rune) bool {
	return strings.ContainsRune(singleRight, left) && strings.ContainsRune(singleLeft, right) ||
		strings.ContainsRune(doubleRight, left) && strings.ContainsRune(doubleLeft, right)
}
