package encodings

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/encoding/detect"
	"github.com/scripthold/scripthold/domain/fault"
	"github.com/scripthold/scripthold/domain/text"
	"github.com/scripthold/scripthold/domain/text/toolchain"
	"github.com/scripthold/scripthold/domain/workspace/textfile"
)

const (
	backupSuffix = ".bak"
	// nearlySure is the confidence at which detection is trusted over the caller's word.
	nearlySure = 95
)

// converter decides what becomes of each file. It is safe for concurrent use.
type converter struct {
	to, from                 charset.Label
	policy                   textfile.BOMPolicy
	acceptsHazards, previews bool
}

func newConverter(options ConvertRequest) (converter, error) {
	to, toErr := textfile.ParseEncoding(options.To)
	from, fromErr := textfile.ParseEncoding(options.From)
	if err := cmp.Or(toErr, fromErr); err != nil {
		return converter{}, err
	}
	if to.Encoding == nil {
		return converter{}, fault.New(fault.InvalidInput, "name the encoding to convert to, such as utf-8")
	}
	policy := options.BOM
	if policy == "" && to.WithBOM {
		policy = textfile.BOMAlways
	}
	_, err := policy.Wants(to.Encoding, false)
	return converter{to: to, from: from, policy: policy, acceptsHazards: options.AcceptHazards, previews: options.DryRun}, err
}

func (c converter) convert(ctx context.Context, file *textfile.File, named bool) (Conversion, error) {
	if err := file.Scan(ctx); err != nil {
		return Conversion{}, err
	}
	out := Conversion{Confidence: file.Confidence, Named: named}
	if !c.acceptsHazards {
		out.ties = tiesOf(file)
	}
	// A project's settings matter only to a file whose text its tools could misread.
	if !file.Assumed || !c.to.Encoding.ASCIICompatible() {
		out.build = file.Build()
	}
	if file.Encoding != nil {
		out.SourceEncoding = file.Encoding.Name()
	}
	out.Reason, out.Remedies = c.whyLeftAlone(ctx, file, named)
	if out.Reason != "" {
		out.State = LeftAlone
		return out, nil
	}
	var err error
	if c.from.Encoding == nil {
		err = requireOneReading(ctx, file)
	} else {
		err = c.overrule(file, &out)
	}
	if err != nil {
		return out, err
	}
	err = c.transcode(ctx, file, named, &out)
	if fault.CodeOf(err) == fault.Encoding {
		out.Cause = err
		return out, fmt.Errorf("%s: %w", file.Location, err)
	}
	return out, fault.At(file.Location, err)
}

// reads reports that an encoding gives the text that was detected.
func reads(found detect.Result, label charset.Label) bool {
	return label.Admits(found.Encoding) || slices.Contains(found.Equivalent, label.Encoding)
}

// whyLeftAlone keeps a conversion from garbling a file that it was not meant for, as on a second run.
func (c converter) whyLeftAlone(ctx context.Context, file *textfile.File, named bool) (reason string, remedies []fault.Remedy) {
	fromApplies := c.from.Encoding == nil || reads(file.Result, c.from)
	switch {
	case file.Binary:
		return "", nil
	case !named && strings.HasSuffix(strings.ToLower(file.Path.Base()), backupSuffix) && !file.Assumed && !reads(file.Result, c.to):
		return "it is a backup", []fault.Remedy{fault.NameFile}
	case !named && file.BOM && file.Encoding.UnitSize() > 1 && !c.from.Admits(file.Encoding) && !c.to.Admits(file.Encoding):
		return fmt.Sprintf("it is %s with a BOM, which its programs may need", file.Encoding), []fault.Remedy{fault.NameFile, fault.ConvertAllLikeIt}
	case c.convertedAlready(file):
		return fmt.Sprintf("it reads as %s already, whatever the project declares", c.to.Encoding), nil
	case fromApplies, file.Assumed && c.from.Encoding.ASCIICompatible():
		return "", nil
	case file.Encoding == charset.UTF8 && file.Stream().RequireSound(ctx) == nil:
		return "it is already valid UTF-8", nil
	case !named && !c.from.Encoding.ASCIICompatible():
		return fmt.Sprintf("it is not %s", c.from.Encoding), nil
	case file.Encoding != charset.UTF8 && reads(file.Result, c.to) && (!named || file.Confidence >= nearlySure || !c.from.Encoding.ASCIICompatible()):
		return fmt.Sprintf("it is already %s", c.to.Encoding), nil
	}
	return "", nil
}

