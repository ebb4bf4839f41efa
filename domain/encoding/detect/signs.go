package detect

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

// A signKind groups characters that are not letters by how source code uses them.
// Training text says little of that, so their costs are estimates.
type signKind uint8

const (
	noSign signKind = iota
	damage          // undecodable, a control, private use or obsolete
	digit
	asciiMark
	copyright
	trademark
	apostrophe
	acute
	openingQuote
	closingQuote
	invertedMark
	dash
	ellipsis
	space
	degree
	micro
	superscript
	operator
	commonSign
	uncommonSign
	rareSign
	invisible
	rightToLeftStop
	wideStop
	wideSign
	boxEdge
	boxJoint
	block
	signKinds
)

// draws reports whether signs of this kind make boxes and pictures.
func (k signKind) draws() bool { return k.isLine() || k == block }

func (k signKind) isLine() bool { return k == boxEdge || k == boxJoint }

// A position says where letters touch a sign.
type position uint8

const (
	alone   position = 0
	opening position = 1 // letters follow
	closing position = 2 // letters precede
	inner            = opening | closing
)

// nats holds a cost for each position.
type nats [inner + 1]float32

var signs = [signKinds]struct {
	at nats
	// onWord is added if the sign touches a word instead of a short unit: "Pawe³" pays it,
	// and "m³" does not. Only the kinds that go with numbers have it.
	onWord float32
	chars  string
}{
	damage:          {nats{14, 14, 14, 14}, 0, ""},
	digit:           {nats{2.5, 2.5, 2.5, 2.5}, 0, "0123456789"},
	asciiMark:       {nats{4, 4, 4, 4}, 0, ""},
	copyright:       {nats{3, 7, 7, 11}, 0, "©"},
	trademark:       {nats{6.5, 11, 5, 9}, 0, "®™"},
	apostrophe:      {nats{6.5, 9.5, 5, 3}, 0, "’"},
	acute:           {nats{7, 8, 7.5, 5.5}, 0, "´"},
	openingQuote:    {nats{6, 5.5, 8.5, 10}, 0, "‘“„«"},
	closingQuote:    {nats{6, 8.5, 5, 10}, 0, "”»"},
	invertedMark:    {nats{8, 6, 13, 13}, 0, "¿¡"},
	dash:            {nats{3.5, 7, 7.5, 7}, 0, "–—"},
	ellipsis:        {nats{6, 9, 5, 9}, 0, "…"},
	space:           {nats{4.5, 6.5, 6.5, 7}, 0, "\u00a0"},
	degree:          {nats{4.5, 5, 6, 9}, 5, "°"},
	micro:           {nats{6.5, 5, 10, 11}, 5, "µ"},
	superscript:     {nats{9.5, 11, 6, 10}, 7, "²³ºª"},
	operator:        {nats{5.5, 7, 7.5, 6.5}, 2.5, "±×·"},
	commonSign:      {nats{5.5, 8, 9, 10}, 2, "§•€£№¯"},
	uncommonSign:    {nats{7.5, 10.5, 10.5, 11.5}, 3, "½¼¾÷¥¢¬¶¦†‰¹¨‹›‚ƒ₪฿₫―"},
	rareSign:        {nats{11, 13, 13, 14}, 3, ""},
	invisible:       {nats{9, 10, 10, 9}, 0, "\u00ad\u200c\u200d\u200e\u200f"},
	rightToLeftStop: {nats{7, 9, 5, 8}, 0, "،؛؟־׳״"},
	wideStop:        {nats{3.5, 5, 5, 6}, 0, "\u3000、。，．・：；！？（）「」"},
	wideSign:        {nats{7, 9, 9, 10}, 0, "『』【】《》〈〉〔〕〜※→←↑↓⇒○●◎□△▲▽▼◇◆☆★①②③④⑤℃≦≧"},
	boxEdge:         {nats{6, 11, 11, 14}, 0, "─═│║━┃"},
	boxJoint:        {nats{9, 13, 13, 15}, 2, ""},
	block:           {nats{7.5, 12, 12, 14}, 2, "█▓▒░▀▄▌▐■▁▂▃▅▆▇▉▊▋▍▎▏▔▕◢◣◤◥╱╲╳╭╮╯╰"},
}

var listedSigns = sync.OnceValue(func() map[rune]signKind {
	kinds := make(map[rune]signKind)
	for kind, sign := range signs {
		for _, r := range sign.chars {
			kinds[r] = signKind(kind)
		}
	}
	return kinds
})

// isObsoleteJamo spots the letters that Korean no longer has, where EUC-JP has a third of its hiragana.
// One of them lives on as a middle dot.
func isObsoleteJamo(r rune) bool { return 'ㅥ' <= r && r <= 'ㆎ' && r != 'ㆍ' }

func signKindOf(r rune) signKind {
	if kind, ok := listedSigns()[r]; ok {
		return kind
	}
	switch {
	case r < utf8.RuneSelf:
		return asciiMark
	case r == utf8.RuneError, unicode.IsControl(r), unicode.Is(unicode.Co, r), isObsoleteJamo(r):
		return damage
	case '─' <= r && r <= '╬':
		return boxJoint
	case '！' <= r && r <= '～':
		return wideSign
	}
	return rareSign
}
