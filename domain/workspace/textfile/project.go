package textfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace/conventions"
)

// Head returns the start of the file's text, as UTF-8.
func (f *File) Head() []byte {
	raw, _ := blob.ReadRange(f.source, f.Stream().Start, headBytes) // What was read still counts.
	return f.Encoding.Decode(nil, raw)
}

// Declarations returns what the project, and then the file itself, say its encoding is.
func (f *File) Declarations() []detect.Declaration {
	declared := f.ProjectDeclarations()
	if own, ok := declare.First(f.Path.Base(), f.Head()); ok {
		declared = append(declared, detect.Declaration{Encoding: own.Encoding, Source: own.Source})
	}
	return declared
}

// ProjectDeclarations returns only what the project says of the file's encoding.
func (f *File) ProjectDeclarations() []detect.Declaration {
	return f.session.survey.DeclarationsOf(f.Location, f.BOM)
}

// ForbidsBOM reports whether the project wants the file in this encoding, and without a byte order mark.
func (f *File) ForbidsBOM(encoding *charset.Encoding) bool {
	return f.session.survey.ForbidsBOM(f.Location, encoding)
}

// Build returns what the project's files say of how this one is built.
func (f *File) Build() conventions.Build { return f.session.survey.Build(f.Location) }

// UnseenAttributes warns that the file's repository starts above the root, if it does.
func (f *File) UnseenAttributes() string { return f.session.survey.UnseenAttributes(f.Location) }

// JoinNotes makes one note of those that are not empty.
func JoinNotes(notes ...string) string {
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

const bomNote = "a byte order mark was added, which its tools need to see UTF-8"

// withFirstText completes a rewrite that gives an ASCII file its first other text.
func (f *File) withFirstText(r Rewrite, choice conventions.Choice, head []byte) Rewrite {
	r.Note = choice.Note()
	if choice.Encoding == charset.UTF8 && f.session.survey.NeedsBOM(f.Location, head) {
		r.After = text.New(charset.UTF8, slices.Concat(charset.UTF8.BOM(), bytes.Join(r.After.Source(), nil)))
		r.New = blob.Of(r.After.Source()...)
		r.Note = JoinNotes(r.Note, bomNote)
	}
	r.Note = JoinNotes(r.Note, f.UnseenAttributes(), f.trailByteNote(choice.Encoding, r.After))
	return r
}

// trailByteNote warns of a character that the file's program may take for an escape.
func (f *File) trailByteNote(encoding *charset.Encoding, after *text.Document) string {
	if !toolchain.HasBackslashTrail(encoding) {
		return ""
	}
	return toolchain.TrailByteNote(f.Path.Base(), encoding, f.data, after.Source())
}
