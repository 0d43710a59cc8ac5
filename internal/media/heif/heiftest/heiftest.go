// Package heiftest writes small HEIF files for tests.
package heiftest

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"
)

// Grid describes a file whose picture is one row of tiles.
type Grid struct {
	Size, TileSize image.Point
	Config         []byte   // the content of the tiles' hvcC box
	Tiles          [][]byte // their coded data
	Properties     [][]byte // more boxes for the picture, such as irot
	Exif           []byte   // from the TIFF header on
}

// Box returns a box of fields, each a fixed-size number or a slice of them.
func Box(kind string, fields ...any) []byte {
	b := append(make([]byte, 4), kind...)
	for _, field := range fields {
		var err error
		if b, err = binary.Append(b, binary.BigEndian, field); err != nil {
			panic(err)
		}
	}
	binary.BigEndian.PutUint32(b, uint32(len(b)))
	return b
}

// Bytes returns the file. Its last tile comes last.
func (g Grid) Bytes() []byte {
	const v0, v2 = uint32(0), uint32(2 << 24) // headers of full boxes
	layout := Box("", []byte{0, 0, 0, byte(len(g.Tiles) - 1)}, uint16(g.Size.X), uint16(g.Size.Y))[4:]
	data := append([][]byte{layout, append([]byte("\x00\x00\x00\x06Exif\x00\x00"), g.Exif...)}, g.Tiles...)
	kinds := append([]string{"grid", "Exif"}, slices.Repeat([]string{"hvc1"}, len(g.Tiles))...)
	head := func(at int) []byte {
		var infos, locations, uses []byte
		var tiles []uint16
		for i, kind := range kinds {
			id := uint16(i + 1)
			infos = append(infos, Box("infe", v2, id, uint16(0), []byte(kind+"\x00"))...)
			locations = append(locations, Box("", id, []uint16{0, 1}, uint32(at), uint32(len(data[i])))[4:]...)
			if at += len(data[i]); kind == "hvc1" {
				tiles, uses = append(tiles, id), append(uses, 0, byte(id), 2, 1, 0x82)
			}
		}
		uses = append(uses, 0, 1, byte(len(g.Properties)))
		for i := range g.Properties {
			uses = append(uses, byte(3+i))
		}
		return append(Box("ftyp", []byte("heic\x00\x00\x00\x00mif1heic")), Box("meta", v0,
			Box("pitm", v0, uint16(1)),
			Box("iinf", v0, uint16(len(kinds)), infos),
			Box("iloc", v0, uint16(0x4400), uint16(len(kinds)), locations),
			Box("iref", v0, Box("dimg", uint16(1), uint16(len(tiles)), tiles)),
			Box("iprp",
				Box("ipco", Box("ispe", v0, uint32(g.TileSize.X), uint32(g.TileSize.Y)), Box("hvcC", g.Config), bytes.Join(g.Properties, nil)),
				Box("ipma", v0, uint32(len(tiles)+1), uses)))...)
	}
	return append(head(len(head(0))+8), Box("mdat", bytes.Join(data, nil))...)
}
