package spool

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"path"
	"strings"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
)

// folder is one of the spool's two. They are flat, so nothing is left of a key that has been sent.
type folder string

const (
	files      folder = "put"
	tombstones folder = "gone"
)

// removal stands in place of the size of a file that is to be removed.
const removal = -1

func (f folder) name(key string) string { return string(f) + "/" + url.PathEscape(key) }

// view is the remote as it will be once all that waits has been sent.
type view struct{ local, remote storage.Rack }

// At returns the spool in dir for reading. It touches nothing, so another
// process may have the spool open.
func At(dir string, remote storage.Rack) storage.Rack { return readOnly{view{disk.At(dir), remote}} }

// Open implements storage.Rack. A file that waits is an *os.File, whose name
// lasts only until it has been sent.
func (v view) Open(ctx context.Context, key string) (storage.File, error) {
	f, removed, err := v.pending(ctx, key)
	switch {
	case f != nil || err != nil:
		return f, err
	case removed:
		return nil, &fs.PathError{Op: "open", Path: key, Err: fs.ErrNotExist}
	}
	return v.remote.Open(ctx, key)
}

// pending returns what waits for a key: a file, its removal, or neither.
func (v view) pending(ctx context.Context, key string) (f storage.File, removed bool, err error) {
	if f, err = v.local.Open(ctx, files.name(key)); !errors.Is(err, fs.ErrNotExist) {
		return f, false, err
	}
	tombstone, err := v.local.Open(ctx, tombstones.name(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	return nil, true, tombstone.Close()
}

// List implements storage.Rack.
func (v view) List(ctx context.Context, folder string) iter.Seq2[storage.Entry, error] {
	return func(yield func(storage.Entry, error) bool) {
		// The spool is read first, so a file that is sent meanwhile is not missed.
		backlog, err := v.backlog(ctx)
		if err != nil {
			yield(storage.Entry{}, err)
			return
		}
		for key, size := range backlog {
			inside := folder == "." || strings.HasPrefix(key, folder+"/")
			if inside && size != removal && !yield(storage.Entry{Key: key, Size: size}, nil) {
				return
			}
		}
		for entry, err := range v.remote.List(ctx, folder) {
			if _, outdated := backlog[entry.Key]; (err != nil || !outdated) && !yield(entry, err) {
				return
			}
		}
	}
}

// backlog returns each key that waits, with its size or removal.
func (v view) backlog(ctx context.Context) (map[string]int64, error) {
	sizes := map[string]int64{}
	for _, in := range []folder{files, tombstones} {
		for entry, err := range v.local.List(ctx, string(in)) {
			if err != nil {
				return nil, err
			}
			key, err := url.PathUnescape(path.Base(entry.Key))
			if err != nil {
				return nil, err
			}
			if in == files {
				sizes[key] = entry.Size
			} else if _, outranked := sizes[key]; !outranked {
				sizes[key] = removal
			}
		}
	}
	return sizes, nil
}

type readOnly struct{ view }

var errReadOnly = errors.New("the spool is open for reading only")

func (readOnly) Put(context.Context, string, io.Reader) error { return errReadOnly }
func (readOnly) Import(context.Context, string, string) error { return errReadOnly }
func (readOnly) Remove(context.Context, string) error         { return errReadOnly }
