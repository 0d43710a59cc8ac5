package placement

import (
	"math"
	"time"
)

// Heat is the interest in an item, in viewers. Each new viewer adds one, and it
// halves with every half-life that passes.
type Heat float64

// After returns what is left of the heat once some time has passed.
func (h Heat) After(elapsed, halfLife time.Duration) Heat {
	return h * Heat(math.Exp2(-max(elapsed, 0).Seconds()/halfLife.Seconds()))
}

// MaxDemand is the most copies that interest alone calls for.
const MaxDemand = 4

// HeatFor returns the heat that calls for so many copies: 2 for two, 8 for
// three and 32 for four. Copies beyond the server rack's serve no viewer any
// sooner. They insure what many people care about, so each takes far more.
func HeatFor(copies int) Heat { return Heat(math.Pow(4, float64(min(copies, MaxDemand)-1)) / 2) }

// Demand returns the copies that an item's heat calls for, the owner's included,
// given what it called for before. A step that was gained is lost only at a
// quarter of the heat that gained it, so that a steady trickle of viewers does
// not have a copy made and dropped by turns.
func Demand(before int, heat Heat) int {
	const slack = 0.5 // the first of eight viewers has cooled a little by the time of the last
	for copies := MaxDemand; copies > 1; copies-- {
		if gain := HeatFor(copies); heat > gain-slack || before >= copies && heat >= gain/4 {
			return copies
		}
	}
	return 1
}

// Settling returns how long a clip must have been the best angle of a moment
// that so many guests filmed, for it to deserve the airtime of a copy. A moment's
// clips and ratings arrive over some seconds, and each may bring a better angle.
// Two clips often overlap by chance, and seldom are a highlight.
func Settling(guests int) time.Duration {
	if guests >= 3 {
		return 20 * time.Second
	}
	return 2 * time.Minute
}
