package encodings

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/change/commit"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/conventions"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
)

// Hazard is a place where converting a file changes its program, or keeps it from building.
type Hazard struct {
	Path string `json:"path"`
	toolchain.Hazard
}

// maxLexedBytes is the size up to which a file is inspected in one piece.
const maxLexedBytes = 8 << 20

// guard holds back a file in a tree if converting it would change its program. Of one that goes
// ahead, it says what becomes of its declarations.
func (c converter) guard(ctx context.Context, file *textfile.File, conversion toolchain.Conversion, out *Conversion) (err error) {
	advisory := out.Named || c.acceptsHazards
	if out.Hazards, err = findHazards(ctx, file, conversion, advisory); err != nil {
		return err
	}
	if len(out.Hazards) > 0 && !advisory {
		out.State = HeldBack
		out.AddsBOM = false
		return nil
	}
	if own, ok := ownDeclaration(file, conversion); ok && (conversion.From != conversion.To || file.Assumed) {
		if _, updated := own.NameFor(conversion.To, conversion.BOM); updated && own.Encoding != conversion.To {
			out.Reason = strings.TrimPrefix(fmt.Sprintf("%s; %s is updated", out.Reason, own.Source), "; ")
		}
	}
	for _, declared := range file.ProjectDeclarations() {
		if declared.Encoding != conversion.To && declared.Source != out.build.Setting.File && !file.Assumed {
			out.notes = append(out.notes, fmt.Sprintf("%s declares %s for some of these files, and needs updating", declared.Source, declared.Encoding))
		}
	}
	if note := file.UnseenAttributes(); note != "" {
		out.notes = append(out.notes, note)
	}
	return nil
}

// ownDeclaration returns the first known encoding that a file names. Of a large file it looks only at the head.
func ownDeclaration(file *textfile.File, conversion toolchain.Conversion) (declare.Declaration, bool) {
	text := conversion.Head
	if file.Whole() && file.Info.Size <= maxLexedBytes && file.Encoding.ASCIICompatible() {
		text = file.Bytes()
	}
	for _, declared := range declare.All(conversion.Name, text) {
		if declared.Encoding != nil {
			return declared, true
		}
	}
	return declare.Declaration{}, false
}

// findHazards inspects a file. Of a large one that is converted whatever is found, it inspects
// only the start.
func findHazards(ctx context.Context, file *textfile.File, conversion toolchain.Conversion, advisory bool) ([]Hazard, error) {
	stream := file.Stream()
	var found []toolchain.Hazard
	if file.Whole() && file.Info.Size <= maxLexedBytes {
		return locate(file, hazardsOfWhole(file, conversion)), nil
	}
	line := 1
	for chunk, err := range stream.Chunks(ctx, stream.Start) {
		if err != nil {
			return nil, err
		}
		found = append(found, conversion.Hazards(chunk, line)...)
		if advisory || len(found) >= toolchain.MaxHazards {
			break
		}
		line += stream.Encoding.CountLineFeeds(chunk)
	}
	return locate(file, found), nil
}

// hazardsOfWhole inspects each stretch of a mixed file in its own encoding. Most files are one stretch.
func hazardsOfWhole(file *textfile.File, conversion toolchain.Conversion) (found []toolchain.Hazard) {
	data := file.Bytes()
	done := int(file.Stream().Start)
	line := 1
	inspect := func(end int, encoding *charset.Encoding) {
		if end <= done || len(found) >= toolchain.MaxHazards {
			return
		}
		conversion.From = encoding
		found = append(found, conversion.Hazards(data[done:end], line)...)
		line += encoding.CountLineFeeds(data[done:end])
		done = end
	}
	for _, section := range file.Sections() {
		inspect(section.Start, file.Encoding)
		inspect(section.End, section.Encoding)
	}
	inspect(len(data), file.Encoding)
	return found
}

func locate(file *textfile.File, found []toolchain.Hazard) (hazards []Hazard) {
	for _, hazard := range found[:min(len(found), toolchain.MaxHazards)] {
		hazards = append(hazards, Hazard{Path: file.String(), Hazard: hazard})
	}
	return hazards
}

// Hazards returns those of all the files.
func (m Migration) Hazards() []Hazard {
	var hazards []Hazard
	for _, file := range m.Files {
		hazards = append(hazards, file.Hazards...)
	}
	return hazards
}

// governed is the files whose encoding one project file sets.
type governed struct {
	conventions.Build
	converted, behind int
}

// updateSettings brings up to date the project files that name the old encoding of converted files,
// and returns a note on each one that it cannot. Other files may go by such a setting, so it changes
// only if all of the project file's directory was selected, and no file that needs it stays behind.
func updateSettings(ctx context.Context, session *textfile.Session, files []Conversion, request ConvertRequest, to *charset.Encoding) (notes []string) {
	for _, group := range groupBySetting(files, to) {
		i := slices.IndexFunc(files, func(file Conversion) bool { return file.Path == group.SettingFile.String() })
		wholeProject := i >= 0 && !files[i].Named && len(request.Include)+len(request.Exclude) == 0 && group.behind == 0
		if wholeProject && files[i].State == Unchanged && files[i].updateSetting(ctx, session, group.Build, to) {
			continue
		}
		notes = append(notes, fmt.Sprintf("%s in %s still says %s; change it once all the files that it builds are converted",
			group.Setting.Option, group.SettingFile, group.Setting.Encoding))
	}
	return notes
}

func groupBySetting(files []Conversion, to *charset.Encoding) []*governed {
	var groups []*governed
	byFile := map[workspace.Place]*governed{}
	for _, file := range files {
		if setting := file.build.Setting; setting.Encoding == nil || setting.Encoding == to {
			continue
		}
		group := byFile[file.build.SettingFile.Place()]
		if group == nil {
			group = &governed{Build: file.build}
			byFile[file.build.SettingFile.Place()] = group
			groups = append(groups, group)
		}
		if file.State == Converted {
			group.converted++
		} else if file.stays() {
			group.behind++
		}
	}
	return slices.DeleteFunc(groups, func(group *governed) bool { return group.converted == 0 })
}

// updateSetting makes a project file part of the change, and reports whether it could.
func (c *Conversion) updateSetting(ctx context.Context, session *textfile.Session, build conventions.Build, to *charset.Encoding) bool {
	file, err := session.Open(build.SettingFile)
	if err != nil {
		return false
	}
	defer file.Close()
	updated, ok := build.Setting.Update(file.Bytes(), to)
	old, err := file.Content()
	if !ok || bytes.Equal(updated, file.Bytes()) || cmp.Or(err, file.RequireChangeable(ctx)) != nil {
		return false
	}
	c.State = Converted
	c.Reason = build.Setting.Option + " is updated"
	c.write = &commit.Write{At: file.Location, Old: old, New: blob.Of(updated), Diff: summarised(file, c.Reason)}
	return true
}
