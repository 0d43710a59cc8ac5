package media

import "math"

// EarthRadius is the mean radius, in metres, that distances are measured on.
const EarthRadius = 6_371_008.8

// Point is a position in WGS 84 degrees.
type Point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// Valid reports whether p is on the globe. NaN is not.
func (p Point) Valid() bool {
	return math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180
}

// Distance returns the metres along the great circle from p to q.
func (p Point) Distance(q Point) float64 {
	const radian = math.Pi / 180
	lat := math.Sin((q.Lat - p.Lat) * radian / 2)
	lon := math.Sin((q.Lon - p.Lon) * radian / 2)
	h := lat*lat + math.Cos(p.Lat*radian)*math.Cos(q.Lat*radian)*lon*lon
	return 2 * EarthRadius * math.Asin(math.Sqrt(min(h, 1)))
}

// Circle is an area: a venue, or the reach of a search.
type Circle struct {
	Point
	Radius float64 `json:"radius"` // metres
}

// Contains reports whether p lies in c or on its edge.
func (c Circle) Contains(p Point) bool { return c.Distance(p) <= c.Radius }
