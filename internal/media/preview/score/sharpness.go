package score

import (
	"cmp"
	"math"
	"slices"
)

const (
	// softEdge is the width of an edge, in pixels of a 1,000-pixel picture, that scores half.
	softEdge = 3.0
	// clumpStep is the most, as a root mean square, that clumps of noise add to continued steps.
	clumpStep = 7
)

// edges holds a window's mean squared steps in brightness, across and down:
// fine ones between neighbours, without the noise, and coarse ones over edgeSpan.
type edges struct{ fine, coarse [2]float64 }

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

// denoise tells a picture's edges and texture from its noise.
func denoise(windows [][2]steps) []edges {
	noise := [2]float64{noiseFloor(windows, 0), noiseFloor(windows, 1)}
	clean := make([]edges, len(windows))
	for i, w := range windows {
		detail := [2]float64{w[0].detail(noise[0]), w[1].detail(noise[1])}
		for axis, s := range w {
			// The ends of thin things, such as grass, are stray steps, and their
			// sides along the other axis bear them out.
			ends := min(s.continued+s.stray, detail[1-axis]/16)
			clean[i].fine[axis], clean[i].coarse[axis] = max(detail[axis], ends), s.coarse
		}
	}
	return clean
}

// noiseFloor returns how much of a window's stray steps may be noise. That is
// everywhere, so the quiet windows show it, though some tones have more.
func noiseFloor(windows [][2]steps, axis int) float64 {
	stray := make([]float64, len(windows))
	for i, w := range windows {
		stray[i] = w[axis].stray
	}
	slices.Sort(stray)
	return 2 * stray[len(stray)/4]
}

// detail returns the part of the steps between neighbours that is the scene's.
func (s steps) detail(noise float64) float64 {
	// Stray steps above the noise are texture, as far as edges bear it out: a
	// picture that is black in part has quiet windows however noisy the rest is.
	texture := min(max(s.stray-noise, 0), s.continued)
	// Noise in clumps passes for short edges, so the steps must also be too
	// strong for it, or still show in the reduced window. There a blur is an even
	// slope, of steepness 1; the limit rises so fast that real edges clear it.
	strong := s.continued - s.stray/3 - clumpStep*clumpStep
	slope := max(s.coarse*clump*clump/(edgeSpan*edgeSpan), 1) // less than a level is rounding
	steepness := max(s.reduced/slope, 1)
	return min(s.continued+texture, max(strong, slope*(math.Pow(steepness, 4)-1)/2))
}
