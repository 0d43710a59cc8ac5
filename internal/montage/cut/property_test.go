package cut

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

var anyTakes = rapid.Custom(func(t *rapid.T) (takes []Take) {
	for i := range rapid.IntRange(1, 6).Draw(t, "takes") {
		c := take(fmt.Sprint(i), 0, "")
		c.Offset = time.Duration(rapid.IntRange(-5000, 20000).Draw(t, "offset")) * time.Millisecond
		c.Duration = time.Duration(rapid.IntRange(0, 25000).Draw(t, "duration")) * time.Millisecond
		c.Rating.Curve = rapid.SliceOfN(rapid.SampledFrom([]byte{0, 20, 50, 55, 90, 100, media.Unmeasured}), 0, 25).Draw(t, "curve")
		rapid.SampledFrom([]func(*Take){func(*Take) {}, beside, unaligned, mute, unrated, unseen}).Draw(t, "oddity")(&c)
		takes = append(takes, c)
	}
	return takes
})

func TestAnyPlanCanBeRendered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		takes, limit := anyTakes.Draw(t, "takes"), time.Duration(rapid.IntRange(2, 40).Draw(t, "limit"))*time.Second
		scene := media.Scene{Span: 45 * time.Second}
		if scene.Shots, scene.Sound = Plan(takes, scene.Span, limit); (len(scene.Shots) == 0) != (len(reelsOf(takes)) == 0) {
			t.Fatalf("%d shots from %d reels", len(scene.Shots), len(reelsOf(takes)))
		} else if len(scene.Shots) == 0 {
			return
		}
		checkScene(t, scene, takes, limit)

		slices.Reverse(takes)
		if shots, sound := Plan(takes, scene.Span, limit); !slices.Equal(shots, scene.Shots) || !slices.Equal(sound, scene.Sound) {
			t.Fatal("the order of the takes matters")
		}
		if scene.Shots, scene.Sound = Mend(scene, takes[1:], limit); len(scene.Shots) > 0 {
			checkScene(t, scene, takes[1:], limit)
		}
	})
}

func checkScene(t *rapid.T, scene media.Scene, takes []Take, limit time.Duration) {
	start, end := scene.Start(), scene.Start()+scene.Length()
	for _, s := range slices.Concat(scene.Shots, scene.Sound) {
		from, ok := find(takes, s.Item)
		if !ok || s.In < 0 || s.Out > from.Duration || s.At-s.In != from.Offset || s.At < start || s.End() > end || s.Length() <= 0 {
			t.Fatalf("%+v is not within its take and its scene, or is out of step", s)
		}
	}
	for i, s := range scene.Shots {
		if from, _ := find(takes, s.Item); s.Length() < MinShot || from.Kind != media.Video || i > 0 && s.At != scene.Shots[i-1].End() || scene.Length() > limit {
			t.Fatalf("the shots are %s", written(scene.Shots))
		}
	}
	for _, c := range takes {
		heard := func(at time.Duration) bool {
			return slices.ContainsFunc(scene.Sound, func(s media.Shot) bool { return s.At <= at && at <= s.End() })
		}
		for at := max(c.Offset, start) + minSound; !c.Mute && at < min(c.end(), end)-2*minSound; at += 100 * time.Millisecond {
			if !heard(at) && !heard(at+minSound) {
				t.Fatalf("%s heard %v, where %s is silent", c.ID, at, written(scene.Sound))
			}
		}
		if c.Mute && slices.ContainsFunc(scene.Sound, func(s media.Shot) bool { return s.Item == c.ID }) {
			t.Fatalf("%s is mute", c.ID)
		}
	}
}

