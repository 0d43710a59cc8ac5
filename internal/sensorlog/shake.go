package sensorlog

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// minCover is the share of a window that samples must cover for it to be rated.
const minCover = 0.8

// Shake is the RMS, in m/s², of the acceleration between about 1 and 12 Hz.
// Below that band lie gravity and deliberate pans, and above it sound and noise.
type Shake struct {
	RMS       float64
	PerSecond []float64 // NaN where unmeasured
}

// Steadiness maps shake onto 0 to 100: a tripod scores over 95, a careful hand
// about 80, walking about 35 and running about 10.
func Steadiness(shake float64) float64 { return 100 / (1 + shake) }

// Measure returns the shake of sorted samples over [from, to), with one entry
// in PerSecond for each second begun. Samples outside the window are not looked
// at. It reports false if those inside cover too little of it or are too sparse.
func Measure(samples []Sample, from, to time.Duration) (Shake, bool) {
	if to <= from {
		return Shake{}, false
	}
	seconds, total := tally(Between(samples, from, to), from)
	length := to.Seconds() - from.Seconds()
	if total.covered < minCover*length {
		return Shake{}, false
	}
	curve := slices.Repeat([]float64{math.NaN()}, int((to-from-1)/time.Second)+1)
	for _, s := range seconds {
		if s.covered >= min(1, length-float64(s.index))/2 {
			curve[s.index] = s.rms()
		}
	}
	return Shake{RMS: total.rms(), PerSecond: curve}, true
}

// Shake returns the shake of the whole log. Gaps are left out, of PerSecond as
// well, so that a log paused for days costs no more than its samples.
func (l *Log) Shake() (Shake, bool) {
	seconds, total := tally(l.Samples, 0)
	if total.covered == 0 {
		return Shake{}, false
	}
	curve := make([]float64, len(seconds))
	for i, s := range seconds {
		curve[i] = s.rms()
	}
	return Shake{RMS: total.rms(), PerSecond: curve}, true
}

// Between returns the part of sorted samples that lies in [from, to).
func Between(samples []Sample, from, to time.Duration) []Sample {
	byTime := func(s Sample, t time.Duration) int { return cmp.Compare(s.T, t) }
	first, _ := slices.BinarySearchFunc(samples, from, byTime)
	count, _ := slices.BinarySearchFunc(samples[first:], to, byTime)
	return samples[first : first+count]
}

// Covered returns for how long sorted samples are dense enough to be measured.
func Covered(samples []Sample) time.Duration {
	var covered time.Duration
	for r := range runs(samples) {
		covered += r.length()
	}
	return covered
}

// second is what was measured within one second of a window.
type second struct {
	index int64
	sum
}

// sum is the integral of squared acceleration over some seconds.
type sum struct{ energy, covered float64 }

func (s *sum) add(power, seconds float64) {
	s.energy += power * seconds
	s.covered += seconds
}

func (s *sum) rms() float64 { return math.Sqrt(s.energy / s.covered) }

// tally returns the seconds after origin in which anything was measured, and
// their total.
func tally(samples []Sample, origin time.Duration) (seconds []second, total sum) {
	for r := range runs(samples) {
		period := r.period().Seconds()
		for i, power := range r.power() {
			index := int64((r.tick(i) - origin) / time.Second)
			if len(seconds) == 0 || seconds[len(seconds)-1].index != index {
				seconds = append(seconds, second{index: index})
			}
			seconds[len(seconds)-1].add(power, period)
			total.add(power, period)
		}
	}
	return seconds, total
}
