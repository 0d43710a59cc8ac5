package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"hyraxtube/indexer/engine"
	"hyraxtube/internal/access"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
)

const searchLimit = 50

// searchShape is a kind of search: how wide it is, and what it asks for.
type searchShape struct {
	name      string
	window    time.Duration
	radius    float64
	sort      engine.Sort
	histogram bool // and the total
}

func searchShapes() (shapes []searchShape) {
	for _, s := range []searchShape{
		{name: "10s-50m", window: 10 * time.Second, radius: 50},
		{name: "2h-200m", window: 2 * time.Hour, radius: 200},
		{name: "4h-10m", window: matchLength, radius: 10},
	} {
		shapes = append(shapes,
			searchShape{s.name + "-best", s.window, s.radius, engine.ByQuality, false},
			searchShape{s.name + "-latest", s.window, s.radius, engine.ByTime, false},
			searchShape{s.name + "-histogram", s.window, s.radius, engine.ByQuality, true})
	}
	return shapes
}

// draw returns a search from some seat, at some time in the match.
func (s searchShape) draw(random *rand.Rand, event media.EventID) engine.Query {
	from := kickOff.Add(time.Duration(random.Float64() * float64(matchLength-s.window))).Truncate(time.Millisecond)
	return engine.Query{
		Event: event, From: from, To: from.Add(s.window), Near: new(offCentre(anySeat(random))), Radius: s.radius,
		Sort: s.sort, Limit: searchLimit, Histogram: s.histogram, Uncounted: !s.histogram,
	}
}

// queries returns, by name, the ways that PostgreSQL could answer a shape. A
// histogram shares a scan with its page, or leaves that to the index by quality.
func (s searchShape) queries() map[string]string {
	ways := map[string]string{}
	for _, l := range layouts {
		if !s.histogram {
			ways[l.name] = `SELECT ` + pageSQL(l.matching(), s.sort)
			continue
		}
		ways[l.name] = `WITH found AS MATERIALIZED (SELECT number, starts, quality ` + l.matching() + `) SELECT ` +
			pageSQL("FROM found", s.sort) + ` || ` + histogramSQL("FROM found")
		if s.radius > 100 && l.name != "quality" {
			ways[l.name] = `SELECT ` + pageSQL(layouts[1].matching(), s.sort) + ` || ` + histogramSQL(l.matching())
		}
	}
	return ways
}

// asArray writes a page as PostgreSQL does: the Numbers, and then the bins that are not empty.
func asArray(page engine.Page) string {
	values := append([]int64{}, page.Numbers...)
	for _, count := range page.Histogram.Counts {
		if count > 0 {
			values = append(values, int64(count))
		}
	}
	return strings.NewReplacer("[", "{", " ", ",", "]", "}").Replace(fmt.Sprint(values))
}

// BenchmarkSearchEngines gives the index and PostgreSQL the same items and the
// same searches, each new to the index. The target is 20 times less CPU as a
// geometric mean, and 3 on every shape.
func BenchmarkSearchEngines(b *testing.B) {
	for _, n := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprint(n, "-items"), func(b *testing.B) {
			event := media.NewID[media.EventID]()
			builder, peer, number := engine.NewBuilder(), &searchPeer{postgres: startPostgres(b)}, int64(0)
			for it := range shots(spectators(event, n), n) {
				number++
				it.Number = number
				builder.Add([]media.Item{it})
				peer.add(it)
			}
			index := builder.Build()
			peer.index()
			runtime.GC()
			var logs float64
			least, shapes := math.Inf(1), searchShapes()
			for _, s := range shapes {
				b.Run(s.name, func(b *testing.B) {
					ratio := compareSearches(b, s, index, peer, event)
					logs, least = logs+math.Log(ratio), min(least, ratio)
				})
			}
			b.Run("all", func(b *testing.B) {
				report(b, map[string]float64{"times-less-cpu-geomean": math.Exp(logs / float64(len(shapes))), "times-less-cpu-least": least})
			})
		})
	}
}

// compareSearches gives the median of five turns. A rare search makes some of
// PostgreSQL's plans scan a whole index, and one of those would decide a mean.
func compareSearches(b *testing.B, s searchShape, index *engine.Engine, peer *searchPeer, event media.EventID) (ratio float64) {
	peer.b = b
	ways, best, least := s.queries(), "", math.Inf(1)
	for range 3 {
		searchAnew(b, s, index, peer, event, 64)
		for name, query := range ways {
			if each, _ := peer.time(query, 0.01); each < least {
				best, least = name, each
			}
		}
	}
	var ours, theirs, matches []float64
	for range 5 {
		queries, pages, costs := searchAnew(b, s, index, peer, event, 1024)
		each, asked := peer.time(ways[best], 0.15)
		for i, answer := range peer.answers(ways[best], asked) {
			if want := asArray(pages[i]); answer != want {
				b.Fatalf("for %+v, PostgreSQL gives\n%s, and the index\n%s", queries[i], answer, want)
			}
			matches = append(matches, float64(pages[i].Total))
		}
		ours, theirs = append(ours, costs[1+int(math.Log2(float64(asked)))]/float64(asked)), append(theirs, each)
	}
	ratio = median(theirs) / median(ours)
	figures := map[string]float64{"cpu-µs": median(ours) * 1e6, "peer-cpu-µs-by-" + best: median(theirs) * 1e6, "times-less-cpu": ratio}
	if s.histogram {
		figures["matches"] = stat.Mean(matches, nil)
	}
	report(b, figures)
	return ratio
}

// searchAnew has the index answer n new searches, and poses them to the peer.
// costs[i+1] is the CPU that the index took for the first 2^i.
func searchAnew(b *testing.B, s searchShape, index *engine.Engine, peer *searchPeer, event media.EventID, n int) (queries []engine.Query, pages []engine.Page, costs []float64) {
	guest, random := access.Caller{Guests: []media.Guest{{ID: "new", Event: event}}}, rand.New(rand.NewPCG(rand.Uint64(), 0))
	queries, pages, costs = make([]engine.Query, n), make([]engine.Page, n), []float64{0}
	search := func(from, to int) {
		for i := from; i < to; i++ {
			var err error
			pages[i], err = index.Search(guest, queries[i])
			hubtest.Must(b, err)
		}
	}
	draw := func() {
		for i := range queries {
			queries[i] = s.draw(random, event)
		}
	}
	// The index is warmed with other searches. PostgreSQL is warmed with the very ones that are timed.
	draw()
	search(0, n/2)
	draw()
	for from, to := 0, 1; to <= n; from, to = to, 2*to {
		costs = append(costs, costs[len(costs)-1]+cpu(b, func() { search(from, to) }))
	}
	peer.pose(queries, pages)
	return queries, pages, costs
}
