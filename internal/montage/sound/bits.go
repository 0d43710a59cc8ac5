package sound

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	// A frame is compared with so many before it and after it. Looking back makes
	// a sound's onset stand out, and its echoes not.
	before, after = 14, 1
	// rare is the share of a band's bits that are set. Keeping only the sharpest
	// rises lets a few knocks or shouts tell, however much noise lies between. In
	// an even roar every ripple tells alike, and nearly half are kept.
	rare, plenty = 0.1, 0.4
	// A roar is even if fewer than one in so many of its levels leap, which is by 11 dB.
	evenness, leap = 2000, 2.5
	// A band's rise is lessened by this share of the mean rise of those beside it.
	// Every drum and clap lifts them all, which says little about which one it was.
	shared, beside = 0.8, 4
	// steady is the change in the logarithm of power that counts as none.
	steady = 0.1
	// fewestTelling is the bits not left to chance that make a signature worth keeping.
	fewestTelling = minFrames * bands / 2
)

// Signature returns the signature of all that was heard.
func (l *Listener) Signature() Signature {
	if len(l.frames) < minFrames {
		return nil
	}
	rises := make([]levels, len(l.frames))
	// Every recording rises out of silence as it begins, which is no likeness.
	first := slices.IndexFunc(l.heard, func(bands uint32) bool { return bands != 0 }) + span/hop
	for i := first; i < len(rises); i++ {
		rises[i] = l.rises(i, first)
	}
	dropRepeats(rises)

	// Two silences must not match, so a bit that tells nothing is left to chance.
	chance := rand.New(rand.NewPCG(l.seed(), 0))
	frames, telling, share := make([]uint32, len(rises)), 0, l.share(first)
	for band := range bands {
		// Each band has its own bar, or any two recordings would agree in their busiest bands.
		bar, told := barOf(rises, band, share)
		for i := range rises {
			if rise := rises[i][band]; rise != 0 && rise > bar || rise == 0 && chance.Float64() < share {
				frames[i] |= 1 << place(band)
			}
		}
		telling += told
	}
	if telling < max(fewestTelling, len(frames)*bands/100) {
		return nil
	}
	frames = frames[:len(frames)&^1] // so that they fill whole bytes
	return encode(frames, l.wave.quadrants(waveKept(len(frames)), chance))
}

// rises returns how much louder each band is in a frame than just before, or 0
// where it is silent or steady. It looks no further back than the first.
func (l *Listener) rises(i, first int) (rises levels) {
	near, own := l.frames[max(i-before, first):min(i+after+1, len(l.frames))], l.frames[i]
	for j := range near {
		for band := range own {
			own[band] -= near[j][band] / float32(len(near))
		}
	}
	for band, rise := range own {
		if l.heard[i]>>band&1 == 0 || max(rise, -rise) < steady {
			continue
		}
		others := own[max(band-beside, 0):min(band+beside+1, bands)]
		for _, other := range others {
			rise -= shared * other / float32(len(others))
		}
		rises[band] = rise
	}
	return rises
}

// share returns how many of the bits to set. It goes by the upper bands, which
// are wide enough that noise alone never leaps in them.
func (l *Listener) share(first int) float64 {
	leaps := 0
	for i := first + span/hop; i < len(l.frames); i++ {
		for band := bands / 2; band < bands; band++ {
			if l.frames[i][band]-l.frames[i-span/hop][band] > leap {
				leaps++
			}
		}
	}
	if leaps*evenness < len(l.frames)*bands/2 {
		return plenty
	}
	return rare
}

// barOf returns what a share of a band's rises exceed, leaving out those
// that are 0, and how many that leaves.
func barOf(rises []levels, band int, share float64) (bar float32, count int) {
	var told []float32
	for i := range rises {
		if rises[i][band] != 0 {
			told = append(told, rises[i][band])
		}
	}
	if len(told) == 0 {
		return 0, 0
	}
	slices.Sort(told)
	return told[int(float64(len(told))*(1-share))], len(told)
}

// place returns a band's bit in a frame. However few of the first bits are
// kept, their bands are spread evenly over the spectrum.
func place(band int) int { return int(bits.Reverse8(uint8(band^4)) >> 3) }

// seed differs between any two recordings, and is the same for one each time.
func (l *Listener) seed() (seed uint64) {
	for i := range l.frames {
		for _, level := range l.frames[i] {
			seed = seed*31 + uint64(math.Float32bits(level))
		}
	}
	return seed
}
