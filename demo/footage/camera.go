package footage

import (
	"hash/fnv"
	"image"
	"image/color"
	"image/draw"
	"io"
	"math"
	"math/rand/v2"
	"time"
)

// Camera is a guest's way of filming.
type Camera struct {
	Seat     Seat
	Portrait bool
	Span     float64       // the metres of pitch along the picture's longer side
	Shake    float64       // in m/s², on average, while nothing exciting happens
	Ahead    time.Duration // how wrong its clock is, in whole seconds
}

// random returns numbers that are the take's own, and the same each time.
func (t Take) random() *rand.Rand {
	seat := fnv.New64()
	_, _ = io.WriteString(seat, t.Seat.String()) // a hash takes any bytes
	return rand.New(rand.NewPCG(t.Play.seed, seat.Sum64()))
}

// lens projects the stadium onto a plane whose origin is straight ahead.
type lens struct {
	eye, ahead, right, down vec
	focal                   float64 // in pixels
}

// project returns where a place falls on the plane, and the pixels to a metre there.
func (l lens) project(place vec) (at vec, scale float64) {
	ray := place.minus(l.eye)
	scale = l.focal / ray.dot(l.ahead)
	return vec{x: ray.dot(l.right) * scale, y: ray.dot(l.down) * scale}, scale
}

// film draws a take's frames. Tracing the stadium is slow, so it is done once,
// and the camera pans and shakes by sliding a window over that backdrop.
type film struct {
	take     Take
	lens     lens
	size     image.Point
	corners  []image.Point // the top left of each frame's window
	backdrop *image.RGBA
	picture  *image.RGBA
}

func (t Take) shoot(long, short int) *film {
	f := &film{take: t, size: image.Pt(long, short)}
	if t.Portrait {
		f.size = image.Pt(short, long)
	}
	eye := t.Seat.eye()
	aim := t.Play.action(float64(t.From+t.To) / 2).minus(eye)
	right := aim.cross(vec{z: 1}).unit()
	f.lens = lens{eye, aim.unit(), right, aim.unit().cross(right), float64(long) * aim.length() / t.Span}

	var seen image.Rectangle
	hand := t.hand()
	for i := range max(1, (t.To-t.From)*frameRate) {
		centre, _ := f.lens.project(t.Play.action(f.second(i)))
		centre = centre.plus(hand.sway(f.second(i)).times(float64(long)))
		corner := image.Pt(int(math.Round(centre.x))-f.size.X/2, int(math.Round(centre.y))-f.size.Y*3/5)
		f.corners = append(f.corners, corner)
		seen = seen.Union(image.Rectangle{corner, corner.Add(f.size)})
	}
	f.backdrop, f.picture = f.lens.trace(seen), image.NewRGBA(image.Rectangle{Max: f.size})
	f.lens.paint(f.backdrop, goals())
	return f
}

func (f *film) second(frame int) float64 { return float64(f.take.From) + float64(frame)/frameRate }

// frame returns a picture that the next call draws over.
func (f *film) frame(i int) *image.RGBA {
	f.picture.Rect = image.Rectangle{f.corners[i], f.corners[i].Add(f.size)}
	draw.Draw(f.picture, f.picture.Rect, f.backdrop, f.corners[i], draw.Src)
	f.lens.paint(f.picture, f.take.Play.figures(f.second(i), f.lens.eye))
	return f.picture
}

// trace draws part of the plane, with two rays to a pixel to soften the edges.
func (l lens) trace(part image.Rectangle) *image.RGBA {
	see := func(x, y float64) color.RGBA {
		return stadium(l.eye, l.ahead.times(l.focal).plus(l.right.times(x)).plus(l.down.times(y)))
	}
	img := image.NewRGBA(part)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for x := part.Min.X; x < part.Max.X; x++ {
			img.SetRGBA(x, y, mix(see(float64(x)-0.25, float64(y)-0.25), see(float64(x)+0.25, float64(y)+0.25), 0.5))
		}
	}
	return img
}

// stroke is a rod with round ends. Everything on the pitch is made of them.
type stroke struct {
	from, to vec
	radius   float64
	colour   color.RGBA
	opacity  float64
}

func (l lens) paint(img *image.RGBA, strokes []stroke) {
	for _, s := range strokes {
		a, scale := l.project(s.from)
		b, endScale := l.project(s.to)
		if scale <= 0 || endScale <= 0 { // behind the camera
			continue
		}
		radius, rod := s.radius*scale, b.minus(a)
		box := image.Rect(int(a.x), int(a.y), int(b.x), int(b.y)).Inset(-int(radius) - 2).Intersect(img.Rect)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				off := vec{x: float64(x), y: float64(y)}.minus(a)
				off = off.minus(rod.times(clamp(off.dot(rod)/(rod.dot(rod)+1e-9), 0, 1)))
				if cover := min(radius+0.5-off.length(), 1); cover > 0 {
					img.SetRGBA(x, y, mix(img.RGBAAt(x, y), s.colour, cover*s.opacity))
				}
			}
		}
	}
}
