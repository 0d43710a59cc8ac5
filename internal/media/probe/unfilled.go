package probe

import (
	"bytes"
	"slices"
	"strings"

	"hyraxtube/internal/media/heif"
)

// Some programs reserve a file's whole size and then fill it from the start.
// Until they finish, its headers are right and its data ends in zeros. Padding
// and silent PCM are zeros too, so each format is asked about bytes that must
// be compressed data.

// longRun is more zeros than compressed picture or sound holds in a row.
const longRun = 4 << 10

// blank reports whether s has bytes, and only zeros.
func (s span) blank() bool { return s.size > 0 && len(bytes.TrimLeft(s.bytes(), "\x00")) == 0 }

// endsBlank reports whether s ends in a long run of zeros.
func (s span) endsBlank() bool { return s.from(s.size - longRun).blank() }

// compressed reports whether a track's codec is known never to write a sample of zeros.
func (t track) compressed() bool {
	return t.codec() != "" || slices.Contains([]string{"mp4a", "samr", "sawb", "Opus"}, t.entry.kind)
}

// movieUnfilled reports whether there are zeros where the last compressed sample should start.
func movieUnfilled(s span, tracks []track) bool {
	var last int64
	for _, t := range tracks {
		if t.compressed() {
			last = max(last, t.lastSample())
		}
	}
	return last > 0 && s.slice(last, longRun).blank()
}

// fragmentsUnfilled reports whether zeros end a movie whose last box of a known kind is given.
func fragmentsUnfilled(fragments span, last string, tracks []track) bool {
	return last == "mdat" && fragments.endsBlank() &&
		!slices.ContainsFunc(tracks, func(t track) bool { return !t.compressed() })
}

// webmUnfilled reports whether a segment ends in zeros that are neither silence nor padding.
func webmUnfilled(segment, tracks span) bool {
	if !segment.endsBlank() {
		return false
	}
	for t := range tracks.elements() {
		if strings.HasPrefix(t.child(idCodec).string(), "A_PCM") {
			return false
		}
	}
	for el := range segment.elements() {
		if el.id == idVoid && el.off+el.size == segment.off+segment.size {
			return false
		}
	}
	return true
}

// heicUnfilled reports whether the zeros at the end of a file reach into its last tile.
func heicUnfilled(s span, tiles []heif.Tile) bool {
	if len(tiles) == 0 || !s.endsBlank() {
		return false
	}
	stream, err := tiles[len(tiles)-1].HEVC()
	// Zeros read as the rest of a unit, or as empty units, which are a bare start code.
	return err != nil || bytes.HasSuffix(stream, make([]byte, 64)) || bytes.HasSuffix(stream, []byte{0, 0, 0, 1})
}
