package toolchain

import (
	"strconv"
	"strings"
)

// sizeOf works out an expression of numbers and constants, which has no spaces. Of a constant's
// values it takes the largest. A size that it cannot work out is unlimited.
func (s *scope) sizeOf(expression string) int {
	const longest, deepest = 80, 64
	if size, isKnown := s.sizes[expression]; isKnown {
		return size
	}
	if expression == "" || len(expression) > longest || s.depth == deepest {
		return unlimited
	}
	s.depth++
	size := s.evaluate(expression)
	s.depth--
	s.sizes[expression] = size
	return size
}

func (s *scope) evaluate(expression string) int {
	for _, operators := range []string{"+-", "*/"} {
		if at := lastOperator(expression, operators); at >= 0 {
			return calculate(s.sizeOf(expression[:at]), expression[at], s.sizeOf(expression[at+1:]))
		}
	}
	if inside, isGroup := strings.CutPrefix(expression, "("); isGroup {
		return s.sizeOf(strings.TrimSuffix(inside, ")"))
	}
	if size := number(expression); size != unlimited {
		return size
	}
	return largest(s.meanings(asConstant, expression), s.sizeOf)
}

// lastOperator returns the offset of the last of some operators that is in no parentheses, or -1.
func lastOperator(expression, operators string) int {
	depth := 0
	for at := len(expression) - 1; at >= 0; at-- {
		switch sign := expression[at]; {
		case sign == ')':
			depth++
		case sign == '(':
			depth--
		case depth == 0 && strings.IndexByte(operators, sign) >= 0:
			return at
		}
	}
	return -1
}

func calculate(a int, operator byte, b int) int {
	switch {
	case a == unlimited, b == unlimited:
		return unlimited
	case operator == '+':
		return min(a+b, unlimited)
	case operator == '-' && a >= b:
		return a - b
	case operator == '*':
		return min(a*b, unlimited)
	case operator == '/' && b != 0:
		return a / b
	}
	return unlimited
}

// largest returns the size of the largest of a name's meanings. With none, it is unlimited.
func largest(meanings []string, sizeOf func(string) int) (size int) {
	if len(meanings) == 0 {
		return unlimited
	}
	for _, meaning := range meanings {
		size = max(size, sizeOf(meaning))
	}
	return size
}

// number reads a decimal number, or a hexadecimal one of C or Pascal.
func number(digits string) int {
	base := 10
	for _, prefix := range []string{"0x", "$"} {
		if rest, isHex := strings.CutPrefix(digits, prefix); isHex {
			digits, base = rest, 16
		}
	}
	n, err := strconv.ParseInt(digits, base, 32)
	if err != nil {
		return unlimited
	}
	return int(n)
}
