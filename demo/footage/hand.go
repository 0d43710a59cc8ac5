package footage

import (
	"fmt"
	"math"
)

// hand trembles as a sum of sines, so that its position and its acceleration
// are both known, and agree. Its shake comes and goes in spells.
type hand struct {
	play    *Play
	tremors []tremor
	// A spell of calm and one of shake take period seconds. At peak it shakes most.
	period, peak float64
}

type tremor struct {
	peak        vec     // acceleration along the picture's width, height and depth
	rate, phase float64 // in radians a second, and radians
}

func (t Take) hand() hand {
	const tremors = 6
	h, random := hand{play: t.Play}, t.random()
	shake := t.Shake * (0.7 + 0.6*random.Float64())
	for i := range tremors {
		direction := vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64() / 2}.unit()
		hertz := 1.5 + 0.5*(float64(i)+random.Float64())
		h.tremors = append(h.tremors, tremor{direction.times(shake * math.Sqrt(2.0/tremors)), 2 * math.Pi * hertz, 2 * math.Pi * random.Float64()})
	}
	h.period, h.peak = 7+4*random.Float64(), Seconds*random.Float64()
	return h
}

// acceleration returns what the phone feels at second t, less gravity, in m/s².
func (h hand) acceleration(t float64) (sum vec) {
	for _, w := range h.tremors {
		sum = sum.plus(h.push(w, t))
	}
	return sum
}

// sway returns how far the picture has moved at second t, in picture lengths.
func (h hand) sway(t float64) (sum vec) {
	const lengthsToMetre = 1.4
	for _, w := range h.tremors {
		sum = sum.plus(h.push(w, t).times(-lengthsToMetre / (w.rate * w.rate)))
	}
	return sum
}

// push is one tremor's part of the acceleration. Nobody holds still for a goal.
func (h hand) push(w tremor, t float64) vec {
	spell := math.Exp(1.5*math.Cos(2*math.Pi*(t-h.peak)/h.period) - 0.5) // its mean is 1
	return w.peak.times(spell * (1 + 2*h.play.joy(t)) * math.Sin(w.rate*t+w.phase))
}

// Log returns the phone's accelerometer and position as plain CSV, from a
// second before the take to a second after it.
func (t Take) Log() []byte {
	const hertz, gravity = 50, 9.81
	hand := t.hand()
	lat, lon := t.Seat.Place()
	log := []byte("time,x,y,z,lat,lon\n")
	for i := (t.From - 1) * hertz; i <= (t.To+1)*hertz; i++ {
		second := float64(i) / hertz
		a := hand.acceleration(second)
		log = fmt.Appendf(log, "%.2f,%.4f,%.4f,%.4f,%.6f,%.6f\n", float64(t.Play.Start.Add(t.Ahead).Unix())+second, a.x, a.y+gravity, a.z, lat, lon)
	}
	return log
}
