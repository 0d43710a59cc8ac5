package score

import "image"

const (
	// edgeSpan is the distance, in pixels, over which an edge's whole height is taken.
	edgeSpan = 12
	// faintStep is the step between neighbours that rounding and shading account for.
	faintStep = 2
	// clump is the side, in pixels, of the blotches that compression makes of noise.
	clump = 3
)

// steps holds a window's mean squared steps in brightness along one axis.
type steps struct {
	continued float64 // between neighbours, and carried on in the next line: edges
	stray     float64 // between neighbours, and not carried on: noise or the finest texture
	reduced   float64 // as continued, but between clumps
	coarse    float64 // over edgeSpan
}

// measure returns a window's steps across and down.
func measure(window *image.Gray) (s [2]steps) {
	reduced := reduce(window)
	for axis := range s {
		s[axis] = stepsAlong(window, axis, edgeSpan, faintStep)
		s[axis].reduced = stepsAlong(reduced, axis, edgeSpan/clump, 0).continued
	}
	return s
}

// stepsAlong measures steps at one scale. Coarse ones are span pixels long, and
// those between neighbours count for what they have above faint.
//
// Each of these is multiplied by the step in the line before, straight on or to
// either side. Along an edge that gives its square; in noise the products cancel.
func stepsAlong(im *image.Gray, axis, span, faint int) steps {
	lines, length := im.Rect.Dy()-span, im.Rect.Dx()-span
	along, across := 1, im.Stride
	if axis == 1 {
		lines, length, along, across = length, lines, across, along
	}
	if lines <= 0 || length <= 0 {
		return steps{}
	}
	var left, straight, right, all, coarse int
	previous, current := make([]int, length+2), make([]int, length+2)
	for line := range lines {
		pix := im.Pix[line*across:]
		for i := range current {
			at := (i - 1 + span/2) * along
			step := int(pix[at+along]) - int(pix[at])
			current[i] = step - min(max(step, -faint), faint)
		}
		for i := range length {
			step, height := current[i+1], difference(pix[i*along], pix[(i+span)*along])
			left += step * previous[i]
			straight += step * previous[i+1]
			right += step * previous[i+2]
			all += step * step
			coarse += height * height
		}
		previous, current = current, previous
	}
	area, continued := float64(lines*length), max(left, straight, right, 0)
	return steps{continued: float64(continued) / area, stray: float64(max(all-continued, 0)) / area, coarse: float64(coarse) / area}
}

// reduce averages each clump of a picture into one pixel.
func reduce(im *image.Gray) *image.Gray {
	out := image.NewGray(image.Rectangle{Max: im.Rect.Size().Div(clump)})
	for i := range out.Pix {
		corner, sum := clump*(i/out.Stride*im.Stride+i%out.Stride), 0
		for y := range clump {
			for _, v := range im.Pix[corner+y*im.Stride:][:clump] {
				sum += int(v)
			}
		}
		out.Pix[i] = byte(sum / (clump * clump))
	}
	return out
}
