package web

import (
	"math"
	"time"
)

const (
	// leastMargin is how much of the time around a moment its axis shows at least, if a clip reaches that far.
	leastMargin = 3 * time.Second
	maxTicks    = 6
	// longestCurve is the most seconds of a quality curve that are drawn; more would be thinner than a pixel.
	longestCurve = 300
)

// axis is the time on which a moment's angles are laid out. It counts from the moment's start.
type axis struct {
	from, to time.Duration
	Moment   extent
	Ticks    []tick
}

// extent is a part of an axis, in percent.
type extent struct{ Left, Width float64 }

type tick struct {
	At    float64 // in percent
	Label string
}

// laidAngle is an angle on an axis.
type laidAngle struct {
	angle
	extent
	Rank int
	// Curve draws its quality from the second CurveFrom, for CurveSeconds.
	Curve                   string
	CurveFrom, CurveSeconds float64
}

// newAxis reaches as far as the angles do, unless a camera that never stopped
// would squeeze the moment to less than half of it.
func newAxis(length time.Duration, angles []angle) axis {
	x, margin := axis{to: length}, max(length/2, leastMargin)
	for _, a := range angles {
		x.from, x.to = min(x.from, max(a.Offset, -margin)), max(x.to, min(a.Offset+a.Duration, length+margin))
	}
	x.Moment = x.extent(0, length)
	step := tickStep(x.to - x.from)
	for t := time.Duration(0); t <= x.to; t += step {
		x.Ticks = append(x.Ticks, tick{x.percent(t), position(t)})
	}
	return x
}

func tickStep(span time.Duration) time.Duration {
	for _, seconds := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800} {
		if step := seconds * time.Second; span < maxTicks*step {
			return step
		}
	}
	return (span/maxTicks + time.Hour).Truncate(time.Hour)
}

func (x axis) percent(t time.Duration) float64 {
	return math.Round(1e4*float64(min(max(t, x.from), x.to)-x.from)/float64(x.to-x.from)) / 100
}

func (x axis) extent(from, to time.Duration) extent {
	return extent{x.percent(from), math.Round(100*(x.percent(to)-x.percent(from))) / 100}
}

func (x axis) lay(a angle, rank int) laidAngle {
	laid := laidAngle{angle: a, extent: x.extent(a.Offset, a.Offset+a.Duration), Rank: rank}
	from, to := max(x.from-a.Offset, 0).Seconds(), min(x.to-a.Offset, a.Duration).Seconds()
	if curve := a.Rating.Curve; from < min(to, float64(len(curve))) && to-from <= longestCurve {
		a.Rating.Curve = curve[int(from):min(int(math.Ceil(to)), len(curve))]
		laid.Curve, laid.CurveFrom, laid.CurveSeconds = a.Curve(), from-math.Floor(from), to-from
	}
	return laid
}