// convertedAlready spots a file that reads as the old encoding only because a declaration has
// not been updated since an earlier conversion.
func (c converter) convertedAlready(file *textfile.File) bool {
	if c.from.Encoding == nil || file.Assumed || len(file.Encoding.BOM()) > 0 || len(c.to.Encoding.BOM()) > 0 || !file.Whole() || len(file.ProjectDeclarations()) == 0 {
		return false
	}
	alone := detect.Detect(file.Bytes(), nil)
	return reads(alone, c.to) && !reads(alone, c.from)
}

// requireOneReading refuses a file whose text detection cannot vouch for.
func requireOneReading(ctx context.Context, file *textfile.File) error {
	err := file.RequireBeyondDoubt()
	if file.Ambiguous || file.Doubtful {
		line, _ := file.Stream().FirstLine(ctx, beyondASCII) // The refusal stands without it.
		return fault.Substitute(fmt.Errorf("line %d of %w", line, err), fault.NameEncoding, fault.NameSource)
	}
	if err != nil {
		return err
	}
	return requireOneBig5(ctx, file)
}

// overrule reads a file as the caller said. Where detection disagrees, the result says so and comes first.
func (c converter) overrule(file *textfile.File, out *Conversion) error {
	switch {
	case reads(file.Result, c.from), file.Assumed && c.from.Encoding.ASCIICompatible():
		if !c.from.Admits(file.Encoding) {
			file.Encoding = c.from.Encoding
		}
		out.SourceEncoding = file.Encoding.Name()
		out.Confidence = max(file.Confidence, nearlySure)
		return nil
	case file.BOM, !file.Binary && !file.Assumed && len(file.Encoding.BOM()) > 0 && len(c.from.Encoding.BOM()) == 0:
		return fault.Suggest(fault.New(fault.Encoding, "%s is %s, not %s", file.Location, file.Encoding, c.from.Encoding), fault.DetectSource)
	}
	out.Confidence = 100 - file.Confidence
	if !file.Ambiguous && !file.Binary {
		out.Reason = fmt.Sprintf("check it: it looks like %s", file.Encoding)
	}
	file.Encoding = c.from.Encoding
	file.Assumed = false
	out.SourceEncoding = file.Encoding.Name()
	return nil
}

func (c converter) transcode(ctx context.Context, file *textfile.File, named bool, out *Conversion) error {
	target := c.to.Encoding
	policy := c.policy
	already := c.to.Admits(file.Encoding) && !file.Assumed
	if already {
		target = file.Encoding
		policy = cmp.Or(policy, textfile.BOMPreserve)
	}
	withBOM, _ := policy.Wants(target, file.BOM) // The policy has been checked against the target.
	name := file.Path.Base()
	source := toolchain.Source{Name: name, Head: file.Head(), Build: out.build.Build}.WithOwnSigns()
	switch {
	case cmp.Or(policy, textfile.BOMAuto) != textfile.BOMAuto:
	case target == charset.UTF8 && !file.Assumed && source.NeedsBOM():
		withBOM = true
		out.AddsBOM = !file.BOM
	case withBOM && file.ForbidsBOM(target):
		withBOM = false
	}
	// The plan keeps this for each file, so it must not hold the file's text.
	transform := func(ctx context.Context, from text.Stream, to io.Writer) error {
		return from.Transcode(ctx, to, target, declare.Updater(name, target, withBOM))
	}
	check := func() error {
		return requireUnmixed(ctx, file, c.from.Encoding != nil && (named || out.Confidence < nearlySure))
	}
	if passages := c.passagesToConvert(ctx, file, named); passages != nil {
		transform = file.LineByLine(transform)
		check = noCheck
		out.Reason = passages.String()
	} else if already {
		// Decoding and encoding again could change duplicate codes.
		if err := file.Stream().RequireSound(ctx); err != nil {
			return cmp.Or(check(), err)
		}
		transform = unchanged
	}
	summary := fmt.Sprintf("converted from %s to %s", textfile.Describe(file.Encoding, file.BOM), textfile.Describe(target, withBOM))
	write, err := derive(ctx, file, marked(bomOf(target, withBOM), transform), summary, check)
	if err != nil || write.Old.Digest == write.New.Digest {
		out.State = Unchanged
		return err
	}
	if c.from.Encoding != nil && out.Reason == "" {
		out.Reason = overruledLines(ctx, file)
	}
	out.State = Converted
	out.write = &write
	out.hasBOM = withBOM
	c.describe(ctx, file, out)
	conversion := toolchain.Conversion{
		Source: source, Path: string(file.Path), Proven: file.Proven,
		From: file.Encoding, To: target, BOM: withBOM, FromBOM: file.BOM,
	}
	return c.guard(ctx, file, conversion, out)
}
