package web

import (
	"maps"
	"net/url"
	"slices"
	"strings"
)

// A page may have been open for hours. So that saving a caption there does not
// undo a choice of privacy made elsewhere since, its form carries what it showed,
// and only what differs from that counts as asked for.
const shownField = "shown"

// showing returns a form of the values, which remembers them.
func showing(values url.Values) form {
	values.Set(shownField, values.Encode())
	return form{Values: values}
}

// untouched reports whether the fields are all as the form first showed them.
func (f form) untouched(names ...string) bool {
	shown, err := url.ParseQuery(f.Get(shownField))
	return err == nil && len(shown) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		return spell(shown[name]) != spell(f.Values[name])
	})
}

// spell writes a field's values alike whether the hub or a browser gave them.
// A browser sends nothing for a box that is not ticked.
func spell(values []string) string {
	text := strings.ReplaceAll(strings.Join(values, "\x00"), "\r\n", "\n")
	if text == "false" {
		return ""
	}
	return text
}

// over returns the form with each untouched field as it is now.
func (f form) over(now url.Values) form {
	merged := form{Values: maps.Clone(f.Values)}
	for name, values := range now {
		if f.untouched(name) {
			merged.Values[name] = values
		}
	}
	return merged
}
