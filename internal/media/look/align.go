package look

import "math"

// side is the number of points along a side at which two pictures are compared.
const side = 12

// samples is a picture's brightness at those points, row by row.
type samples [side][side]float32

// trim is the share that is cut from each end of one axis. A positive part is
// cut from the first of two pictures, and a negative one from the second.
type trim [2]float64

// maxTrim is the most that a light crop takes from one edge.
const maxTrim = 0.25

func (t trim) negated() trim { return trim{-t[0], -t[1]} }

// along returns the share of the way along an axis of a point of what is left.
func (t trim) along(point int) float64 {
	before, after := max(t[0], 0), max(t[1], 0)
	return before + (float64(point)+0.5)/side*(1-before-after)
}

// sample returns what is left of a picture when its sides and its ends are
// trimmed. Most of a comparison is spent here, so it sums four rows at a time.
//
//nolint:gosec // side is a multiple of four
func (a *amplitudes) sample(sides, ends trim) (s samples) {
	var xs, ys [side]*[waves]float32
	for i := range side {
		xs[i], ys[i] = cosines(sides.along(i)), cosines(ends.along(i))
	}
	var columns [side][waves]float32
	for down := range waves {
		for x := 0; x < side; x += 4 {
			columns[x][down], columns[x+1][down], columns[x+2][down], columns[x+3][down] = dots(a[down][:waves-down], xs[x:])
		}
	}
	for x := range side {
		for y := 0; y < side; y += 4 {
			s[y][x], s[y+1][x], s[y+2][x], s[y+3][x] = dots(columns[x][:], ys[y:])
		}
	}
	return s
}

// dots returns the dot products of some values with each of the first four rows.
func dots(values []float32, rows []*[waves]float32) (a, b, c, d float32) {
	p, q, r, s := rows[0][:len(values)], rows[1][:len(values)], rows[2][:len(values)], rows[3][:len(values)]
	for i, v := range values {
		a, b, c, d = a+v*p[i], b+v*q[i], c+v*r[i], d+v*s[i]
	}
	return a, b, c, d
}

// fit gathers the normal equations for the change to a trim that best explains
// the difference between two pictures.
type fit struct{ aa, ab, bb, ar, br float32 }

// add takes in a point where the pictures differ and have a slope along the axis.
func (f *fit) add(point int, slope, difference float32) {
	far := (float32(point) + 0.5) / side
	a, b := slope*(1-far), -slope*far
	f.aa, f.ab, f.bb, f.ar, f.br = f.aa+a*a, f.ab+a*b, f.bb+b*b, f.ar+a*difference, f.br+b*difference
}

// improve returns a trim with that change made.
func (f *fit) improve(t trim) trim {
	const damping = 1 // for a picture that has no slope
	aa, bb := f.aa+damping, f.bb+damping
	determinant := aa*bb - f.ab*f.ab
	for i, change := range [...]float32{bb*f.ar - f.ab*f.br, aa*f.br - f.ab*f.ar} {
		t[i] = min(max(t[i]-float64(change/determinant), -maxTrim), maxTrim)
	}
	return t
}

// compare returns the mismatch of two pictures, and how each axis might be
// trimmed to lessen it. The mismatch is 0 if brightness rises and falls alike in
// both, and about 1 if they are unrelated. Comparing brightness itself would
// match any sky over any ground.
func compare(a, b *samples) (mismatch float32, sides, ends fit) {
	const noise = side * side / 2 // what rounding leaves in a flat picture
	var offset, differ, energy float32
	for y := range side {
		for x := range side {
			offset += (a[y][x] - b[y][x]) / (side * side)
		}
	}
	for y := 1; y < side-1; y++ {
		for x := 1; x < side-1; x++ {
			ax, ay := a[y][x+1]-a[y][x-1], a[y+1][x]-a[y-1][x]
			bx, by := b[y][x+1]-b[y][x-1], b[y+1][x]-b[y-1][x]
			differ += (ax-bx)*(ax-bx) + (ay-by)*(ay-by)
			energy += ax*ax + ay*ay + bx*bx + by*by
			sides.add(x, (ax+bx)*side/4, a[y][x]-b[y][x]-offset)
			ends.add(y, (ay+by)*side/4, a[y][x]-b[y][x]-offset)
		}
	}
	return differ / (energy + noise), sides, ends
}

const (
	steps    = 6
	progress = 0.9 // a step must leave no more than this of the mismatch
)

// unlike returns the mismatch of two pictures, as a distance, once each edge of
// one or the other is trimmed to suit. It takes Gauss-Newton steps while they pay.
func unlike(first, second *amplitudes) float64 {
	var sides, ends trim
	least := float32(math.Inf(1))
	for range steps {
		a, b := first.sample(sides, ends), second.sample(sides.negated(), ends.negated())
		mismatch, sidesFit, endsFit := compare(&a, &b)
		stalled := mismatch > progress*least
		if least = min(least, mismatch); stalled {
			break
		}
		sides, ends = sidesFit.improve(sides), endsFit.improve(ends)
	}
	return math.Sqrt(float64(least))
}
