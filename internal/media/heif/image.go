package heif

import (
	"image"
	"math"
	"slices"

	"hyraxtube/internal/media"
)

// Image is a picture in a HEIF file. To show it, lay out its tiles, cut out
// Crop, and turn the result by Orientation.
type Image struct {
	// Tiles are in rows of Columns. A picture that is no grid has one.
	Tiles   []Tile
	Columns int
	// TileSize is the width and height of every tile.
	TileSize image.Point
	Crop     image.Rectangle
	// Orientation is the irot and imir turns as one EXIF turn, 1 to 8. The
	// Orientation tag in the file's Exif repeats it, and must not be applied too.
	Orientation int
	// ICC is the colour profile, if there is one.
	ICC []byte
	// Colour is the nclx colour description, if there is one.
	Colour *Colour
}

// Tile is one coded picture.
type Tile struct {
	Codec  string // the item's type: "hvc1" for HEVC
	config []byte // the content of its hvcC box
	data   location
}

// Colour holds the code points of ITU-T H.273.
type Colour struct {
	Primaries, Transfer, Matrix int
	FullRange                   bool
}

// Size returns the width and height as displayed.
func (im Image) Size() (width, height int) {
	if im.Orientation >= 5 {
		return im.Crop.Dy(), im.Crop.Dx()
	}
	return im.Crop.Dx(), im.Crop.Dy()
}

// A turn is the matrix that takes a stored direction to a displayed one.
type turn struct{ xx, xy, yx, yy int }

// exifTurns are the turns that EXIF numbers from 1.
var exifTurns = []turn{
	{1, 0, 0, 1}, {-1, 0, 0, 1}, {-1, 0, 0, -1}, {1, 0, 0, -1},
	{0, 1, 1, 0}, {0, -1, 1, 0}, {0, -1, -1, 0}, {0, 1, -1, 0},
}

func (m *meta) image(id uint64) (Image, error) {
	it := m.item(id)
	im := Image{Columns: 1}
	tiles := []uint64{id}
	size := m.size(it)
	if it.kind == "grid" {
		b, err := it.data.bytes(maxMeta)
		if err != nil {
			return Image{}, err
		}
		c := cursor{rest: b}
		c.uint(1) // version
		wide, rows := c.uint(1)&1 != 0, int(c.uint(1))+1
		im.Columns = int(c.uint(1)) + 1
		size = image.Pt(int(c.wide(wide)), int(c.wide(wide)))
		if tiles = it.refs["dimg"]; c.short || len(tiles) != rows*im.Columns {
			return Image{}, errDamaged
		}
	}
	for _, id := range tiles {
		tile := m.item(id)
		im.Tiles = append(im.Tiles, Tile{tile.kind, m.property(tile, "hvcC"), tile.data})
	}
	im.TileSize = m.size(m.item(tiles[0]))
	im.Crop.Max = size
	if size.X <= 0 || size.Y <= 0 || size.X > im.TileSize.X*im.Columns || size.Y > im.TileSize.Y*(len(tiles)/im.Columns) {
		return Image{}, errDamaged
	}
	if it.kind == "grid" {
		im.describe(m.propertiesOf(m.item(tiles[0]))) // some writers give colour to the tiles alone
	}
	im.describe(m.propertiesOf(it))
	if im.transform(m.propertiesOf(it)); im.Crop.Empty() {
		return Image{}, errDamaged
	}
	return im, nil
}

func (m *meta) propertiesOf(it *item) (all []property) {
	for _, n := range it.properties {
		if n >= 1 && n <= uint64(len(m.properties)) {
			all = append(all, m.properties[n-1])
		}
	}
	return all
}

func (m *meta) property(it *item, kind string) []byte {
	for _, p := range m.propertiesOf(it) {
		if p.kind == kind {
			return p.content
		}
	}
	return nil
}

func (m *meta) size(it *item) image.Point {
	c := cursor{rest: m.property(it, "ispe")}
	c.fullBox()
	return image.Pt(int(min(c.uint(4), media.MaxPixels)), int(min(c.uint(4), media.MaxPixels)))
}

// describe takes the colour from the properties.
func (im *Image) describe(properties []property) {
	for _, p := range properties {
		if p.kind != "colr" {
			continue
		}
		switch c := (cursor{rest: p.content}); string(c.take(4)) {
		case "prof", "rICC":
			im.ICC = c.rest
		case "nclx":
			im.Colour = &Colour{int(c.uint(2)), int(c.uint(2)), int(c.uint(2)), c.uint(1)&0x80 != 0}
		}
	}
}

// transform folds the crops and turns, in their order, into one of each.
func (im *Image) transform(properties []property) {
	t := exifTurns[0]
	for _, p := range properties {
		switch c := (&cursor{rest: p.content}); p.kind {
		case "irot": // quarter turns anticlockwise
			for range c.uint(1) & 3 {
				t = turn{t.yx, t.yy, -t.xx, -t.xy}
			}
		case "imir":
			if c.uint(1)&1 == 0 { // top for bottom
				t.yx, t.yy = -t.yx, -t.yy
			} else {
				t.xx, t.xy = -t.xx, -t.xy
			}
		case "clap":
			im.Crop = aperture(c, im.Crop, t)
		}
	}
	im.Orientation = slices.Index(exifTurns, t) + 1
}

// aperture cuts r to a clap box, whose size and offset from the centre are
// those of the picture after turn t.
func aperture(clap *cursor, r image.Rectangle, t turn) image.Rectangle {
	var v [4]float64
	for i := range v {
		n, d := int32(clap.uint(4)), clap.uint(4)
		if d == 0 {
			return r
		}
		v[i] = float64(n) / float64(d)
	}
	w, h := v[0], v[1]
	if t.xx == 0 {
		w, h = h, w
	}
	x := float64(r.Min.X+r.Max.X)/2 + float64(t.xx)*v[2] + float64(t.yx)*v[3]
	y := float64(r.Min.Y+r.Max.Y)/2 + float64(t.xy)*v[2] + float64(t.yy)*v[3]
	corner := image.Pt(int(x-w/2), int(y-h/2))
	return r.Intersect(image.Rectangle{corner, corner.Add(image.Pt(int(math.Round(w)), int(math.Round(h))))})
}
