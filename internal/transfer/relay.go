package transfer

import (
	"context"
	"errors"
	"io"
	"sync"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// relay reads the server rack's copy until that fails, and the phone's from there on.
type relay struct {
	transfers   *Transfers
	ctx         context.Context
	item        media.Item
	class       airtime.Class
	server      storage.File
	offset, end int64 // of Read, and where Expect said that it will stop

	mu    sync.Mutex // guards phone
	phone *Reader
}

func (r *relay) current() storage.File {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phone != nil {
		return r.phone
	}
	return r.server
}

// handOver returns the phone's copy, now that the server rack's has failed.
func (r *relay) handOver(failure error) (_ *Reader, err error) {
	failure = r.transfers.unserved(r.ctx, r.item, failure)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.phone == nil {
		r.phone, err = r.transfers.insteadOfServer(r.ctx, r.item, r.class, failure)
	}
	return r.phone, err
}

// insteadOfServer opens the phone's copy if that is here, and otherwise returns the rack's failure.
func (t *Transfers) insteadOfServer(ctx context.Context, it media.Item, class airtime.Class, failure error) (*Reader, error) {
	if t.Beyond(it) != nil || ctx.Err() != nil {
		return nil, failure
	}
	return t.FromPhone(ctx, it, class)
}

// failed reports whether a read of from, which stopped at an offset, is the server rack's failure.
func (r *relay) failed(from storage.File, offset int64, err error) bool {
	return from == r.server && err != nil && (offset < r.item.Size || !errors.Is(err, io.EOF))
}

func (r *relay) Read(p []byte) (int, error) {
	from := r.current()
	n, err := from.Read(p)
	if r.offset += int64(n); !r.failed(from, r.offset, err) {
		return n, err
	}
	phone, err := r.handOver(err)
	if err != nil {
		return n, err
	}
	_, _ = phone.Seek(r.offset, io.SeekStart) // it is not before the start
	phone.Expect(r.end - r.offset)
	more, err := r.Read(p[n:])
	return n + more, err
}

func (r *relay) ReadAt(p []byte, offset int64) (int, error) {
	from := r.current()
	n, err := from.ReadAt(p, offset)
	if !r.failed(from, offset+int64(n), err) {
		return n, err
	}
	phone, err := r.handOver(err)
	if err != nil {
		return 0, err
	}
	return phone.ReadAt(p, offset)
}

func (r *relay) Seek(offset int64, whence int) (int64, error) {
	offset, err := r.current().Seek(offset, whence)
	if err == nil {
		r.offset, r.end = offset, r.item.Size
	}
	return offset, err
}

// Expect says that no more than n bytes will be read before the next Seek.
func (r *relay) Expect(n int64) {
	r.end = r.offset + n
	if f, ok := r.current().(interface{ Expect(int64) }); ok {
		f.Expect(n)
	}
}

func (r *relay) Close() error {
	if r.phone != nil {
		defer r.phone.Close()
	}
	return r.server.Close()
}
