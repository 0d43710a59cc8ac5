package storagetest

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"maps"
	"os"
	"strings"
	"sync"

	"hyraxtube/internal/storage"
)

// Call is something that a Remote is asked to do.
type Call struct {
	// Op is "put", "remove", "open", "read", "expect" or "list"; or "answer",
	// which follows a put or a removal that has taken effect.
	Op, Key string
	Size    int64 // of a read, or of what is expected
}

// Remote is a rack in memory whose calls a test can watch, fail or hold up, to
// check the code that stands between the hub and a rack on other machines.
type Remote struct {
	mu    sync.Mutex // guards what follows
	files map[string][]byte
	hook  func(context.Context, Call) error
	down  error
}

// NewRemote returns an empty Remote that is well.
func NewRemote() *Remote { return &Remote{files: map[string][]byte{}} }

// OnCall has hook run at each call, which fails with the error that it returns. It may be nil.
func (r *Remote) OnCall(hook func(context.Context, Call) error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hook = hook
}

// SetDown makes every call fail with storage.ErrDown, or ends that.
func (r *Remote) SetDown(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.down = nil; down {
		r.down = fmt.Errorf("%w: namenode.test:8020 does not answer", storage.ErrDown)
	}
}

// Down serves storage.Reachable.
func (r *Remote) Down() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.down
}

// Files returns what the rack holds, even while it is down.
func (r *Remote) Files() map[string][]byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.files)
}

func (r *Remote) call(ctx context.Context, c Call) error {
	r.mu.Lock()
	hook, down := r.hook, r.down
	r.mu.Unlock()
	if hook != nil {
		if err := hook(ctx, c); err != nil {
			return err
		}
	}
	if down != nil {
		return down
	}
	return ctx.Err()
}

func (r *Remote) change(ctx context.Context, c Call, change func()) error {
	if !fs.ValidPath(c.Key) {
		return fs.ErrInvalid
	}
	if err := r.call(ctx, c); err != nil {
		return err
	}
	r.mu.Lock()
	change()
	r.mu.Unlock()
	return r.call(ctx, Call{Op: "answer", Key: c.Key})
}

// Put implements storage.Rack.
func (r *Remote) Put(ctx context.Context, key string, content io.Reader) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	return r.change(ctx, Call{Op: "put", Key: key}, func() { r.files[key] = data })
}

// Import implements storage.Rack.
func (r *Remote) Import(ctx context.Context, key, path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return r.Put(ctx, key, bytes.NewReader(data))
}

// Remove implements storage.Rack.
func (r *Remote) Remove(ctx context.Context, key string) error {
	return r.change(ctx, Call{Op: "remove", Key: key}, func() { delete(r.files, key) })
}

// Open implements storage.Rack.
func (r *Remote) Open(ctx context.Context, key string) (storage.File, error) {
	if err := r.call(ctx, Call{Op: "open", Key: key}); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	data, ok := r.files[key]
	if !ok {
		return nil, fs.ErrNotExist
	}
	source := &remoteBytes{bytes.NewReader(data), func(op string, size int64) error { return r.call(ctx, Call{op, key, size}) }}
	return remoteFile{io.NewSectionReader(source, 0, source.Size()), source}, nil
}

// List implements storage.Rack.
func (r *Remote) List(ctx context.Context, folder string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		if err := r.call(ctx, Call{Op: "list", Key: folder}); err != nil {
			yield(storage.Entry{}, err)
			return
		}
		for key, data := range r.Files() {
			if (folder == "." || strings.HasPrefix(key, folder+"/")) && !yield(storage.Entry{Key: key, Size: int64(len(data))}, nil) {
				return
			}
		}
	}
}

type remoteBytes struct {
	*bytes.Reader
	call func(op string, size int64) error
}

func (b *remoteBytes) ReadAt(p []byte, offset int64) (int, error) {
	if err := b.call("read", int64(len(p))); err != nil {
		return 0, err
	}
	return b.Reader.ReadAt(p, offset)
}

type remoteFile struct {
	*io.SectionReader
	source *remoteBytes
}

func (f remoteFile) Expect(n int64) { _ = f.source.call("expect", n) }
func (remoteFile) Close() error     { return nil }
