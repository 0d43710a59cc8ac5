package hdfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"

	"hyraxtube/internal/storage"
)

// file implements storage.File. It lends a reader to each read in progress.
type file struct {
	rack *Rack
	ctx  context.Context
	name string
	id   uint64
	size int64

	offset, expected int64 // where Read is, and where it is likely to stop

	mu     sync.Mutex // guards what follows
	idle   []*reader
	closed bool
}

// Open implements storage.Rack. Reads fail once the file has been replaced or
// removed and the DataNodes have heard of it.
func (r *Rack) Open(ctx context.Context, key string) (storage.File, error) {
	name, err := r.path(key)
	if err != nil {
		return nil, err
	}
	return r.open(ctx, name)
}

func (r *Rack) open(ctx context.Context, name string) (storage.File, error) {
	if err := r.call(ctx).refused(); err != nil {
		return nil, err
	}
	rd, err := r.reader(ctx, name)
	if err != nil {
		return nil, err
	}
	return &file{rack: r, ctx: ctx, name: name, id: rd.id, size: rd.size, idle: []*reader{rd}}, nil
}

// Expect says how many bytes are about to be read, so that DataNodes send no more.
func (f *file) Expect(n int64) { f.expected = f.offset + n }

func (f *file) Read(p []byte) (int, error) {
	end := f.size
	if f.expected > f.offset {
		end = f.expected
	}
	n, err := f.read(p, f.offset, end)
	f.offset += int64(n)
	return n, err
}

func (f *file) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 {
		return 0, &fs.PathError{Op: "read", Path: f.name, Err: fs.ErrInvalid}
	}
	for more := 0; n < len(p) && err == nil; n += more {
		more, err = f.read(p[n:], offset+int64(n), offset+int64(len(p)))
	}
	return n, err
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += f.offset
	case io.SeekEnd:
		offset += f.size
	}
	if offset < 0 {
		return 0, &fs.PathError{Op: "seek", Path: f.name, Err: fs.ErrInvalid}
	}
	f.offset, f.expected = offset, 0
	return offset, nil
}

func (f *file) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, rd := range f.idle {
		rd.rest()
		f.rack.readers.put(f.name, rd, rd.stale)
	}
	f.idle, f.closed = nil, true
	return nil
}

// read reads the first bytes of a span. If the DataNodes that it knows of fail
// twice, it asks the NameNode where the blocks are now, and is more patient.
func (f *file) read(p []byte, offset, end int64) (int, error) {
	switch {
	case offset >= f.size:
		return 0, io.EOF
	case len(p) == 0:
		return 0, nil
	}
	rd, err := f.borrow(offset)
	if err != nil {
		return 0, err
	}
	var failure error
	for _, how := range []approach{firstResort, firstResort, lastResort} {
		if how == lastResort {
			_ = rd.Close()
			if rd, err = f.locate(); err != nil {
				return 0, err
			}
		}
		var n int
		release := context.AfterFunc(f.ctx, rd.session.cut)
		n, failure = rd.read(p, offset, min(end, f.size), how)
		if !release() || f.rack.life.Err() != nil {
			_ = rd.Close()
			return 0, f.rack.call(f.ctx).ended()
		}
		if failure == nil {
			f.giveBack(rd)
			return n, nil
		}
	}
	_ = rd.Close()
	return 0, unsupplied(fmt.Sprintf("no DataNode can supply the block of %s at byte %d (%v): start any that has stopped, and see `hdfs fsck %s -files -blocks -locations`",
		f.name, offset, failure, shellWord(f.name)))
}

// unsupplied is the error for a block that is damaged, or whose DataNodes are down.
type unsupplied string

func (e unsupplied) Error() string { return string(e) }
func (unsupplied) Unwrap() []error { return []error{storage.ErrDown, storage.ErrUnsupplied} }

// borrow prefers the reader that is already at the offset.
func (f *file) borrow(offset int64) (*reader, error) {
	f.mu.Lock()
	if f.closed {
		f.mu.Unlock()
		return nil, fs.ErrClosed
	}
	if len(f.idle) == 0 {
		f.mu.Unlock()
		return f.locate()
	}
	defer f.mu.Unlock()
	i := max(0, slices.IndexFunc(f.idle, func(rd *reader) bool { return rd.at(offset) }))
	rd := f.idle[i]
	f.idle = slices.Delete(f.idle, i, i+1)
	return rd, nil
}

func (f *file) giveBack(rd *reader) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		_ = rd.Close()
		return
	}
	f.idle = append(f.idle, rd)
}

// locate returns a new reader of the same version of the file.
func (f *file) locate() (*reader, error) {
	rd, err := f.rack.locate(f.ctx, f.name)
	if err == nil && rd.id != f.id {
		_ = rd.Close()
		err = fs.ErrNotExist
	}
	if errors.Is(err, fs.ErrNotExist) {
		f.rack.changed(f.name)
		return nil, fmt.Errorf("%s was replaced or removed while it was being read: %w", f.name, fs.ErrNotExist)
	}
	return rd, err
}
