package walk

import (
	"context"

	"github.com/scripthold/scripthold/domain/blob"
	"github.com/scripthold/scripthold/domain/workspace"
	"github.com/scripthold/scripthold/domain/workspace/gitignore"
	"github.com/scripthold/scripthold/domain/workspace/inventory"
	"github.com/scripthold/scripthold/ports"
)

const (
	gitDir     = ".git"
	ignoreFile = ".gitignore"
	// maxIgnoreBytes is far above any ignore file that people keep.
	maxIgnoreBytes = 4 << 20
)

// ignoredMembers is what certain rules ignore in one version of a directory.
type ignoredMembers struct {
	rules blob.Digest
	paths map[ports.Path]bool
}

var ignoredFact = inventory.Declare(func(ignored ignoredMembers) int {
	const ownBytes, pathBytes = 32, 40
	return ownBytes + pathBytes*len(ignored.paths)
})

// ignoredAmong returns the paths of the members that rules ignore. The caller must not change them.
func ignoredAmong(dir contents, rules *gitignore.Rules) map[ports.Path]bool {
	if rules == nil {
		return nil
	}
	if known, ok := ignoredFact.Get(dir.facts); ok && known.rules == rules.Digest() {
		return known.paths
	}
	var paths map[ports.Path]bool
	for _, m := range dir.members {
		if !rules.Ignores(m.path, m.kind == ports.Directory) {
			continue
		}
		if paths == nil {
			paths = map[ports.Path]bool{}
		}
		paths[m.path] = true
	}
	ignoredFact.Put(dir.version, ignoredMembers{rules: rules.Digest(), paths: paths})
	return paths
}

// rulesAbove returns the ignore rules of the directories between the root and dir.
func rulesAbove(ctx context.Context, dir workspace.Location) *gitignore.Rules {
	if dir.Path == ports.Top {
		return nil
	}
	parent := dir.Parent()
	return rulesIn(ctx, parent, rulesAbove(ctx, parent), func(name string) bool {
		_, err := parent.Volume().Stat(ctx, parent.Path.Join(name))
		return err == nil
	})
}

// rulesIn adds a directory's own ignore files to the rules from above.
func rulesIn(ctx context.Context, dir workspace.Location, rules *gitignore.Rules, has func(name string) bool) *gitignore.Rules {
	add := func(file string) {
		// Git too goes on without an ignore file that it cannot read, or that is a link.
		if data, _, err := blob.Read(ctx, dir.Volume(), dir.Path.Join(file), maxIgnoreBytes); err == nil {
			rules = rules.With(dir.Path, string(data), dir.Volume().Traits().CaseFolding)
		}
	}
	if has(gitDir) {
		rules = nil // A repository takes no rules from the one around it.
		add(gitDir + "/info/exclude")
	}
	if has(ignoreFile) {
		add(ignoreFile)
	}
	return rules
}
