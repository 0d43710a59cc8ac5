package heif

import (
	"bytes"
	"errors"
	"image"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/heif/heiftest"
)

func grid(properties ...[]byte) []byte {
	tile := []byte{0, 0, 0, 2, 'h', 'i'}
	return heiftest.Grid{
		Size: image.Pt(100, 60), TileSize: image.Pt(64, 64), Tiles: [][]byte{tile, tile}, Properties: properties,
		Config: append(make([]byte, 21), 3, 1, 32, 0, 1, 0, 3, 'v', 'p', 's'), Exif: []byte("MM\x00*"),
	}.Bytes()
}

func TestTransforms(t *testing.T) {
	rot := func(n byte) []byte { return heiftest.Box("irot", n) }
	mir := func(n byte) []byte { return heiftest.Box("imir", n) }
	clap := heiftest.Box("clap", []int32{40, 1, 20, 1, -10, 1, 0, 1})
	whole := image.Rect(0, 0, 100, 60)
	for i, c := range []struct {
		properties  [][]byte
		orientation int
		crop        image.Rectangle
	}{
		{nil, 1, whole},
		{[][]byte{mir(1)}, 2, whole},
		{[][]byte{rot(2)}, 3, whole},
		{[][]byte{mir(0)}, 4, whole},
		{[][]byte{rot(1), mir(0)}, 5, whole},
		{[][]byte{rot(3)}, 6, whole},
		{[][]byte{mir(0), rot(1)}, 7, whole},
		{[][]byte{clap, rot(1)}, 8, image.Rect(20, 20, 60, 40)},
		{[][]byte{rot(1), clap}, 8, image.Rect(40, 0, 60, 40)},
	} {
		f, err := Read(bytes.NewReader(grid(c.properties...)))
		if err != nil {
			t.Fatal(err)
		}
		if p := f.Primary; p.Orientation != c.orientation || p.Crop != c.crop {
			t.Errorf("case %d: orientation %d, crop %v", i, p.Orientation, p.Crop)
		}
	}
}

func TestContents(t *testing.T) {
	f, err := Read(bytes.NewReader(grid()))
	if err != nil || f.CutOff {
		t.Fatal(f, err)
	}
	if exif, err := f.Exif(); string(exif) != "MM\x00*" {
		t.Errorf("Exif is %q, %v", exif, err)
	}
	if stream, err := f.Primary.Tiles[1].HEVC(); string(stream) != "\x00\x00\x00\x01vps\x00\x00\x00\x01hi" {
		t.Errorf("the tile is %q, %v", stream, err)
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	file := grid()
	for n := range file {
		if f, err := Read(bytes.NewReader(file[:n])); !errors.Is(err, media.ErrUnreadable) && (err != nil || !f.CutOff) {
			t.Errorf("%d bytes: %v", n, err)
		}
	}
}

func TestDamageIsUnreadable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		file := grid(heiftest.Box("clap", []int32{40, 1, 20, 1, 0, 1, 0, 1}))
		for range 3 {
			file[rapid.IntRange(0, len(file)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "to")
		}
		f, err := Read(bytes.NewReader(file))
		if err == nil {
			_, err = f.Primary.Tiles[0].HEVC()
		}
		if err != nil && !errors.Is(err, media.ErrUnreadable) {
			t.Fatal(err)
		}
	})
}
