// Package spool lets writes to a remote rack succeed while that is slow or
// down. Each is made durable on local disk, and waits there until it is sent.
//
// A key has at most a file in the folder "put" and a tombstone in "gone". The
// file outranks the tombstone, so every change of state is one rename or one
// unlink, and a crash at any point leaves the old state or the new.
package spool

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
)

// Rack implements storage.Rack. While Run is running and the remote is well, a
// write has reached the remote by the time that it returns.
type Rack struct {
	view
	locks storage.Locks // held to change a key's files and its place in the queue as one
	queue *queue
}

// Open opens or creates the spool in dir, without touching the remote. Only one
// process may have a spool open.
func Open(dir string, remote storage.Rack) (*Rack, error) {
	local, err := disk.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("open the spool: %w", err)
	}
	r := &Rack{view: view{local, remote}}
	backlog, err := r.backlog(context.Background())
	if err != nil {
		return nil, fmt.Errorf("read the spool: %w", err)
	}
	r.queue = newQueue(backlog)
	return r, nil
}

// Put implements storage.Rack.
func (r *Rack) Put(ctx context.Context, key string, content io.Reader) error {
	return r.write(ctx, key, func() (int64, error) {
		counted := &io.LimitedReader{R: content, N: math.MaxInt64}
		err := r.local.Put(ctx, files.name(key), counted)
		return math.MaxInt64 - counted.N, err
	})
}

// Import implements storage.Rack, with a hard link if the file system has them.
func (r *Rack) Import(ctx context.Context, key, path string) error {
	return r.write(ctx, key, func() (int64, error) {
		info, err := os.Stat(path)
		if err != nil {
			return 0, err
		}
		return info.Size(), r.local.Import(ctx, files.name(key), path)
	})
}

// Remove implements storage.Rack.
func (r *Rack) Remove(ctx context.Context, key string) error {
	return r.write(ctx, key, func() (int64, error) {
		if err := r.local.Put(ctx, tombstones.name(key), strings.NewReader("")); err != nil {
			return 0, err
		}
		return removal, r.local.Remove(ctx, files.name(key))
	})
}

// write makes a change on local disk, and gives the remote its chance to follow.
func (r *Rack) write(ctx context.Context, key string, change func() (size int64, err error)) error {
	if !fs.ValidPath(key) || key == "." {
		return fmt.Errorf("key %q: %w", key, fs.ErrInvalid)
	}
	unlock := r.locks.Lock(key)
	size, err := change()
	if err != nil {
		unlock()
		return err
	}
	w := r.queue.add(key, size)
	unlock()
	if w != nil {
		w.wait(ctx, r.queue)
	}
	return nil
}

// Waiting returns how many writes and removals have not reached the remote, and their size.
func (r *Rack) Waiting() (files int, bytes int64) {
	s := r.queue.status()
	return s.files, s.bytes
}

// Full reports whether writes wait because the remote has no room for them.
func (r *Rack) Full() bool {
	r.queue.mu.Lock()
	defer r.queue.mu.Unlock()
	return r.queue.full
}

// Reachable serves storage.Reachable. A file that waits here can be read.
func (r *Rack) Reachable(key string) bool {
	return storage.Reachable(r.remote, key) || r.queue.holds(key)
}
