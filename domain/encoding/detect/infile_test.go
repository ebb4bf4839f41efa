package detect_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/scripthold/scripthold/domain/encoding/charset"
	"github.com/scripthold/scripthold/domain/encoding/detect"
)

// Each file has its encoding's name between « and ».
var declaringFiles = []string{
	`<?xml version="1.0" encoding="«Windows-1251»"?>`,
	"\ufeff<?xml version='1.0'\n  encoding = '«UTF-8»' ?>",
	"<html>\xc0\xc1<head><META CHARSET=«koi8-r»>",
	`<meta name="a"><meta http-equiv="Content-Type" content="text/html; charset=«Shift_JIS»">`,
	`<!-- <meta charset="latin1"> --><meta charset="«gbk»"/>`,
	"# -*- coding: «latin-1» -*-\n",
	"#!/usr/bin/python\r\n# vim: set fileencoding=«cp1250» :\r\n",
	"/* -*- mode: c; coding: «euc-jp»-unix -*- */",
	";; coding: «koi8-u».\n",
	"#coding=«gbk»\n",
	`@charset "«windows-1251»";`,
	`<%@ page language="java" pageEncoding="«GBK»" %>`,
	"msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=«KOI8-R»\\n\"\n",
}

func TestInFileFindsTheName(t *testing.T) {
	for _, marked := range declaringFiles {
		before, rest, _ := strings.Cut(marked, "«")
		name, after, _ := strings.Cut(rest, "»")
		decl, start, end, ok := detect.InFile([]byte(before + name + after))
		require.True(t, ok, marked)
		assert.Equal(t, charset.MustLookup(name), decl.Encoding)
		assert.Equal(t, [2]int{len(before), len(before + name)}, [2]int{start, end}, marked)
	}
}

func TestDeclaredLatin1NeverYieldsControls(t *testing.T) {
	const head = `<meta charset="ISO-8859-1">`
	for text, want := range map[string]string{
		"a JAR (Java\x99 ARchive)":                         "windows-1252",
		"Cr\x8e\x8e le 4 d\x8ecembre, \x88 la derni\x8fre": "macintosh",
		"Copyright \xa9 Acme":                              "iso-8859-1",
	} {
		found := detect.Detect([]byte(head+text), nil)
		assert.Equal(t, want, found.Encoding.Name(), text)
		assert.False(t, found.Ambiguous, text)
	}
}

func TestInFileIgnoresMentions(t *testing.T) {
	for _, text := range []string{
		"",
		`<?xml version="1.0"?><a encoding="latin1"/>`,
		`print('<?xml version="1.0" encoding="latin1"?>')`,
		`open(name, encoding="latin1")`,
		"encoding = latin1\n",
		"\n\n# coding: latin1\n",
		"# coding: klingon\n",
		"// decoding: UTF-16 and friends\n",
		"* text=auto\n*.reg working-tree-encoding=UTF-16\n",
		"@echo off\nrem java -Dfile.encoding=cp866\n",
		`<?php echo '<meta charset="koi8-r">';`,
		`{"html": "<meta charset=gbk>"}`,
		"Head := '<head><meta charset=gbk>';",
		`<meta charset="<?= $charset ?>">`,
	} {
		_, _, _, ok := detect.InFile([]byte(text))
		assert.False(t, ok, text)
	}
}

func FuzzInFile(f *testing.F) {
	for _, marked := range declaringFiles {
		f.Add([]byte(strings.NewReplacer("«", "", "»", "").Replace(marked)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if decl, start, end, ok := detect.InFile(data); ok {
			named, err := charset.Lookup(string(data[start:end]))
			require.NoError(t, err)
			assert.Equal(t, named, decl.Encoding)
		}
	})
}
