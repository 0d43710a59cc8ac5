// Package growth tells a file that has been written further from one that has
// been edited, when the earlier version is no longer there to compare.
package growth

import (
	"bytes"
	"crypto/sha256"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

const (
	// maxPause is the longest that a writer is taken to stall.
	maxPause = 10 * time.Minute
	// headerSize is how much of a recording's start its writer may come back to, to fill in its size.
	headerSize = 4 << 10
)

// Mark records how far a version of a file had been written. Nothing continues the zero Mark.
type Mark struct {
	// From and To bound the bytes that Sum covers. After To there were only zeros.
	From      int64        `json:"from,omitempty"`
	To        int64        `json:"to"`
	Sum       media.Digest `json:"sum"`
	Size      int64        `json:"size"`
	OpenEnded bool         `json:"open_ended,omitempty"`
	Modified  int64        `json:"modified"` // Unix nanoseconds
}

// Version is a file that has just been hashed.
type Version struct {
	media.Source
	Hashes    chunk.Hashes
	Modified  int64 // Unix nanoseconds
	OpenEnded bool
}

// Follow returns the version's own mark, and whether it is the version marked
// before, which was open-ended or had space reserved, soon afterwards and with
// more written.
func (v Version) Follow(before Mark) (m Mark, grew bool, err error) {
	m = Mark{Size: v.Size(), OpenEnded: v.OpenEnded, Modified: v.Modified}
	if m.To, err = v.written(); err != nil {
		return Mark{}, false, err
	}
	if v.OpenEnded {
		m.From = min(headerSize, m.To/2)
	}
	if m.Sum, err = v.sum(m.From, m.To); err != nil {
		return Mark{}, false, err
	}
	// Adding to a file that was complete is an edit.
	unfinished := before.OpenEnded || before.Size == m.Size
	if !unfinished || m.To <= before.To || m.Modified-before.Modified > int64(maxPause) {
		return m, false, nil
	}
	sum, err := v.sum(before.From, before.To)
	return m, err == nil && sum == before.Sum, err
}

// written returns the size less any zeros at the end, which may be space that a copier reserved.
func (v Version) written() (int64, error) {
	zeros := make([]byte, chunk.Size)
	for i := chunk.Count(v.Size()) - 1; i >= 0; i-- {
		span := chunk.Span(i, i+1, v.Size())
		data, err := v.read(span.Offset, span.Offset+span.Size)
		if err != nil {
			return 0, err
		}
		if !bytes.HasPrefix(zeros, data) {
			return span.Offset + int64(len(bytes.TrimRight(data, "\x00"))), nil
		}
	}
	return 0, nil
}

// sum hashes a run of bytes. It reads only the chunks that the run's ends cut.
func (v Version) sum(from, to int64) (media.Digest, error) {
	sum := sha256.New()
	for from < to {
		i := from / chunk.Size
		end := min((i+1)*chunk.Size, to)
		if end-from == chunk.Size {
			sum.Write(v.Hashes[i*sha256.Size:][:sha256.Size])
		} else if data, err := v.read(from, end); err != nil {
			return media.Digest{}, err
		} else {
			sum.Write(data)
		}
		from = end
	}
	return media.Digest(sum.Sum(nil)), nil
}

func (v Version) read(from, to int64) ([]byte, error) {
	data := make([]byte, to-from)
	if n, err := v.ReadAt(data, from); n < len(data) {
		return nil, err
	}
	return data, nil
}
