package align

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/montage/sound"
)

const (
	// EnoughLinks is the number under which a clip is worth a harder search for more.
	EnoughLinks = 3
	// mostWaves bounds that search, which is slow.
	mostWaves = 5
)

// Heard is a clip with its signature.
type Heard struct {
	Clip
	Sound sound.Signature
}

// Match returns, by their indexes, how long after a clip those of its partners
// began whose sounds tell.
func Match(c Heard, partners []Heard) map[int]time.Duration {
	lags := map[int]time.Duration{}
	try := func(i int, compare func(a, b sound.Signature, from, to time.Duration) sound.Match) sound.Match {
		byClock := partners[i].Clock - c.Clock
		m := compare(c.Sound, partners[i].Sound, byClock-Slack, byClock+Slack)
		if m.Sure() {
			lags[i] = m.Lag
		}
		return m
	}
	var missed []int
	weights := make([]float64, len(partners))
	for i := range partners {
		m := try(i, sound.Compare)
		if weights[i] = m.Weight; !m.Sure() {
			missed = append(missed, i)
		}
	}
	// The nearest misses are the likeliest to be true.
	slices.SortStableFunc(missed, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	for _, i := range missed[:min(len(missed), mostWaves)] {
		if len(lags) < EnoughLinks {
			try(i, sound.CompareWaves)
		}
	}
	return lags
}
