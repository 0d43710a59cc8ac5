package media

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// OneLine makes text that a file or a phone supplied fit to store and to show:
// valid UTF-8 on one line, with nothing that reorders the text around it, and
// cut to at most limit characters.
func OneLine(s string, limit int) string {
	s = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, s))
	if utf8.RuneCountInString(s) > limit {
		s = string([]rune(s)[:limit])
	}
	return s
}
