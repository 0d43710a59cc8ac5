package probe

import (
	"iter"
	"time"
)

// sample is where one sample of a track lies, in the file and in time.
type sample struct {
	off, size  int64
	start, end time.Duration
}

func (t track) sampleCount() int64 { return t.tables.find("stsz").uint(8, 4) }

// lastSample returns the offset of the track's last sample, or 0 if it has
// none. It reads only the ends of the tables.
func (t track) lastSample() int64 {
	const layoutSize = 12
	sizes, count, layouts := t.tables.find("stsz"), t.sampleCount(), t.tables.find("stsc")
	off, inChunk := t.lastChunk(), layouts.uint(8+layoutSize*(layouts.uint(4, 4)-1)+4, 4)
	if off == 0 || inChunk == 0 || inChunk > count {
		return 0
	}
	if size := sizes.uint(4, 4); size > 0 {
		return off + size*(inChunk-1)
	}
	before := sizes.slice(12+4*(count-inChunk), 4*(inChunk-1))
	for ; before.size > 0 && before.step(); before = before.from(4) {
		off += before.uint(0, 4)
	}
	return off
}

// samples yields a track's samples in order, reading its tables as it goes.
func (t track) samples() iter.Seq2[int64, sample] {
	return func(yield func(int64, sample) bool) {
		var (
			sizes          = t.tables.find("stsz")
			count          = t.sampleCount()
			offsets, width = t.chunkOffsets()
			layouts        = t.tables.find("stsc").from(8) // first chunk, samples in each, description
			lengths        = t.tables.find("stts").from(8) // samples, ticks in each

			i, now, timed int64
		)
		for chunk := int64(0); chunk < offsets.size/width && offsets.step(); chunk++ {
			if layouts.uint(12, 4) == chunk+1 {
				layouts = layouts.from(12)
			}
			off := offsets.uint(chunk*width, width)
			for range layouts.uint(4, 4) {
				if i == count || !offsets.step() {
					return
				}
				if timed == lengths.uint(0, 4) {
					lengths, timed = lengths.from(8), 0
				}
				size, length := sizes.uint(4, 4), lengths.uint(4, 4)
				if size == 0 {
					size = sizes.uint(12+4*i, 4)
				}
				if !yield(i, sample{off, size, ticks(now, t.rate), ticks(now+length, t.rate)}) {
					return
				}
				i, timed, now, off = i+1, timed+1, now+length, off+size
			}
		}
	}
}
