package probe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// stamp is a reading of a wall clock. The zero stamp is no time.
type stamp struct {
	wall    time.Time      // the reading, held as if it were UTC
	zone    *time.Location // nil unless the file names it
	dayOnly bool
}

func (s stamp) known() bool { return !s.wall.IsZero() }

// in returns the instant of s, in its own zone if it has one.
func (s stamp) in(zone *time.Location) time.Time {
	w := s.wall
	return time.Date(w.Year(), w.Month(), w.Day(), w.Hour(), w.Minute(), w.Second(), w.Nanosecond(), cmp.Or(s.zone, zone, time.UTC))
}

var stampPattern = regexp.MustCompile(`^(\d{4})[-:/](\d\d)[-:/](\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[-+][\d:]+)?`)

// parseStamp reads a date and time as EXIF or ISO 8601 writes them. A date
// alone is not a capture time: in a movie it is a release date.
func parseStamp(text string) stamp {
	m := stampPattern.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return stamp{}
	}
	return newStamp("2006010215:04:05", m[1]+m[2]+m[3]+m[4]+cmp.Or(m[5], ":00"), parseOffset(m[6]))
}

func newStamp(layout, text string, zone *time.Location) stamp {
	wall, err := time.Parse(layout, text)
	if err != nil || !plausible(wall) {
		return stamp{}
	}
	return stamp{wall: wall, zone: zone}
}

// parseOffset reads "Z", "+01:00", "+0100" or "+01". Anything else gives nil.
func parseOffset(text string) *time.Location {
	for _, layout := range []string{"Z07:00", "Z0700", "Z07"} {
		if t, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			if _, offset := t.Zone(); max(offset, -offset) <= 14*3600 {
				return time.FixedZone("", offset)
			}
		}
	}
	return nil
}

// placeholders are what devices write when their clock was never set.
var placeholders = []time.Time{
	time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC),
	time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC),
	time.Date(2002, 12, 8, 12, 0, 0, 0, time.UTC),
}

// plausible reports whether t can be a real reading. The days around the Unix
// epoch are a clock that has just started, seen from some zone.
func plausible(t time.Time) bool {
	return t.Year() > 1904 && t.Year() < 2100 &&
		t.Sub(time.Unix(0, 0)).Abs() > 48*time.Hour && !slices.ContainsFunc(placeholders, t.Equal)
}

// digital returns t, or zero if no digital recorder can have written it.
func digital(t time.Time) time.Time {
	if t.Year() < 1990 || !plausible(t) {
		return time.Time{}
	}
	return t.UTC()
}
