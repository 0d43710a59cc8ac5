// Package storage is the server rack: the place where the hub keeps files,
// behind an interface small enough for any file system to meet.
package storage

import (
	"context"
	"io"
)

// Rack keeps files under slash-separated keys. Its methods are safe for
// concurrent use. Package storagetest checks an implementation.
type Rack interface {
	// Put stores what r holds, in place of any file that has the key. A reader
	// sees the old file or the whole new one, and once Put returns the new one
	// survives a crash. If it fails, nothing has changed.
	Put(ctx context.Context, key string, r io.Reader) error
	// Import is Put for a finished local file, which the caller may remove
	// afterwards but must not change. It avoids a copy where it can.
	Import(ctx context.Context, key, path string) error
	// Open opens a file for the caller to close. If there is none, the error
	// is fs.ErrNotExist.
	Open(ctx context.Context, key string) (File, error)
	// Remove deletes a file. It is no error if there is none.
	Remove(ctx context.Context, key string) error
}

// File is an open file of a rack.
type File interface {
	io.ReadSeekCloser
	io.ReaderAt
}
