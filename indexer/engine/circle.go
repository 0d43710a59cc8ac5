package engine

import (
	"math"
	"math/bits"

	"hyraxtube/internal/media"
)

// circle gives the answers of media.Circle.Contains, and rarely has to ask it.
type circle struct {
	exact       media.Circle
	centre      origin
	under, over float64 // the bracket of its radius
}

func newCircle(c media.Circle) *circle {
	under, over := bracket(c.Radius)
	return &circle{c, newOrigin(c.Point), under, over}
}

// meets reports whether the circle may hold some of a box, and whether it
// surely holds all of it.
func (c *circle) meets(b *box) (some, all bool) {
	least, greatest := c.centre.reach(b)
	return least <= c.over, greatest < c.under
}

// flatCircle is a circle on a flat map of one box. The map's squared distances
// are never too short, and too long by no more than a known factor.
type flatCircle struct {
	exact  *media.Circle
	centre media.Point
	aspect float64 // the weight of a squared degree of longitude
	// A squared distance under inner is in the circle, and one over outer is not.
	inner, outer float64
}

func (c *circle) flatten(b *box) flatCircle {
	lon := c.centre.lonNear(b)
	_, maxLat := gaps(c.centre.Lat, b.south, b.north)
	_, maxLon := gaps(lon, b.west, b.east)
	// The haversine of x lies between x²/4 × (1 - x²/12) and x²/4.
	x := max(maxLat, maxLon) * radian
	shrink := max(1-x*x/12, 0) * b.minCos / b.maxCos
	const scale = 4 / (radian * radian)
	return flatCircle{&c.exact, media.Point{Lat: c.centre.Lat, Lon: lon}, c.centre.cos * b.maxCos, c.under * scale, c.over * scale / shrink}
}

// inside returns a bit for each of up to 64 places, set if it is surely in the
// circle, and whether any is too near the edge to tell.
//
// This is the innermost loop of a wide search. Whether a place is inside cannot
// be predicted, so it does not branch on that. It compares the bits of floats,
// which for positive ones are in the same order.
func (f *flatCircle) inside(places []media.Point) (in uint64, unsure bool) {
	lat, lon, aspect := f.centre.Lat, f.centre.Lon, f.aspect
	inner := math.Float64bits(f.inner)
	band := math.Float64bits(f.outer) - inner
	for _, p := range places {
		y, x := p.Lat-lat, p.Lon-lon
		past := math.Float64bits(y*y+x*x*aspect) - inner
		in = in<<1 + past>>63
		if past <= band {
			return 0, true
		}
	}
	return bits.Reverse64(in) >> (-len(places) & 63), false
}

// squared returns the square of the distance from the centre to a place.
func (f *flatCircle) squared(p media.Point) float64 {
	y, x := p.Lat-f.centre.Lat, p.Lon-f.centre.Lon
	return y*y + x*x*f.aspect
}

func (f *flatCircle) toMiddle(b *box) float64 {
	return f.squared(media.Point{Lat: (b.south + b.north) / 2, Lon: (b.west + b.east) / 2})
}

// holds reports whether a place of the box is in the circle.
func (f *flatCircle) holds(p media.Point) bool {
	squared := f.squared(p)
	return squared < f.inner || squared <= f.outer && f.exact.Contains(p)
}

// fewRows is the most of a block that are quicker to test one by one.
const fewRows = 8

// keep returns those of a word's rows whose places are in the circle.
func (f *flatCircle) keep(word uint64, places []media.Point) uint64 {
	if bits.OnesCount64(word) > fewRows {
		if in, unsure := f.inside(places); !unsure {
			return word & in
		}
	}
	for left := word; left != 0; left &= left - 1 {
		row := bits.TrailingZeros64(left)
		word &^= bit(!f.holds(places[row])) << row
	}
	return word
}

// trim drops from a cell's set the rows that are outside the circle.
func (f *flatCircle) trim(set *rowSet, c *cell) {
	for word, places := range blocksOf(set, c.places) {
		*word = f.keep(*word, places)
	}
}
