package encodings

import (
	"context"
	"fmt"
	"slices"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/change/commit"
	"github.com/scripthold/scripthold/domain/change/rewrite"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/conventions"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
	"github.com/scripthold/scripthold/domain/workspace/walk"
	"github.com/scripthold/scripthold/ports"
)

// ConvertOptions are a user's choices for a conversion. Each front end declares them in one place.
type ConvertOptions struct {
	To   string
	From string // may be left to detection
	BOM  textfile.BOMPolicy
	// Backup also keeps each old file beside the new one.
	Backup bool
	// AcceptHazards converts the files of a tree whose programs would change.
	AcceptHazards bool
}

// ConvertRequest converts files and trees to one encoding.
type ConvertRequest struct {
	walk.Selection
	ConvertOptions
	DryRun, Unrecoverable bool
	// Approved, if set, comes from a dry run. A file converts only to exactly what that came to.
	Approved Results
	// Declined has the paths of files that a person left out of what was approved.
	Declined map[string]bool
}

// Results are the digests of converted files by their paths: plain data, which a preview can keep.
type Results map[string]blob.Digest

// State is what a conversion makes of one file.
type State string

// The states, in the order in which results are listed.
const (
	Failed    State = "failed"
	HeldBack  State = "held back" // for its hazards
	Converted State = "converted"
	LeftAlone State = "left alone" // for a reason that is worth reporting
	Unchanged State = "unchanged"  // already as wanted
)

var stateOrder = []State{Failed, HeldBack, Converted, LeftAlone, Unchanged}

// Conversion is the outcome for one file.
type Conversion struct {
	Path    string `json:"path"`
	State   State  `json:"state"`
	Changed bool   `json:"changed"`
	// SourceEncoding is empty if the file could not be read.
	SourceEncoding string `json:"sourceEncoding,omitempty"`
	Confidence     int    `json:"confidence"`
	Sample         string `json:"sample,omitempty"`
	// Rival is the sample as the next likeliest encoding reads it.
	Rival *Reading `json:"rival,omitempty"`
	// AddsBOM says that the file gets a byte order mark because its tools need one.
	AddsBOM    bool     `json:"addsBom,omitempty"`
	BackupPath string   `json:"backupPath,omitempty"`
	Hazards    []Hazard `json:"-"`
	// Reason is why the file was left alone, or what to check, and Remedies go with it.
	Reason   string         `json:"reason,omitempty"`
	Remedies []fault.Remedy `json:"-"`
	// Err is why it failed. Cause, if set, is the same without the file's name.
	Err   error `json:"-"`
	Cause error `json:"-"`
	// Named says that the caller named this very file.
	Named bool `json:"-"`

	write   *commit.Write
	hasBOM  bool     // once it is converted
	notes   []string // on what the project declares, if the file is converted
	build   conventions.Build
	ties    ties
	source  *charset.Encoding
	sampled []byte // the source of Sample, in a dry run
}

// Migration is the outcome of a conversion. All the files that convert are one change.
type Migration struct {
	rewrite.Result
	TargetEncoding string `json:"targetEncoding"`
	ChangedCount   int    `json:"changedCount"`
	HeldBackCount  int    `json:"heldBackCount"`
	LeftAloneCount int    `json:"leftAloneCount"`
	UnchangedCount int    `json:"unchangedCount"`
	// SuccessCount is those four together.
	SuccessCount int `json:"successCount"`
	ErrorCount   int `json:"errorCount"`
	// Files has the failures first, then those held back, then the conversions as [Migration.Sources] groups them.
	Files []Conversion `json:"-"`
}

// Results returns what the files were, or would be, converted to.
func (m Migration) Results() Results {
	results := Results{}
	for _, file := range m.Files {
		if file.State == Converted {
			results[file.Path] = file.write.New.Digest
		}
	}
	return results
}

