// Package programs_test converts real programs, and has their own compilers judge the result.
// A test is skipped if its compiler is not installed.
package programs_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/adapters/cli"
	"github.com/scripthold/scripthold/app/program"
	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/declare"
	"github.com/scripthold/scripthold/domain/text/toolchain"
)

type language struct {
	file, comment string
	// probe succeeds if the compiler is installed.
	probe string
	// commands build and run the file. The last one prints the program's text.
	commands []string
}

var (
	c       = language{"main.c", "// ", "gcc --version", []string{"gcc -w -o main main.c", "./main"}}
	pascal  = language{"main.pp", "// ", "fpc -iV", []string{"fpc -B -v0 main.pp", "./main"}}
	python  = language{"main.py", "# ", "python3 --version", []string{"python3 main.py"}}
	remarks = map[string]string{"cp1251": "Сверка расчётов с поставщиками за квартал", "sjis": "設定を保存できませんでした"}
)

func need(t *testing.T, l language) {
	probe := strings.Fields(l.probe)
	if exec.CommandContext(t.Context(), probe[0], probe[1:]...).Run() != nil {
		t.Skip(probe[0] + " is not installed")
	}
}

// run returns what the program in dir prints, as text, or that it failed.
func (l language) run(t *testing.T, dir string, legacy *charset.Encoding) string {
	var output []byte
	for _, line := range l.commands {
		words := strings.Fields(line)
		command := exec.CommandContext(t.Context(), words[0], words[1:]...)
		command.Dir = dir
		command.Env = append(os.Environ(), "LC_ALL=C.UTF-8", "PYTHONIOENCODING=utf-8")
		var err error
		if output, err = command.Output(); err != nil {
			return "failed"
		}
	}
	if !utf8.Valid(output) {
		output = legacy.Decode(nil, output)
	}
	return strings.TrimSpace(string(output))
}

// convert runs the command line on dir, and returns the kind of the first hazard.
func convert(t *testing.T, dir string, flags ...string) toolchain.Kind {
	home := t.TempDir()
	environ := []string{"HOME=" + home, "USERPROFILE=" + home, "XDG_STATE_HOME=" + home}
	var out bytes.Buffer
	arguments := append([]string{"convert", "--to", "utf-8", "--yes", "--json", dir}, flags...)
	program.Main(t.Context(), arguments, environ, cli.Streams{In: strings.NewReader(""), Out: &out, Err: io.Discard})
	var result struct {
		ErrorCount int
		Hazards    []toolchain.Hazard
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &result))
	require.Zero(t, result.ErrorCount, out.String())
	if len(result.Hazards) == 0 {
		return ""
	}
	return result.Hazards[0].Kind
}

const (
	stdio   = "#include <stdio.h>\n"
	imports = stdio + "#include \"item.h\"\n"
)

// modules lie beside each program.
var modules = map[string]string{
	"item.h":    "#include \"sizes.h\"\nstruct item { char name[SHORT]; };\n",
	"sizes.h":   "#define SHORT 7\n#define LONG 70\n",
	"shared.pp": "unit Shared; interface {$I types.inc} var Name: TName; Hint: Char;\nimplementation end.",
	"types.inc": "const Short = 6; type TName = string[Short];",
}

