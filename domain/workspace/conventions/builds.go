package conventions

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/ports"
)

const (
	// maxProjectFiles is how many project files of one directory are read.
	maxProjectFiles = 32
	// buildDirDepth is how far down directories such as build/vs2019/app are looked into.
	buildDirDepth = 3
	maxBuildDirs  = 48
)

// buildDirWords start the names of directories that hold project files apart from the sources.
var buildDirWords = []string{"build", "proj", "package", "msvc", "vs", "vc", "visual", "win", "delphi", "ide", "keil", "mdk", "ewarm", "user"}

// Build is how a file is built, and where the project file with its setting is, if there is one.
type Build struct {
	toolchain.Build
	SettingFile workspace.Location
}

func (b Build) with(further Build) Build {
	if b.Setting.Encoding == nil {
		b.SettingFile = further.SettingFile
	}
	b.Build = b.With(further.Build)
	return b
}

type buildKey struct {
	dir    workspace.Place
	family *toolchain.Family
}

// project is one project file.
type project struct {
	Build
	text []byte
}

// Build returns what the project files above a file say of it, and those in nearby build
// directories that name it.
func (s *Survey) Build(file workspace.Location) Build {
	family := toolchain.FamilyOf(file.Path.Base())
	if family == nil {
		return Build{}
	}
	build := s.buildAbove(file.Parent(), family)
	name := strings.ToLower(file.Path.Base())
	stem := []byte(strings.TrimSuffix(name, path.Ext(name)) + ".")
	for dir := range s.projectDirs(file) {
		for _, p := range s.projectsAside(dir, family) {
			if p.Tools&^build.Tools != 0 && bytes.Contains(p.text, stem) {
				build = build.with(p.Build)
			}
		}
	}
	if unit := build.UnitOfForm(file.Path.Base()); unit != "" {
		build.Build = build.WithUnit(s.config(file.Parent(), unit))
	}
	build.Imported = func(paths []string) toolchain.Imported { return s.imported(file, family, paths) }
	return build
}

// projectDirs yields the directories above a file, up to the top of its repository.
func (s *Survey) projectDirs(file workspace.Location) iter.Seq[workspace.Location] {
	return func(yield func(workspace.Location) bool) {
		for dir := range outward(file) {
			if !yield(dir) || s.folder(dir).repositoryTop {
				return
			}
		}
	}
}

func (s *Survey) buildAbove(dir workspace.Location, family *toolchain.Family) Build {
	return s.builds.get(buildKey{dir.Place(), family}, func() Build {
		var build Build
		for _, p := range s.projectsIn(dir, family) {
			build = build.with(p.Build)
		}
		if dir.Path == ports.Top || s.folder(dir).repositoryTop {
			return build
		}
		return build.with(s.buildAbove(dir.Parent(), family))
	})
}

func (s *Survey) projectsIn(dir workspace.Location, family *toolchain.Family) []project {
	var projects []project
	for _, entry := range s.list(dir) {
		if entry.Kind == ports.Regular && len(projects) < maxProjectFiles && family.DescribedBy(entry.Name) {
			projects = append(projects, s.project(dir, entry.Name, family))
		}
	}
	for _, nested := range family.Nested() {
		holder := ports.Entry{Name: path.Dir(nested), Kind: ports.Directory}
		if slices.Contains(s.list(dir), holder) {
			projects = append(projects, s.project(dir.Child(holder), path.Base(nested), family))
		}
	}
	return projects
}

func (s *Survey) project(dir workspace.Location, name string, family *toolchain.Family) project {
	text := s.config(dir, name)
	file := dir.Child(ports.Entry{Name: name, Kind: ports.Regular})
	return project{Build: Build{Build: family.Read(name, text), SettingFile: file}, text: text}
}

func (s *Survey) projectsAside(dir workspace.Location, family *toolchain.Family) []project {
	return s.asides.get(buildKey{dir.Place(), family}, func() []project {
		var projects []project
		level := slices.DeleteFunc(s.subdirectories(dir), func(sub workspace.Location) bool {
			name := strings.ToLower(sub.Path.Base())
			return !slices.ContainsFunc(buildDirWords, func(word string) bool { return strings.HasPrefix(name, word) })
		})
		for _, sub := range s.descend(level, maxBuildDirs) {
			projects = append(projects, s.projectsIn(sub, family)...)
		}
		for i := range projects {
			projects[i].text = bytes.ToLower(projects[i].text)
		}
		return projects
	})
}

// descend returns some directories and those a little below them, level by level, up to a number in all.
func (s *Survey) descend(level []workspace.Location, most int) (dirs []workspace.Location) {
	for range buildDirDepth {
		var below []workspace.Location
		for _, dir := range level[:min(len(level), most-len(dirs))] {
			dirs = append(dirs, dir)
			below = append(below, s.subdirectories(dir)...)
		}
		level = below
	}
	return dirs
}

func (s *Survey) list(dir workspace.Location) []ports.Entry {
	return s.listings.get(dir.Place(), func() []ports.Entry {
		entries, _, _ := dir.List(s.ctx) // A directory that cannot be listed says nothing.
		return entries
	})
}

// subdirectories leaves out those that are hidden or hold other people's code.
func (s *Survey) subdirectories(dir workspace.Location) []workspace.Location {
	var found []workspace.Location
	for _, entry := range s.list(dir) {
		if entry.Kind == ports.Directory && !strings.HasPrefix(entry.Name, ".") && !slices.Contains(foreignDirs, entry.Name) {
			found = append(found, dir.Child(entry))
		}
	}
	return found
}
