package look

import (
	"image"
	"image/color"
	"math"

	"github.com/disintegration/imaging"
)

// planeSide is coarse enough that compression and resizing leave no trace.
const planeSide = 32

// plane is one channel of a picture, squeezed into a square, row by row.
type plane [planeSide * planeSide]float64

func planesOf(im image.Image) (y, cb, cr *plane) {
	pix := imaging.Resize(im, planeSide, planeSide, imaging.Linear).Pix
	y, cb, cr = new(plane), new(plane), new(plane)
	for i := range y {
		luma, blue, red := color.RGBToYCbCr(pix[4*i], pix[4*i+1], pix[4*i+2])
		y[i], cb[i], cr[i] = float64(luma), float64(blue), float64(red)
	}
	return y, cb, cr
}

// central weighs each pixel by how likely it is to survive a crop.
var central = func() (w plane) {
	taper := func(i int) float64 { return math.Sin(math.Pi * (float64(i) + 0.5) / planeSide) }
	for i := range w {
		w[i] = taper(i%planeSide) * taper(i/planeSide)
	}
	return w
}()

// cells returns the means of n by n cells, row by row. The cells overlap, so
// that a small shift makes a small change.
func (p *plane) cells(n int) []float64 {
	width := planeSide / float64(n)
	share := func(pixel, cell int) float64 {
		return max(0, 1-math.Abs((float64(pixel)+0.5)/width-float64(cell)-0.5))
	}
	means := make([]float64, n*n)
	for cell := range means {
		total := 0.0
		for y := range planeSide {
			down := share(y, cell/n)
			for x := 0; down > 0 && x < planeSide; x++ {
				w := down * share(x, cell%n)
				means[cell], total = means[cell]+w*p[y*planeSide+x], total+w
			}
		}
		means[cell] /= total
	}
	return means
}

// bands divides the pixels, in order of value, into n bands of equal weight,
// and returns the mean of each. Unlike a quantile, that never jumps.
func (p *plane) bands(n int) []float64 {
	var histogram [256]float64
	total := 0.0
	for i, v := range p {
		histogram[int(v)] += central[i]
		total += central[i]
	}
	means, below := make([]float64, n), 0.0
	for value, weight := range histogram {
		above := below + weight/total*float64(n)
		for band := range means {
			means[band] += float64(value) * max(0, min(above, float64(band+1))-max(below, float64(band)))
		}
		below = above
	}
	return means
}

// change returns the mean difference between pixels that are a step apart.
func (p *plane) change(step image.Point) float64 {
	sum, total := 0.0, 0.0
	for i, v := range p {
		if to := image.Pt(i%planeSide, i/planeSide).Add(step); to.In(image.Rect(0, 0, planeSide, planeSide)) {
			j := to.Y*planeSide + to.X
			w := central[i] + central[j]
			sum, total = sum+w*math.Abs(v-p[j]), total+w
		}
	}
	return sum / total
}
