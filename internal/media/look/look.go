// Package look describes a picture in a few dozen bytes, and says how unlike two
// pictures are from those alone. It uses no model.
//
// A Look has two parts. Its Sketch holds what a crop hardly changes, and is
// compared in nanoseconds, so that an index can pick candidates from millions.
// Its Shape then tells a copy from a picture of the same colours.
package look

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"

	"hyraxtube/internal/media"
)

// Size is the length of an encoded Look.
const Size = sketchSize + shapeSize

// Look is what is kept of a picture.
type Look struct {
	Sketch Sketch
	Shape  Shape
}

// Of returns the look of an item's preview.
func Of(preview []byte) (Look, error) {
	// A phone made it, and a small file can claim to be a vast picture.
	size, err := jpeg.DecodeConfig(bytes.NewReader(preview))
	if err != nil || min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > 4*media.PreviewSide {
		return Look{}, media.Errorf(media.ErrUnreadable, "the preview is not a small JPEG")
	}
	im, err := jpeg.Decode(bytes.NewReader(preview))
	if err != nil {
		return Look{}, media.Errorf(media.ErrUnreadable, "the preview cannot be decoded: %w", err)
	}
	return OfPicture(im), nil
}

// OfPicture returns the look of an upright picture that is not empty.
func OfPicture(im image.Image) Look {
	y, cb, cr := planesOf(im)
	return Look{sketchOf(y, cb, cr), shapeOf(y)}
}

// Bytes encodes a Look.
func (l Look) Bytes() []byte {
	sketch := l.Sketch.values()
	return slices.Concat(sketch[:], l.Shape[:])
}

// Parse is the reverse of Bytes.
func Parse(encoded []byte) (Look, error) {
	if len(encoded) != Size || slices.Max(encoded[:sketchSize]) > maxValue {
		return Look{}, media.Errorf(media.ErrInvalid, "that is not the look of a picture")
	}
	return Look{pack([sketchSize]byte(encoded)), Shape(encoded[sketchSize:])}, nil
}
