package app_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/scripthold/scripthold/"

// forbidden maps a pattern for packages to one for what they may not import.
var forbidden = map[string]string{
	`^ports`:             `^(domain|adapters|app|test|[^/]+\.[^/]+)(/|$)`,
	`^domain/`:           `^(os|net|syscall|crypto/rand|math/rand|adapters|app|test)(/|$)|afero|modelcontextprotocol|zerolog|cobra`,
	`^adapters/`:         `^(app|test)(/|$)`,
	`^adapters/[a-z]+fs`: `^domain/|modelcontextprotocol`,
	`^(ports|domain|adapters|cmd|test|examples|tools)`: `^go\.uber\.org/fx`,
}

// layers are the folders of domain. Each may import only itself and those after it.
var layers = []string{"service", "change", "workspace", "text", "encoding", "blob", "work", "fault"}

func goList(t *testing.T, args ...string) string {
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return strings.ReplaceAll(string(out), module, "")
}

// layerOf returns the place of a package among the layers, if it is in the domain.
func layerOf(t *testing.T, name string) (int, bool) {
	inside, ok := strings.CutPrefix(name, "domain/")
	if !ok {
		return 0, false
	}
	folder, _, _ := strings.Cut(inside, "/")
	require.Contains(t, layers, folder, "%s is in no layer", name)
	return slices.Index(layers, folder), true
}

func TestImportsPointInward(t *testing.T) {
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")) {
		packages := strings.Fields(line)
		importer := packages[0]
		upper, inDomain := layerOf(t, importer)
		for _, name := range packages[1:] {
			if lower, ok := layerOf(t, name); ok && inDomain {
				assert.GreaterOrEqual(t, lower, upper, "%s may not import %s, which is in a higher layer", importer, name)
			}
			for who, what := range forbidden {
				// Parsing a URL is not using the network.
				if regexp.MustCompile(who).MatchString(importer) && name != "net/url" {
					assert.NotRegexp(t, what, name, "%s may not import it", importer)
				}
			}
		}
	}
}

func TestTheDomainNamesNoToolFlagOrVariable(t *testing.T) {
	const (
		variables = `\bMCP_[A-Z]`
		flags     = `--(no-history|read-only|include|exclude|encoding|allow|deny|sandbox|snapshot|force|yes|unrecoverable|since|outside)\b`
		tools     = `\b(read|write|edit|delete|move|copy|grep|list|backup|convert|repair|audit|apply|run|replace|find)_[a-z_]+\b`
	)
	names := regexp.MustCompile(variables + "|" + flags + "|" + tools)
	files := token.NewFileSet()
	err := filepath.WalkDir("../domain", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				text := strings.ReplaceAll(literal.Value, "find_first_", "") // C++ has such methods, and no tool is named so.
				assert.Empty(t, names.FindString(text), "%s: suggest a fault.Remedy, or take a fault.Bound", files.Position(literal.Pos()))
			}
		}
		return nil
	})
	require.NoError(t, err)
}
