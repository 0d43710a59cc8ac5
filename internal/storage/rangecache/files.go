package rangecache

// unknown is the size of a file that the rack has not yet opened.
const unknown = -1

// file is one version of what a key holds. It lasts while it has pieces or readers.
type file struct {
	key     string
	size    int64
	pieces  map[int64]*piece
	stored  int64 // how many of them are on disk
	readers map[*reader]struct{}

	// A retired file has been replaced or removed, and gains no more pieces.
	retired bool
	old     *stream // for its readers to finish with, if there is one
}

// join makes r a reader of a key's file, unless that is being written.
func (c *pieces) join(r *reader, key string) (size int64, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.barred[key] {
		return 0, false
	}
	if c.files[key] == nil {
		c.files[key] = &file{key: key, size: unknown, pieces: map[int64]*piece{}, readers: map[*reader]struct{}{}}
	}
	c.serial++
	r.id, r.file = c.serial, c.files[key]
	r.file.readers[r] = struct{}{}
	return r.file.size, true
}

// leave undoes join, and returns the streams that are now to be closed.
func (c *pieces) leave(r *reader) (own, old *stream) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := r.file
	delete(f.readers, r)
	c.forgetIfUnused(f)
	own, r.parked = r.parked, nil
	if len(f.readers) == 0 {
		old, f.old = f.old, nil
	}
	return own, old
}

func (c *pieces) forgetIfUnused(f *file) {
	if !f.retired && len(f.readers) == 0 && len(f.pieces) == 0 {
		delete(c.files, f.key)
	}
}

// measured records a file's size, unless that may be a later version's.
func (c *pieces) measured(f *file, size int64) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !f.retired {
		f.size = size
	}
	return !f.retired
}

// whole reports whether every piece of a key's file is on disk.
func (c *pieces) whole(key string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.files[key]
	return f != nil && f.size != unknown && f.stored == count(f.size)
}

// bar keeps new readers of a key out of the cache until readmit. It returns
// the key's file, which may be nil, and whether that has readers.
func (c *pieces) bar(key string) (f *file, inUse bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.barred[key] = true
	f = c.files[key]
	return f, f != nil && len(f.readers) > 0
}

func (c *pieces) readmit(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.barred, key)
}

// retire erases a barred file's pieces, and leaves its readers old to finish with.
func (c *pieces) retire(f *file, old *stream) {
	if f == nil {
		return
	}
	c.mu.Lock()
	f.retired = true
	delete(c.files, f.key)
	for _, p := range f.pieces {
		if p.place != nil { // one that is on its way is dropped as it arrives
			c.drop(p)
		}
	}
	if len(f.readers) > 0 {
		f.old, old = old, nil
	}
	c.mu.Unlock()
	_ = old.Close() // it was only read
}

// retirement reports whether a file is retired, and what is left to read it from.
func (c *pieces) retirement(f *file) (old *stream, retired bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return f.old, f.retired
}
