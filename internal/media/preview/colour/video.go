package colour

import "math"

// The code points of ITU-T H.273 that differ visibly from sRGB.
const (
	PrimariesBT2020 = 9
	PrimariesP3     = 12
	TransferPQ      = 16
	TransferHLG     = 18
)

var (
	identity   = matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	fromBT2020 = matrix{{1.6605, -0.5876, -0.0728}, {-0.1246, 1.1329, -0.0083}, {-0.0182, -0.1006, 1.1187}}
	fromP3     = matrix{{1.2249, -0.2249, 0}, {-0.0421, 1.0421, 0}, {-0.0196, -0.0786, 1.0983}}
)

// Brightness in cd/m², from ITU-R BT.2408: a white shirt, and the display that
// HLG is graded for.
const (
	hdrWhite = 203
	hlgPeak  = 1000
)

// FromCodePoints returns the space that H.273 code points name, or nil if it
// is as good as sRGB.
func FromCodePoints(primaries, transfer int) *Space {
	toSRGB := identity
	switch primaries {
	case PrimariesBT2020:
		toSRGB = fromBT2020
	case PrimariesP3:
		toSRGB = fromP3
	}
	switch {
	case transfer == TransferPQ:
		s := newSpace(pqToLinear, toSRGB)
		s.adapt = rollOff
		return s
	case transfer == TransferHLG:
		s := newSpace(hlgToScene, toSRGB)
		s.adapt = func(scene [3]float64) [3]float64 { return rollOff(hlgToDisplay(scene)) }
		return s
	case toSRGB != identity:
		return newSpace(srgbToLinear, toSRGB)
	}
	return nil
}

// The next three functions are those of ITU-R BT.2100.

func pqToLinear(v float64) float64 {
	const m1, m2, c1, c2, c3 = 0.1593017578125, 78.84375, 0.8359375, 18.8515625, 18.6875
	p := math.Pow(v, 1/m2)
	return math.Pow(max(p-c1, 0)/(c2-c3*p), 1/m1) * 10000 / hdrWhite
}

func hlgToScene(v float64) float64 {
	const a, b, c = 0.17883277, 0.28466892, 0.55991073
	if v <= 0.5 {
		return v * v / 3
	}
	return (math.Exp((v-c)/a) + b) / 12
}

func hlgToDisplay(scene [3]float64) [3]float64 {
	luminance := max(0.2126*scene[0]+0.7152*scene[1]+0.0722*scene[2], 0)
	return scale(scene, math.Pow(luminance, 0.2)*hlgPeak/hdrWhite)
}

// rollOff leaves shadows and skin alone, and squeezes everything brighter into
// what remains below white. Scaling the channels together keeps the hue.
func rollOff(light [3]float64) [3]float64 {
	const knee = 0.5
	peak := max(light[0], light[1], light[2])
	if peak <= knee {
		return light
	}
	over := (peak - knee) / (1 - knee)
	return scale(light, (knee+(1-knee)*over/(1+over))/peak)
}

func scale(c [3]float64, by float64) [3]float64 { return [3]float64{c[0] * by, c[1] * by, c[2] * by} }
