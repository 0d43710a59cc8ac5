package look

import (
	"iter"
	"math"
)

const (
	// waves is the number of cosines along each side, from the flat one up.
	waves = 11
	// shapeSize counts the pairs of them that are kept: the coarser half, less the flat pair.
	shapeSize = waves*(waves+1)/2 - 1
	// gain fits the root of any amplitude in a byte. Roots keep faint waves.
	gain = 10
)

// Shape is a picture's brightness, blurred, as the amplitudes of cosines. Unlike
// a few pixels, those can be read at any point, and so compared after any crop.
type Shape [shapeSize]byte

// amplitudes is a Shape decoded, by the half-waves down and then across.
type amplitudes [waves][waves]float32

// pairs yields the half-waves down and across of each byte of a shape.
func pairs() iter.Seq2[int, int] {
	return func(yield func(down, across int) bool) {
		for down := range waves {
			for across := range waves - down {
				if down+across > 0 && !yield(down, across) {
					return
				}
			}
		}
	}
}

// finest is the number of steps along a side at which the waves are tabled.
const finest = 512

var waveTable = func() (table [finest + 1][waves]float32) {
	for step := range table {
		for wave := range waves {
			table[step][wave] = float32(math.Cos(math.Pi * float64(wave*step) / finest))
		}
	}
	return table
}()

// cosines returns the value of each wave at a share of the way along a side.
func cosines(at float64) *[waves]float32 { return &waveTable[int(at*finest+0.5)] }

func shapeOf(p *plane) Shape {
	at := func(pixel int) *[waves]float32 { return cosines((float64(pixel) + 0.5) / planeSide) }
	var rows [planeSide][waves]float64
	for i, v := range p {
		for across, c := range at(i % planeSide) {
			rows[i/planeSide][across] += v * float64(c)
		}
	}
	s := make([]byte, 0, shapeSize)
	for down, across := range pairs() {
		sum := 0.0
		for y := range rows {
			sum += rows[y][across] * float64(at(y)[down])
		}
		amplitude := sum / float64(len(p)) * float64(min(down+1, 2)*min(across+1, 2))
		root := math.Copysign(min(gain*math.Sqrt(math.Abs(amplitude)), math.MaxInt8), amplitude)
		s = append(s, byte(int8(math.Round(root))))
	}
	return Shape(s)
}

// decode fades the finest waves, which the same picture at another scale lacks.
func (s *Shape) decode() (a amplitudes) {
	i := 0
	for down, across := range pairs() {
		root, fineness := float32(int8(s[i]))/gain, float32(down+across)/waves
		a[down][across] = root * max(root, -root) * (1 - fineness*fineness)
		i++
	}
	return a
}

// turned returns the amplitudes of the picture turned a quarter clockwise.
func (a *amplitudes) turned() (t amplitudes) {
	for down, across := range pairs() {
		t[down][across] = a[across][down] * float32(1-2*(across%2))
	}
	return t
}
