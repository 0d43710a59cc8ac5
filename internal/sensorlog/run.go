package sensorlog

import (
	"iter"
	"time"
)

const (
	// maxGap is the longest silence that still counts as uneven sampling.
	maxGap = 500 * time.Millisecond
	// minRate, in hertz, is the slowest sampling that sees a walk's harmonics.
	minRate = 8
	// maxRate is beyond any phone. Only broken stamps claim more.
	maxRate = 10_000
	// minRun is the shortest stretch that says anything about shake.
	minRun = 250 * time.Millisecond
	// maxRun bounds the filter's memory, and lets it follow a rate that changes.
	maxRun = time.Minute
)

// run is a stretch of samples without a gap. It is measured on an even grid
// that has one tick for each sample.
type run []Sample

// runs yields the stretches of sorted samples that can be measured.
func runs(samples []Sample) iter.Seq[run] {
	return func(yield func(run) bool) {
		for len(samples) > 0 {
			n := 1
			for n < len(samples) && samples[n].T-samples[n-1].T <= maxGap && samples[n].T-samples[0].T < maxRun {
				n++
			}
			r := run(samples[:n])
			samples = samples[n:]
			if r.measurable() && !yield(r) {
				return
			}
		}
	}
}

func (r run) measurable() bool {
	return len(r) >= 4 && r.length() >= minRun &&
		r.period() <= time.Second/minRate && r.period() >= time.Second/maxRate
}

func (r run) span() time.Duration   { return r[len(r)-1].T - r[0].T }
func (r run) period() time.Duration { return r.span() / time.Duration(len(r)-1) }
func (r run) length() time.Duration { return r.span() + r.period() }

func (r run) tick(i int) time.Duration {
	return r[0].T + r.span()*time.Duration(i)/time.Duration(len(r)-1)
}

// even returns the sample nearest to each tick. Interpolating instead would
// smooth away a third of the shake in a 15 Hz log.
func (r run) even() []Sample {
	stamps := r.spread()
	out := make([]Sample, len(r))
	nearest := 0
	for i := range out {
		t := r.tick(i)
		for nearest+1 < len(r) && stamps[nearest+1]-t <= t-stamps[nearest] {
			nearest++
		}
		out[i] = r[nearest]
	}
	return out
}

// spread returns each sample's time. Samples that share a stamp were delivered
// in a batch, so they share the interval up to the next stamp.
func (r run) spread() []time.Duration {
	stamps := make([]time.Duration, 0, len(r))
	for len(r) > 0 {
		n := 1
		for n < len(r) && r[n].T == r[0].T {
			n++
		}
		var step time.Duration
		if n < len(r) {
			step = (r[n].T - r[0].T) / time.Duration(n)
		}
		for i := range n {
			stamps = append(stamps, r[0].T+step*time.Duration(i))
		}
		r = r[n:]
	}
	return stamps
}

// power returns the squared length of the band-passed acceleration at each tick.
func (r run) power() []float64 {
	even := r.even()
	filter := newBandPass(1/r.period().Seconds(), len(r))
	power := make([]float64, len(r))
	for axis := range 3 {
		signal := filter.signal()
		for i, s := range even {
			signal[i] = float64([3]float32{s.X, s.Y, s.Z}[axis])
		}
		filter.apply()
		for i, a := range signal {
			power[i] += a * a
		}
	}
	return power
}
