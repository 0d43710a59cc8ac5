package preview

import (
	"bytes"
	"encoding/binary"
	"image"
	"os"
	"slices"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/heif/heiftest"
)

func read(t *testing.T, path string) []byte {
	t.Helper()
	b, err := os.ReadFile(path)
	must(t, err)
	return b
}

func TestHEICGrid(t *testing.T) {
	grid := heiftest.Grid{Size: image.Pt(120, 64), TileSize: image.Pt(64, 64), Properties: [][]byte{heiftest.Box("irot", byte(3))}}
	for _, name := range []string{"red", "blue"} {
		mp4 := read(t, generate(t, "a.mp4", "color=s=64x64:c="+name, "-frames:v 1 -c:v libx265 -x265-params info=0"))
		content := func(kind string) []byte {
			at := bytes.LastIndex(mp4, []byte(kind)) - 4
			return mp4[at:][8:binary.BigEndian.Uint32(mp4[at:])]
		}
		grid.Config, grid.Tiles = content("hvcC"), append(grid.Tiles, content("mdat"))
	}
	src, facts := bytes.NewReader(grid.Bytes()), media.Facts{Kind: media.Photo, Format: media.HEIC, Width: 64, Height: 120}
	if im := look(t, src, facts); !near(im.At(30, 20), [3]int{255, 0, 0}) || !near(im.At(30, 100), [3]int{0, 0, 255}) {
		t.Errorf("%v over %v, want red over blue", im.At(30, 20), im.At(30, 100))
	}
	if r, err := Rate(t.Context(), src, facts); !r.Rated() || r.Quality > 10 {
		t.Errorf("a featureless picture is rated %v, %v", r, err)
	}
}

func TestThumbnailStandsIn(t *testing.T) {
	photo := read(t, generate(t, "a.jpg", "color=black:s=800x450", "-frames:v 1"))
	for size, level := range map[string]int{"512x288": 255, "160x90": 0, "512x384": 0} {
		thumbnail := read(t, generate(t, "t.jpg", "color=white:s="+size, "-frames:v 1"))
		facts := media.Facts{Kind: media.Photo, Format: media.JPEG, Width: 800, Height: 450}
		facts.Layout.Thumbnail = media.Extent{Offset: int64(len(photo)), Size: int64(len(thumbnail))}
		if got := look(t, bytes.NewReader(slices.Concat(photo, thumbnail)), facts).At(9, 9); !near(got, [3]int{level, level, level}) {
			t.Errorf("with a %s thumbnail: %v", size, got)
		}
	}
}
