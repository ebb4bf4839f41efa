package conventions

import (
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/ports"
)

// A compiler's search path is not known here. So a header or unit is looked for in the directory of
// the file that imports it and a little below, and then in the same way from each directory above.

const (
	// maxImports is how many headers or units count for one file.
	maxImports = 128
	// maxSearchedDirs is how many directories are looked into from each one.
	maxSearchedDirs = 256
)

// module is a header or unit, and the files that it imports in turn.
type module struct {
	names            *toolchain.Names
	imports, private []workspace.Location
}

// imported returns the names in what a file imports, directly or not, the nearest first.
func (s *Survey) imported(file workspace.Location, family *toolchain.Family, paths []string) toolchain.Imported {
	seen := map[workspace.Place]bool{file.Place(): true}
	var reached []workspace.Location
	reach := func(imports []workspace.Location) {
		for _, next := range imports {
			if len(reached) < maxImports && !seen[next.Place()] {
				seen[next.Place()] = true
				reached = append(reached, next)
			}
		}
	}
	var names []*toolchain.Names
	var private []workspace.Location
	reach(s.findImports(file, paths))
	for len(names) < len(reached) {
		found := s.module(reached[len(names)], family)
		names = append(names, found.names)
		reach(found.imports)
		private = append(private, found.private...)
	}
	visible := len(names)
	reach(private)
	for len(names) < len(reached) {
		found := s.module(reached[len(names)], family)
		names = append(names, found.names)
		reach(found.imports)
		reach(found.private)
	}
	return toolchain.Imported{Visible: names[:visible], Hidden: names[visible:]}
}

func (s *Survey) module(file workspace.Location, family *toolchain.Family) module {
	return s.modules.get(buildKey{file.Place(), family}, func() module {
		names := family.Exports(s.config(file.Parent(), file.Path.Base()))
		return module{names: names, imports: s.findImports(file, names.Imports), private: s.findImports(file, names.Private)}
	})
}

func (s *Survey) findImports(file workspace.Location, paths []string) (found []workspace.Location) {
	for _, written := range paths {
		if at, ok := s.findImport(file, written); ok && len(found) < maxImports {
			found = append(found, at)
		}
	}
	return found
}

func (s *Survey) findImport(file workspace.Location, written string) (workspace.Location, bool) {
	written = path.Clean(strings.ToLower(written))
	levelsUp := strings.Count(written, "../")
	tail := path.Clean("/" + written)
	hasTail := func(found workspace.Location) bool {
		return strings.HasSuffix("/"+strings.ToLower(string(found.Path)), tail)
	}
	for dir := range s.projectDirs(file) {
		if levelsUp > 0 {
			levelsUp--
			continue
		}
		namesakes := s.sourcesBelow(dir)[path.Base(tail)]
		if i := slices.IndexFunc(namesakes, hasTail); i >= 0 {
			return namesakes[i], true
		}
	}
	return workspace.Location{}, false
}

// sourcesBelow returns the source files in and a little below a directory, by their names in lower case.
func (s *Survey) sourcesBelow(dir workspace.Location) map[string][]workspace.Location {
	return s.sources.get(dir.Place(), func() map[string][]workspace.Location {
		byName := map[string][]workspace.Location{}
		for _, sub := range append([]workspace.Location{dir}, s.descend(s.subdirectories(dir), maxSearchedDirs)...) {
			for _, entry := range s.list(sub) {
				if entry.Kind == ports.Regular && toolchain.IsImportable(entry.Name) {
					name := strings.ToLower(entry.Name)
					byName[name] = append(byName[name], sub.Child(entry))
				}
			}
		}
		return byName
	})
}
