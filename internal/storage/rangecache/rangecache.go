// Package rangecache keeps the pieces of a remote rack's files that were read
// lately on local disk, and serves them without touching that rack.
package rangecache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"hyraxtube/internal/storage"
)

// An imported file is likely to be read at once, for its preview and rating. It
// is kept if it is no larger than maxKept, nor than this share of the cache.
const (
	maxKept   = 128 << 20
	keptShare = 8
)

// Rack implements storage.Rack. Every write to the rack behind it must go through it.
type Rack struct {
	rack   storage.Rack
	pieces *pieces
	writes storage.Locks
}

// New returns a cache of rack that takes up to size bytes in dir. It empties dir first.
func New(rack storage.Rack, dir string, size int64) (*Rack, error) {
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return nil, fmt.Errorf("clear the cache: %w", err)
	}
	return &Rack{rack: rack, pieces: newPieces(dir, size)}, nil
}

// Open implements storage.Rack. It asks the rack only if nothing of the file is
// kept, and passes on an *os.File as it is.
func (c *Rack) Open(ctx context.Context, key string) (storage.File, error) {
	r := &reader{cache: c, ctx: ctx}
	size, ok := c.pieces.join(r, key)
	if !ok {
		return c.rack.Open(ctx, key)
	}
	if size == unknown {
		s, err := openStream(ctx, c.rack, key)
		if err != nil {
			return nil, errors.Join(err, r.Close())
		}
		if local, ok := s.File.(*os.File); ok {
			s.cancel()
			return local, r.Close()
		}
		if size, err = s.Seek(0, io.SeekEnd); err != nil {
			return nil, errors.Join(err, s.Close(), r.Close())
		}
		c.pieces.park(r, s)
		if !c.pieces.measured(r.file, size) {
			_ = r.Close() // nothing was read
			return c.rack.Open(ctx, key)
		}
	}
	r.SectionReader = io.NewSectionReader(readerAt{r}, 0, size)
	return r, nil
}

// Put implements storage.Rack.
func (c *Rack) Put(ctx context.Context, key string, content io.Reader) error {
	defer c.writes.Lock(key)()
	return c.replace(ctx, key, func() error { return c.rack.Put(ctx, key, content) })
}

// Import implements storage.Rack.
func (c *Rack) Import(ctx context.Context, key, path string) error {
	defer c.writes.Lock(key)()
	err := c.replace(ctx, key, func() error { return c.rack.Import(ctx, key, path) })
	if err == nil {
		c.keep(key, path)
	}
	return err
}

// Remove implements storage.Rack. Those who are reading the file may fail.
func (c *Rack) Remove(ctx context.Context, key string) error {
	defer c.writes.Lock(key)()
	defer c.pieces.readmit(key)
	f, _ := c.pieces.bar(key)
	c.pieces.retire(f, nil)
	return c.rack.Remove(ctx, key)
}

// List implements storage.Rack.
func (c *Rack) List(ctx context.Context, folder string) iter.Seq2[storage.Entry, error] {
	return c.rack.List(ctx, folder)
}

// Reachable serves storage.Reachable. A file that is kept whole can be read.
func (c *Rack) Reachable(key string) bool {
	return storage.Reachable(c.rack, key) || c.pieces.whole(key)
}

// replace drops what is kept of a file and runs write. Those who are reading
// the file may never have opened it on the rack, so that is done for them first.
func (c *Rack) replace(ctx context.Context, key string, write func() error) error {
	defer c.pieces.readmit(key)
	var old *stream
	f, inUse := c.pieces.bar(key)
	if inUse {
		old, _ = openStream(ctx, c.rack, key) // without it they fail, which must not stop the write
	}
	c.pieces.retire(f, old)
	return write()
}

// keep fills the cache from a local copy of a file, as far as it can.
func (c *Rack) keep(key, path string) {
	local, err := os.Open(path)
	if err != nil {
		return
	}
	defer local.Close()
	size, err := local.Seek(0, io.SeekEnd)
	if err != nil || size > min(maxKept, c.pieces.budget/keptShare) {
		return
	}
	r := &reader{cache: c}
	defer r.Close()
	c.pieces.join(r, key)
	c.pieces.measured(r.file, size)
	buffer := buffers.Get().(*[pieceSize]byte)
	defer buffers.Put(buffer)
	for i := range count(size) {
		if p, claimed := c.pieces.find(r.file, i, nobody); claimed {
			data := buffer[:length(i, size)]
			if _, err := local.ReadAt(data, i*pieceSize); err != nil {
				c.pieces.abandon(p, nil)
				return
			}
			c.pieces.store(p, data)
		}
	}
}
