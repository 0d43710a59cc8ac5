package mediatest

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
	"slices"
	"testing"
)

// Scene draws a picture that is unlike that of any other seed, and the same at
// any size. It is patches of a few related colours, small over large, which
// gives it much the same spread of detail as a photograph.
func Scene(seed uint64, width, height int) *image.RGBA {
	r := rand.New(rand.NewPCG(seed, 1))
	im := image.NewRGBA(image.Rect(0, 0, width, height))
	vary := func(v, by float64) float64 { return min(max(v+by*r.NormFloat64(), 0), 255) }
	light, blue, red := vary(120, 25), vary(122, 6), vary(133, 6)
	for i := range 150 {
		cx, cy, reach := r.Float64(), r.Float64(), 1/(1+float64(i)/4)
		at := func(x, y float64) image.Point { return image.Pt(int(x*float64(width)), int(y*float64(height))) }
		w, h := reach*(0.3+r.Float64()), reach*(0.3+r.Float64())
		patch := image.Rectangle{at(cx-w, cy-h), at(cx+w, cy+h)}
		if i == 0 {
			patch = im.Rect
		}
		paint := color.YCbCr{Y: uint8(vary(light+50*(0.5-cy), 45)), Cb: uint8(vary(blue, 9)), Cr: uint8(vary(red, 9))}
		draw.Draw(im, patch, image.NewUniform(paint), image.Point{}, draw.Src)
	}
	return im
}

// JPEG encodes a picture, with EXIF tags if there are any.
func JPEG(t testing.TB, im image.Image, quality int, tags EXIF) []byte {
	t.Helper()
	var picture bytes.Buffer
	if err := jpeg.Encode(&picture, im, &jpeg.Options{Quality: quality}); err != nil {
		t.Fatal(err)
	}
	if tags == nil {
		return picture.Bytes()
	}
	exif := append([]byte("Exif\x00\x00"), tags.Bytes()...)
	header := binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe1"), uint16(2+len(exif)))
	return slices.Concat(header, exif, picture.Bytes()[2:])
}
