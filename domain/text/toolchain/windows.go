package toolchain

import (
	"bytes"
	"slices"
	"strings"
)

// windowsReaders are the programs of DOS and Windows that read a file in the system's code page.
var windowsReaders = []reader{
	{
		name: "Visual C++ 6, like C++Builder 6,", owns: isForOldWindowsC, reads: isCodePage, lexed: true,
		cure: "open the project in a newer version first, which writes a .vcxproj or .cbproj file",
	},
	{name: "DOS", fromDOS: true, owns: isForDOS, reads: isCodePage, lexed: true, cure: keepIt},
	{name: "DOS", fromDOS: true, owns: ofKind("asm"), reads: isCodePage, remarks: []string{";"}, cure: keepIt},
	{name: "FoxPro, like Clipper,", owns: ofKind("prg"), reads: isCodePage, comments: []string{"*"}, remarks: []string{"&&", "//"}, cure: keepIt},
	{name: "HTML Help's compiler", owns: ofKind("hhp hhc hhk"), reads: isCodePage, cure: keepIt},
	{name: "AutoCAD before 2021", owns: isAutoLISP, reads: isCodePage, remarks: []string{";", "//"}, cure: keepIt},
	{name: "Windows Script Host", owns: ofKind("vbs"), reads: isCodePageOrUTF16, comments: []string{"'", "rem "}, cure: useUTF16},
	{name: "Windows Script Host", owns: isForScriptHost, reads: isCodePageOrUTF16, lexed: true, cure: useUTF16},
	{name: "Windows Setup", owns: isSetupInformation, reads: isCodePageOrUTF16, remarks: []string{";"}, cure: useUTF16},
	{name: "The message compiler", owns: isMessageText, reads: isCodePageOrUTF16, comments: []string{";"}, cure: useUTF16},
	{
		name: "Windows, in an INI file,", owns: isWindowsINI,
		reads: isCodePageOrUTF16, comments: []string{";"}, cure: "convert it to utf-16 instead, unless the program reads it by itself",
	},
	{
		name: "The registry editor", owns: func(s Source) bool { return s.is("reg") && s.headHas("regedit4") }, reads: isCodePage,
		comments: []string{";"}, cure: "export it again in the version 5 format",
	},
}

const useUTF16 = "convert it to utf-16 instead"

func isForOldWindowsC(s Source) bool { return s.is(cKinds) && s.Build.Tools == oldWindowsC }

var (
	turboPascalUnit = pattern(`(?i)\buses\s[\w\s,]*\b(?:crt|dos|graph)\s*[,;]`)
	turboCHeader    = pattern(`(?i)#[ \t]*include[ \t]*[<"](?:dos|bios|conio|graphics)\.h`)
)

// isForDOS knows QBasic, and Turbo Pascal and Turbo C where no project file names a later compiler.
func isForDOS(s Source) bool {
	switch {
	case s.is("bas bi"):
		return true
	case s.is("pas"):
		return s.Build.Tools == 0 && turboPascalUnit().Match(s.Head)
	}
	return s.is(cKinds) && s.Build.Tools == 0 && turboCHeader().Match(s.Head)
}

func isWindowsINI(s Source) bool {
	const ofOtherPrograms = "php.ini my.ini tox.ini pytest.ini mypy.ini"
	return s.Build.Tools.has(windowsProgram) && !listed(ofOtherPrograms, strings.ToLower(s.Name))
}

func isAutoLISP(s Source) bool {
	ownForms := []string{"(defun c:", "(vl-", "(entget", "(getvar", "(command "}
	return s.is("lsp") && slices.ContainsFunc(ownForms, s.headHas) || s.is("dcl") && s.headHas("dialog")
}

// isForScriptHost leaves out a job that declares its encoding.
func isForScriptHost(s Source) bool {
	return s.is("js") && bytes.Contains(s.Head, []byte("WScript.")) || s.is("wsf") && !s.headHas("<?xml")
}

func isSetupInformation(s Source) bool { return s.is("inf") && s.headHas("[version]") }

func isMessageText(s Source) bool { return s.is("mc") && s.headHas("messageid") }

// isTransactSQL knows a script for SQL Server by the lines that end its batches.
func (s Source) isTransactSQL() bool { return s.is("sql") && batchEnd().Match(s.Head) }

var batchEnd = pattern(`(?im)^go[ \t]*\r?\n`)
