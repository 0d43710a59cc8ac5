package mediatest

import (
	"cmp"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"maps"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hyraxtube/internal/media"
)

// Photo describes a JPEG test pattern with EXIF. The zero Photo is 320 by 240,
// with no time or place. Equal Photos give equal bytes, and Photos of
// different names different ones. It needs no outside program.
type Photo struct {
	Name          string
	Start         time.Time // written with its offset from UTC
	Place         *media.Point
	Device        string
	Width, Height int // as stored, before Orientation turns the picture
	Orientation   int
	LiveID        string
}

// Write makes the photo in a temporary folder and returns its path.
func (p Photo) Write(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), cmp.Or(p.Name, "photo.jpg"))
	if err := os.WriteFile(path, p.Bytes(t), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Bytes returns the photo's file.
func (p Photo) Bytes(t testing.TB) []byte {
	t.Helper()
	img := image.NewRGBA(image.Rect(0, 0, cmp.Or(p.Width, 320), cmp.Or(p.Height, 240)))
	tint := uint8(crc32.ChecksumIEEE([]byte(p.Name)))
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			img.SetRGBA(x, y, color.RGBA{R: uint8(x), G: uint8(64 + 128*((x/16+y/16)%2)), B: tint, A: 255})
		}
	}
	return JPEG(t, img, jpeg.DefaultQuality, p.EXIF())
}

// EXIF returns the photo's tags.
func (p Photo) EXIF() EXIF {
	root := EXIF{0x010e: cmp.Or(p.Name, "photo"), 0x0112: uint16(cmp.Or(p.Orientation, 1))}
	if p.Device != "" {
		root[0x0110] = p.Device
	}
	if !p.Start.IsZero() {
		root[0x8769] = EXIF{
			0x9003: p.Start.Format("2006:01:02 15:04:05"),
			0x9011: p.Start.Format("-07:00"),
			0x9291: p.Start.Format(".000")[1:],
		}
	}
	if p.LiveID != "" {
		exif, _ := root[0x8769].(EXIF)
		root[0x8769] = EXIF{0x927c: EXIF{0x11: p.LiveID}.appendTo([]byte("Apple iOS\x00\x00\x01MM"))}
		maps.Copy(root[0x8769].(EXIF), exif)
	}
	if p.Place != nil {
		gps := EXIF{}
		gps[1], gps[2] = angle(p.Place.Lat, "N", "S")
		gps[3], gps[4] = angle(p.Place.Lon, "E", "W")
		root[0x8825] = gps
	}
	return root
}

func angle(degrees float64, positive, negative string) (string, Rationals) {
	value := Rationals{uint32(math.Round(math.Abs(degrees) * 1e7)), 1e7, 0, 1, 0, 1}
	if degrees < 0 {
		return negative, value
	}
	return positive, value
}
