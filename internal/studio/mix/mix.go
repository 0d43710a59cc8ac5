// Package mix joins stretches of sound from several microphones into one track.
package mix

import (
	"math"
	"slices"
	"time"
)

// Sound is interleaved samples of this rate and so many channels.
const (
	Rate     = 48000
	Channels = 2
)

const (
	// edge is the fade from and to silence, which takes the click out of a cut.
	edge = 40 * time.Millisecond
	// floor is the peak of a muted microphone, 66 dB below full scale.
	floor = 16
	// maxGain bounds how far a part is turned up or down to match the one before.
	maxGain = 8
)

// Part is a stretch of sound, and when it is heard.
type Part struct {
	At      time.Duration
	Samples []int16
}

func index(at time.Duration) int { return int(at*Rate/time.Second) * Channels }

func (p Part) from() int { return index(p.At) }
func (p Part) to() int   { return p.from() + len(p.Samples) }

// Silent reports whether there is nothing to hear.
func Silent(samples []int16) bool {
	return !slices.ContainsFunc(samples, func(s int16) bool { return s > floor || s < -floor })
}

// Join returns a track of exactly the given length, from parts in order of
// time. Where two overlap they heard the same thing, so the second is brought
// to the level of the first, and faded in at equal power: two microphones in a
// crowd are not in phase. The whole is turned down if it would clip.
func Join(parts []Part, length time.Duration) []int16 {
	sum, gain := make([]float32, index(length)), 1.0
	var last Part
	for i, p := range parts {
		in, out := index(edge), index(edge)
		if shared := overlap(parts, i); shared > 0 {
			before := last.Samples[p.from()-last.from():]
			if was, is := level(before[:shared]), level(p.Samples[:shared]); was > 1 && is > 1 {
				gain = min(max(gain*was/is, 1.0/maxGain), maxGain)
			}
			in = max(in, shared)
		}
		out = max(out, overlap(parts, i+1))
		samples := p.Samples[:max(min(p.to(), len(sum))-p.from(), 0)]
		for j, s := range samples {
			sum[p.from()+j] += float32(float64(s) * gain * fade(j, in) * fade(len(samples)-j, out))
		}
		last = p
	}
	peak := float32(math.MaxInt16)
	for _, s := range sum {
		peak = max(peak, s, -s)
	}
	track := make([]int16, len(sum))
	for i, s := range sum {
		track[i] = int16(s / peak * math.MaxInt16)
	}
	return track
}

// overlap returns how many samples part i shares with the one before.
func overlap(parts []Part, i int) int {
	if i == 0 || i == len(parts) || parts[i].At < parts[i-1].At {
		return 0
	}
	return min(parts[i-1].to(), parts[i].to()) - parts[i].from()
}

func fade(at, length int) float64 {
	if at >= length {
		return 1
	}
	return math.Sin(math.Pi / 2 * float64(at) / float64(length))
}

func level(samples []int16) (rms float64) {
	for _, s := range samples {
		rms += float64(s) * float64(s)
	}
	return math.Sqrt(rms / float64(len(samples)))
}
