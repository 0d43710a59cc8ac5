// Package sound reduces a recording to a signature of a few kilobytes, and
// finds the lag at which two signatures heard the same thing.
//
// A signature has one bit for each band in each frame, which says whether the
// band rose sharply there. That survives any microphone and gain.
package sound

import (
	"encoding/binary"
	"time"
)

const (
	// Rate is the samples a second that a Listener takes, of one channel.
	Rate = 8000
	// Hop is the time from one frame to the next.
	Hop = hop * time.Second / Rate
	// MaxSize is the most bytes in a signature.
	MaxSize = 1 + maxFrames*fewestBands/8
	// MaxLength is as much of a recording as a signature covers: 17 minutes.
	MaxLength = maxFrames * Hop

	hop         = 256
	bands       = 32
	fewestBands = 4
	maxFrames   = 1 << 15
	minFrames   = int(time.Second / Hop)
)

// Signature is what is kept of a recording. It is empty if that was silent,
// unchanging or under a second long.
//
// Its first byte is the number of bands in a frame, and the frames follow with
// the lowest bit first. A longer recording keeps fewer bands, always the first.
type Signature []byte

// bandsKept holds a signature to 8 KiB for as long as it still has eight bands.
func bandsKept(frames int) int {
	switch {
	case frames <= 2<<10:
		return bands
	case frames <= 4<<10:
		return bands / 2
	case frames <= 16<<10:
		return bands / 4
	}
	return fewestBands
}

// encode drops an odd last frame, so that the frames fill whole bytes.
func encode(frames []uint32) Signature {
	frames = frames[:len(frames)&^1]
	kept := bandsKept(len(frames))
	s := Signature{byte(kept)}
	for _, word := range pack(frames, kept) {
		s = binary.LittleEndian.AppendUint64(s, word)
	}
	return s[:1+len(frames)*kept/8]
}

// pack lays the first bands of each frame end to end.
func pack(frames []uint32, kept int) []uint64 {
	words := make([]uint64, (len(frames)*kept+63)/64)
	for i, frame := range frames {
		words[i*kept/64] |= uint64(frame) & (1<<kept - 1) << (i * kept % 64)
	}
	return words
}

// shape returns a signature's frames and its bands in each, or zeros if no
// Listener could have made it.
func (s Signature) shape() (frames, kept int) {
	if len(s) < 2 || s[0] == 0 {
		return 0, 0
	}
	kept = int(s[0])
	frames = (len(s) - 1) * 8 / kept
	if frames < minFrames&^1 || frames > maxFrames || kept != bandsKept(frames) || frames*kept != (len(s)-1)*8 {
		return 0, 0
	}
	return frames, kept
}

// Length returns how much sound a signature covers, which is 0 if it is empty or malformed.
func (s Signature) Length() time.Duration {
	frames, _ := s.shape()
	return time.Duration(frames) * Hop
}

// Frames returns the bits of each frame and how many those are, or nothing if
// the signature is empty or malformed.
func (s Signature) Frames() (frames []uint32, kept int) {
	count, kept := s.shape()
	frames = make([]uint32, count)
	for i := range frames {
		var word [4]byte
		copy(word[:], s[1+i*kept/8:])
		frames[i] = binary.LittleEndian.Uint32(word[:]) >> (i * kept % 8) & (1<<kept - 1)
	}
	return frames, kept
}
