package gitignore

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/scripthold/scripthold/test/seeded"
)

func TestScreenPassesEveryMatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var pattern, name string
		// Each element is some of a pattern, and some of a name that it matches.
		elements := [][2]string{{"a", "a"}, {".o", ".o"}, {"]", "]"}, {"*", ""}, {"*", "x.y"}, {"?", "z"}, {`\*`, "*"}, {"[]b-d]", "c"}, {"[![:digit:]]", "é"[:1]}}
		for _, element := range rapid.SliceOfN(rapid.SampledFrom(elements), 1, 6).Draw(t, "elements") {
			pattern += element[0]
			name += element[1]
		}
		s := screenFor(pattern)
		assert.True(t, name == "" || matchName(pattern, name))
		assert.True(t, s.passes(name, bytesOf(name)))
	})
}

func TestMain(m *testing.M) { seeded.Main(m) }
