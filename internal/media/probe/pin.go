package probe

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// maxDrift is how far apart two clocks may be and still settle a zone. The
// wider it is, the likelier that a stale GPS fix matches some zone by chance.
const maxDrift = 5 * time.Minute

// oddOffsets are the offsets from UTC in use that are not whole hours.
var oddOffsets = []float64{-9.5, -4.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75}

// pin reads s in the zone that brings it within maxDrift of an instant, if
// there is such a zone.
func pin(s stamp, instant time.Time) (time.Time, bool) {
	if !s.known() || s.dayOnly || instant.IsZero() {
		return time.Time{}, false
	}
	t := s.in(nil)
	if s.zone == nil {
		offset := s.wall.Sub(instant).Round(15 * time.Minute)
		whole := offset%time.Hour == 0 && offset >= -11*time.Hour && offset <= 14*time.Hour
		if !whole && !slices.Contains(oddOffsets, offset.Hours()) {
			return time.Time{}, false
		}
		t = s.wall.Add(-offset)
	}
	return t, t.Sub(instant).Abs() <= maxDrift
}

// pinByFix is pin for the time of a GPS fix, which may lack its date.
func pinByFix(s stamp, fix time.Time, place *media.Point) (time.Time, bool) {
	if fix.Year() == 0 {
		// Zones a day apart share a time of day. Hawaii and New Zealand are the
		// likelier of their pairs, so take the offset within 12 hours of +01:30.
		middle := s.wall.Add(-90 * time.Minute)
		clock := fix.Sub(fix.Truncate(24 * time.Hour))
		fix = middle.Add(-clock).Round(24 * time.Hour).Add(clock)
	}
	t, ok := pin(s, fix)
	// Some phones copy their wall clock into the GPS tags. That shows as UTC
	// at a longitude where no country keeps it.
	if t.Equal(s.wall) && place != nil && (place.Lon < -32 || place.Lon > 8) {
		return time.Time{}, false
	}
	return t, ok
}
