package toolchain

import (
	"fmt"
	"math"
	"path"
	"slices"
	"sort"
	"strings"
)

// systemHeaders come with the compiler, so a project's file of such a name is not meant by <name.h>.
const systemHeaders = "assert conio ctype dirent dos errno fcntl float inttypes io limits locale malloc math memory process " +
	"pthread setjmp signal stdarg stdbool stddef stdint stdio stdlib string strings tchar time unistd wchar windows"

// A cBlock is the file, or what is between a pair of braces other than an initialiser's.
type cBlock struct {
	// keyword is struct, class, union or enum, if the block defines a type, and tag is its name.
	keyword, tag string
	// id stands for the type, since a tag may be missing, or be a macro such as PACKED.
	id string
	// before is the start of the statement that goes on after such a block.
	before  tokens
	members []string
	// isLocal says that it is a function's body, or in one.
	isLocal bool
	end     int
}

// A cLocal is a variable or parameter that is known from an offset to the end of a block.
type cLocal struct {
	kind  string
	from  int
	block *cBlock
	// hides is the namesake that was known where it was declared, or nil.
	hides *cLocal
}

// A cName is that of a local variable or, if local is nil, of a global one or a macro.
type cName struct {
	name  string
	local *cLocal
}

// A cReader gathers the declarations of a file. Other files can use only its Names.
type cReader struct {
	*Names
	in     *inspection
	locals map[string][]*cLocal
	// texts are the named strings that would grow.
	texts map[cName]textSize
	// initialised are the declarations that have a string in their value.
	initialised []cDeclaration

	// fileSize helps to tell the structs of two files apart.
	fileSize  int
	blocks    []*cBlock
	statement tokens
	// openLists counts the braces of an initialiser.
	openLists int
}

func readCExports(in *inspection) *Names { return readC(in).Names }

func readC(in *inspection) *cReader {
	r := &cReader{Names: &Names{}, in: in, locals: map[string][]*cLocal{}, texts: map[cName]textSize{}}
	r.blocks = []*cBlock{{end: math.MaxInt}}
	r.fileSize = len(in.text())
	var directive tokens
	for tok := range in.tokens() {
		switch {
		case tok.text == "\n":
			r.readDirective(directive, tok.offset)
			directive = directive[:0]
		case tok.text == "#" || len(directive) > 0:
			directive = append(directive, tok)
		default:
			r.read(tok)
		}
	}
	r.endStatement(r.fileSize) // The text may be only a part of the file.
	return r
}

var cIncluded = pattern(`^include\s*(["<])([^">]+)`)