var samples = map[string]struct {
	language
	encoding, source, prints string
	hazard                   toolchain.Kind
}{
	"C string":              {c, "", stdio + `int main(void) { puts("Привет"); }`, "Привет", ""},
	"C character":           {c, "", stdio + `int main(void) { puts("П"[0] == 'П' ? "да, равно" : "нет"); }`, "да, равно", toolchain.CharLiteral},
	"C array":               {c, "", stdio + `char s[7] = "Привет"; int main(void) { printf("%.7s", s); }`, "Привет", toolchain.FixedSize},
	"C table":               {c, "", stdio + `struct day { char name[7]; } days[] = {{"Да"}, {"Привет"}}; int main(void) { printf("%.7s", days[1].name); }`, "Привет", toolchain.FixedSize},
	"C macro":               {c, "", stdio + "#define N 3\n#define T \"Привет\"\n" + `char s[2*N+1] = T; int main(void) { printf("%.7s", s); }`, "Привет", toolchain.FixedSize},
	"C count":               {c, "", stdio + `int main(void) { fwrite("Привет", 1, 6, stdout); }`, "Привет", toolchain.Bytewise},
	"C guard":               {c, "sjis", stdio + `int main(void) { puts("可能\"); }`, "可能", toolchain.TrailByte},
	"Pascal string":         {pascal, "", "var s: string; begin s := 'Д'; writeln('Привет ', s + '!') end.", "Привет Д!", ""},
	"Pascal char":           {pascal, "", "var c: char; begin c := 'П'; writeln(c, 'ривет') end.", "Привет", toolchain.CharLiteral},
	"Pascal short":          {pascal, "", "var s: string[6]; begin s := 'Привет'; writeln(s) end.", "Привет", toolchain.FixedSize},
	"Pascal table":          {pascal, "", "type S = string[6]; const T: array[1..2] of S = ('Да', 'Привет'); begin writeln(T[2]) end.", "Привет", toolchain.FixedSize},
	"Pascal record":         {pascal, "", "type R = record a: string; n: string[8] end; const x: R = (a: 'Да'; n: 'Привет'); begin writeln(x.n) end.", "Привет", toolchain.FixedSize},
	"Pascal argument":       {pascal, "", "const T = 'Привет'; type S = string[8]; procedure P(a: S); begin writeln(a) end; begin P(T) end.", "Привет", toolchain.FixedSize},
	"Pascal part":           {pascal, "", "const M = 'ЯнварьАпрель'; begin writeln(Copy(M, 7, 6)) end.", "Апрель", toolchain.Bytewise},
	"Pascal alias":          {pascal, "", "type T = array[1..2] of string[8]; const s: T = ('Да', 'Привет'); begin writeln(s[2]) end.", "Привет", toolchain.FixedSize},
	"C header macro":        {c, "", imports + `char s[SHORT] = "Привет"; int main(void) { printf("%.7s", s); }`, "Привет", toolchain.FixedSize},
	"C header struct":       {c, "", imports + `struct item i = {"Привет"}; int main(void) { printf("%.7s", i.name); }`, "Привет", toolchain.FixedSize},
	"C header room":         {c, "", imports + `char s[LONG] = "Привет"; int main(void) { puts(s); }`, "Привет", ""},
	"Pascal unit":           {pascal, "", "uses Shared; begin Name := 'Привет'; writeln(Name) end.", "Привет", toolchain.FixedSize},
	"Pascal unit's include": {pascal, "", "uses Shared; const s: TName = 'Привет'; begin writeln(s) end.", "Привет", toolchain.FixedSize},
	"Pascal unit's char":    {pascal, "", "uses Shared; begin Hint := 'П'; writeln(Hint, 'ривет') end.", "Привет", toolchain.CharLiteral},
	"Pascal hidden name":    {pascal, "", "uses Shared; var Name: string; begin Name := 'Привет'; writeln(Name) end.", "Привет", ""},
	"Pascal page":           {pascal, "", "{$codepage cp1251}\n{$ifdef unix} uses cwstring; {$endif} begin writeln('Привет') end.", "Привет", ""},
	"Pascal no unit":        {pascal, "", "{$codepage cp1251}\nbegin writeln('Привет') end.", "Привет", toolchain.Unreadable},
	"Python":                {python, "", "#-*-coding:cp1251-*-\nprint('Привет', len('Я'))", "Привет 1", ""},
	"Python prose":          {python, "sjis", "#!/usr/bin/python\n# This file's encoding=cp932\nprint('可能')", "可能", ""},
}

func TestAProgramPrintsTheSameOrIsHeldBack(t *testing.T) {
	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			need(t, sample.language)
			page := cmp.Or(sample.encoding, "cp1251")
			legacy := charset.MustLookup(page)
			before, err := legacy.Encode(nil, sample.source+"\n"+sample.comment+remarks[page]+"\n")
			require.NoError(t, err)
			dir := t.TempDir()
			path := filepath.Join(dir, sample.file)
			require.NoError(t, os.WriteFile(path, before, 0o644))
			for module, text := range modules {
				require.NoError(t, os.WriteFile(filepath.Join(dir, module), []byte(text), 0o644))
			}
			require.Equal(t, sample.prints, sample.run(t, dir, legacy))

			require.Equal(t, sample.hazard, convert(t, dir))
			after, err := os.ReadFile(path)
			require.NoError(t, err)
			if sample.hazard == "" {
				assert.Contains(t, string(after), remarks[page])
				assert.Equal(t, sample.prints, sample.run(t, dir, legacy))
				return
			}
			assert.Equal(t, before, after)
			convert(t, dir, "--accept-hazards")
			if runtime.GOOS != "windows" || sample.hazard != toolchain.Unreadable {
				assert.NotEqual(t, sample.prints, sample.run(t, dir, legacy), "the hazard is real")
			}
		})
	}
}

// namesFor returns the encodings to which a declaration can be updated, by the name that it then has.
func namesFor(t *testing.T, file, text string) map[string]*charset.Encoding {
	declaration, ok := declare.First(file, []byte(text))
	require.True(t, ok)
	names := map[string]*charset.Encoding{}
	for _, encoding := range charset.All() {
		if name, ok := declaration.NameFor(encoding, false); ok {
			names[name] = encoding
		}
	}
	require.NotEmpty(t, names)
	return names
}

func TestFreePascalAcceptsEveryNameThatIsWritten(t *testing.T) {
	need(t, pascal)
	var source strings.Builder
	for name := range namesFor(t, pascal.file, "{$codepage utf8}") {
		source.WriteString("{$codepage " + name + "}\n")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, pascal.file), []byte(source.String()+"begin writeln('ok') end."), 0o644))
	assert.Equal(t, "ok", pascal.run(t, dir, charset.UTF8))
}

func TestPythonAcceptsEveryNameThatIsWritten(t *testing.T) {
	need(t, python)
	var source strings.Builder
	for name := range namesFor(t, python.file, "# coding: utf-8") {
		source.WriteString("try: compile(b'# coding: " + name + "\\n', '', 'exec')\nexcept SyntaxError: print('" + name + "')\n")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, python.file), []byte("pass\npass\n"+source.String()+"print('ok')"), 0o644))
	assert.Equal(t, "ok", python.run(t, dir, charset.UTF8))
}
