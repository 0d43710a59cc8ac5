package bench

import (
	"cmp"
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/similar"
)

// A crowd photographs few things, so its looks lie in dense clusters. Here every
// picture is a framing of one of 200 scenes, the most popular of which has a sixth
// of them, with an exposure and a white balance of its own and some passers-by.
type snapshots struct{ scenes []*image.RGBA }

func newSnapshots() (c snapshots) {
	for seed := range uint64(200) {
		c.scenes = append(c.scenes, mediatest.Scene(5000+seed, 256, 192))
	}
	return c
}

// shoot draws the picture with a number, less a share of each edge.
func (c snapshots) shoot(number int64, left, top, right, bottom float64) look.Look {
	r := rand.New(rand.NewPCG(uint64(number), 7))
	scene := c.scenes[rand.NewZipf(r, 1.01, 1, uint64(len(c.scenes)-1)).Uint64()]
	zoom := 0.4 + 0.6*r.Float64()
	x0, y0, exposure := (1-zoom)*r.Float64(), (1-zoom)*r.Float64(), 0.8+0.4*r.Float64()
	gains := [3]float64{exposure * (0.96 + 0.08*r.Float64()), exposure, exposure * (0.96 + 0.08*r.Float64())}
	var passers [3]struct{ x, y, shade float64 }
	for i := range passers {
		passers[i].x, passers[i].y, passers[i].shade = r.Float64(), r.Float64(), 0.3+r.Float64()
	}
	const side = 32
	im := image.NewNRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		x, y := left+(1-left-right)*(float64(i%side)+0.5)/side, top+(1-top-bottom)*(float64(i/side)+0.5)/side
		shade, pixel := 1.0, scene.Pix[scene.PixOffset(int((x0+zoom*x)*256), int((y0+zoom*y)*192)):]
		for _, p := range passers {
			if x > p.x && x < p.x+0.1 && y > p.y && y < p.y+0.25 {
				shade = p.shade
			}
		}
		for channel, gain := range gains {
			im.Pix[4*i+channel] = uint8(min(float64(pixel[channel])*gain*shade, 255))
		}
		im.Pix[4*i+3] = 255
	}
	return look.OfPicture(im)
}

// BenchmarkSimilarIndex searches one event of 100 pictures a guest. An example
// is one of them, less up to 5% of each edge. "%-first" is how often the original
// comes first, and "%-recall" how many of the true ten nearest, by comparing all
// in full, are among the ten that are found.
func BenchmarkSimilarIndex(b *testing.B) {
	for _, n := range []int64{10_000, 1_000_000} {
		b.Run(fmt.Sprint(n, "-items"), func(b *testing.B) {
			c, looks := newSnapshots(), make([]look.Look, n)
			for i := range looks {
				looks[i] = c.shoot(int64(i), 0, 0, 0, 0)
			}
			var s similar.Store
			before := liveHeap()
			for i, l := range looks {
				it := media.Item{ID: numbered(int64(i)), Number: int64(i), State: media.Live}
				it.Audience = media.Audience{Event: "match", Owner: media.GuestID(fmt.Sprint(int64(i) % (n / 100))), Visibility: media.VisibleToEvent}
				s.Put([]media.Item{it}, map[media.ItemID][]byte{it.ID: l.Bytes()})
			}
			size := liveHeap() - before

			caller := access.Caller{Guests: []media.Guest{{ID: "1", Event: "match"}}}
			r, q := rand.New(rand.NewPCG(8, 9)), similar.Query{Event: "match", Limit: 10}
			edge := func() float64 { return 0.05 * r.Float64() }
			const searches, exhaustive = 300, 20
			var took, worked []float64
			var first, recalled float64
			for i := range searches {
				original := r.Int64N(n)
				example := c.shoot(original, edge(), edge(), edge(), edge())
				var found []similar.Match
				began := cpuUsed(b)
				took = append(took, seconds(func() { found = s.LookingLike(caller, q, example) }))
				worked = append(worked, cpuUsed(b)-began)
				if found[0].ID == numbered(original) {
					first++
				}
				if i < exhaustive {
					nearest := trueNearest(looks, example, q.Limit)
					recalled += float64(len(slices.DeleteFunc(found, func(m similar.Match) bool { return !nearest[m.ID] })))
				}
			}
			slices.Sort(took)
			report(b, map[string]float64{
				"ms-median": median(took) * 1000, "ms-p95": took[searches*95/100] * 1000, "cpu-ms-median": median(worked) * 1000,
				"%-first": 100 * first / searches, "%-recall": 100 * recalled / exhaustive / float64(q.Limit), "B/item": size / float64(n),
			})
			runtime.KeepAlive(looks)
		})
	}
}

func numbered(n int64) media.ItemID { return media.ItemID(fmt.Sprintf("%016d", n)) }

// trueNearest compares in full every look that its sketch does not rule out.
func trueNearest(looks []look.Look, example look.Look, n int) map[media.ItemID]bool {
	type entry struct {
		number   int
		distance float64
	}
	probe, best := look.NewProbe(example), []entry{}
	for i := range looks {
		if len(best) < n || float64(probe.Rough(&looks[i].Sketch, 1<<30)) < best[n-1].distance {
			best = append(best, entry{i, probe.Distance(&looks[i])})
			slices.SortFunc(best, func(a, b entry) int { return cmp.Compare(a.distance, b.distance) })
			best = best[:min(n, len(best))]
		}
	}
	ids := map[media.ItemID]bool{}
	for _, e := range best {
		ids[numbered(int64(e.number))] = true
	}
	return ids
}

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}
