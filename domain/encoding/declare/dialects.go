package declare

import (
	"strconv"
	"strings"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// A dialect is the names by which one kind of reader knows encodings.
type dialect struct {
	// names lists them with spaces between. Where one is not a name of the same encoding here,
	// that follows it after "=". The first name of an encoding is the one to write.
	names string
	// otherwise, if set, names the encodings that are not listed.
	otherwise func(to *charset.Encoding, withBOM bool) string
	// exactCase says that the reader knows no name in capitals.
	exactCase bool
}

const windowsPages = "cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258"

var (
	web     = &dialect{names: "big5=big5 big5=cp950", otherwise: registeredName}
	gettext = &dialect{
		names: "utf-8 ascii " + isoPages + " koi8-r koi8-u cp850 cp866 cp874 cp932 cp949 cp950 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 " +
			"euc-jp gbk gb18030 big5-hkscs",
	}
	// Ruby and the editors know most of Python's names.
	python = &dialect{
		names: "utf-8 ascii windows-1250 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1256 windows-1257 windows-1258 " +
			isoPages + " iso-8859-10 iso-8859-16 koi8-r koi8-u cp437 cp720 cp737 cp775 cp850 cp852 cp855 cp857 cp858 cp860 cp861 cp862 cp863 cp865 " +
			"cp866 cp869 cp874 cp932 cp949 cp950 gbk gb18030 big5-hkscs euc-jp iso-2022-jp macroman mac-cyrillic " +
			"u8=utf-8 utf=utf-8 iso-latin-1=latin1 iso-latin-2=latin2 cyrillic-koi8=koi8-r euc-japan=euc-jp japanese-iso-8bit=euc-jp " +
			"japanese-shift-jis=cp932 chinese-iso-8bit=gbk chinese-big5=big5 korean-iso-8bit=cp949",
	}
	freePascal = &dialect{
		names: "utf8 " + windowsPages + " cp437 cp850 cp852 cp866 cp874 8859-1=iso-8859-1 8859-2=iso-8859-2 8859-5=iso-8859-5",
	}
	latex = &dialect{
		names: "utf8 ascii cp1250 cp1251 cp1252 cp1257 cp437 cp850 cp852 cp855 cp858 cp865 cp866 koi8-r koi8-u " +
			"latin1 latin2 latin3 latin4 latin5 latin9 latin10 applemac=macintosh ansinew=cp1252 utf8x=utf-8",
		exactCase: true,
	}
	perl    = &dialect{names: "utf-8 ascii " + isoPages + " " + windowsPages + " koi8-r koi8-u cp437 cp850 cp852 cp866 cp874 cp932 cp936 cp949 cp950 euc-jp"}
	rDocs   = &dialect{names: "UTF-8 latin1 latin2", exactCase: true}
	texinfo = &dialect{names: "UTF-8 US-ASCII ISO-8859-1 ISO-8859-2 ISO-8859-15 koi8-r koi8-u", exactCase: true}
	mysql   = &dialect{
		names: "utf8mb4=utf-8 utf8mb3=utf-8 ascii latin1=cp1252 latin2 latin5 latin7 greek hebrew cp1250 cp1251 cp1256 cp1257 cp850 cp852 cp866 " +
			"koi8r koi8u cp932 ujis euckr gbk gb18030 big5=big5 big5=cp950 tis620 macroman",
	}
	postgres = &dialect{
		names: "utf8 win866 win874 " + winPages + " win1258 koi8r koi8u latin1 latin2 latin3 latin4 latin5 latin6 latin7 latin8 latin9 latin10 " +
			"iso_8859_5 iso_8859_6 iso_8859_7 iso_8859_8 sjis euc_jp uhc gbk gb18030 big5=big5 big5=cp950 unicode=utf-8 win=cp1251 alt=cp866",
	}
	// PostgreSQL reads SET NAMES too, and knows these names.
	firebird     = &dialect{names: "utf8 " + winPages}
	rubyOption   = &dialect{names: "u=utf-8 s=cp932 e=euc-jp", exactCase: true}
	numbered     = &dialect{otherwise: func(to *charset.Encoding, _ bool) string { return CodePage(to) }}
	unchangeable = &dialect{}
)

const (
	isoPages = "iso-8859-1 iso-8859-2 iso-8859-3 iso-8859-4 iso-8859-5 iso-8859-6 iso-8859-7 iso-8859-8 iso-8859-9 iso-8859-13 iso-8859-14 iso-8859-15"
	winPages = "win1250 win1251 win1252 win1253 win1254 win1255 win1256 win1257"
)

// entry splits one of a dialect's names into what is written and what it stands for.
func entry(listed string) (name string, encoding *charset.Encoding) {
	name, ours, renamed := strings.Cut(listed, "=")
	if !renamed {
		ours = name
	}
	encoding, _ = charset.Lookup(ours) // An unknown name stands for none.
	return name, encoding
}

// read returns the encoding that a name in lower case stands for, or nil.
func (d *dialect) read(name string) *charset.Encoding {
	for listed := range strings.FieldsSeq(d.names) {
		if strings.HasPrefix(listed, name+"=") {
			_, encoding := entry(listed)
			return encoding
		}
	}
	_, encoding := entry(name)
	return encoding
}

// spell returns the name to write for an encoding, or "" if the reader has none.
func (d *dialect) spell(to *charset.Encoding, withBOM bool) string {
	for listed := range strings.FieldsSeq(d.names) {
		if name, encoding := entry(listed); encoding == to {
			return name
		}
	}
	if d.otherwise == nil {
		return ""
	}
	return d.otherwise(to, withBOM)
}

// registeredName follows XML and HTML, which know "utf-16le", or "utf-16" where a mark gives the order.
func registeredName(to *charset.Encoding, withBOM bool) string {
	name := to.Name()
	if to.UnitSize() == 1 {
		return name
	}
	family, order := name[:len("utf-16")], name[len("utf-16-"):]
	if withBOM {
		return family
	}
	return family + order
}

// CodePage returns the number by which Windows knows an ASCII-compatible encoding, or "".
func CodePage(encoding *charset.Encoding) string {
	if !encoding.ASCIICompatible() {
		return ""
	}
	for _, name := range append([]string{encoding.Name()}, encoding.Aliases()...) {
		number, found := strings.CutPrefix(name, "cp")
		if _, err := strconv.Atoi(number); found && err == nil {
			return number
		}
	}
	return ""
}

// FreePascalName returns the name by which Free Pascal knows an encoding, or "".
func FreePascalName(encoding *charset.Encoding) string { return freePascal.spell(encoding, false) }

// LookupOption returns the encoding that a compiler's option names, or nil.
func LookupOption(name string) *charset.Encoding { return freePascal.read(strings.ToLower(name)) }
