package engine

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

const (
	crowdGuests = 10_000
	crowdSpan   = 4 * time.Hour
)

var venue = media.Point{Lat: 40.4531, Lon: -3.6883}

func offset(p media.Point, east, north float64) *media.Point {
	const metre = 1 / (media.EarthRadius * radian)
	return &media.Point{Lat: p.Lat + north*metre, Lon: p.Lon + east*metre/math.Cos(p.Lat*radian)}
}

// crowd makes up the items of an event.
type crowd struct {
	name string
	vary func(*rand.Rand, *media.Item)
}

var crowds = []crowd{
	// Spread evenly in time, and thinning out from the middle of the venue.
	{"even", func(*rand.Rand, *media.Item) {}},
	// In a ring of stands and in bursts, with ties, gaps and wild values.
	{"stands", func(r *rand.Rand, it *media.Item) {
		angle, reach := r.Float64()*2*math.Pi, 130+130*r.Float64()
		it.Place = offset(venue, reach*math.Cos(angle), 0.8*reach*math.Sin(angle))
		if r.IntN(2) == 0 {
			it.Start = kickOff.Add(time.Duration(r.IntN(20))*crowdSpan/20 + time.Duration(r.ExpFloat64()*40)*time.Second)
		}
		it.Duration = time.Duration(15 * math.Exp(1.2*r.NormFloat64()) * float64(time.Second))
		it.Rating.Quality = math.Round(min(max(65+20*r.NormFloat64(), 0), 100))
		switch n := r.IntN(1000); {
		case n < 1:
			it.Start = it.Start.AddDate(-r.IntN(50), 0, 0)
		case n < 2:
			it.Place = &media.Point{Lat: r.Float64()*180 - 90, Lon: r.Float64()*360 - 180}
		case n < 3:
			it.Duration = time.Duration(1+r.IntN(4)) * time.Hour
		case n < 50:
			it.Place = &venue
		case n < 100:
			it.Visibility = media.Private
		case n < 200:
			it.Place = nil
		case n < 300:
			it.Rating = media.Rating{}
		}
	}},
}

func (c crowd) item(r *rand.Rand, number int) media.Item {
	it := newItem(int64(number))
	it.Owner = media.GuestID(fmt.Sprint("guest-", r.IntN(crowdGuests)))
	it.Start = kickOff.Add(time.Duration(r.Int64N(int64(crowdSpan))))
	it.Place = offset(venue, 180*r.NormFloat64(), 180*r.NormFloat64())
	it.Rating = media.Rating{Source: media.Picture, Quality: 100 * r.Float64()}
	if r.IntN(3) > 0 {
		it.Kind, it.Duration = media.Video, time.Duration(5+r.IntN(55))*time.Second
	}
	if r.IntN(5) == 0 {
		it.Caption = fmt.Sprint([]string{"Goal", "Penalty", "Half time", "Olé"}[r.IntN(4)], " from row ", r.IntN(100))
	}
	c.vary(r, &it)
	return it
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// engine loads half of n items at once, and puts in the rest as they would arrive.
func (c crowd) engine(n int) (*Engine, iter.Seq[media.Item]) {
	items := func(yield func(media.Item) bool) {
		r := newRand()
		for number := range n {
			if !yield(c.item(r, number)) {
				return
			}
		}
	}
	var e *Engine
	b := NewBuilder()
	for it := range items {
		if it.Number == int64(n/2) {
			e = b.Build()
		}
		if e == nil {
			b.Add([]media.Item{it})
		} else {
			e.Put(it)
		}
	}
	return e, items
}

// shape makes queries of one size, each at a new time and place.
type shape struct {
	name   string
	length time.Duration
	radius float64
	query  Query
}

func (s shape) next(r *rand.Rand) Query {
	q := s.query
	q.Event, q.Limit, q.Radius = match, 50, s.radius
	q.From = kickOff.Add(time.Duration(r.Int64N(int64(crowdSpan-s.length) + 1)))
	q.To = q.From.Add(s.length)
	spread := max(200-s.radius, 30)
	q.Near = offset(venue, spread*(2*r.Float64()-1), spread*(2*r.Float64()-1))
	return q
}

func shapes() (all []shape) {
	for _, size := range []shape{
		{name: "10s-50m", length: 10 * time.Second, radius: 50},
		{name: "2h-200m", length: 2 * time.Hour, radius: 200},
		{name: "4h-10m", length: 4 * time.Hour, radius: 10},
	} {
		all = append(all,
			shape{size.name + "-best", size.length, size.radius, Query{Sort: ByQuality}},
			shape{size.name + "-latest", size.length, size.radius, Query{}},
			shape{size.name + "-histogram", size.length, size.radius, Query{Histogram: true}})
	}
	return slices.Concat(all, []shape{
		{"minute-best", time.Minute, 0, Query{Sort: ByQuality}},
		{"all-latest", crowdSpan, 0, Query{}},
		{"all-histogram", crowdSpan, 0, Query{Histogram: true}},
		{"all-nearest", crowdSpan, 0, Query{Sort: ByDistance}},
		{"all-good-videos", crowdSpan, 0, Query{Kinds: []media.Kind{media.Video}, MinQuality: new(70.0)}},
		{"all-guest", crowdSpan, 0, Query{Guests: []media.GuestID{"guest-7"}}},
		{"all-words", crowdSpan, 0, Query{Words: "goal row"}},
	})
}
