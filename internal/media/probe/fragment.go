package probe

import (
	"math/bits"
	"slices"
)

// walkedFragments is how many fragments are read in order before the last one
// is sought from the end of the file.
const walkedFragments = 8

// timeline follows one track through a movie's fragments.
type timeline struct {
	rate       int64
	sample     int64 // the default length of a sample
	start, end int64
	begun      bool
}

// readFragments measures a movie that was written in pieces, as browsers
// record: its header was closed before the length was known.
func (e *evidence) readFragments(o outline, tracks []track) error {
	lines := map[int64]*timeline{}
	for _, t := range tracks {
		lines[t.id] = &timeline{rate: t.rate, end: t.length, begun: t.length > 0}
	}
	for b := range o.moov.find("mvex").boxes() {
		if line := lines[b.uint(4, 4)]; b.kind == "trex" && line != nil {
			line.sample = b.uint(12, 4)
		}
	}

	count, awaitingData, last := 0, false, ""
	for b, rest, ok := o.fragments.firstBox(); ok; b, rest, ok = rest.firstBox() {
		if b.cutOff() {
			return errCutOff
		}
		if slices.Contains(topLevel, b.kind) {
			last = b.kind
		}
		switch b.kind {
		case "mdat":
			awaitingData = false
		case "moof":
			awaitingData = true
			dated := advance(lines, b.span)
			if count++; count == walkedFragments && dated {
				rest = lastFragments(rest, len(tracks))
			}
		}
	}
	if awaitingData || fragmentsUnfilled(o.fragments, last, tracks) {
		return errCutOff
	}
	e.OpenEnded = last != "mfra" // the index, which only some writers close with
	for _, line := range lines {
		e.Duration = max(e.Duration, ticks(line.end-line.start, line.rate))
	}
	return nil
}

// lastFragments returns s from its last n fragments on, since each track may
// have its own, or all of s if none is in reach.
func lastFragments(s span, n int) span {
	tail := s
	for at := range s.backward("moof\x00\x00\x00\x10mfhd") {
		tail = s.from(at - 4)
		for b := range tail.find("moof").boxes() {
			if b.kind == "traf" {
				n--
			}
		}
		if n <= 0 {
			break
		}
	}
	return tail
}

// advance moves each track's timeline to the end of a fragment. It reports
// whether the fragment states its own time, so that others can be skipped.
func advance(lines map[int64]*timeline, moof span) (dated bool) {
	const hasBase, hasDescription, hasLength = 0x1, 0x2, 0x8
	for traf := range moof.boxes() {
		if traf.kind != "traf" {
			continue
		}
		tfhd := traf.find("tfhd")
		line := lines[tfhd.uint(4, 4)]
		if line == nil {
			continue
		}
		sample := line.sample
		if flags := tfhd.uint(1, 3); flags&hasLength != 0 {
			sample = tfhd.uint(8+8*(flags&hasBase)+2*(flags&hasDescription), 4)
		}
		if tfdt := traf.find("tfdt"); tfdt.size > 0 {
			line.end, dated = tfdt.uint(4, tfdt.wordSize()), true
		}
		if !line.begun {
			line.start, line.begun = line.end, true
		}
		for b := range traf.boxes() {
			if b.kind == "trun" {
				line.end += runLength(b.span, sample)
			}
		}
	}
	return dated
}

// runLength sums the lengths of the samples in a trun box.
func runLength(trun span, sample int64) (sum int64) {
	const runFields, sampleFields, hasLength = 0x005, 0xf00, 0x100
	flags, count := trun.uint(1, 3), trun.uint(4, 4)
	if flags&hasLength == 0 {
		return count * sample
	}
	stride := 4 * int64(bits.OnesCount(uint(flags&sampleFields)))
	samples := trun.slice(8+4*int64(bits.OnesCount(uint(flags&runFields))), count*stride)
	for ; samples.size > 0 && samples.step(); samples = samples.from(stride) {
		sum += samples.uint(0, 4)
	}
	return sum
}
