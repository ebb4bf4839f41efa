package toolchain

import (
	"iter"
	"slices"
	"strconv"
	"strings"
)

// contextTokens is how many tokens on each side of a text tell what it is used for.
const contextTokens = 64

// A use is a place where code has a text that would grow. The text is a literal, the name of
// one, or several of those that are joined.
type use struct {
	token
	size textSize
	// before and after are the rest of its statement.
	before, after tokens
}

// uses yields each use of such a text in C or Pascal. measure is given a statement and the index of a
// token, and returns that token's size if it is a text.
func (in *inspection) uses(measure func(statement tokens, i int) textSize) iter.Seq[use] {
	return func(yield func(use) bool) {
		for statement := range in.statements() {
			for start := 0; start < len(statement); {
				size, end := joinTexts(statement, start, measure)
				u := use{token: statement[start], size: size, before: statement[:start], after: statement[end:]}
				isMember := u.before.endsIn(".") || u.before.endsIn("-", ">")
				if size.grows() && !isMember && (in.full() || !yield(u)) {
					return
				}
				start = end
			}
		}
	}
}

// joinTexts adds up the texts that follow each other from an index, as in "a" "b" or 'a' + 'b'.
func joinTexts(statement tokens, start int, measure func(tokens, int) textSize) (sum textSize, end int) {
	end = start + 1
	for next := start; next < len(statement); {
		size := measure(statement, next)
		if size.now == 0 {
			break
		}
		sum.now += size.now
		sum.converted += size.converted
		next++
		end = next
		if statement.at(next) == "+" {
			next++
		}
	}
	return sum, end
}

// A call is that of a routine which is given a text.
type call struct {
	// routine is in lower case, and open is the offset of the parenthesis after it.
	routine string
	open    int
	// earlier and later are the arguments on each side of the text's.
	earlier, later []tokens
}

// call returns the innermost call around a text, or the zero call.
func (u use) call() call {
	before := u.before.last(contextTokens)
	open := before.unclosed()
	if open < 1 || before.at(open) != "(" || !before[open-1].isWord() {
		return call{}
	}
	arguments, _ := slices.Concat(before[open:], tokens{u.token}, u.after.first(contextTokens)).cutGroup("()")
	position := len(arguments.first(len(before)-open).items()) - 1
	all := arguments.items()
	return call{
		routine: strings.ToLower(before.at(open - 1)),
		open:    before[open].offset,
		earlier: all[:position],
		later:   all[position+1:],
	}
}

// parameterName stands for a routine's parameter, counted from 0.
func parameterName(routine string, position int) string {
	return routine + "#" + strconv.Itoa(position)
}

func (c call) parameter() string { return parameterName(c.routine, len(c.earlier)) }
