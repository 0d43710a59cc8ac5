// Package score rates photos and clips from their pixels, 0 to 100, on the
// accelerometer's scale. It decodes nothing and does no I/O.
package score

import (
	"image"
	"math"
)

const (
	// WindowsPerPhoto is how many windows it takes to judge a photo.
	WindowsPerPhoto = 144
	windowSide      = 96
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
	windows [][2]steps // across and down
}

// Add looks at one window of the picture, at full scale.
func (p *Photo) Add(window *image.Gray) {
	for y := range window.Rect.Dy() {
		for _, v := range window.Pix[y*window.Stride:][:window.Rect.Dx()] {
			p.levels[v]++
		}
	}
	p.windows = append(p.windows, measure(window))
}

// Quality rates the picture, whose size is given, by sharpness and exposure.
// It reports false if there is no evidence.
func (p *Photo) Quality(size image.Point) (float64, bool) {
	if len(p.windows) == 0 {
		return 0, false
	}
	return 100 * sharpness(denoise(p.windows), max(size.X, size.Y)) * exposure(&p.levels), true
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
	// Where there is as much of one as of the other, the scene has contrast, and
	// no exposure would have been better.
	both := min(black, burnt)
	black, burnt = black-both, burnt-both
	const midGrey, tolerance = 120, 72
	return falling(math.Abs(sum/pixels-midGrey)/tolerance, 3) * falling(burnt/pixels/0.45, 2) * falling(black/pixels/0.7, 2)
}

// falling goes from 1 at 0, through a half at 1, towards 0. It never gets
// there, so that of two bad pictures the worse still ranks lower.
func falling(x, steepness float64) float64 { return 1 / (1 + math.Pow(x, steepness)) }
