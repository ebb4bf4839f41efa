// Package conventions finds what the files around a file say about its encoding, its line endings
// and the tools that build it.
package conventions

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/ports"
)

// Rule declares the encoding of the files that a glob matches.
type Rule struct {
	Glob  workspace.Glob
	Label charset.Label
}

// Conventions are the server's settings on encodings.
type Conventions struct {
	Rules   []Rule // the last that matches wins
	Default charset.Label
	// RulesSetting and DefaultSetting name where those two come from, for messages.
	RulesSetting, DefaultSetting string
}

// Survey looks around files for the length of one call. It remembers what it has read,
// so a call on a whole tree reads nothing twice, and no later call sees stale answers.
// It is safe for concurrent use.
type Survey struct {
	ctx         context.Context
	conventions Conventions
	*memory
	// bases note the answers that the survey gives; see [Survey.Noting].
	bases []*Basis
}

// memory is what a survey has read.
type memory struct {
	attributeStacks memo[workspace.Place, attributeStack]
	enclosed        memo[workspace.Place, bool]
	builds          memo[buildKey, Build]
	asides          memo[buildKey, []project]
	modules         memo[buildKey, module]
	sources         memo[workspace.Place, map[string][]workspace.Location]
	habits          memo[habitKey, habits]

	folders  memo[workspace.Place, *folder]
	listings memo[workspace.Place, []ports.Entry]
	ballots  memo[workspace.Place, ballot]
	polls    memo[pollKey, []detect.Vote]
}

// NewSurvey starts a survey that lasts as long as ctx.
func NewSurvey(ctx context.Context, conventions Conventions) *Survey {
	return &Survey{ctx: ctx, conventions: conventions, memory: new(memory)}
}

// Around returns the surroundings of a file. It reads nothing until they are asked.
func (s *Survey) Around(file workspace.Location) detect.Surroundings { return surroundings{s, file} }

type surroundings struct {
	survey *Survey
	file   workspace.Location
}

func (s surroundings) Declarations() []detect.Declaration { return s.survey.Declarations(s.file) }

func (s surroundings) Neighbours() []detect.Vote { return s.survey.neighbours(s.file) }

// Choice is an encoding for new text, and what chose it.
type Choice struct {
	charset.Label
	Source string
	// WithoutBOM says that a byte order mark is forbidden.
	WithoutBOM bool
	// SilentOnBOM says that it was declared in a way that cannot ask for a byte order mark.
	SilentOnBOM bool
	// yieldsToBOM says that it does not apply to a file with a byte order mark.
	yieldsToBOM bool
}

// Note tells the caller of the choice. It is empty if there was none to make.
func (c Choice) Note() string {
	if c.Source == "" {
		return ""
	}
	return c.Encoding.Name() + " was chosen by " + c.Source
}

// Declarations returns what the project and the server say of a file, in order of precedence.
func (s *Survey) Declarations(file workspace.Location) []detect.Declaration {
	return s.DeclarationsOf(file, false)
}

// DeclarationsOf leaves out a compiler's setting if the file has a byte order mark, which overrides it.
func (s *Survey) DeclarationsOf(file workspace.Location, hasBOM bool) []detect.Declaration {
	var found []detect.Declaration
	for _, choice := range s.declarations(file) {
		if !hasBOM || !choice.yieldsToBOM {
			found = append(found, detect.Declaration{Encoding: choice.Encoding, Source: choice.Source})
		}
	}
	return found
}

// ForbidsBOM reports whether the project wants a file in this encoding, and without a byte order mark.
func (s *Survey) ForbidsBOM(file workspace.Location, encoding *charset.Encoding) bool {
	return slices.ContainsFunc(s.declarations(file), func(c Choice) bool { return c.WithoutBOM && c.Encoding == encoding })
}

// Declared returns the encoding that a file declares in head, its first bytes as ASCII or
// UTF-8, or that the project declares for it. The file's own word comes first, since the
// programs that read it go by that. Only encodings that fit are considered.
func (s *Survey) Declared(file workspace.Location, head []byte, fits func(*charset.Encoding) bool) (Choice, bool) {
	source := toolchain.Source{Name: file.Path.Base(), Head: head}
	if own, ok := ownDeclaration(source); ok && fits(own.Encoding) {
		return own, true
	}
	for _, choice := range s.declarations(file) {
		if fits(choice.Encoding) {
			choice.WithBOM = choice.WithBOM && (choice.Encoding != charset.UTF8 || !source.BrokenByBOM())
			return choice, true
		}
	}
	return Choice{}, false
}

// ForNewText chooses the encoding of the first non-ASCII text in a file.
func (s *Survey) ForNewText(file workspace.Location, head []byte, fits func(*charset.Encoding) bool) Choice {
	if declared, ok := s.Declared(file, head, fits); ok {
		return declared
	}
	if usual, ok := defaultOfKind(toolchain.Source{Name: file.Path.Base()}); ok {
		return usual
	}
	s.noteUnrepeatable()
	if prevailing := s.prevailing(file); prevailing != nil && fits(prevailing) {
		return Choice{Label: charset.Label{Encoding: prevailing}, Source: "the neighbouring files"}
	}
	if fits(s.conventions.Default.Encoding) {
		return Choice{Label: s.conventions.Default, Source: s.conventions.DefaultSetting}
	}
	return Choice{Label: charset.Label{Encoding: charset.UTF8}, Source: "the file's ASCII content"}
}

// ShownBy returns the encoding that a file's own declaration, or else its kind, gives it.
func ShownBy(name string, head []byte) (Choice, bool) {
	source := toolchain.Source{Name: name, Head: head}
	if own, ok := ownDeclaration(source); ok {
		return own, true
	}
	return defaultOfKind(source)
}

func ownDeclaration(source toolchain.Source) (Choice, bool) {
	own, ok := declare.First(source.Name, source.Head)
	// What can be read as ASCII is in no wide encoding, unless it is XML that is about to be.
	possible := ok && (own.Encoding.ASCIICompatible() || bytes.HasPrefix(source.Head, []byte("<?xml")))
	if !possible || source.IsAlwaysUTF8() {
		return Choice{}, false
	}
	return Choice{Label: charset.Label{Encoding: own.Encoding}, Source: own.Source, SilentOnBOM: true}, true
}

func defaultOfKind(source toolchain.Source) (Choice, bool) {
	if !source.IsAlwaysUTF8() && !source.IsUTF8UnlessDeclared() {
		return Choice{}, false
	}
	return Choice{Label: charset.Label{Encoding: charset.UTF8}, Source: "the kind of file"}, true
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// memo computes each value once, however many goroutines ask.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	value, known := m.values[key]
	if !known {
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}
