package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A source is an unpacked package. It remembers what was read from it.
type source struct {
	name     string
	files    fs.FS
	manifest string // the file that names the version
	sums     map[string][sha256.Size]byte
}

func newSource(name string, files fs.FS, manifest string) *source {
	return &source{name: name, files: files, manifest: manifest, sums: make(map[string][sha256.Size]byte)}
}

func (s *source) read(path string) ([]byte, error) {
	data, err := fs.ReadFile(s.files, path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	s.sums[path] = sha256.Sum256(data)
	return data, nil
}

// versionField matches in both a Debian control file and a package.json.
var versionField = regexp.MustCompile(`(?mi)^\s*"?version"?: *"?([^"\s]+)`)

// provenance gives the version, and a checksum of sha256sum's listing of the files read.
func (s *source) provenance() (string, error) {
	manifest, err := fs.ReadFile(s.files, s.manifest)
	if err != nil {
		return "", fmt.Errorf("%s: %w", s.name, err)
	}
	version := versionField.FindSubmatch(manifest)
	if version == nil {
		return "", fmt.Errorf("%s: %s names no version", s.name, s.manifest)
	}
	listing := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(s.sums)) {
		fmt.Fprintf(listing, "%x  %s\n", s.sums[path], path)
	}
	return fmt.Sprintf("%s %s sha256:%x\n", s.name, version[1], listing.Sum(nil)), nil
}

// A library is all the text that there is to train on.
type library struct{ cldr, chromium, udhr, faker *source }

func newLibrary(cldr, chromium, udhr, faker fs.FS) *library {
	return &library{
		cldr:     newSource("unicode-cldr-core", cldr, "DEBIAN/control"),
		chromium: newSource("chromium-l10n", chromium, "DEBIAN/control"),
		udhr:     newSource("udhr", udhr, "package.json"),
		faker:    newSource("python3-fake-factory", faker, "DEBIAN/control"),
	}
}

func (l *library) provenance() (string, error) {
	var lines strings.Builder
	for _, s := range []*source{l.cldr, l.chromium, l.udhr, l.faker} {
		line, err := s.provenance()
		if err != nil {
			return "", err
		}
		lines.WriteString(line)
	}
	return lines.String(), nil
}

const (
	cldrRoot  = "usr/share/unicode/cldr/common/"
	namesRoot = "usr/lib/python3/dist-packages/faker/providers/person/"
)

// lines returns the text that a recipe names.
func (l *library) lines(r recipe) ([]string, error) {
	var all []string
	add := func(s *source, path string, parse func([]byte) ([]string, error)) error {
		data, err := s.read(path)
		if err != nil {
			return err
		}
		lines, err := parse(data)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, lines...)
		return nil
	}
	var errs []error
	for locale := range strings.FieldsSeq(r.cldr) {
		errs = append(errs, add(l.cldr, cldrRoot+"main/"+locale+".xml", markupLines))
		// Small locales have no emoji keywords or place names.
		for _, folder := range []string{"annotations/", "subdivisions/"} {
			if err := add(l.cldr, cldrRoot+folder+locale+".xml", markupLines); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	for locale := range strings.FieldsSeq(r.chromium) {
		errs = append(errs, add(l.chromium, "usr/lib/chromium/locales/"+locale+".pak", pakLines))
	}
	for code := range strings.FieldsSeq(r.udhr) {
		errs = append(errs, add(l.udhr, "declaration/"+code+".html", markupLines))
	}
	for locale := range strings.FieldsSeq(r.names) {
		errs = append(errs, add(l.faker, namesRoot+locale+"/__init__.py", quotedNames))
	}
	return all, errors.Join(errs...)
}

// alphabet returns the letters that a CLDR locale uses, in its own order.
func (l *library) alphabet(locale string) ([]rune, error) {
	data, err := l.cldr.read(cldrRoot + "main/" + locale + ".xml")
	return exemplarLetters(data), err
}
