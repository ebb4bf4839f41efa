package toolchain

import (
	"iter"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/text/syntax"
)

// A token is a word, a sign, or the quote that stands for a whole literal.
type token struct {
	text   string
	offset int
}

func (t token) isWord() bool   { return isInName(rune(t.text[0])) }
func (t token) isNumber() bool { return t.text[0] >= '0' && t.text[0] <= '9' }

type tokens []token

// tokens yields those of C or Pascal, and a line feed at the end of each line that is not continued.
func (in *inspection) tokens() iter.Seq[token] {
	return func(yield func(token) bool) {
		text := string(in.text())
		for _, region := range in.regions() {
			if region.Kind == syntax.String && !yield(token{text[region.Start : region.Start+1], region.Start}) {
				return
			}
			for at := region.Start; region.Kind == syntax.Code && at < region.End; {
				tok := token{firstToken(text[at:region.End]), at}
				at += len(tok.text)
				isSpace := tok.text[0] <= ' ' && tok.text != "\n" || tok.text[0] == '\\'
				if !isSpace && !yield(tok) {
					return
				}
			}
		}
		yield(token{"\n", len(text)})
	}
}

// statements yields the tokens between semicolons, without line feeds. Each is valid until the next.
func (in *inspection) statements() iter.Seq[tokens] {
	return func(yield func(tokens) bool) {
		var statement tokens
		for tok := range in.tokens() {
			if tok.text == ";" {
				if !yield(statement) {
					return
				}
				statement = statement[:0]
			} else if tok.text != "\n" {
				statement = append(statement, tok)
			}
		}
		yield(statement)
	}
}

func firstToken(code string) string {
	if rest := strings.TrimLeftFunc(code, isInName); len(rest) < len(code) {
		return code[:len(code)-len(rest)]
	}
	if code[0] == '\r' {
		return "\n" // Alone, it ends the lines of old Macs.
	}
	for _, sign := range []string{"::", ":=", "\\\n", "\\\r\n", "\\\r"} {
		if strings.HasPrefix(code, sign) {
			return sign
		}
	}
	return code[:1]
}

// at returns the text of a token, or "" if there is none.
func (ts tokens) at(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].text
}

func (ts tokens) index(text string) int {
	return slices.IndexFunc(ts, func(t token) bool { return t.text == text })
}

func (ts tokens) has(text string) bool { return ts.index(text) >= 0 }

func (ts tokens) first(n int) tokens { return ts[:min(n, len(ts))] }
func (ts tokens) last(n int) tokens  { return ts[max(len(ts)-n, 0):] }

func (ts tokens) endsIn(texts ...string) bool {
	return slices.EqualFunc(ts.last(len(texts)), texts, func(t token, text string) bool { return t.text == text })
}

// unclosed returns the index of the last bracket that is left open, or -1.
func (ts tokens) unclosed() int {
	depth := 0
	for i, t := range slices.Backward(ts) {
		switch t.text {
		case ")", "]", "}":
			depth++
		case "(", "[", "{":
			depth--
		}
		if depth < 0 {
			return i
		}
	}
	return -1
}

// joined spells out some code without spaces.
func (ts tokens) joined() string {
	var code strings.Builder
	for _, t := range ts {
		code.WriteString(t.text)
	}
	return code.String()
}

// cutGroup takes off the first token or, if that is one of some opening brackets, all up to the
// one that closes it. inside is what is between the two.
func (ts tokens) cutGroup(brackets string) (inside, rest tokens) {
	opening := ts.at(0)
	kind := strings.Index(brackets, opening)
	if kind < 0 || kind%2 != 0 {
		return nil, ts[1:]
	}
	depth := 0
	for i, t := range ts {
		switch t.text {
		case opening:
			depth++
		case brackets[kind+1 : kind+2]:
			depth--
		}
		if depth == 0 {
			return ts[1:i], ts[i+1:]
		}
	}
	return ts[1:], nil
}

// cutItem takes off all before the first comma that is in no brackets, and that comma.
func (ts tokens) cutItem() (item, rest tokens) {
	for rest = ts; len(rest) > 0; _, rest = rest.cutGroup("()[]{}") {
		if rest.at(0) == "," {
			return ts[:len(ts)-len(rest)], rest[1:]
		}
	}
	return ts, nil
}

// items splits a list at its commas.
func (ts tokens) items() (items []tokens) {
	for len(ts) > 0 {
		var item tokens
		item, ts = ts.cutItem()
		items = append(items, item)
	}
	return items
}
