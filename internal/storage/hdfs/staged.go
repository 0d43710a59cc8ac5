package hdfs

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"time"

	"hyraxtube/internal/storage"
)

// How the rack lays out its files.
const (
	BlockSize               = 8 << 20
	MinReplicas             = 2
	FolderMode  fs.FileMode = 0o750
	FileMode    fs.FileMode = 0o640
)

// staged is a file that is being written in storage.Staging.
type staged struct {
	*call
	name     string
	mode     fs.FileMode
	exists   bool
	size     int64 // of the blocks that are safe
	dirty    bool  // an attempt has begun on another
	replicas int   // wanted
	short    int   // how many of those it does without for now
}

// sourceError is a failure to read what is to be stored.
type sourceError struct{ error }

func (r *Rack) stage(ctx context.Context, mode fs.FileMode) *staged {
	return &staged{call: r.call(ctx), name: path.Join(r.location.root, storage.Staging, rand.Text()), mode: mode}
}

func (f *staged) fill(next blocks) error {
	if err := f.refused(); err != nil {
		return err
	}
	for {
		block, err := next(f.size)
		if err != nil {
			return err
		}
		if block.Size() > 0 || f.size == 0 {
			err := f.add(block)
			if source, ok := errors.AsType[sourceError](err); ok {
				return source.error
			} else if err != nil {
				return f.rack.explain(path.Dir(f.name), err)
			}
		}
		if f.size += block.Size(); block.Size() < BlockSize {
			return nil
		}
	}
}

// commit gives the file its name.
func (f *staged) commit(name string, folderMode fs.FileMode) error {
	var id uint64
	err := f.do(func(s *session) (err error) {
		if id != 0 { // a NameNode was lost, perhaps after it had done the work
			if info, err := s.Stat(name); err == nil && fileID(info) == id {
				return nil
			}
		}
		info, err := s.Stat(f.name)
		if err != nil {
			return err
		}
		id = fileID(info)
		if f.short > 0 {
			if err := s.SetReplication(f.name, uint16(f.replicas)); err != nil {
				return err
			}
		}
		for range 5 { // Remove may take the folder while it is empty
			if err := s.MkdirAll(path.Dir(name), folderMode); err != nil {
				return err
			}
			if err = s.Rename(f.name, name); !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
		return err
	})
	f.exists = err != nil
	return err
}

// end removes the file unless it was committed, and spends only a moment on
// that once the caller has left. What remains, Check clears.
func (f *staged) end() {
	if f.ctx.Err() != nil {
		f.call.end()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(f.ctx), time.Second)
		defer cancel()
		f.ctx = ctx
	}
	if f.exists {
		_ = f.do(func(s *session) error { return s.RemoveAll(f.name) })
	}
	f.call.end()
}
