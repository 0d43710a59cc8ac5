// Package storage is the server rack: the place where the hub keeps files,
// behind an interface small enough for any file system to meet.
package storage

import (
	"context"
	"errors"
	"io"
	"iter"
)

// ErrDown marks the error of a rack that cannot do what was asked now, and may
// later: it cannot be reached, is read-only or full, or withholds permission.
// The error's text says which and what to do, in words meant for an operator.
var ErrDown = errors.New("the server rack is down")

// ErrUnsupplied marks, beside ErrDown, the failure to read one file from a rack
// that may well be able to supply the others.
var ErrUnsupplied = errors.New("the server rack cannot supply this file")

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
	// is fs.ErrNotExist. Reads may fail once ctx has ended.
	Open(ctx context.Context, key string) (File, error)
	// Remove deletes a file. It is no error if there is none.
	Remove(ctx context.Context, key string) error
	// List yields, in no particular order, each file at any depth in a folder,
	// or with "." in the whole rack. A folder that does not exist is empty, and
	// a file that is being written is not there yet. An error ends the list.
	List(ctx context.Context, folder string) iter.Seq2[Entry, error]
}

// Entry is a file in a list.
type Entry struct {
	Key  string
	Size int64
}

// File is an open file of a rack.
type File interface {
	io.ReadSeekCloser
	io.ReaderAt
}
