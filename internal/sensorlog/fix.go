package sensorlog

import (
	"cmp"
	"math"
	"time"
)

const (
	// MaxFixAge is how far from a moment a fix may be and still describe it.
	MaxFixAge = 2 * time.Minute
	// maxInaccuracy, in metres, admits a fix from Wi-Fi but not one from a mast.
	maxInaccuracy = 100
	// unstatedAccuracy, in metres, is assumed of a fix that states none.
	unstatedAccuracy = 15
	walkingSpeed     = 1.4 // m/s
)

// Doubt returns how many metres from the fix the phone may have been at t. It
// is infinite if the fix is too old or too vague to tell.
func (f Fix) Doubt(t time.Duration) float64 {
	age := (f.T - t).Abs()
	if age > MaxFixAge || f.Accuracy > maxInaccuracy {
		return math.Inf(1)
	}
	return cmp.Or(f.Accuracy, unstatedAccuracy) + walkingSpeed*age.Seconds()
}
