package heif

import (
	"slices"

	"hyraxtube/internal/media"
)

var errCutOff = media.Errorf(media.ErrUnreadable, "the file is cut off")

// A location is where the bytes of one HEIF item lie.
type location struct {
	src     media.Source
	extents []media.Extent
}

// size returns the number of bytes.
func (d location) size() (n int64) {
	for _, e := range d.extents {
		n += e.Size
	}
	return n
}

// bytes reads the data, unless there are more than limit bytes of it.
func (d location) bytes(limit int64) ([]byte, error) {
	size := d.size()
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

func (d location) cutOff() bool {
	return slices.ContainsFunc(d.extents, func(e media.Extent) bool { return e.Offset+e.Size > d.src.Size() })
}
