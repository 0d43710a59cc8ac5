package footage

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// The stadium's measures, in metres. The first five are from the centre spot.
const (
	goalLine, touchLine   = 52.5, 34.0
	endBoards, sideBoards = 59.0, 39.0
	goalPost              = 3.66
	crossbar              = 2.44
	boardHeight           = 1.1
	rowDepth, seatWidth   = 0.9, 0.6
	rake                  = 0.6 // how much a stand rises in a metre
	rows                  = 26
	visitorsFrom          = 25 // the Blues' supporters sit east of this
)

var (
	white = rgb(0xf4f4ee)
	black = rgb(0x1c1c20)
	red   = rgb(0xd8262c)
	blue  = rgb(0x1f5fd6)
	skins = []color.RGBA{rgb(0xf0c4a0), rgb(0xd9a070), rgb(0x9a6238), rgb(0x5e3a22)}
	coats = []color.RGBA{white, black, rgb(0x3a3f4a), rgb(0x6b6f76), rgb(0x2b3550), rgb(0xc9a24a)}
)

func rgb(v uint32) color.RGBA { return color.RGBA{uint8(v >> 16), uint8(v >> 8), uint8(v), 255} }

// mix returns the colour a share of the way from a to b.
func mix(a, b color.RGBA, share float64) color.RGBA {
	part := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.RGBA{part(a.R, b.R), part(a.G, b.G), part(a.B, b.B), 255}
}

// speckle returns a number that is fixed for a square of a grid, and unrelated
// to its neighbours'.
func speckle(x, y float64) int {
	h := uint32(int32(math.Floor(x)))*0x9e3779b1 ^ uint32(int32(math.Floor(y)))*0x85ebca6b
	return int((h ^ h>>15) * 0x2c1b3c6d >> 12)
}

// stadium returns the colour that an eye sees along a ray, with the pitch empty.
func stadium(eye, ray vec) color.RGBA {
	// How far the ray goes before it passes the boards that it is heading for.
	toEnd := (math.Copysign(endBoards, ray.x) - eye.x) / ray.x
	toSide := (math.Copysign(sideBoards, ray.y) - eye.y) / ray.y
	switch at := eye.plus(ray.times(min(toEnd, toSide))); {
	case at.z < 0:
		return pitch(eye.plus(ray.times(-eye.z / ray.z)))
	case at.z < boardHeight && toEnd < toSide:
		return board(-at.y*math.Copysign(1, ray.x), at.z)
	case at.z < boardHeight:
		return board(at.x*math.Copysign(1, ray.y), at.z)
	}

	// And how far before it meets the slope behind them.
	slope := func(toBoards, outward float64) float64 {
		above, closing := eye.z+ray.z*toBoards-boardHeight, rake*math.Abs(outward)-ray.z
		if closing <= 0 {
			return math.MaxFloat32
		}
		return toBoards + above/closing
	}
	toEnd, toSide = slope(toEnd, ray.x), slope(toSide, ray.y)
	at := eye.plus(ray.times(min(toEnd, toSide)))
	row := (at.z - boardHeight) / (rake * rowDepth)
	switch {
	case row > rows+5:
		return mix(rgb(0xd5e4f0), rgb(0x5b97dc), clamp(ray.unit().z*2.5, 0, 1))
	case row > rows:
		return mix(black, rgb(0x8b929c), ease(row-rows-3))
	case toEnd < toSide:
		return crowd(at.y, row, at.x > 0)
	}
	return crowd(at.x, row, at.x > visitorsFrom)
}

func pitch(at vec) color.RGBA {
	const lineWidth = 0.22
	if marked(math.Abs(at.x), math.Abs(at.y), lineWidth) {
		return white
	}
	return mix(mown(at.x), rgb(0x27582a), float64(speckle(at.x*4, at.y*4)%16+speckle(at.x*0.8, at.y*0.8)%6)/110)
}

