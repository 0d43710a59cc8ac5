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

// MaxFrames is the most looks that a clip has. A photo has one.
const MaxFrames = 12

// Parse is the reverse of Bytes, for the looks of one item laid end to end.
func Parse(encoded []byte) (looks []Look, err error) {
	if len(encoded) == 0 || len(encoded)%Size != 0 || len(encoded) > MaxFrames*Size {
		return nil, errNoLook
	}
	for one := range slices.Chunk(encoded, Size) {
		if slices.Max(one[:sketchSize]) > maxValue {
			return nil, errNoLook
		}
		looks = append(looks, Look{pack([sketchSize]byte(one)), Shape(one[sketchSize:])})
	}
	return looks, nil
}

var errNoLook = media.Errorf(media.ErrInvalid, "that is not the look of a picture")
