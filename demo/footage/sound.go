package footage

import (
	"math"
	"math/rand/v2"
)

const sampleRate = 22050

// track is a play's worth of sound, from -1 to 1.
type track []float32

// add mixes in a sound that begins at a second, given as a function of its age.
func (tr track) add(at, seconds float64, sound func(age float64) float64) {
	first := int(at * sampleRate)
	for i := first; i < min(len(tr), first+int(seconds*sampleRate)); i++ {
		tr[i] += float32(sound(float64(i-first) / sampleRate))
	}
}

// sound returns what the take's microphone hears: the play, and its own neighbours.
func (t Take) sound() track {
	tr, neighbours := t.Play.sound(), voices(t.random())
	tr.add(0, Seconds, func(float64) float64 { return 0.03 * neighbours() })
	return tr[t.From*sampleRate : t.To*sampleRate]
}

// sound returns what the whole stadium hears. Its rhythms are uneven, so that
// no stretch of it sounds like another.
func (p *Play) sound() track {
	tr, random := make(track, Seconds*sampleRate), rand.New(rand.NewPCG(p.seed, 1))
	tone := func(hertz, age float64) float64 { return math.Sin(2 * math.Pi * hertz * age) }
	thud := func(hertz float64) func(float64) float64 {
		return func(age float64) float64 { return 0.2 * tone(hertz, age) * math.Exp(-25*age) }
	}

	crowd := voices(random)
	tr.add(0, Seconds, func(t float64) float64 { return crowd() * (0.05 + 0.06*bell(t-climax, 1.5) + 0.11*p.joy(t)) })
	for at := 0.0; at < Seconds; at += 0.25 + 0.5*random.Float64() { // a drum, and clapping to it
		tr.add(at, 0.25, thud(85))
		tr.add(at, 0.15, func(age float64) float64 { return 0.06 * random.NormFloat64() * math.Exp(-30*age) })
	}
	for at := random.Float64(); at < Seconds; at += 1 + 2*random.Float64() { // horns
		hertz, seconds := 230+200*random.Float64(), 0.3+0.6*random.Float64()
		tr.add(at, seconds, func(age float64) float64 {
			return 0.03 * ease(20*min(age, seconds-age)) * (tone(hertz, age) + tone(2*hertz, age) + tone(3*hertz, age)/2)
		})
	}
	for _, touch := range p.touches {
		if touch.kicked {
			tr.add(touch.at, 0.25, thud(160))
		}
	}
	whistle := climax + 0.6
	if p.kind == KickOff {
		whistle = 2
	}
	tr.add(whistle, 0.7, func(age float64) float64 { return 0.06 * tone(2900, age) * (1 + tone(35, age)/2) })
	return tr
}

// voices returns a source of noise in the band of many people talking, at about unit power.
func voices(random *rand.Rand) func() float64 {
	var fast, smooth, slow float64
	return func() float64 {
		fast += 0.3 * (random.NormFloat64() - fast)
		smooth += 0.3 * (fast - smooth)
		slow += 0.06 * (smooth - slow)
		return 4 * (smooth - slow)
	}
}
