package tools_test

import (
	"maps"
	"math"
	"strings"

	"github.com/scripthold/scripthold/domain/fault"
)

const garbled = "dÃ©jÃ\u00a0 vu, cafÃ© crÃ¨me\n"

func (s *toolSuite) TestToolsThatRewriteChooseFilesAlike() {
	s.w.PutAll(tree{".gitignore": "gen/\n", "gen/a.txt": garbled, "b.txt": "plain", "c.bin": "\x00\x01\x02\x00\x00\xff", ".env": "secret"})
	s.w.Link("link.txt", "gen/a.txt")
	for tool, c := range map[string]struct {
		call  args
		taken string // the field that counts the files which were not left out
	}{
		"audit_encodings":  {args{"path": "."}, "fileCount"},
		"convert_encoding": {args{"path": ".", "to": "utf-16", "dryRun": true}, "successCount"},
		"repair_mojibake":  {args{"path": ".", "dryRun": true}, "filesExamined"},
		"replace_text":     {replacing("vu", "lu", args{"dryRun": true}), "filesSearched"},
	} {
		taken := func(filter args) int {
			maps.Copy(filter, c.call)
			return s.w.OK(tool, filter).Int(c.taken)
		}
		r := s.w.OK(tool, c.call)
		for _, count := range []string{"binaryCount", "protectedCount", "ignoredCount", "linkCount"} {
			s.Equal(1, r.Int(count), "%s of %s", count, tool)
		}
		s.Contains(r.Text, "1 binary, 1 protected, 1 ignored by .gitignore, 1 link not followed", tool)
		s.Equal(2, r.Int(c.taken), tool)
		s.Equal(3, taken(args{"respectGitignore": false}), tool)
		s.Equal(1, taken(args{"includes": "*.txt"}), tool)
		s.Equal(2, taken(args{"respectGitignore": false, "excludes": "b.*"}), tool)
	}
	s.w.OK("repair_mojibake", args{"path": ".", "respectGitignore": false})
	s.Equal("déjà vu, café crème\n", s.w.Get("gen/a.txt"))
}

func (s *toolSuite) TestReplaceRefusesANamedBinaryInAnyOrder() {
	before := tree{"a.txt": "foo", "b.bin": "\x00\x01\x02foo\x00\x00\xff"}
	s.w.PutAll(before)
	for _, paths := range [][]string{{"b.bin", "."}, {".", "b.bin"}} {
		s.w.Refused(fault.Encoding, "replace_text", replacing("foo", "bar", args{"paths": paths}))
	}
	s.Equal(before, s.w.Tree())
}

func (s *toolSuite) TestReplaceRefusesDataBehindText() {
	script := strings.Repeat("echo foo\n", 1000)
	before := tree{
		"marked.txt": script + strings.Repeat("\x01Yes, \x01No\n", 50) + strings.Repeat("\x00", 100),
		"setup.sh":   script + strings.Repeat("\x00\x01\x02foo", 100),
		"manual.pdf": "%PDF-1.4\n" + script,
	}
	s.w.PutAll(before)
	s.Contains(s.w.Refused(fault.Encoding, "replace_text", replacing("foo", "quux", args{})).Text, "line 1001")
	s.Equal(before, s.w.Tree())

	r := s.w.OK("replace_text", replacing("foo", "quux", args{"excludes": "setup.sh"}))
	s.Equal(1, r.Int("binaryCount"))
	s.Equal(1, r.Int("filesMatched"))
	s.Equal(1100, s.w.OK("replace_text", replacing("foo", "quux", args{"paths": "setup.sh"})).Int("replacements"))
}

func (s *toolSuite) TestReplaceRefusesSamplesOfSound() {
	var samples []byte
	for i := range 5000 {
		samples = append(samples, byte(150+100*math.Sin(float64(i)/7)))
	}
	s.w.Put("beep.raw", string(samples)+"foo")
	s.Contains(s.w.Refused(fault.Encoding, "replace_text", replacing("foo", "quux", args{})).Text, "binary data")
}

func (s *toolSuite) TestRepairLeavesWhatMayBeDataUnlessItIsNamed() {
	records := garbled + "é\x01\n"
	s.w.Put("records", records)
	s.Equal(1, s.w.OK("repair_mojibake", args{"path": "."}).Int("unrepairedCount"))
	s.Equal(records, s.w.Get("records"))
	s.w.OK("repair_mojibake", args{"path": "records"})
	s.Equal("déjà vu, café crème\né\x01\n", s.w.Get("records"))
}

func (s *toolSuite) TestRepairInANamedEncodingSparesBinaryFiles() {
	binary := "\x00\x01\x02\x00\x00\x03\n" + garbled
	s.w.PutAll(tree{"a.txt": garbled, "b.bin": binary})
	s.Equal(1, s.w.OK("repair_mojibake", args{"path": ".", "encoding": "utf-8"}).Int("binaryCount"))
	s.Equal(tree{"a.txt": "déjà vu, café crème\n", "b.bin": binary}, s.w.Tree())
}

func (s *toolSuite) TestRepairInANamedEncodingSparesAPDFWithoutNULs() {
	before := tree{"a.pdf": "%PDF-1.4\n" + garbled}
	s.w.PutAll(before)
	s.Equal(1, s.w.OK("repair_mojibake", args{"path": ".", "encoding": "utf-8"}).Int("binaryCount"))
	s.Equal(before, s.w.Tree())
}

func (s *toolSuite) TestAuditFindsBothMixturesInOneFile() {
	s.w.Put("a.txt", in("cp1251", strings.Repeat(phrase, 9))+phrase+"end\n")
	r := s.w.OK("audit_encodings", args{"path": "."})
	s.Equal([]string{"encodings", "lineEndings"}, r.Strings("findings.*.mixes"))
	s.Equal(11, r.Int("findings.1.line"))
	s.Equal(1, r.Int("problems.0.files"), "it is one file")
}