func (r *cReader) readDirective(directive tokens, end int) {
	if directive.at(1) == "define" && directive.at(3) != "" {
		r.note(asConstant, directive.at(2), directive[3:].joined())
		r.noteText(directive.at(2), directive[3:], end)
	}
	if directive.at(1) != "include" {
		return
	}
	if match := cIncluded().FindSubmatch(r.in.text()[directive[1].offset:end]); match != nil {
		header := strings.ReplaceAll(string(match[2]), `\`, "/")
		isSystems := path.Dir(header) == "sys" || listed(systemHeaders, strings.TrimSuffix(strings.ToLower(header), ".h"))
		if match[1][0] != '<' || !isSystems {
			r.Imports = append(r.Imports, header)
		}
	}
}

func (r *cReader) read(tok token) {
	switch {
	case tok.text == ";":
		r.endStatement(tok.offset)
	case tok.text == "{" && r.openLists == 0 && r.statement.at(len(r.statement)-1) != "=":
		r.openBlock(tok.offset)
	case tok.text == "}" && r.openLists == 0:
		r.closeBlock(tok.offset)
	default:
		r.openLists += strings.Count(tok.text, "{") - strings.Count(tok.text, "}")
		r.statement = append(r.statement, tok)
	}
}

func (r *cReader) innermost() *cBlock { return r.blocks[len(r.blocks)-1] }

func (r *cReader) endStatement(offset int) {
	block := r.innermost()
	for _, d := range cDeclarationsIn(r.statement) {
		switch {
		case d.is("typedef"):
			r.note(asType, d.name, d.kind())
		case block.keyword != "":
			r.noteMember(block.id, d.name, d.kind())
			if !d.is("static") {
				block.members = append(block.members, d.name)
			}
		case block.isLocal:
			r.noteLocal(d.name, d.kind(), offset)
		default:
			r.note(asVariable, d.name, d.kind())
		}
		// An array with a size of its own may be a buffer, whose text changes.
		if block.keyword == "" && (d.bounds == "" || d.bounds == "[]") {
			r.noteText(d.name, d.value, offset)
		}
		if slices.ContainsFunc(d.value, r.isText) {
			d.value = slices.Clone(d.value)
			r.initialised = append(r.initialised, d)
		} else if d.bounds == "" && d.value != nil && (d.is("const") || d.is("constexpr")) {
			r.note(asConstant, d.name, d.value.joined())
		}
	}
	r.statement = r.statement[:0]
	r.openLists = 0
}

func (r *cReader) noteLocal(name, kind string, from int) {
	r.locals[name] = append(r.locals[name], &cLocal{kind: kind, from: from, block: r.innermost(), hides: r.localAt(name, from)})
}

// noteText notes a name whose value is one string, in a file that is being converted.
func (r *cReader) noteText(name string, value tokens, from int) {
	if len(value) != 1 || value.at(0) != `"` || r.in.To == nil {
		return
	}
	if size := r.in.measureC(value[0].offset); size.grows() {
		r.texts[cName{name, r.localAt(name, from)}] = size
	}
}

// namedText returns the size of the string that a token names, or zero.
func (r *cReader) namedText(tok token) textSize {
	return r.texts[cName{tok.text, r.localAt(tok.text, tok.offset)}]
}

func (r *cReader) isText(tok token) bool { return tok.text == `"` || r.namedText(tok).grows() }

func (r *cReader) openBlock(offset int) {
	heading := r.statement
	r.statement = r.statement[:0]
	block := typeBlock(heading)
	block.isLocal = r.innermost().isLocal
	r.blocks = append(r.blocks, block)
	if block.keyword != "" {
		if block.tag == "" {
			// The keyword stays, so that a union with no name counts as a member.
			block.before = append(block.before, token{block.keyword, offset})
		}
		block.id = fmt.Sprintf("%d_%d", offset, r.fileSize)
		r.noteLocal("this", block.id, offset)
	} else if !block.isLocal && !heading.has("namespace") && heading.at(len(heading)-1) != `"` {
		block.isLocal = true
		r.readFunctionHeading(heading, offset)
	}
}

// typeBlock returns the block that follows a heading, with no keyword if that defines no type.
func typeBlock(heading tokens) *cBlock {
	block := &cBlock{end: math.MaxInt}
	hasBases := false
	for rest := heading; len(rest) > 0; {
		tok := rest[0]
		before := heading[:len(heading)-len(rest)]
		_, rest = rest.cutGroup("()<>")
		switch {
		case isCAttribute(tok.text) && rest.at(0) == "(":
			_, rest = rest.cutGroup("()")
		case tok.text == "(":
			*block = cBlock{end: block.end}
		case listed("struct class union enum", tok.text) && block.keyword == "":
			block.keyword = tok.text
			block.before = before
			hasBases = false
		case tok.text == ":":
			hasBases = true
		case block.keyword != "" && !hasBases && tok.isWord() && tok.text != "final":
			block.tag = tok.text
		}
	}
	block.before = slices.Clone(block.before)
	return block
}

// readFunctionHeading notes the parameters, and the class of a method.
func (r *cReader) readFunctionHeading(heading tokens, offset int) {
	for rest := heading; len(rest) > 0; {
		at := len(heading) - len(rest)
		if heading.at(at) == "(" && heading.at(at-2) == "::" {
			r.noteLocal("this", heading.at(at-3), offset)
		}
		var parameters tokens
		parameters, rest = rest.cutGroup("()")
		for _, parameter := range parameters.items() {
			for _, d := range cDeclarationsIn(parameter) {
				d.isPointer = d.isPointer || d.bounds != ""
				r.noteLocal(d.name, d.kind(), offset)
			}
		}
	}
}

func (r *cReader) closeBlock(offset int) {
	block := r.innermost()
	if block.keyword == "enum" {
		for _, constant := range r.statement.items() {
			r.note(asConstant, constant.at(0), constant[min(len(constant), 2):].joined())
		}
	}
	r.statement = r.statement[:0]
	if len(r.blocks) == 1 {
		return // The branches of an #if each closed it.
	}
	block.end = offset
	r.blocks = r.blocks[:len(r.blocks)-1]
	if block.keyword == "union" {
		block.members = block.members[:min(len(block.members), 1)]
	}
	if len(block.members) > 0 {
		layout := block.id + "," + strings.Join(block.members, ",")
		r.note(asStruct, block.id, layout)
		r.note(asStruct, block.tag, layout)
	}
	if block.keyword != "" {
		r.statement = append(r.statement, block.before...)
		r.statement = append(r.statement, token{block.id, offset})
	}
}

// local returns the type of the local variable that a name means at an offset, if there is one.
func (r *cReader) local(name string, offset int) []string {
	if local := r.localAt(name, offset); local != nil {
		return []string{local.kind}
	}
	return nil
}

func (r *cReader) localAt(name string, offset int) *cLocal {
	namesakes := r.locals[name]
	declared := sort.Search(len(namesakes), func(i int) bool { return namesakes[i].from > offset })
	if declared == 0 {
		return nil
	}
	local := namesakes[declared-1]
	for local != nil && offset >= local.block.end {
		local = local.hides
	}
	return local
}
