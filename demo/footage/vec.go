package footage

import "math"

// vec is a place or a direction, in metres east, north and up from the centre spot.
type vec struct{ x, y, z float64 }

func (a vec) plus(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) minus(b vec) vec      { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(k float64) vec  { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float64    { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) length() float64      { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec            { return a.times(1 / a.length()) }
func (a vec) raised(z float64) vec { return vec{a.x, a.y, a.z + z} }

func (a vec) cross(b vec) vec {
	return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// towards returns the place a share of the way from a to b.
func (a vec) towards(b vec, share float64) vec { return a.plus(b.minus(a).times(share)) }

func clamp(v, low, high float64) float64 { return max(low, min(v, high)) }

// ease rises smoothly from 0 to 1 as v does, and is level outside that range.
func ease(v float64) float64 {
	v = clamp(v, 0, 1)
	return v * v * (3 - 2*v)
}

// bell is 1 at 0, and has all but died away at twice the width.
func bell(v, width float64) float64 { return math.Exp(-v * v / (width * width)) }
