package crowd

import (
	"math"
	"time"

	"hyraxtube/internal/sensorlog"
)

// A jump is told by its flight, in which the phone falls freely. Shake will not
// do: a phone in a walker's pocket shakes as much as one in a jumper's hand.
const (
	gravity = 9.81
	// weightless is the most, in m/s², that limbs add to a free fall.
	weightless  = 3
	leastFlight = 130 * time.Millisecond // three of Termux's readings
	longestStep = 100 * time.Millisecond // between the readings of one flight
)

type vector struct{ x, y, z float64 }

func vectorOf(s sensorlog.Sample) vector { return vector{float64(s.X), float64(s.Y), float64(s.Z)} }
func (v vector) minus(w vector) vector   { return vector{v.x - w.x, v.y - w.y, v.z - w.z} }
func (v vector) length() float64         { return math.Sqrt(v.x*v.x + v.y*v.y + v.z*v.z) }

// secondsWithFlight counts the seconds in which sorted samples show a flight.
func secondsWithFlight(samples []sensorlog.Sample) (seconds int) {
	// With gravity in the log, a fall reads as nothing. Without, it reads as one
	// steady g, whose direction the log does not give.
	falls := func(now, _ vector) bool { return now.length() < weightless }
	if !includesGravity(samples) {
		falls = func(now, first vector) bool {
			return math.Abs(now.length()-gravity) < weightless/2.0 && now.minus(first).length() < weightless
		}
	}
	first, counted := 0, time.Duration(-1)
	for i, s := range samples {
		if i > 0 && s.T-samples[i-1].T > longestStep || !falls(vectorOf(s), vectorOf(samples[first])) {
			if first = i; !falls(vectorOf(s), vectorOf(s)) {
				first = min(i+1, len(samples)-1)
			}
		} else if second := s.T / time.Second; s.T-samples[first].T >= leastFlight && second != counted {
			seconds, counted = seconds+1, second
		}
	}
	return seconds
}

// includesGravity goes by each second's mean, since a phone may be turned over.
func includesGravity(samples []sensorlog.Sample) bool {
	var heavy, light int
	for len(samples) > 0 {
		second := sensorlog.Between(samples, samples[0].T, samples[0].T+time.Second)
		var sum vector
		for _, s := range second {
			sum = sum.minus(vectorOf(s))
		}
		if samples = samples[len(second):]; sum.length() > float64(len(second))*gravity/2 {
			heavy++
		} else {
			light++
		}
	}
	return heavy >= light
}
