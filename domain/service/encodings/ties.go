package encodings

import (
	"slices"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
)

// ties are what binds a file to the encoding of other files.
type ties struct {
	includes  []string
	resources []toolchain.Resource
	// shown are the texts that it has an installer show.
	shown    []string
	mentions toolchain.Mentions
	// patched are the files whose text it has to match.
	patched []string
	// declared is the encoding that the file gives itself and what it includes.
	declared *charset.Encoding
	// readings are the encodings that give its text.
	readings []*charset.Encoding
	// dependsOnPage says that it is a script or style sheet whose text needs its pages to be in its encoding.
	dependsOnPage bool
	// definesDictionary says that it gives a spelling dictionary a code page, and mayBeOfDictionary
	// that it could be read in that.
	definesDictionary, mayBeOfDictionary bool
}

func tiesOf(file *textfile.File) ties {
	if file.Binary || !file.Encoding.ASCIICompatible() || file.Info.Size > maxLexedBytes {
		return ties{}
	}
	name := file.Path.Base()
	text := file.Bytes()
	own, _ := declare.First(name, text)
	t := ties{
		includes:  toolchain.Includes(name, text),
		resources: toolchain.Resources(name, text),
		shown:     toolchain.ShownByInstaller(name, text),
		mentions:  toolchain.MentionsIn(name, text),
	}
	if toolchain.DeclaresForIncludes(name) {
		t.declared = own.Encoding
	}
	if file.Assumed {
		t.definesDictionary = toolchain.DefinesDictionary(name, text)
		return t
	}
	t.readings = append(slices.Clone(file.Equivalent), file.Encoding)
	t.patched = toolchain.Patched(name, text)
	t.dependsOnPage = own.Encoding == nil && !file.BOM && toolchain.DependsOnPage(name, text)
	if file.Encoding != charset.UTF8 {
		t.definesDictionary = toolchain.DefinesDictionary(name, text)
		t.mayBeOfDictionary = toolchain.MayBeOfDictionary(name, text)
	}
	return t
}
