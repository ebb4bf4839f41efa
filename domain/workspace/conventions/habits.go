package conventions

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/ports"
)

const (
	// habitFiles is how many files of a kind show its habits, and habitBytes how much of each.
	habitFiles = 12
	habitBytes = 32 << 10
	// habitDirs is how many directories are searched for them, besides those above the file.
	habitDirs = 64

	sameKind = "the files of its kind"
)

// habits counts how the nearest files of one kind are saved.
type habits struct {
	files, lf, crlf int
	marks           map[*charset.Encoding]int // files with a byte order mark
	ebcdic          map[*charset.Encoding]int
	// unmarked counts the files that go beyond ASCII without one, and unmarkedUTF8 those in UTF-8.
	unmarked, unmarkedUTF8 int
}

type habitKey struct {
	dir  workspace.Place
	kind string
}

// kindOf is a file's extension. A file without one is of a kind only with those of its name.
func kindOf(name string) string { return cmp.Or(extension(name), strings.ToLower(name)) }

func (s *Survey) habitsOf(file workspace.Location) habits {
	s.noteUnrepeatable()
	return s.habits.get(habitKey{file.Parent().Place(), kindOf(file.Path.Base())}, func() habits {
		h := habits{marks: map[*charset.Encoding]int{}, ebcdic: map[*charset.Encoding]int{}}
		read := 0
		for dir := range s.nearestDirs(file) {
			for _, entry := range s.list(dir) {
				if read < habitFiles && entry.Kind == ports.Regular && kindOf(entry.Name) == kindOf(file.Path.Base()) {
					read++
					h.count(s.head(dir.Child(entry)))
				}
			}
			if h.files >= quorum || read == habitFiles {
				break
			}
		}
		return h
	})
}

// nearestDirs yields a file's directory and those below it, and then the same from each above.
func (s *Survey) nearestDirs(file workspace.Location) iter.Seq[workspace.Location] {
	return func(yield func(workspace.Location) bool) {
		left := habitDirs
		asked := file
		for dir := range s.projectDirs(file) {
			if !yield(dir) {
				return
			}
			below := slices.DeleteFunc(s.subdirectories(dir), func(sub workspace.Location) bool { return sub.Path == asked.Path })
			for ; len(below) > 0 && left > 0; left-- {
				if !yield(below[0]) {
					return
				}
				below = append(below[1:], s.subdirectories(below[0])...)
			}
			asked = dir
		}
	}
}

func (s *Survey) head(file workspace.Location) []byte {
	handle, err := file.Volume().Open(s.ctx, file.Path)
	if err != nil {
		return nil
	}
	defer handle.Close()
	data, _ := blob.ReadRange(handle, 0, min(handle.Info().Size, habitBytes)) // What was read still counts.
	return data
}

func (h *habits) count(head []byte) {
	marked := charset.SniffBOM(head)
	if len(head) == 0 || marked == nil && bytes.IndexByte(head, 0) >= 0 {
		return
	}
	h.files++
	switch {
	case marked != nil:
		h.marks[marked]++
	case charset.ASCIIPrefix(head) == len(head):
	case !detect.PadsASCII(head): // It is EBCDIC, whose line endings come with its page.
		if page := detect.Detect(head, nil).Encoding; page != nil {
			h.ebcdic[page.Following(head)]++
		}
		return
	case charset.UTF8.Valid(head[:max(charset.UTF8.LastLineEnd(head), 0)]):
		h.unmarked++
		h.unmarkedUTF8++
	default:
		h.unmarked++
	}
	endings := text.CountEndings(cmp.Or(marked, charset.UTF8), head)
	if endings.CRLF > endings.LF {
		h.crlf++
	} else if endings.LF > 0 {
		h.lf++
	}
}

func mostOf(some, all int) bool { return some > 0 && 3*some >= 2*all }