// Convert converts every file that it can without loss or harm to its program, and lists the rest with the reason.
func (s *Service) Convert(ctx context.Context, request ConvertRequest) (Migration, error) {
	c, err := newConverter(request)
	if err != nil {
		return Migration{}, err
	}
	job := rewrite.Job[Conversion]{
		Workspace: s.workspace, Selection: request.Selection, Session: s.opener.Detecting(ctx),
		Stage: "checking", Examine: c.convert,
	}
	m := Migration{TargetEncoding: c.to.Encoding.Name()}
	var notes []string
	options := commit.Options{DryRun: request.DryRun, Unrecoverable: request.Unrecoverable}
	m.Result, err = job.Commit(ctx, s.committer, options, func(plan *commit.Plan, files []rewrite.File[Conversion]) error {
		m.Files = make([]Conversion, len(files))
		for i, file := range files {
			m.Files[i] = conversionOf(file)
		}
		if !request.AcceptHazards {
			keepUnitsTogether(m.Files, c.to.Encoding)
		}
		for i := range m.Files {
			m.Files[i].checkApproval(request)
		}
		notes = updateSettings(ctx, job.Session, m.Files, request, c.to.Encoding)
		for i := range m.Files {
			// A project file has only now joined the change.
			m.Files[i].checkApproval(request)
			if err := m.Files[i].plan(ctx, plan, request); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Migration{}, err
	}
	m.Receipt.Notes = append(m.Receipt.Notes, notes...)
	offerUsualRival(m.Files)
	m.summarise()
	return m, nil
}

func conversionOf(file rewrite.File[Conversion]) Conversion {
	c := file.Outcome
	c.Path = file.String()
	c.Named = file.Named
	if file.Err != nil {
		c.fail(file.Err)
	}
	return c
}

func (c *Conversion) fail(err error) {
	c.State = Failed
	c.Err = err
}

// checkApproval keeps a file from converting to anything but what a person saw and agreed to.
func (c *Conversion) checkApproval(request ConvertRequest) {
	switch {
	case c.State != Converted:
	case request.Declined[c.Path]:
		c.State = LeftAlone
		c.Reason = "it was left out"
	case request.Approved != nil && request.Approved[c.Path] != c.write.New.Digest:
		c.fail(fault.New(fault.Conflict, "%s is new or changed since the plan was shown", c.Path))
	}
}

// plan adds the file's writes, if it converts. An error fails the whole change.
func (c *Conversion) plan(ctx context.Context, plan *commit.Plan, request ConvertRequest) error {
	if c.State != Converted {
		return nil
	}
	if request.Backup {
		backup, err := freeBackupName(plan, c.write.At)
		if err != nil {
			c.fail(err)
			return nil
		}
		c.BackupPath = backup.String()
		attributes, err := commit.AttributesOf(ctx, c.write.At)
		if err != nil {
			return err
		}
		if err := plan.Write(commit.Write{At: backup, New: c.write.Old, Attributes: attributes}); err != nil {
			return err
		}
	}
	c.Changed = true
	return plan.Write(*c.write)
}

// freeBackupName returns the first of NAME.bak, NAME.1.bak and so on that is not taken.
func freeBackupName(plan *commit.Plan, file workspace.Location) (workspace.Location, error) {
	name := file.Path.Base() + backupSuffix
	for n := 1; ; n++ {
		backup, err := plan.Look(file.Parent().Child(ports.Entry{Name: name}))
		if err == nil {
			err = backup.Permit(workspace.Change)
		}
		if err != nil || !backup.Exists() {
			return backup, err
		}
		name = fmt.Sprintf("%s.%d%s", file.Path.Base(), n, backupSuffix)
	}
}

func (m *Migration) summarise() {
	sortForReview(m.Files)
	counts := map[State]int{}
	for _, file := range m.Files {
		counts[file.State]++
		for _, note := range file.notes {
			if file.State == Converted && !slices.Contains(m.Receipt.Notes, note) {
				m.Receipt.Notes = append(m.Receipt.Notes, note)
			}
		}
	}
	m.ChangedCount = counts[Converted]
	m.HeldBackCount = counts[HeldBack]
	m.LeftAloneCount = counts[LeftAlone]
	m.UnchangedCount = counts[Unchanged]
	m.ErrorCount = counts[Failed]
	m.SuccessCount = len(m.Files) - m.ErrorCount
}
