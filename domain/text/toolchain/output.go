package toolchain

import (
	"bytes"

	"github.com/scripthold/scripthold/domain/encoding/charset"
)

// This file finds code that depends on the old encoding to print its text, without naming it.

// windowsLocale matches a locale that is named as on Windows, where it stands for a code page.
var windowsLocale = pattern(`\bsetlocale\s*\(\s*(?:LC_ALL|LC_CTYPE|0)\s*,\s*"(?:[a-zA-Z][a-z]+|RUS|RU)"`)

func (in *inspection) checkLocale() {
	if !in.is(cKinds) || in.To != charset.UTF8 || !bytes.Contains(in.text(), []byte("setlocale")) {
		return
	}
	for _, call := range windowsLocale().FindAllIndex(in.text(), -1) {
		if !in.isRemark(call[0]) {
			in.report(call[0], Misdeclared, `name the locale ".UTF8" first`, "this locale takes the program's text to be in its code page")
		}
	}
}

// perlEncoder matches the ways in which Perl turns characters into UTF-8.
var perlEncoder = pattern(`(?i):utf8\b|:encoding\(utf-?8|\bencode_(?:utf8|json)\b|\bencode\s*\(\s*['"]utf-?8`)

// checkEncodedOutput finds Perl that works because its bytes are also the characters of Latin-1.
func (in *inspection) checkEncodedOutput() {
	if !in.is(perlKinds) || !isLatin1(in.From) || in.To != charset.UTF8 || !in.hasTextInCode() {
		return
	}
	for _, call := range perlEncoder().FindAllIndex(in.withoutManual(), -1) {
		if !in.isRemark(call[0]) {
			in.report(call[0], Misdeclared, "name the file to convert it, and add use utf8", "Perl would take each byte of its text for a character, and encode it again")
			return
		}
	}
}
