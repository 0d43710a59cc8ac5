package score

import (
	"image"
	"math"
)

const (
	// A frame is cut into gridSide × gridSide regions, each followed by itself.
	gridSide = 4
	regions  = gridSide * gridSide
	// The search starts in a copy of the frame no longer than coarsestSide, where
	// it goes reach pixels each way, and ends in one no longer than finestSide.
	coarsestSide, finestSide, reach = 80, 320, 8
	// minTexture is the mean step between neighbours that a region needs, along
	// an axis, for its movement along that axis to show.
	minTexture = 0.4
)

// shifts holds how far each region moved along each axis, as a share of the
// frame's longer side, or NaN where that cannot be seen.
type shifts [2][regions]float64

// A pyramid is a frame at halving sizes, the finest first.
type pyramid []*image.Gray

// newPyramid copies what it needs of frame.
func newPyramid(frame *image.Gray) pyramid {
	level := &image.Gray{Pix: append([]byte(nil), frame.Pix...), Stride: frame.Stride, Rect: frame.Rect}
	var p pyramid
	for {
		side := max(level.Rect.Dx(), level.Rect.Dy())
		if side <= finestSide {
			p = append(p, level)
		}
		if side <= coarsestSide {
			return p
		}
		level = halve(level)
	}
}

func halve(im *image.Gray) *image.Gray {
	half := image.NewGray(image.Rectangle{Max: im.Rect.Size().Div(2)})
	for y := range half.Rect.Dy() {
		top, bottom := im.Pix[2*y*im.Stride:], im.Pix[(2*y+1)*im.Stride:]
		for x := range half.Rect.Dx() {
			half.Pix[y*half.Stride+x] = byte((int(top[2*x]) + int(top[2*x+1]) + int(bottom[2*x]) + int(bottom[2*x+1]) + 2) / 4)
		}
	}
	return half
}

// track finds each region of one frame in the next.
func track(from, to pyramid) (s shifts) {
	coarsest := len(from) - 1
	side := float64(max(from[0].Rect.Dx(), from[0].Rect.Dy()))
	for i := range regions {
		var at image.Point
		for level, radius := coarsest, reach; level >= 0; level, radius = level-1, 1 {
			at = bestMatch(from[level], to[level], region(from[level], i), at.Mul(2), radius)
		}
		r, smooth := region(from[0], i), from[min(1, coarsest)] // halving has averaged noise away
		here := mismatch(from[0], to[0], r, at, math.Inf(1))
		for axis, step := range [2]image.Point{{X: 1}, {Y: 1}} {
			s[axis][i] = math.NaN()
			if t := mismatch(smooth, smooth, region(smooth, i), step, math.Inf(1)); t >= minTexture && t < noOverlap {
				before := mismatch(from[0], to[0], r, at.Sub(step), math.Inf(1))
				after := mismatch(from[0], to[0], r, at.Add(step), math.Inf(1))
				s[axis][i] = (float64(at.X*step.X+at.Y*step.Y) + vertex(before, here, after)) / side
			}
		}
	}
	return s
}

// region returns one of the grid's cells. The grid keeps clear of the border,
// where the scene leaves the frame.
func region(im *image.Gray, i int) image.Rectangle {
	inner := im.Rect.Inset(min(im.Rect.Dx(), im.Rect.Dy()) / 12)
	cell := inner.Size().Div(gridSide)
	return image.Rectangle{Max: cell}.Add(inner.Min).Add(image.Pt(i%gridSide*cell.X, i/gridSide*cell.Y))
}

// bestMatch returns the shift, within radius of a guess, that best lays r of
// one picture over the other. Of equal matches the nearest wins.
func bestMatch(from, to *image.Gray, r image.Rectangle, guess image.Point, radius int) image.Point {
	best, least := guess, mismatch(from, to, r, guess, math.Inf(1))
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			if x == 0 && y == 0 {
				continue
			}
			at, toll := guess.Add(image.Pt(x, y)), 0.02*float64(max(x, -x)+max(y, -y))
			if cost := toll + mismatch(from, to, r, at, least-toll); cost < least {
				best, least = at, cost
			}
		}
	}
	return best
}

// noOverlap is the mismatch of a region shifted mostly out of the frame.
const noOverlap = 256

// mismatch returns the mean difference between r of one picture and r, shifted,
// of the other. It stops early, with too low a figure, once that passes limit.
func mismatch(from, to *image.Gray, r image.Rectangle, shift image.Point, limit float64) float64 {
	seen := r.Intersect(to.Rect.Sub(shift))
	area := float64(seen.Dx() * seen.Dy())
	if 2*area <= float64(r.Dx()*r.Dy()) {
		return noOverlap
	}
	sum := 0
	for y := seen.Min.Y; y < seen.Max.Y && float64(sum) <= limit*area; y++ {
		a := from.Pix[from.PixOffset(seen.Min.X, y):][:seen.Dx()]
		b := to.Pix[to.PixOffset(seen.Min.X+shift.X, y+shift.Y):][:len(a)]
		for x, v := range a {
			sum += difference(v, b[x])
		}
	}
	return float64(sum) / area
}

// vertex returns where a V through three evenly spaced values has its point,
// relative to the middle one: the fraction of a pixel that a match is off by.
func vertex(before, here, after float64) float64 {
	slope := max(before, after) - here
	if slope <= 0 {
		return 0
	}
	return min(max((before-after)/(2*slope), -1), 1)
}

func difference(a, b byte) int { return max(int(a)-int(b), int(b)-int(a)) }
