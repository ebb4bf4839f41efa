package toolchain

import (
	"bytes"
	"math"
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// Names are what a file of C or Pascal declares, as far as that tells the room for a text.
type Names struct {
	// Imports are the paths, as written but with slashes, of the headers or units that the file uses.
	Imports []string
	// Private are the same, for those whose names it does not pass on to the files that import it.
	Private  []string
	meanings map[declaredName][]string
}

// Imported are the names in what a file imports, directly or not, the nearest first.
type Imported struct {
	Visible []*Names
	// Hidden are those that the file cannot write itself. The types of the visible ones may be made of them.
	Hidden []*Names
}

type declaredName struct {
	role role
	name string
}

// A role is what a name is declared as, and so what its meanings are. Those are kept as written,
// since they may use the names of other files.
type role uint8

const (
	asConstant role = iota // its values
	asType                 // its definitions
	asVariable             // its types
	asMember               // the same, in a struct, record or class
	asStruct               // its id and the names of its members, with commas between
)

// deepestType is how many steps are followed from a type to those that it is made of.
const deepestType = 6

// unlimited is a size that is large enough for anything.
const unlimited = math.MaxInt32

func (n *Names) note(as role, name, meaning string) {
	const most, longest = 16, 4096
	if n.meanings == nil {
		n.meanings = map[declaredName][]string{}
	}
	key := declaredName{as, name}
	if known := n.meanings[key]; len(known) < most && len(meaning) <= longest && !slices.Contains(known, meaning) {
		n.meanings[key] = append(known, meaning)
	}
}

// noteMember notes a member with the name of its owner, and without.
func (n *Names) noteMember(owner, name, kind string) {
	n.note(asMember, owner+"."+name, kind)
	n.note(asMember, name, kind)
}

// IsImportable reports whether a file may be a header or a unit.
func IsImportable(name string) bool { return listed("h hpp hh hxx h++ inl inc pas pp", kindOf(name)) }

// Exports returns the names that one of the family's files gives to those that import it.
// text must be ASCII-compatible.
func (f *Family) Exports(text []byte) *Names {
	return f.exports(inspectionOf(f.importedAs, text))
}

// lowerCode returns the text in lower case, with a space for each comment and literal.
func (in *inspection) lowerCode() string {
	if in.lowered == "" {
		in.lowered = string(charset.LowerASCII(bytes.Join(slices.Collect(in.code()), []byte(" "))))
	}
	return in.lowered
}

// A scope is the names that a file can use. It reads those of its imports only for a name that the
// file does not declare.
type scope struct {
	in       *inspection
	own      *Names
	imported Imported
	// found has what the imports say of each name that was asked for. It is nil until they are read.
	found map[declaredName][]string
	// sizes are those of the expressions that were worked out, and depth is how many are under way.
	sizes map[string]int
	depth int
}

func newScope(in *inspection, own *Names) scope {
	return scope{in: in, own: own, sizes: map[string]int{}}
}

func (s *scope) ownMeanings(as role, name string) []string {
	return s.own.meanings[declaredName{as, name}]
}

// meanings returns those that the file gives a name, or else all that its imports give it.
func (s *scope) meanings(as role, name string) []string {
	if own := s.ownMeanings(as, name); own != nil || s.in.Build.Imported == nil {
		return own
	}
	if s.found == nil {
		s.imported = s.in.Build.Imported(s.own.Imports)
		s.found = map[declaredName][]string{}
	}
	key := declaredName{as, name}
	found, isKnown := s.found[key]
	if !isKnown {
		found = s.importedMeanings(key)
		s.found[key] = found
	}
	return found
}

func (s *scope) importedMeanings(key declaredName) []string {
	if visible := meaningsIn(s.imported.Visible, key); visible != nil || key.role == asVariable {
		return visible
	}
	hidden := meaningsIn(s.imported.Hidden, key)
	if hidden != nil && key.role == asConstant {
		// If the file itself names the constant, it means another.
		if _, _, isWritten := cutWord(s.in.lowerCode(), key.name); isWritten {
			return nil
		}
	}
	return hidden
}

// members returns the types that one struct, record or class gives a member.
func (s *scope) members(owner, name string) []string { return s.meanings(asMember, owner+"."+name) }

func meaningsIn(modules []*Names, key declaredName) (found []string) {
	for _, names := range modules {
		for _, meaning := range names.meanings[key] {
			if !slices.Contains(found, meaning) {
				found = append(found, meaning)
			}
		}
	}
	return found
}
