package mix

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const ms = time.Millisecond

// crowd is what one microphone hears of a steady roar.
func crowd(at, length time.Duration, loudness float64) Part {
	p, random := Part{at, make([]int16, index(length))}, rand.New(rand.NewPCG(uint64(at), 1))
	for i := range p.Samples {
		p.Samples[i] = int16(loudness * (2*random.Float64() - 1))
	}
	return p
}

func TestTheLevelHoldsFromOneMicrophoneToTheNext(t *testing.T) {
	for name, loudness := range map[string][3]float64{"quieter": {8000, 2000, 4000}, "so loud that it would clip": {32000, 8000, 32000}} {
		track := Join([]Part{crowd(0, 1000*ms, loudness[0]), crowd(500*ms, 1200*ms, loudness[1]), crowd(1400*ms, 600*ms, loudness[2])}, 2000*ms)
		first := level(track[index(edge):index(400*ms)])
		for at := edge; at < 1900*ms; at += 50 * ms {
			if got := level(track[index(at):index(at+50*ms)]); math.Abs(got/first-1) > 0.06 {
				t.Errorf("%s: the level is %.0f at %v, and began at %.0f", name, got, at, first)
			}
		}
	}
}

func TestAGapIsSilentAndItsEdgesDoNotClick(t *testing.T) {
	track := Join([]Part{crowd(0, 300*ms, 9000), crowd(600*ms, 400*ms, 9000)}, 1000*ms)
	if !Silent(track[index(300*ms):index(600*ms)]) || Silent(track[:index(300*ms)]) || level(track[index(299*ms):index(300*ms)]) > 300 {
		t.Error("the gap is not clean")
	}
}

func TestAnyPartsGiveATrackOfTheLength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var parts []Part
		for _, at := range slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, 60), 0, 4).Draw(t, "starts"))) {
			parts = append(parts, crowd(time.Duration(at)*ms, time.Duration(rapid.IntRange(0, 60).Draw(t, "length"))*ms, 30000))
		}
		if got := len(Join(parts, 50*ms)); got != index(50*ms) {
			t.Fatalf("got %d samples", got)
		}
	})
}