// crowd returns aligned clips whose steadiness drifts about each guest's own level, with stumbles.
func crowd(random *rand.Rand, guests, length int) (takes []Take) {
	for i := range guests {
		c, level, drift := take(fmt.Sprint(i), -random.Float64(), ""), 35+45*random.Float64(), 0.0
		c.Duration = time.Duration(length+1) * time.Second
		for range length + 1 {
			if drift = 0.8*drift + 9*random.NormFloat64(); random.IntN(15) == 0 {
				drift -= 35
			}
			c.Rating.Curve = append(c.Rating.Curve, byte(min(max(level+drift, 0), 100)))
		}
		takes = append(takes, c)
	}
	return takes
}

func mean(takes []Take, shots ...media.Shot) (sum float64) {
	var length time.Duration
	for _, s := range shots {
		from, _ := find(takes, s.Item)
		sum, length = sum+Steadiness(from.Rating, s.Stretch)*s.Length().Seconds(), length+s.Length()
	}
	return sum / length.Seconds()
}

func TestACutBeatsItsBestAngleAndARandomCut(t *testing.T) {
	const moments, length = 200, 30
	random := rand.New(rand.NewPCG(7, 7))
	var cuts, singles, randoms, shotCount float64
	wins := 0
	for range moments {
		takes := crowd(random, 3+random.IntN(10), length)
		shots, _ := Plan(takes, length*time.Second, MaxScene)
		single, shuffled := math.Inf(-1), slices.Clone(shots)
		for _, c := range takes {
			single = max(single, mean(takes, c.between(0, length*time.Second)))
		}
		for i, s := range shots {
			shuffled[i] = takes[random.IntN(len(takes))].between(s.At, s.End())
		}
		got := mean(takes, shots...)
		if got > single+1e-6 {
			wins++
		} else if got < single-tie {
			t.Errorf("a cut of %.1f loses to an angle of %.1f", got, single)
		}
		cuts, singles, randoms, shotCount = cuts+got, singles+single, randoms+mean(takes, shuffled...), shotCount+float64(len(shots))
	}
	t.Logf("cut %.1f, best angle %.1f, random cut %.1f; the cut wins %d of %d; a shot lasts %.1f s",
		cuts/moments, singles/moments, randoms/moments, wins, moments, moments*length/shotCount)
	if cuts <= singles || cuts <= randoms || wins < moments*9/10 {
		t.Error("the cuts are not the steadiest")
	}
}

// steadiest returns the greatest mean of any edit of some seconds, with no thought for variety.
func steadiest(reels []*reel, from, to int) float64 {
	best := map[int]float64{from: 0}
	for end := from + minShot; end <= to; end++ {
		for start := from; start <= end-minShot; start++ {
			for _, r := range reels {
				if before, ok := best[start]; ok && r.covers(start, end) {
					best[end] = max(best[end], before+r.worth(start, end))
				}
			}
		}
	}
	return best[to] / float64(to-from)
}

func TestVarietyNeverCostsTheLeadOverAnAngle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		takes := anyTakes.Draw(t, "takes")
		for i := range takes {
			takes[i].Aligned = true
		}
		shots, _ := Plan(takes, 45*time.Second, MaxScene)
		if len(shots) == 0 {
			return
		}
		from, to := int(shots[0].At/time.Second), int(shots[len(shots)-1].End()/time.Second)
		got, possible := mean(takes, shots...), steadiest(reelsOf(takes), from, to)
		for _, r := range reelsOf(takes) {
			if first, last := max(r.first, from), min(r.last, to); 2*(last-first) >= to-from {
				single := mean(takes, r.shot(first, last))
				if possible >= single && got < single-tie || possible > single+2*tie && got <= single {
					t.Fatalf("%s has %.3f and %s alone %.3f, where %.3f can be had", written(shots), got, r.ID, single, possible)
				}
			}
		}
	})
}

func BenchmarkPlanOf200Angles(b *testing.B) {
	takes := crowd(rand.New(rand.NewPCG(1, 1)), 200, 120)
	for b.Loop() {
		Plan(takes, 2*time.Minute, MaxScene)
	}
}
