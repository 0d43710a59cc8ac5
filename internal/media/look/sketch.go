package look

import (
	"encoding/binary"
	"image"
	"math"
)

const (
	sketchSize = 32
	maxValue   = 127 // the spare bit of each byte lets eight be subtracted at once
)

// Sketch is 32 values, eight to a word. The first two words hold the spread of
// brightness and colour, and the amount of detail, which turning a picture does
// not change. The others hold four values each, in clockwise order, of
// brightness, blueness and redness by corner and of detail by direction.
type Sketch [sketchSize / 8]uint64

// The steps of a Sketch's values to one level of 256, or for detail to its root.
const (
	lumaScale      = 0.45
	chromaScale    = 1.2
	detailScale    = 12
	directionScale = 60 // to the whole of the detail
)

func sketchOf(y, cb, cr *plane) Sketch {
	values := make([]byte, 0, sketchSize)
	add := func(zero, scale float64, more ...float64) {
		for _, v := range more {
			values = append(values, byte(min(max(64+(v-zero)*scale, 0), maxValue)))
		}
	}
	corners := func(p *plane) []float64 {
		c := p.cells(2)
		return []float64{c[0], c[1], c[3], c[2]}
	}
	across, falling := y.change(image.Pt(1, 0)), y.change(image.Pt(1, 1))
	down, rising := y.change(image.Pt(0, 1)), y.change(image.Pt(-1, 1))
	fine, coarse := across+down, y.change(image.Pt(4, 0))+y.change(image.Pt(0, 4))

	add(128, lumaScale, y.bands(6)...)
	add(5, detailScale, math.Sqrt(fine), math.Sqrt(coarse))
	add(128, chromaScale, cb.bands(4)...)
	add(128, chromaScale, cr.bands(4)...)
	add(128, lumaScale, corners(y)...)
	add(128, chromaScale, corners(cb)...)
	add(128, chromaScale, corners(cr)...)
	// The 1 keeps a flat picture's directions from being those of its noise.
	straight, slanting := (across-down)/(fine+1), (falling-rising)/(falling+rising+1)
	add(0, directionScale, straight, -straight, slanting, -slanting)
	return pack([sketchSize]byte(values))
}

func pack(values [sketchSize]byte) (s Sketch) {
	for i := range s {
		s[i] = binary.LittleEndian.Uint64(values[8*i:])
	}
	return s
}

func (s *Sketch) values() (values [sketchSize]byte) {
	for i, word := range s {
		binary.LittleEndian.PutUint64(values[8*i:], word)
	}
	return values
}

// turned returns the sketch of the picture turned a quarter clockwise.
func (s *Sketch) turned() Sketch {
	v := s.values()
	for _, c := range [][]byte{v[16:20], v[20:24], v[24:28]} {
		c[0], c[1], c[2], c[3] = c[3], c[0], c[1], c[2]
	}
	v[28], v[29], v[30], v[31] = v[29], v[28], v[31], v[30]
	return pack(v)
}

// Distance is the sum of the differences between two sketches' values.
func (s *Sketch) Distance(t *Sketch) int { return s.spreadFrom(t) + s.layoutFrom(t) }

func (s *Sketch) spreadFrom(t *Sketch) int { return total(apart(s[0], t[0]) + apart(s[1], t[1])) }
func (s *Sketch) layoutFrom(t *Sketch) int { return total(apart(s[2], t[2]) + apart(s[3], t[3])) }

// apart returns, in each byte, how far apart that byte of a and of b are.
func apart(a, b uint64) uint64 {
	const high = 0x8080808080808080
	d := (a | high) - b     // 128 more than the difference
	under := ^d & high >> 7 // 1 where that is negative
	return (d ^ high ^ under*0xFF) + under
}

// total adds up a word's bytes.
func total(word uint64) int {
	const even = 0x00FF00FF00FF00FF
	return int((word&even + word>>8&even) * 0x0001000100010001 >> 48)
}
