package rangecache

import (
	"context"
	"errors"
	"io"
	"sync"
)

// maxRun bounds what the rack is asked for at once.
const maxRun = 64 << 20

var buffers = sync.Pool{New: func() any { return new([pieceSize]byte) }}

// reader is an open file. It holds at most one piece in memory, and none while it finds all on disk.
type reader struct {
	*io.SectionReader
	cache  *Rack
	ctx    context.Context
	id     int64
	file   *file
	parked *stream // its way to the rack, between fetches; guarded by pieces.mu

	mu       sync.Mutex       // held for each read, and guards what follows
	buffer   *[pieceSize]byte // the piece that it fetched last, or nil
	buffered int64            // which that is
	from, at int64            // what it has read without a jump
	end      int64            // where Expect said that it will stop
}

// Expect says that n bytes will be read next, so that those missing can be fetched in one go.
func (r *reader) Expect(n int64) {
	offset, _ := r.Seek(0, io.SeekCurrent) // cannot fail
	r.mu.Lock()
	defer r.mu.Unlock()
	r.from, r.at, r.end = offset, offset, offset+n
}

// Close implements io.Closer.
func (r *reader) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.releaseBuffer()
	own, old := r.cache.pieces.leave(r)
	return errors.Join(own.Close(), old.Close())
}

func (r *reader) releaseBuffer() {
	if r.buffer != nil {
		buffers.Put(r.buffer)
		r.buffer = nil
	}
}

// readerAt is what a reader's SectionReader reads, always within the file.
type readerAt struct{ *reader }

func (r readerAt) ReadAt(p []byte, offset int64) (n int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if offset != r.at {
		r.from, r.end = offset, 0
	}
	// One who has not said how much they want is taken to want as much again.
	horizon := offset + int64(len(p))
	if horizon <= r.end {
		horizon = r.end
	} else {
		horizon += offset - r.from
	}
	for r.at = offset; n < len(p); {
		part := p[n:min(len(p), n+int(pieceSize-r.at%pieceSize))]
		if err := r.readPart(part, horizon); err != nil {
			return n, err
		}
		n, r.at = n+len(part), r.at+int64(len(part))
	}
	return n, nil
}

// readPart fills part, which begins at r.at and lies within one piece.
func (r *reader) readPart(part []byte, horizon int64) error {
	pieces, index, within := r.cache.pieces, r.at/pieceSize, r.at%pieceSize
	for r.buffer == nil || r.buffered != index {
		r.releaseBuffer()
		p, claimed := pieces.find(r.file, index, r.id)
		if claimed {
			if err := r.load(p, horizon); err != nil {
				return err
			}
			continue
		}
		select {
		case <-p.arrived:
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
		if p.err != nil || pieces.read(p, part, within) {
			return p.err
		}
	}
	copy(part, r.buffer[within:])
	return nil
}

// load brings a claimed piece into the buffer and the cache.
func (r *reader) load(p *piece, horizon int64) error {
	r.buffer, r.buffered = buffers.Get().(*[pieceSize]byte), p.index
	data := r.buffer[:length(p.index, r.Size())]
	err := r.fetch(data, p.index, min(horizon, r.at+maxRun, r.Size()))
	switch {
	case err == nil:
		r.cache.pieces.store(p, data)
		return nil
	case r.ctx.Err() != nil: // which is no reason for others to fail
		r.cache.pieces.abandon(p, nil)
	default:
		r.cache.pieces.abandon(p, err)
	}
	r.releaseBuffer()
	return err
}