// mown returns the colour of the mower's stripe.
func mown(x float64) color.RGBA {
	if int(math.Floor(x/(goalLine/9)))&1 == 0 {
		return rgb(0x51a84c)
	}
	return rgb(0x3f9440)
}

// marked reports whether a place in one quarter of the pitch is on a line.
func marked(x, y, lineWidth float64) bool {
	const radius = 9.15
	halfWidth := lineWidth / 2
	on := func(distance float64) bool { return math.Abs(distance) < halfWidth }
	out := goalLine - x
	if out < -halfWidth || y > touchLine+halfWidth {
		return false
	}
	toCentre, toSpot := math.Sqrt(x*x+y*y), math.Sqrt((out-11)*(out-11)+y*y)
	return on(x) || on(out) || on(y-touchLine) ||
		on(max(out-16.5, y-20.16)) || on(max(out-5.5, y-9.16)) ||
		on(toCentre-radius) || on(toSpot-radius) && out > 16.5 || on(toSpot/2)
}

var advert = func() *image.Alpha {
	img := image.NewAlpha(image.Rect(0, 0, 91, 13))
	(&font.Drawer{Dst: img, Src: image.Opaque, Face: basicfont.Face7x13, Dot: fixed.P(14, 11)}).DrawString("HYRAXTUBE")
	return img
}()

func board(along, height float64) color.RGBA {
	const length = 11
	panel, across := math.Modf(along/length + 100)
	ink, paper := white, rgb(0x14305e)
	if int(panel)%2 == 0 {
		ink, paper = black, rgb(0xf2b632)
	}
	size := advert.Rect.Size()
	if advert.AlphaAt(int(across*float64(size.X)), int((1-height/boardHeight)*float64(size.Y))).A > 0 {
		return ink
	}
	return paper
}

func crowd(along, row float64, visitors bool) color.RGBA {
	_, up := math.Modf(row)
	seat, across := math.Modf(along/seatWidth + 1000)
	who := speckle(seat, row)
	across = math.Abs(across - 0.4 - float64(who>>12%5)*0.05)
	c := rgb(0x2a2c33)
	switch {
	case int(seat)%24 < 2: // the steps
		c = mix(rgb(0x74777d), rgb(0xa5a7aa), up)
	case who%11 == 0: // an empty seat
	case up > 0.58 && across < 0.19:
		c = skins[who>>4%len(skins)]
	case up > 0.58 || across > 0.4:
	case who>>8%5 < 3:
		c = coats[who>>11%len(coats)]
	case visitors:
		c = blue
	default:
		c = red
	}
	return mix(c, black, 0.1+0.4*row/rows) // the roof's shade
}

// goals returns the frames and nets of both goals.
func goals() (strokes []stroke) {
	const depth, mesh = 2, goalPost / 8
	for _, end := range []float64{-1, 1} {
		line := func(x1, y1, z1, x2, y2, z2, radius float64) {
			strokes = append(strokes, stroke{vec{end * (goalLine + x1), y1, z1}, vec{end * (goalLine + x2), y2, z2}, radius, white, 1})
		}
		for y := -goalPost; y < goalPost+mesh/2; y += mesh {
			line(0, y, crossbar, depth, y, crossbar, 0.01)
			line(depth, y, crossbar, depth, y, 0, 0.01)
		}
		for z := crossbar; z > 0; z -= mesh {
			line(depth, -goalPost, z, depth, goalPost, z, 0.01)
			line(0, -goalPost, z, depth, -goalPost, z, 0.01)
			line(0, goalPost, z, depth, goalPost, z, 0.01)
		}
		line(0, -goalPost, 0, 0, -goalPost, crossbar, 0.08)
		line(0, goalPost, 0, 0, goalPost, crossbar, 0.08)
		line(0, -goalPost, crossbar, 0, goalPost, crossbar, 0.08)
	}
	return strokes
}
