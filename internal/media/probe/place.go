package probe

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"hyraxtube/internal/media"
)

// point returns a position, or nil for what devices write when they have no
// fix: 0,0, NaN or something off the globe.
func point(lat, lon float64) *media.Point {
	p := media.Point{Lat: lat, Lon: lon}
	if !p.Valid() || p == (media.Point{}) {
		return nil
	}
	return &p
}

// sexagesimal sums whole units, minutes and seconds. It is NaN without any.
func sexagesimal(parts ...float64) float64 {
	if len(parts) == 0 {
		return math.NaN()
	}
	sum, unit := 0.0, 1.0
	for _, p := range parts {
		sum += p / unit
		unit *= 60
	}
	return sum
}

// degrees is sexagesimal for decimal text.
func degrees(texts ...string) float64 {
	parts := make([]float64, len(texts))
	for i, text := range texts {
		var err error
		if parts[i], err = strconv.ParseFloat(strings.TrimSpace(text), 64); err != nil {
			return math.NaN()
		}
	}
	return sexagesimal(parts...)
}

// toward gives an angle the sign of its hemisphere.
func toward(hemisphere string, angle float64) float64 {
	if strings.IndexAny(hemisphere, "SWsw-") == 0 {
		return -math.Abs(angle)
	}
	return angle
}

var iso6709 = regexp.MustCompile(`^([-+])(\d+)(\.\d*)?([-+])(\d+)(\.\d*)?`)

// parseISO6709 reads a position such as "+40.2036-075.0041+019.1/".
func parseISO6709(text string) *media.Point {
	m := iso6709.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return nil
	}
	return point(toward(m[1], isoAngle(m[2], m[3])), toward(m[4], isoAngle(m[5], m[6])))
}

// isoAngle reads D, DMM or DMMSS, where D is up to three digits and the
// fraction belongs to the last unit.
func isoAngle(whole, fraction string) float64 {
	switch n := len(whole); {
	case n <= 3:
		return degrees(whole + fraction)
	case n <= 5:
		return degrees(whole[:n-2], whole[n-2:]+fraction)
	default:
		return degrees(whole[:n-4], whole[n-4:n-2], whole[n-2:]+fraction)
	}
}
