// Package colour converts small pictures to sRGB, which is how a browser reads
// a JPEG that has no profile.
package colour

import (
	"image"
	"math"
	"sync"
)

// A matrix takes one set of linear primaries to another.
type matrix [3][3]float64

func (m *matrix) apply(c [3]float64) (out [3]float64) {
	for i := range out {
		out[i] = m[i][0]*c[0] + m[i][1]*c[1] + m[i][2]*c[2]
	}
	return out
}

// Space is a way of coding colour other than sRGB.
type Space struct {
	linear [256]float64 // the light of each sample value, where white is 1
	toSRGB matrix
	// adapt, if set, fits high dynamic range into an ordinary screen's.
	adapt func(light [3]float64) [3]float64
}

// Convert rewrites a picture in s as sRGB. A nil Space is sRGB already.
func (s *Space) Convert(im *image.NRGBA) {
	if s == nil {
		return
	}
	encode := srgbSamples()
	for p := im.Pix; len(p) >= 4; p = p[4:] {
		light := s.toSRGB.apply([3]float64{s.linear[p[0]], s.linear[p[1]], s.linear[p[2]]})
		if s.adapt != nil {
			light = s.adapt(light)
		}
		for i, v := range light {
			p[i] = encode[min(max(int(v*float64(len(encode)-1)+0.5), 0), len(encode)-1)]
		}
	}
}

func newSpace(toLinear func(float64) float64, toSRGB matrix) *Space {
	s := &Space{toSRGB: toSRGB}
	for i := range s.linear {
		s.linear[i] = toLinear(float64(i) / 255)
	}
	return s
}

// srgbSamples returns the sample for each of evenly spaced levels of light.
var srgbSamples = sync.OnceValue(func() *[4096]byte {
	var samples [4096]byte
	for i := range samples {
		v := float64(i) / float64(len(samples)-1)
		if v <= 0.0031308 {
			v *= 12.92
		} else {
			v = 1.055*math.Pow(v, 1/2.4) - 0.055
		}
		samples[i] = byte(v*255 + 0.5)
	}
	return &samples
})

func srgbToLinear(v float64) float64 {
	if v <= 0.04045 {
		return v / 12.92
	}
	return math.Pow((v+0.055)/1.055, 2.4)
}
