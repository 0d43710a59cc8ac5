package jpegscale

import (
	"image"
	"image/color"
	"math"
)

// A model says what the components are.
type model int

const (
	yCbCr model = iota // or Y alone
	rgb
	cmyk // inverted, as Adobe writes it
	ycck
)

func (d *Decoder) model() model {
	switch c := d.components; {
	case len(c) == 4 && d.transform == 2:
		return ycck
	case len(c) == 4:
		return cmyk
	case len(c) == 3 && (d.transform == 0 || c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B'):
		return rgb
	}
	return yCbCr
}

// render draws a rectangle of the picture with n pixels to a block's side.
func (d *Decoder) render(model model, shown []*component, r image.Rectangle, n int) *image.NRGBA {
	out := image.NewNRGBA(image.Rect(r.Min.X*n/8, r.Min.Y*n/8, ceilDiv(r.Max.X*n, 8), ceilDiv(r.Max.Y*n, 8)))
	columns := make([]int, out.Rect.Dx())
	for channel, c := range shown {
		plane := c.plane(d.blocksUnder(c, r), n)
		for x := range columns {
			columns[x] = (out.Rect.Min.X+x)*c.sampling.X/d.sampling.X - plane.Rect.Min.X
		}
		for y := out.Rect.Min.Y; y < out.Rect.Max.Y; y++ {
			from := plane.Pix[plane.PixOffset(plane.Rect.Min.X, y*c.sampling.Y/d.sampling.Y):]
			to := out.Pix[out.PixOffset(out.Rect.Min.X, y)+channel:]
			for x, column := range columns {
				to[4*x] = from[column]
			}
		}
	}
	for p := out.Pix; len(p) >= 4; p = p[4:] {
		switch {
		case len(shown) == 1:
			p[1], p[2] = p[0], p[0]
		case model == yCbCr:
			p[0], p[1], p[2] = color.YCbCrToRGB(p[0], p[1], p[2])
		case model == cmyk:
			p[0], p[1], p[2] = color.CMYKToRGB(^p[0], ^p[1], ^p[2], ^p[3])
		case model == ycck:
			c, m, y := color.YCbCrToRGB(p[0], p[1], p[2])
			p[0], p[1], p[2] = color.CMYKToRGB(c, m, y, ^p[3])
		}
		p[3] = 0xFF
	}
	return out
}

// plane turns blocks into n×n samples each. An n-point inverse transform of a
// block's lowest frequencies is that block, scaled down.
func (c *component) plane(blocks image.Rectangle, n int) *image.Gray {
	var basis [8][8]float32 // by frequency, then position
	for u := range n {
		for x := range n {
			basis[u][x] = float32(math.Cos(float64((2*x+1)*u)*math.Pi/float64(2*n)) / 2)
			basis[0][x] = math.Sqrt2 / 4
		}
	}
	plane := image.NewGray(image.Rectangle{blocks.Min.Mul(n), blocks.Max.Mul(n)})
	for y := blocks.Min.Y; y < blocks.Max.Y; y++ {
		for x := blocks.Min.X; x < blocks.Max.X; x++ {
			kept, at := c.kept(y*c.blocks.X+x), plane.PixOffset(x*n, y*n)
			if n == 1 {
				plane.Pix[at] = sample(float32(kept[0]) * float32(c.quant[0]) / 8)
			} else {
				inverseDCT(plane.Pix[at:], plane.Stride, kept, c.quant, &basis, n)
			}
		}
	}
	return plane
}

func inverseDCT(out []byte, stride int, kept []int16, quant *[64]uint16, basis *[8][8]float32, n int) {
	var across [8][8]float32 // by vertical frequency, then column
	rows := 0
	for k, coefficient := range kept {
		if v, u := zigzag[k]/8, zigzag[k]%8; coefficient != 0 && u < n && v < n {
			weight := float32(coefficient) * float32(quant[k])
			for x, b := range basis[u][:n] {
				across[v][x] += weight * b
			}
			rows = max(rows, v+1)
		}
	}
	for y := range n {
		for x := range n {
			var sum float32
			for v := range rows {
				sum += across[v][x] * basis[v][y]
			}
			out[y*stride+x] = sample(sum)
		}
	}
}

func sample(v float32) byte { return byte(min(max(int32(v+128.5), 0), 255)) }