// marked returns the encoding whose mark most files of the kind have, or nil. Text beyond ASCII
// goes by the files that have such text or a mark, since editors add one only when it is needed.
func (h habits) marked(isASCII bool) *charset.Encoding {
	for encoding, files := range h.marks {
		all := h.files
		if encoding == charset.UTF8 && !isASCII {
			all = h.unmarked
			for _, n := range h.marks {
				all += n
			}
		}
		if files >= quorum && mostOf(files, all) {
			return encoding
		}
	}
	return nil
}

// page returns the commonest EBCDIC page if most files of the kind are in EBCDIC, or nil.
func (h habits) page() *charset.Encoding {
	var commonest *charset.Encoding
	all := 0
	for _, page := range slices.SortedFunc(maps.Keys(h.ebcdic), byName) {
		all += h.ebcdic[page]
		if h.ebcdic[page] > h.ebcdic[commonest] {
			commonest = page
		}
	}
	if all < quorum || !mostOf(all, h.files) {
		return nil
	}
	return commonest
}

func byName(a, b *charset.Encoding) int { return cmp.Compare(a.Name(), b.Name()) }

// Ending is a line ending for new text, and what chose it. Both are empty if nothing did.
type Ending struct{ Text, Source string }

// EndingFor chooses the line ending of a file that has none yet. head is the start of its text.
func (s *Survey) EndingFor(file workspace.Location, head []byte) Ending {
	endings := map[string]string{"lf": text.LF, "crlf": text.CRLF}
	attributes := s.Attributes(file)
	// Git leaves alone a file that is not text. "crlf=input" is an older way to say "eol=lf".
	if attributes["text"] != attributeUnset {
		if ending := endings[attributes["eol"]]; ending != "" {
			return Ending{ending, attributesName}
		}
		if attributes["crlf"] == "input" {
			return Ending{text.LF, attributesName}
		}
	}
	if ending := endings[strings.ToLower(s.editorSetting(file, "end_of_line"))]; ending != "" {
		return Ending{ending, editorConfigName}
	}
	h := s.habitsOf(file)
	switch {
	case mostOf(h.lf, h.lf+h.crlf):
		return Ending{text.LF, sameKind}
	case mostOf(h.crlf, h.lf+h.crlf) && !bytes.HasPrefix(head, []byte("#!")):
		return Ending{text.CRLF, sameKind}
	}
	return Ending{}
}

// declaredBOM returns the project's declaration of UTF-8, if that says whether there is a mark.
func (s *Survey) declaredBOM(file workspace.Location) (Choice, bool) {
	for _, declared := range s.declarations(file) {
		if declared.Encoding == charset.UTF8 && !declared.SilentOnBOM {
			return declared, true
		}
	}
	return Choice{}, false
}

// Habitual returns the encoding that a new file needs even for ASCII: Unicode with a mark, which its
// project declares or the files of its kind have, or their EBCDIC page.
func (s *Survey) Habitual(file workspace.Location, head []byte, isASCII bool) (Choice, bool) {
	source := toolchain.Source{Name: file.Path.Base(), Head: head}
	if source.BrokenByBOM() || source.IsAlwaysUTF8() {
		return Choice{}, false
	}
	if declared, ok := s.declaredBOM(file); ok {
		return declared, declared.WithBOM
	}
	h := s.habitsOf(file)
	if page := h.page(); page != nil {
		return Choice{Label: charset.Label{Encoding: page}, Source: sameKind}, true
	}
	encoding := h.marked(isASCII)
	return Choice{Label: charset.Label{Encoding: encoding, WithBOM: true}, Source: sameKind}, encoding != nil
}

// NeedsBOM reports whether a file's first UTF-8 beyond ASCII needs a byte order mark for its tools
// to see it. It does not if the project declares UTF-8, or files of its kind do without.
func (s *Survey) NeedsBOM(file workspace.Location, head []byte) bool {
	s.noteUnrepeatable()
	source := toolchain.Source{Name: file.Path.Base(), Head: head, Build: s.Build(file).Build}
	if !source.NeedsBOM() {
		return false
	}
	if declared, ok := s.declaredBOM(file); ok {
		return declared.WithBOM
	}
	h := s.habitsOf(file)
	return h.unmarkedUTF8 < quorum || h.unmarkedUTF8 <= h.marks[charset.UTF8]
}
