package heif

import "hyraxtube/internal/media"

// maxTile bounds a tile's bytes. One that holds a whole photo has a few million.
const maxTile = 64 << 20

// HEVC reads the tile as a stream that a decoder takes by itself: the
// parameter sets and then the picture, as H.265's annex B frames them.
func (t Tile) HEVC() ([]byte, error) {
	if t.Codec != "hvc1" {
		return nil, media.Errorf(media.ErrUnreadable, "the HEIF picture is coded as %q, not HEVC", t.Codec)
	}
	data, err := t.data.bytes(maxTile)
	if err != nil {
		return nil, err
	}
	stream := make([]byte, 0, len(t.config)+len(data))
	unit := func(c *cursor, lengthSize uint64) {
		stream = append(append(stream, 0, 0, 0, 1), c.take(c.uint(lengthSize))...)
	}
	config, picture := &cursor{rest: t.config}, &cursor{rest: data}
	config.take(21) // the profile and format, which the parameter sets repeat
	lengthSize := config.uint(1)&3 + 1
	for range config.count(config.uint(1)) {
		config.uint(1) // the type of the units
		for range config.count(config.uint(2)) {
			unit(config, 2)
		}
	}
	for len(picture.rest) > 0 {
		unit(picture, lengthSize)
	}
	if config.short || picture.short {
		return nil, errDamaged
	}
	return stream, nil
}
