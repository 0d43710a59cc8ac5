package library

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"hyraxtube/internal/media"
)

// params reads parameters, and keeps the first error.
type params struct {
	values url.Values
	err    error
}

func (p *params) fail(name, format string, args ...any) {
	p.err = cmp.Or(p.err, invalid(name, format, args...))
}

func (p *params) text(name string) string {
	value := p.values.Get(name)
	if slices.ContainsFunc(p.values[name], func(other string) bool { return other != value }) {
		p.fail(name, "is given twice")
	}
	if utf8.RuneCountInString(value) > media.MaxCaptionLen {
		p.fail(name, "may have up to %d characters", media.MaxCaptionLen)
		return ""
	}
	return strings.TrimSpace(value)
}

func (p *params) number(name string, lowest, highest float64) *float64 {
	text := p.text(name)
	if text == "" {
		return nil
	}
	n, err := strconv.ParseFloat(text, 64)
	if inRange := n >= lowest && n <= highest; err != nil || !inRange {
		p.fail(name, "%q is not a number from %.0f to %.0f", text, lowest, highest)
	}
	return &n
}

func (p *params) limit() int {
	text := cmp.Or(p.text("limit"), strconv.Itoa(DefaultLimit))
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		p.fail("limit", "%q is not a whole number above 0", text)
	}
	return min(n, MaxLimit)
}

func (p *params) flag(name string, otherwise bool) bool {
	text := cmp.Or(p.text(name), strconv.FormatBool(otherwise))
	on, err := strconv.ParseBool(text)
	if err != nil {
		p.fail(name, "%q is not true or false", text)
	}
	return on
}

func (p *params) time(name string, zone *time.Location) time.Time {
	t, err := ParseTime(name, p.text(name), zone)
	p.err = cmp.Or(p.err, err)
	return t
}

func (p *params) kinds() (kinds []media.Kind) {
	for text := range strings.SplitSeq(strings.Join(p.values["kind"], ","), ",") {
		switch kind := media.Kind(strings.TrimSpace(text)); kind {
		case "":
		case media.Photo, media.Video, media.Audio:
			kinds = append(kinds, kind)
		default:
			p.fail("kind", "%.40q is not photo, video or audio", text)
		}
	}
	return kinds
}

// ids returns nil if none is given.
func (p *params) ids(name string) (ids []media.ItemID) {
	for id := range strings.FieldsFuncSeq(strings.Join(p.values[name], ","), func(r rune) bool { return r == ',' }) {
		ids = append(ids, media.ItemID(strings.TrimSpace(id)))
	}
	if len(ids) > MaxLimit {
		p.fail(name, "may name up to %d items", MaxLimit)
	}
	return ids
}

// ParseTime reads the named parameter's time: RFC 3339, or a wall-clock time in
// zone, as a form sends it. The empty string is the zero time.
func ParseTime(name, text string, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	// The plus of an offset that was not escaped arrives as a space.
	stamp := strings.ToUpper(strings.Replace(text, " ", "+", 1))
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, stamp, zone); err == nil {
			return t, nil
		}
	}
	return time.Time{}, invalid(name, "%q is not a time such as 2026-06-01T20:00:00+02:00", text)
}
