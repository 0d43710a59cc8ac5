package colour

import (
	"fmt"
	"image"
)

// Cube returns what Convert does as a look-up table in the .cube format, by
// which a video filter can do the same.
func (s *Space) Cube() []byte {
	const step, size = 5, 255/5 + 1
	grid := image.NewNRGBA(image.Rect(0, 0, size*size*size, 1))
	for i := range grid.Rect.Dx() { // red changes fastest
		copy(grid.Pix[4*i:], []byte{byte(i % size * step), byte(i / size % size * step), byte(i / size / size * step)})
	}
	s.Convert(grid)
	var levels [256]string
	for v := range levels {
		levels[v] = fmt.Sprintf("%.4f", float64(v)/255)
	}
	cube := fmt.Appendf(nil, "LUT_3D_SIZE %d\n", size)
	for p := grid.Pix; len(p) > 0; p = p[4:] {
		cube = append(cube, levels[p[0]]+" "+levels[p[1]]+" "+levels[p[2]]+"\n"...)
	}
	return cube
}
