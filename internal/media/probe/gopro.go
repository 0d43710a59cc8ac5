package probe

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// readGoProSettings reads the GPMF in a movie's user data.
func (e *evidence) readGoProSettings(gpmf span) {
	settings := gpmf.record("DEVC")
	e.setDevice("GoPro", settings.record("MINF").text(0, maxValue))
	// Models that know their zone write UTC; the others their wall clock.
	if settings.record("TZON").size > 0 {
		e.clocks.meaning = utcStart
	}
}

// readGoProTrack looks for a GPS fix in three samples of the telemetry. The
// first is not among them unless it is alone: its time can be stale.
func (e *evidence) readGoProTrack(s span, t track) {
	last := t.sampleCount() - 1
	tries := []int64{1, last / 2, last}
	for i, at := range t.samples() {
		if !slices.Contains(tries, i) || i == 0 && last > 0 {
			continue
		}
		if when, place := goProFix(s.slice(at.off, at.size)); !when.IsZero() {
			e.clocks.satellite = when.Add(-at.start)
			e.Place = cmp.Or(e.Place, place)
			return
		}
	}
}

// goProFix returns the first fix in a sample, or a zero time. Without a lock
// the camera still writes a time and a position, both made up.
func goProFix(payload span) (time.Time, *media.Point) {
	const locked = 2
	if gps := stream(payload, "GPS9"); gps.size > 0 {
		// Latitude, longitude, height, two speeds, days since 2000 and seconds
		// in 32 bits each, then precision and lock in 16.
		row, scale := gps.record("GPS9"), divisors(gps, 7)
		column := func(i int64) float64 { return float64(int32(row.uint(4*i, 4))) / scale[i] }
		if row.uint(30, 2) >= locked {
			day := time.Date(2000, 1, 1+int(column(5)), 0, 0, 0, 0, time.UTC)
			return digital(day.Add(time.Duration(column(6) * float64(time.Second)))), point(column(0), column(1))
		}
	}
	gps := stream(payload, "GPS5")
	row, scale := gps.record("GPS5").numbers(), divisors(gps, 2)
	if len(row) < 2 || gps.record("GPSF").uint(0, 4) < locked {
		return time.Time{}, nil
	}
	return digital(newStamp("060102150405.000", gps.record("GPSU").text(0, 16), nil).wall), point(row[0]/scale[0], row[1]/scale[1])
}
