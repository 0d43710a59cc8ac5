// Package sensorlog reads the accelerometer and location logs that phones
// export, and measures how much a phone shook over a stretch of one.
package sensorlog

import "time"

// Sample is one accelerometer reading, in m/s², with or without gravity.
// T counts from an origin that the holder knows.
type Sample struct {
	T       time.Duration
	X, Y, Z float32
}

// Fix is one position, in WGS 84 degrees.
type Fix struct {
	T        time.Duration
	Lat, Lon float64
	Accuracy float64 // metres; 0 if the source does not say
	Signal   int     // of the Wi-Fi there, in dBm; 0 if the source does not say
}

// Log is the content of one exported file.
type Log struct {
	Format string
	// Start is the time of the first sample, or in a log without samples of the
	// first fix. It is zero if the file does not say when it was recorded.
	Start time.Time
	// Samples and Fixes are sorted, and their T counts from Start.
	Samples []Sample
	Fixes   []Fix
}

// Len returns the number of samples, or in a log without samples of fixes.
func (l *Log) Len() int {
	if len(l.Samples) > 0 {
		return len(l.Samples)
	}
	return len(l.Fixes)
}

// Duration returns the time from the first to the last of what Len counts. It
// is 0 for a track whose points have no usable time.
func (l *Log) Duration() time.Duration {
	if n := len(l.Samples); n > 0 {
		return l.Samples[n-1].T - l.Samples[0].T
	}
	if n := len(l.Fixes); n > 0 {
		return l.Fixes[n-1].T - l.Fixes[0].T
	}
	return 0
}
