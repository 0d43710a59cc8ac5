// Package score rates photos and clips from their pixels, 0 to 100, on the
// accelerometer's scale. It decodes nothing and does no I/O.
package score

import (
	"cmp"
	"image"
	"math"
	"slices"
)

const (
	// WindowsPerPhoto is how many windows it takes to judge a photo.
	WindowsPerPhoto = 144
	windowSide      = 96

	// edgeSpan is the distance, in pixels, over which an edge's whole height is taken.
	edgeSpan = 12
	// grain is the step between neighbours that is put down to noise.
	grain = 2
	// softEdge is the width of an edge, in pixels of a 1,000-pixel picture, that scores half.
	softEdge = 3.0
)

// Windows picks at most about count squares, spread over a picture. Blur shows
// only at full scale, and these are as much of that as needs decoding.
func Windows(picture image.Rectangle, count int) []image.Rectangle {
	w, h := picture.Dx(), picture.Dy()
	if picture.Empty() {
		return nil
	}
	columns := max(1, min(w/windowSide, count, int(math.Round(math.Sqrt(float64(count)*float64(w)/float64(h))))))
	rows := max(1, min(h/windowSide, count/columns))
	size := image.Pt(min(w, windowSide), min(h, windowSide))
	windows := make([]image.Rectangle, rows*columns)
	for i := range windows {
		// Each lies somewhere else in its cell, or a regular pattern could hide between them.
		x := i%columns*w/columns + int(scatter(i, math.Phi)*float64(w/columns-size.X))
		y := i/columns*h/rows + int(scatter(i, math.Sqrt2)*float64(h/rows-size.Y))
		windows[i] = image.Rectangle{Max: size}.Add(picture.Min).Add(image.Pt(x, y))
	}
	return windows
}

// Spread picks at most count of n things, in order and evenly, but not in step
// with the rows that they may be laid out in.
func Spread(n, count int) []int {
	count = min(n, count)
	picked := make([]int, count)
	for i := range picked {
		from, to := i*n/count, (i+1)*n/count
		picked[i] = from + int(scatter(i, math.Phi)*float64(to-from))
	}
	return picked
}

// scatter is a sequence that fills [0, 1) evenly, given an irrational step.
func scatter(i int, step float64) float64 { return math.Mod(0.5+float64(i)*step, 1) }

// Photo gathers the evidence about one picture. The zero Photo has none.
type Photo struct {
	levels  [256]int
	windows []edges
}

// edges holds a window's mean squared steps in brightness, across and down.
type edges struct{ fine, coarse [2]float64 }

// Add looks at one window of the picture, at full scale.
func (p *Photo) Add(window *image.Gray) {
	w, h := window.Rect.Dx(), window.Rect.Dy()
	var fine, coarse [2]int
	for y := range h {
		row := window.Pix[y*window.Stride:]
		for x, v := range row[:w] {
			p.levels[v]++
			if x+edgeSpan >= w || y+edgeSpan >= h {
				continue
			}
			for axis, step := range [2]int{1, window.Stride} {
				middle := x + edgeSpan/2*step
				near := max(difference(row[middle], row[middle+step])-grain, 0)
				far := difference(v, row[x+edgeSpan*step])
				fine[axis] += near * near
				coarse[axis] += far * far
			}
		}
	}
	var e edges
	area := float64(max(w-edgeSpan, 1) * max(h-edgeSpan, 1))
	for axis := range 2 {
		e.fine[axis], e.coarse[axis] = float64(fine[axis])/area, float64(coarse[axis])/area
	}
	p.windows = append(p.windows, e)
}

// Quality rates the picture, whose size is given, by sharpness and exposure.
// It reports false if there is no evidence.
func (p *Photo) Quality(size image.Point) (float64, bool) {
	if len(p.windows) == 0 {
		return 0, false
	}
	return 100 * sharpness(p.windows, max(size.X, size.Y)) * exposure(&p.levels), true
}

// sharpness is 0 to 1, from the width of the picture's edges. An edge of
// height h and width w adds h²/w to the fine steps and about h²·edgeSpan to
// the coarse ones, so their ratio gives w whatever the contrast.
func sharpness(windows []edges, longerSide int) float64 {
	// Sky and a soft background are no fault, so only the crispest third counts.
	slices.SortFunc(windows, func(a, b edges) int { return cmp.Compare(b.fine[0]+b.fine[1], a.fine[0]+a.fine[1]) })
	windows = windows[:(len(windows)+2)/3]
	// Each axis has its own width, as a moving camera smears only one.
	var width, weight float64
	for axis := range 2 {
		fine, coarse := 0.02, 10.0 // a blank picture has no sharp edge
		for _, e := range windows {
			fine += e.fine[axis] / float64(len(windows))
			coarse += e.coarse[axis] / float64(len(windows))
		}
		width += coarse * math.Log(coarse/edgeSpan/fine)
		weight += coarse
	}
	// More pixels excuse wider edges, but not in full: people zoom in.
	excuse := math.Sqrt(max(float64(longerSide)/1000, 1))
	return falling(math.Exp(width/weight)/excuse/softEdge, 1)
}

// exposure is 0 to 1, from how far the mean is from mid-grey and how much of
// the picture is burnt out or black.
func exposure(levels *[256]int) float64 {
	var pixels, sum, black, burnt float64
	for level, count := range levels {
		n := float64(count)
		pixels += n
		sum += n * float64(level)
		if level < 8 {
			black += n
		} else if level > 247 {
			burnt += n
		}
	}
	const midGrey, tolerance = 120, 72
	return falling(math.Abs(sum/pixels-midGrey)/tolerance, 3) * falling(burnt/pixels/0.45, 2) * falling(black/pixels/0.7, 2)
}

// falling goes from 1 at 0, through a half at 1, towards 0. It never gets
// there, so that of two bad pictures the worse still ranks lower.
func falling(x, steepness float64) float64 { return 1 / (1 + math.Pow(x, steepness)) }

func difference(a, b byte) int { return max(int(a)-int(b), int(b)-int(a)) }
