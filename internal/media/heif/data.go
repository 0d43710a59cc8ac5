package heif

import (
	"slices"

	"hyraxtube/internal/media"
)

var errCutOff = media.Errorf(media.ErrUnreadable, "the file is cut off")

// Data is where the bytes of one HEIF item lie.
type Data struct {
	src     media.Source
	extents []media.Extent
}

// Size returns the number of bytes.
func (d Data) Size() (n int64) {
	for _, e := range d.extents {
		n += e.Size
	}
	return n
}

// Bytes reads the data, unless there are more than limit bytes of it.
func (d Data) Bytes(limit int64) ([]byte, error) {
	size := d.Size()
	switch {
	case size == 0:
		return nil, nil
	case d.cutOff():
		return nil, errCutOff
	case size > limit:
		return nil, media.Errorf(media.ErrUnreadable, "a part of the HEIF file is larger than %d bytes", limit)
	}
	b := make([]byte, size)
	rest := b
	for _, e := range d.extents {
		if err := readAt(d.src, rest[:e.Size], e.Offset); err != nil {
			return nil, err
		}
		rest = rest[e.Size:]
	}
	return b, nil
}

func (d Data) cutOff() bool {
	return slices.ContainsFunc(d.extents, func(e media.Extent) bool { return e.Offset+e.Size > d.src.Size() })
}
