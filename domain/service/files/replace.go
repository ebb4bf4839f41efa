package files

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/scripthold/scripthold/domain/change/commit"
	"github.com/scripthold/scripthold/domain/change/rewrite"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/pattern"
	"github.com/scripthold/scripthold/domain/text/scope"
	"github.com/scripthold/scripthold/domain/workspace/shortlist"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
	"github.com/scripthold/scripthold/domain/workspace/walk"
)

// ReplaceRequest is a search and replace over files and trees.
type ReplaceRequest struct {
	walk.Selection
	Substitution
	Expected              *int // the number of replacements, if the caller knows it
	DryRun, Unrecoverable bool
}

// Replaced is the outcome of a search and replace.
type Replaced struct {
	rewrite.Result
	Replacements  int `json:"replacements"`
	FilesMatched  int `json:"filesMatched"`
	FilesSearched int `json:"filesSearched"`
	// OutOfScope counts the matches that a scope has spared.
	OutOfScope int `json:"outOfScope,omitempty"`
	// OtherCase counts the places in code that were left for their letter case, though their language ignores it.
	OtherCase int `json:"otherCase,omitempty"`
	// Crossing are the first places, as path:line, of matches that were spared though they lie partly in scope.
	Crossing []string `json:"crossing,omitempty"`
	// UnknownMatching are the first files that were left out for their unknown language, though they have matches.
	UnknownMatching []string `json:"unknownLanguageMatching,omitempty"`
	// Counts has the number of replacements in each file that has any, by path.
	Counts map[string]int `json:"-"`
}

// replacement is what becomes of one file. One without matches has no write.
type replacement struct {
	tally
	write *commit.Write
}

// maxNamed is how many places a result names for each reason to look at them.
const maxNamed = 10

// Replace replaces text in every file, in that file's own encoding, or in none.
func (s *Service) Replace(ctx context.Context, request ReplaceRequest) (Replaced, error) {
	f, err := newFinder(ctx, request.Substitution)
	if err != nil {
		return Replaced{}, err
	}
	session := s.opener.Detecting(ctx)
	r := replacer{finder: f, writer: rewrite.NewWriter(session), limit: session.FileLimit()}
	job := rewrite.Job[replacement]{
		Workspace: s.workspace, Selection: request.Selection, Session: session,
		Stage: "searching", Examine: r.replace, Abort: abortReplacing,
		Shortlist: request.shortlist(),
	}
	out := Replaced{Counts: map[string]int{}}
	options := commit.Options{DryRun: request.DryRun, Unrecoverable: request.Unrecoverable}
	if s.committer.KeepsBothSides(options) {
		r.writer.LeaveDiffsToHistory()
	}
	unknown := 0
	out.Result, err = job.Commit(ctx, s.committer, options, func(plan *commit.Plan, files []rewrite.File[replacement]) error {
		unknown = out.noteSpared(files)
		return out.plan(plan, files, request.Expected)
	})
	out.UnknownLanguage = unknown
	return out, withoutEncodingArgument(err)
}

// shortlist rules out the files that cannot hold the text to find. Under a scope all are read, to
// count those of unknown language.
func (s Substitution) shortlist() *shortlist.List {
	if s.Scope != scope.Anywhere {
		return nil
	}
	source := s.OldText
	if !s.Regex {
		source = strings.ReplaceAll(source, text.CRLF, text.LF) // Either matches both.
	}
	return shortlist.New(nil, pattern.Options{Literal: !s.Regex, IgnoreCase: s.IgnoreCase}, source)
}

// abortReplacing lets no file fail, since half a renaming is worse than none.
func abortReplacing(failed walk.Found) error {
	if failed.Named {
		return failed.Err
	}
	return fault.Suggest(fmt.Errorf("%w\nNothing was changed", failed.Err), fault.ExcludeFile)
}

// withoutEncodingArgument adapts the remedies of err to a change that spans files, and so takes no encoding.
func withoutEncodingArgument(err error) error {
	return fault.Substitute(err, fault.NameEncoding, fault.DeclareEncoding)
}

