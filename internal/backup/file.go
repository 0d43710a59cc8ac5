package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/storage"
)

// file is one that a rack should hold.
type file struct {
	key    string
	size   int64
	digest media.Digest // zero if the catalog has none for it
}

func originalOf(it media.Item) file { return file{storage.OriginalKey(it), it.Size, it.Digest} }

// gone reports whether an error shows that a file is missing or has the wrong
// bytes. After any other, it may yet be read another time.
func gone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, chunk.ErrMismatch) }

// checked reads a file, and ends with chunk.ErrMismatch in place of io.EOF if
// it is not the one expected. A Put of it therefore stores only the right bytes.
type checked struct {
	io.ReadCloser
	want   file
	hasher chunk.Hasher
	err    error // of a read
}

func (f file) open(ctx context.Context, rack storage.Rack) (*checked, error) {
	content, err := rack.Open(ctx, f.key)
	return &checked{ReadCloser: content, want: f}, err
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	_, _ = c.hasher.Write(p[:n]) // it cannot fail
	if err == io.EOF && c.want.digest != (media.Digest{}) && c.want.digest != c.digest() {
		err = chunk.ErrMismatch
	}
	if err != io.EOF {
		c.err = err
	}
	return n, err
}

func (c *checked) digest() media.Digest { return c.hasher.Hashes().Digest(c.hasher.Size()) }

// verify reads the whole of a file from a rack.
func (f file) verify(ctx context.Context, rack storage.Rack) error {
	content, err := f.open(ctx, rack)
	if err != nil {
		return err
	}
	defer content.Close()
	for buffer := make([]byte, chunk.Size); err == nil; {
		if _, err = content.Read(buffer); err == nil {
			err = ctx.Err()
		}
	}
	if err == io.EOF { //nolint:errorlint // only a bare EOF is the end
		return nil
	}
	return err
}

// copy copies a file from one rack to another, and reads it back. The fault is
// that of the source's file; err is any other failure.
func (f file) copy(ctx context.Context, from, to storage.Rack) (fault, err error) {
	content, err := f.open(ctx, from)
	if err != nil {
		return blame(ctx, from, err)
	}
	defer content.Close()
	if err := to.Put(ctx, f.key, content); content.err != nil {
		return blame(ctx, from, content.err)
	} else if err != nil {
		return nil, err
	}
	f.digest = content.digest()
	if err := f.verify(ctx, to); err != nil {
		return nil, fmt.Errorf("read back %s: %w", f.key, err)
	}
	return nil, nil
}

// blame tells what is wrong with one file from what would fail every file.
func blame(ctx context.Context, rack storage.Rack, cause error) (fault, err error) {
	if errors.Is(cause, storage.ErrUnsupplied) {
		// With every DataNode down, no file is any worse than another.
		if _, err := holderOf(ctx, rack); err != nil {
			return nil, cause
		}
	} else if ctx.Err() != nil || errors.Is(cause, storage.ErrDown) {
		return nil, cause
	}
	return cause, nil
}

// describe puts a file's fault in words.
func describe(fault error) string {
	switch {
	case errors.Is(fault, fs.ErrNotExist):
		return "is missing"
	case errors.Is(fault, chunk.ErrMismatch):
		return "is damaged"
	}
	return "cannot be read (" + fault.Error() + ")"
}

// sizes lists a whole rack.
func sizes(ctx context.Context, rack storage.Rack) (map[string]int64, error) {
	sizes := map[string]int64{}
	for entry, err := range rack.List(ctx, ".") {
		if err != nil {
			return nil, err
		}
		sizes[entry.Key] = entry.Size
	}
	return sizes, nil
}
