package sound

import (
	"cmp"
	"math"
	"slices"
)

// A beat or a chant agrees with itself at every repeat, and so hides the one lag
// at which the rest agrees too. What repeats is therefore taken out first.
const (
	// passage is about the frames in which the music is taken to stay the same.
	passage = 1024
	// The periods looked for run from a quarter of a second to 16 s.
	shortestPeriod, longestPeriod = 8, 512
	// leastLikeness is the correlation with itself that makes sound repetitive.
	leastLikeness = 0.15
	// nearly is the share of the best period's correlation that others need.
	nearly      = 0.6
	mostPeriods = 12
	// layers is how many times it is done, since a riff and a drum repeat differently.
	layers = 3
)

// dropRepeats takes from each frame what its repeats predict.
func dropRepeats(frames []levels) {
	passages := max(len(frames)/passage, 1)
	for i := range passages {
		part := frames[i*len(frames)/passages : (i+1)*len(frames)/passages]
		for range layers {
			found := periods(part)
			if len(found) == 0 {
				break
			}
			subtract(part, predict(part, found))
		}
	}
}

// periods returns the lags at which frames are most like themselves, if any.
func periods(frames []levels) (lags []int) {
	likeness := make([]float64, max(min(longestPeriod, len(frames)-2*minFrames), 0))
	n, power := len(frames), make([]float64, len(frames)+1) // of the frames before each
	for i := range frames {
		power[i+1] = power[i] + product(frames[i:i+1], frames[i:i+1])
	}
	for lag := shortestPeriod; lag < len(likeness); lag++ {
		if alike := product(frames[lag:], frames[:n-lag]); alike > 0 {
			likeness[lag] = alike / math.Sqrt((power[n]-power[lag])*power[n-lag])
		}
		if likeness[lag] > leastLikeness {
			lags = append(lags, lag)
		}
	}
	slices.SortStableFunc(lags, func(a, b int) int { return cmp.Compare(likeness[b], likeness[a]) })
	for i, lag := range lags {
		if i == mostPeriods || likeness[lag] < nearly*likeness[lags[0]] {
			return lags[:i]
		}
	}
	return lags
}

// predict returns, for each frame, the mean of those that are a period before or after it.
func predict(frames []levels, periods []int) []levels {
	predicted := make([]levels, len(frames))
	for i := range predicted {
		var count float32
		for _, period := range periods {
			for _, j := range [...]int{i - period, i + period} {
				if j >= 0 && j < len(frames) {
					count++
					for band := range bands {
						predicted[i][band] += (frames[j][band] - predicted[i][band]) / count
					}
				}
			}
		}
	}
	return predicted
}

// subtract takes from each band as much of its prediction as fits it best.
func subtract(frames, predicted []levels) {
	for band := range bands {
		var alike, power float32
		for i := range frames {
			alike += frames[i][band] * predicted[i][band]
			power += predicted[i][band] * predicted[i][band]
		}
		if alike <= 0 {
			continue
		}
		for i := range frames {
			if frames[i][band] != 0 { // silence stays silence
				frames[i][band] -= alike / power * predicted[i][band]
			}
		}
	}
}

func product(a, b []levels) float64 {
	var even, odd float32 // two sums, so that neither waits for the other
	for i := range a {
		x, y := &a[i], &b[i]
		for band := 0; band < bands-1; band += 2 {
			even += x[band] * y[band]
			odd += x[band+1] * y[band+1]
		}
	}
	return float64(even + odd)
}
