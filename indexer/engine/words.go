package engine

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// words returns the words of a text without case or accents, and with a space
// before each place where a match may begin. So a word of a query begins a word
// of a caption if the caption's words, joined, contain it.
//
// A script that is written without spaces gives no sign of where its words
// begin, so a match may begin at each of its characters. An emoji is a word.
func words(text string) (found []string) {
	var word []byte
	last := separator
	for _, r := range fold(text) {
		class := classify(r)
		if class == mark && word != nil {
			word = utf8.AppendRune(word, r)
			continue
		}
		if word != nil && (class != last || class == symbol || class == flagHalf && len(word) == len(" 🇪🇸")) {
			found, word = append(found, string(word)), nil
		}
		if last = class; class == separator || class == mark {
			continue
		}
		if word == nil || class == unspaced {
			word = append(word, ' ')
		}
		word = utf8.AppendRune(word, r)
	}
	if word != nil {
		found = append(found, string(word))
	}
	return found
}

type class int

const (
	separator class = iota
	spaced          // a letter or digit of a script that has spaces
	unspaced
	mark // belongs to the character before
	symbol
	flagHalf
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func classify(r rune) class {
	switch {
	case unicode.IsLetter(r) || unicode.IsNumber(r):
		if r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unspacedScripts...)) {
			return unspaced
		}
		return spaced
	case r <= unicode.MaxASCII:
		return separator
	case unicode.IsMark(r):
		return mark
	case unicode.Is(unicode.Regional_Indicator, r):
		return flagHalf
	case unicode.Is(unicode.So, r), 0x1F000 <= r && r <= 0x1FAFF: // with emoji newer than Go's tables
		return symbol
	}
	return separator
}

// optional holds what people may or may not type. The marks of Japanese, Thai
// and the Indian scripts are not among them, because they make another word.
var optional = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x00AD, Hi: 0x00AD, Stride: 1}, // soft hyphen
		{Lo: 0x0300, Hi: 0x036F, Stride: 1}, // accents
		{Lo: 0x0591, Hi: 0x05BD, Stride: 1}, // Hebrew points
		{Lo: 0x05C1, Hi: 0x05C2, Stride: 1},
		{Lo: 0x0640, Hi: 0x0640, Stride: 1}, // Arabic elongation
		{Lo: 0x064B, Hi: 0x065F, Stride: 1}, // Arabic vowels
		{Lo: 0x20E3, Hi: 0x20E3, Stride: 1}, // keycap
		{Lo: 0xFE00, Hi: 0xFE0F, Stride: 1}, // variation selectors
	},
	R32:         []unicode.Range32{{Lo: 0x1F3FB, Hi: 0x1F3FF, Stride: 1}}, // skin tones
	LatinOffset: 1,
}

// plainLetters covers the letters that Unicode does not take apart.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "þ", "th")

func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(text)
	}
	return norm.NFC.String(plainLetters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(optional, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r)) // by way of upper case, ς is σ and ı is i
	}, norm.NFKD.String(text))))
}

// initials is a Bloom filter of the first few bytes after each space in joined
// words. A caption that lacks a bit of a query's need not be read.
func initials(joined string) (set uint64) {
	for word := range strings.SplitSeq(joined, " ") {
		var hash uint64
		for i := range min(len(word), 4) {
			hash = (hash + uint64(word[i])) * 0x9E3779B97F4A7C15
			set |= 1 << (hash >> 58)
		}
	}
	return set
}
