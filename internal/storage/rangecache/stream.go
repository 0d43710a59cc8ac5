package rangecache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"hyraxtube/internal/storage"
)

// stream is a file that is open on the rack. Readers who keep pace with each
// other pass one between them, so it ends with no one reader's context.
type stream struct {
	storage.File
	cancel      context.CancelFunc
	next, until int64 // the pieces that it has been asked for and has not yet given
}

func openStream(ctx context.Context, rack storage.Rack, key string) (*stream, error) {
	own, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	f, err := rack.Open(own, key)
	if err != nil {
		cancel()
		return nil, err
	}
	return &stream{File: f, cancel: cancel}, nil
}

// Close does nothing to a nil stream.
func (s *stream) Close() error {
	if s == nil {
		return nil
	}
	defer s.cancel()
	return s.File.Close()
}

// gives reports whether a piece is the next that s will give.
func (s *stream) gives(index int64) bool { return s != nil && s.next == index && index < s.until }

// aim asks for the pieces from first up to until, in one sequential read.
func (s *stream) aim(first, until, size int64) error {
	if _, err := s.Seek(first*pieceSize, io.SeekStart); err != nil {
		return err
	}
	if f, ok := s.File.(interface{ Expect(int64) }); ok {
		f.Expect(min(until*pieceSize, size) - first*pieceSize)
	}
	s.next, s.until = first, until
	return nil
}

// take returns r's stream, if it has one. If another reader's is about to give
// the piece, the two first change streams.
func (c *pieces) take(r *reader, index int64) (s *stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s, r.parked = r.parked, nil; s.gives(index) {
		return s
	}
	for other := range r.file.readers {
		if other.parked.gives(index) {
			s, other.parked = other.parked, s
			break
		}
	}
	return s
}

func (c *pieces) park(r *reader, s *stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r.parked = s
}

// fetch reads a piece from the rack, and asks for those that are missing between it and horizon.
func (r *reader) fetch(data []byte, index, horizon int64) (err error) {
	pieces := r.cache.pieces
	s := pieces.take(r, index)
	if s == nil {
		s, err = openStream(r.ctx, r.cache.rack, r.file.key)
	}
	// Only now is it known that the stream is not of a later version.
	if old, retired := pieces.retirement(r.file); retired {
		_ = s.Close() // it was only read
		if old == nil {
			return fmt.Errorf("%s went while it was being read: %w", r.file.key, fs.ErrNotExist)
		}
		_, err = io.ReadFull(io.NewSectionReader(old, index*pieceSize, pieceSize), data)
		return short(err)
	}
	if err != nil {
		return err
	}

	stop := context.AfterFunc(r.ctx, s.cancel)
	if !s.gives(index) {
		err = s.aim(index, pieces.missing(r.file, index, count(horizon)), r.Size())
	}
	if err == nil {
		_, err = io.ReadFull(s, data)
	}
	if cancelled := !stop(); cancelled || err != nil {
		_ = s.Close() // the next fetch opens another
		return short(err)
	}
	s.next++
	pieces.park(r, s)
	return nil
}

// short keeps a file that ends early from passing for one that has been read to its end.
func short(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
