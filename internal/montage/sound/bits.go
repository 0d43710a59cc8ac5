package sound

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

const (
	// around is the frames on either side that a frame is compared with.
	around = 10
	// A band's rise is lessened by this share of the mean rise of those beside it.
	// Every drum and clap lifts them all, which says little about which one it was.
	shared, beside = 0.7, 4
	// steady is the change in the logarithm of power that counts as none.
	steady = 0.01
	// fewestTelling is the bits not left to chance that make a signature worth keeping.
	fewestTelling = minFrames * bands / 4
)

// Signature returns the signature of all that was heard.
func (l *Listener) Signature() Signature {
	if len(l.frames) < minFrames {
		return nil
	}
	rises := make([]levels, len(l.frames))
	for i := range rises {
		rises[i] = l.rises(i)
	}
	dropRepeats(rises)

	// Two silences must not match, so a bit that tells nothing is left to chance.
	chance := rand.New(rand.NewPCG(l.seed(), 0))
	frames, telling := make([]uint32, len(rises)), 0
	for band := range bands {
		// Half of a band's bits are set, or any two recordings would agree more often than not.
		middle, told := median(rises, band)
		for i := range rises {
			if rise := rises[i][band]; rise != 0 && rise > middle || rise == 0 && chance.IntN(2) == 1 {
				frames[i] |= 1 << place(band)
			}
		}
		telling += told
	}
	if telling < fewestTelling {
		return nil
	}
	return encode(frames)
}

// rises returns how much louder each band is in a frame than around it, or 0
// where it is silent or steady.
func (l *Listener) rises(i int) (rises levels) {
	near, own := l.frames[max(i-around, 0):min(i+around+1, len(l.frames))], l.frames[i]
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

// median returns the median of a band's rises that are not 0, and their number.
func median(rises []levels, band int) (middle float32, count int) {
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
	return told[len(told)/2], len(told)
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
