// Package heif reads the meta box of a HEIF file (ISO/IEC 23008-12): how its
// picture is laid out, and where its tiles, thumbnail, Exif and XMP lie. It
// decodes no pixels.
package heif

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"hyraxtube/internal/media"
)

// Limits on what is held in memory. A phone's meta box is a few kilobytes.
const (
	maxMeta     = 1 << 20
	maxMetadata = 4 << 20 // an Exif or XMP item
	maxTopBoxes = 64      // boxes that may come before the meta box
)

var errDamaged = media.Errorf(media.ErrUnreadable, "the HEIF file's index is damaged")

// File is the index of a HEIF file.
type File struct {
	// Primary is the picture that a viewer shows.
	Primary Image
	// Thumbnails are smaller versions of it.
	Thumbnails []Image
	// CutOff reports that some of the primary picture lies past the end of the file.
	CutOff bool

	exif, xmp location
}

// Read reads the index of src. A damaged one is a media.ErrUnreadable; any
// other error is src's own.
func Read(src media.Source) (*File, error) {
	box, err := findMeta(src)
	if err != nil {
		return nil, err
	}
	m, err := parseMeta(src, box)
	if err != nil {
		return nil, err
	}
	f := new(File)
	if f.Primary, err = m.image(m.primary); err != nil {
		return nil, err
	}
	f.CutOff = slices.ContainsFunc(f.Primary.Tiles, func(t Tile) bool { return t.data.cutOff() })
	for _, id := range m.order {
		switch it := m.items[id]; {
		case slices.Contains(it.refs["thmb"], m.primary):
			// A thumbnail is only a short cut, so a damaged one is left out.
			if thumb, err := m.image(id); err == nil {
				f.Thumbnails = append(f.Thumbnails, thumb)
			}
		case it.kind == "Exif" && (f.exif.src == nil || it.describes(m.primary)):
			f.exif = it.data
		case it.kind == "mime" && it.contentType == "application/rdf+xml" && it.describes(m.primary):
			f.xmp = it.data
		}
	}
	return f, nil
}

// Exif returns the Exif block from its TIFF header on, or nil if there is none.
func (f *File) Exif() ([]byte, error) {
	b, err := f.exif.bytes(maxMetadata)
	if err != nil || len(b) == 0 {
		return nil, err
	}
	c := cursor{rest: b}
	c.take(c.uint(4))
	if c.short {
		return nil, errDamaged
	}
	return c.rest, nil
}

// XMP returns the primary picture's XMP packet, or nil if there is none.
func (f *File) XMP() ([]byte, error) { return f.xmp.bytes(maxMetadata) }

// findMeta returns the content of the top-level meta box.
func findMeta(src media.Source) ([]byte, error) {
	var at int64
	for range maxTopBoxes {
		var head [16]byte
		if err := readAt(src, head[:], at); err != nil {
			return nil, err
		}
		size, skip := int64(binary.BigEndian.Uint32(head[:])), int64(8)
		switch size {
		case 0:
			size = src.Size() - at
		case 1:
			size, skip = int64(binary.BigEndian.Uint64(head[8:])), 16
		}
		if size < skip || size > media.MaxFileSize {
			break
		}
		if string(head[4:8]) == "meta" {
			return location{src, []media.Extent{{Offset: at + skip, Size: size - skip}}}.bytes(maxMeta)
		}
		at += size
	}
	return nil, errDamaged
}

// readAt fills b, telling a file that ends early from a source that fails.
func readAt(src media.Source, b []byte, at int64) error {
	if at+int64(len(b)) > src.Size() {
		return errCutOff
	}
	if n, err := src.ReadAt(b, at); n < len(b) {
		if errors.Is(err, io.EOF) {
			return errCutOff
		}
		return fmt.Errorf("read: %w", err)
	}
	return nil
}
