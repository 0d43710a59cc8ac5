package web

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// The viewer offers the best anglesAtOnce angles of each instant, and maxOffered in all.
const (
	anglesAtOnce = 12
	maxOffered   = 120
)

// angle is a clip that starts Offset after a moment or another item.
type angle struct {
	item
	Offset  time.Duration
	Aligned bool
}

func showAngles(found []library.Angle, c clock) []angle {
	angles := make([]angle, len(found))
	for i, a := range found {
		angles[i] = angle{item{Item: a.Item, clock: c}, a.Offset, a.Aligned}
	}
	return angles
}

// Cued is the URL that opens it where the moment or the other item starts.
func (a angle) Cued() string {
	return fmt.Sprintf("%s?t=%g", a.Path(), float64(max(-a.Offset, 0).Milliseconds())/1000)
}

// Watchable means that it can play beside others.
func (a angle) Watchable() bool { return a.Kind == media.Video && a.Available }

// Timing says in words what its place on an axis shows.
func (a angle) Timing() string {
	if a.Offset < 0 {
		return fmt.Sprintf("starts %.1f s before", -a.Offset.Seconds())
	}
	return fmt.Sprintf("starts %.1f s in", a.Offset.Seconds())
}

// strip is what the viewer offers beneath an item.
type strip struct {
	Own    angle
	Others []angle
}

func (s site) strip(v *visit, it item) (strip, error) {
	found, err := s.lib.Angles(v.Context(), v.caller, it.ID)
	return strip{angle{item: it, Aligned: true}, worthOffering(it, showAngles(found, it.clock))}, err
}

// worthOffering chooses among an item's angles, which come the best first, so that no
// instant of a long clip goes without. Those that cannot be had come last.
func worthOffering(it item, angles []angle) (offered []angle) {
	away := func(a angle) int { return map[bool]int{false: 1}[a.Available] }
	slices.SortStableFunc(angles, func(a, b angle) int { return away(a) - away(b) })
	length := max(it.Duration, time.Millisecond) // a photo is one instant
	step := max(length/1000, time.Second)
	depth := make([]int, length/step+1) // how many of those offered cover each step
	for _, a := range angles {
		from, to := max(a.Offset, 0), min(a.Offset+a.Duration, length)
		// Files that merely came together were not shot together.
		timed := a.Aligned || a.Doubt()+it.Doubt() == ""
		if from >= to || !timed || !a.Listed() || len(offered) == maxOffered {
			continue
		}
		if covered := depth[from/step : (to-1)/step+1]; slices.Min(covered) < anglesAtOnce {
			offered = append(offered, a)
			for i := range covered {
				covered[i]++
			}
		}
	}
	return offered
}

// cue returns the second of an item at which a URL's t has it start, or 0.
func cue(t string, it item) float64 {
	if seconds, err := strconv.ParseFloat(t, 64); err == nil && seconds > 0 && seconds < it.Duration.Seconds() {
		return seconds
	}
	return 0
}
