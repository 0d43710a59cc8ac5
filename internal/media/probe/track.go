package probe

import (
	"cmp"
	"slices"
)

const maxTracks = 64

// track is one stream of a movie. Its sample tables stay in the file.
type track struct {
	id           int64
	handler      string // "vide", "soun", "meta"...
	writer       string // the handler's name, which gives away the software
	length, rate int64  // in ticks, and ticks per second
	header       span   // tkhd
	tables       span   // stbl
	entry        box    // the first sample description
}

func readTracks(moov span) []track {
	var tracks []track
	for b := range moov.boxes() {
		if b.kind != "trak" || len(tracks) == maxTracks {
			continue
		}
		mdia := b.find("mdia")
		hdlr := mdia.find("hdlr")
		t := track{
			handler: hdlr.text(8, 4),
			writer:  clean(hdlr.text(24, 64)),
			header:  b.find("tkhd"),
			tables:  mdia.find("minf", "stbl"),
		}
		t.id = t.header.uint(4+2*t.header.wordSize(), 4)
		t.length, t.rate = headerLength(mdia.find("mdhd"))
		t.entry, _, _ = t.tables.find("stsd").from(8).firstBox()
		tracks = append(tracks, t)
	}
	return tracks
}

// mainVideo returns the track that a player would show: the first enabled
// one, and never cover art.
func mainVideo(tracks []track) (track, bool) {
	videos := slices.DeleteFunc(slices.Clone(tracks), func(t track) bool {
		still := (t.entry.kind == "jpeg" || t.entry.kind == "png ") && t.sampleCount() == 1
		return t.handler != "vide" || still
	})
	if len(videos) == 0 {
		return track{}, false
	}
	enabled := slices.IndexFunc(videos, func(t track) bool { return t.header.uint(3, 1)&1 != 0 })
	return videos[max(enabled, 0)], true
}

var movieCodecs = map[string]string{
	"avc1": "h264", "avc3": "h264", "dva1": "h264", "dvav": "h264",
	"hvc1": "hevc", "hev1": "hevc", "dvh1": "hevc", "dvhe": "hevc",
	"vp08": "vp8", "vp09": "vp9", "av01": "av1",
	"s263": "h263", "h263": "h263", "mp4v": "mpeg4",
}

func (t track) codec() string { return movieCodecs[t.entry.kind] }

// extensions returns the boxes that follow a video's sample description.
func (t track) extensions() span { return t.entry.from(78) }

// size returns the displayed size. The track's header gives it with the pixel
// aspect applied; where that is empty it is worked out from the coded size.
func (t track) size() (width, height int) {
	matrix := t.header.from(28 + 3*t.header.wordSize())
	w, h := (matrix.uint(36, 4)+0x8000)>>16, (matrix.uint(40, 4)+0x8000)>>16
	if w == 0 || h == 0 {
		w, h = t.entry.uint(24, 2), t.entry.uint(26, 2)
		if pasp := t.extensions().find("pasp"); pasp.uint(4, 4) > 0 {
			w = cmp.Or(min(w*pasp.uint(0, 4)/pasp.uint(4, 4), 1<<16), w)
		}
	}
	if turnsQuarter(matrix) {
		w, h = h, w
	}
	return int(w), int(h)
}

func (t track) hdr() bool {
	for b := range t.extensions().boxes() {
		switch b.kind {
		case "dvcC", "dvvC":
			return true
		case "colr":
			if kind := b.text(0, 4); (kind == "nclx" || kind == "nclc") && isHDR(b.uint(6, 2)) {
				return true
			}
		case "vpcC":
			if isHDR(b.uint(8, 1)) {
				return true
			}
		}
	}
	return false
}

// beyondHigh reports whether a track is H.264 with more bits or more colour
// than a phone decodes.
func (t track) beyondHigh() bool {
	const highProfile = 100
	return t.extensions().find("avcC").uint(1, 1) > highProfile
}

// isHDR reports whether an H.273 transfer function is PQ or HLG.
func isHDR(transfer int64) bool { return transfer == 16 || transfer == 18 }

// chunkOffsets returns the table of where the track's chunks lie in the file,
// and the size of its entries.
func (t track) chunkOffsets() (table span, width int64) {
	table, width = t.tables.find("stco"), 4
	if table.size == 0 {
		table, width = t.tables.find("co64"), 8
	}
	return table.slice(8, table.uint(4, 4)*width), width
}

// lastChunk returns the offset of the track's last chunk. It shows a file to
// be cut off when the data box claims only to run to the end.
func (t track) lastChunk() int64 {
	table, width := t.chunkOffsets()
	return table.uint(table.size-width, width)
}