// noteSpared accounts for what a scope has spared, and returns how many files are of unknown language.
func (r *Replaced) noteSpared(files []rewrite.File[replacement]) (unknown int) {
	for _, file := range files {
		found := file.Outcome
		if found.unknownLanguage {
			unknown++
			if found.spared > 0 && len(r.UnknownMatching) < maxNamed {
				r.UnknownMatching = append(r.UnknownMatching, file.String())
			}
			continue
		}
		r.FilesSearched++
		r.OutOfScope += found.spared
		r.OtherCase += found.otherCase
		for _, line := range found.crossing[:min(len(found.crossing), maxNamed-len(r.Crossing))] {
			r.Crossing = append(r.Crossing, fmt.Sprintf("%s:%d", file.Location, line))
		}
	}
	return unknown
}

func (r *Replaced) plan(plan *commit.Plan, files []rewrite.File[replacement], expected *int) error {
	for _, file := range files {
		if file.Outcome.count == 0 {
			continue
		}
		r.FilesMatched++
		r.Replacements += file.Outcome.count
		r.Counts[file.String()] = file.Outcome.count
		if err := plan.Write(*file.Outcome.write); err != nil {
			return err
		}
	}
	if expected != nil && *expected != r.Replacements {
		err := fault.New(fault.Conflict, "the expected count is %d, but there are %d matches in %d files, so nothing was changed",
			*expected, r.Replacements, r.FilesMatched)
		return fault.Suggest(err, fault.ListMatches)
	}
	return nil
}

// replacer makes one substitution in files. It is safe for concurrent use.
type replacer struct {
	finder
	writer *rewrite.Writer
	limit  fault.Bound
}

func (r replacer) replace(ctx context.Context, file *textfile.File, named bool) (replacement, error) {
	found, err := r.tally(ctx, file)
	if err != nil || found.count == 0 {
		return replacement{tally: found}, cmp.Or(ctx.Err(), err)
	}
	if err := file.RequireChangeable(ctx); err != nil {
		return replacement{}, err
	}
	if !named {
		if err := requireNoData(file); err != nil {
			return replacement{}, err
		}
	}
	name := file.Path.Base()
	write, err := r.writer.Edit(file, file.Location, func(doc *text.Document) (*text.Document, error) {
		return r.search(name, doc).replace(r.limit)
	})
	return replacement{tally: found, write: &write}, cmp.Or(ctx.Err(), err) // Cancelled, it may have missed matches.
}

// requireNoData refuses a file that passes for text but holds binary data, whose offsets a
// replacement would shift.
func requireNoData(file *textfile.File) error {
	content := file.Bytes()
	if !file.Encoding.ASCIICompatible() || len(file.Sections()) > 0 {
		content = file.Document().Text()
	}
	at := detect.FindData(content)
	if file.Ambiguous && detect.IsUnbroken(content) {
		at = 0
	}
	if at < 0 {
		return nil
	}
	line := 1 + bytes.Count(content[:at], []byte(text.LF))
	return fault.New(fault.Encoding, "%s matches, but has binary data in line %d, which a replacement may break; "+
		"it is changed only if it is named itself", file.Location, line)
}

// tally counts a file's matches. One that is ambiguous has as many as in any of its readings.
func (r replacer) tally(ctx context.Context, file *textfile.File) (tally, error) {
	if err := textfile.RequireText(file.Location, file.Result); err != nil {
		return tally{}, err
	}
	if !file.Whole() {
		return tally{}, r.requireNoMatch(ctx, file)
	}
	in := func(doc *text.Document) tally { return r.search(file.Path.Base(), doc).tally() }
	most := in(file.Document())
	for _, candidate := range file.Candidates {
		if other := in(text.New(candidate.Encoding, file.Bytes())); file.Ambiguous && other.count > most.count {
			most = other
		}
	}
	return most, file.RequireNoneMissed(func(doc *text.Document) int { return in(doc).count })
}

// requireNoMatch refuses a file that is too large to change, if it matches.
func (r replacer) requireNoMatch(ctx context.Context, file *textfile.File) error {
	if err := file.Scan(ctx); err != nil {
		return err
	}
	r.Scope = scope.Anywhere // A piece of a file does not show where its comments are.
	stream := file.Stream()
	for chunk, err := range stream.Chunks(ctx, stream.Start) {
		if err != nil {
			return fault.At(file.Location, err)
		}
		if r.search(file.Path.Base(), text.New(file.Encoding, chunk)).tally().count > 0 {
			return file.RequireWhole()
		}
	}
	return nil
}
