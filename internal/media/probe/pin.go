package probe

import (
	"time"

	"hyraxtube/internal/media"
)

// maxDrift is how far apart two clocks may be and still settle a zone. The
// wider it is, the likelier that a stale GPS fix matches some zone by chance.
const maxDrift = 5 * time.Minute

// pin reads s in the zone that brings it within maxDrift of an instant, if
// there is such a zone.
func pin(s stamp, instant time.Time) (time.Time, bool) {
	if !s.known() || s.dayOnly || instant.IsZero() {
		return time.Time{}, false
	}
	t := s.in(nil)
	if s.zone == nil {
		offset := s.wall.Sub(instant).Round(15 * time.Minute)
		if !inUse(offset) {
			return time.Time{}, false
		}
		t = s.wall.Add(-offset)
	}
	return t, t.Sub(instant).Abs() <= maxDrift
}

// pinByFix is pin for the time of a GPS fix, which may lack its date. A zone
// that is not kept at the place shows the fix to be stale.
func pinByFix(s stamp, fix time.Time, place *media.Point) (time.Time, bool) {
	if fix.Year() == 0 {
		// Zones a day apart share a time of day. Hawaii and New Zealand are the
		// likelier of their pairs, so take the offset within 12 hours of +01:30.
		middle := s.wall.Add(-90 * time.Minute)
		clock := fix.Sub(fix.Truncate(24 * time.Hour))
		fix = middle.Add(-clock).Round(24 * time.Hour).Add(clock)
	}
	t, ok := pin(s, fix)
	if place != nil && !keptAt(s.wall.Sub(t), *place) {
		return time.Time{}, false
	}
	return t, ok
}
