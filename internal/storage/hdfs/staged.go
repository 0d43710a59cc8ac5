package hdfs

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"path"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"hyraxtube/internal/storage"
)

const (
	blockSize                = 8 << 20
	minReplicas              = 2
	sharedFolder fs.FileMode = 0o750

	writePatience = 10 * time.Second // how long a pipeline may be silent
	blockPatience = time.Minute      // how long a block is tried again
	triesPerWidth = 4                // failures after which a pipeline is made shorter
	lastTries     = 24               // with a single DataNode
)

// staged is a file that is being written in storage.Staging.
//
// Each block is appended and closed by itself, so that a failure costs only
// that block. The library's own pipeline recovery does not satisfy a real
// DataNode, and it cannot ask a NameNode to leave out a dead one. So a block
// is sent again until the NameNode picks live nodes, and to fewer nodes if it
// never does; the NameNode adds the missing replicas afterwards.
type staged struct {
	*call
	name     string
	mode     fs.FileMode
	exists   bool
	size     int64 // of the blocks that are safe
	replicas int   // wanted
	width    int   // the replication that the NameNode has been told
	stalls   int   // of pipelines; each costs too long to risk for every block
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
		if f.size += block.Size(); block.Size() < blockSize {
			return nil
		}
	}
}

// add puts a block at the end of the file.
func (f *staged) add(block *io.SectionReader) error {
	clean := true
	for began, failures := time.Now(), 0; ; failures++ {
		err := f.do(func(s *session) error {
			w, err := f.open(s, clean, failures/triesPerWidth+f.stalls)
			if clean = false; err != nil {
				return err
			}
			s.approach = approach{patience: writePatience, relayed: f.width > 1, anyNode: failures >= lastTries}
			defer s.drop()
			if err = send(f.ctx, w, block); err != nil {
				_ = w.Abandon() // or else open recovers the block
			}
			return err
		})
		if !hdfs.IsErrWritePipelineFailed(err) {
			return err
		}
		if timedOut(err) {
			f.stalls++
		}
		if failures >= (f.replicas-1)*triesPerWidth+lastTries || time.Since(began) > blockPatience {
			return down("no DataNode would take a block (%v): check that they are running and that the hub can reach them, with `hdfs dfsadmin -report`", err)
		}
	}
}

// open returns a writer at the end of the safe blocks, for a pipeline that is
// short of some DataNodes. Unless clean, it first undoes a failed attempt.
func (f *staged) open(s *session, clean bool, short int) (*hdfs.FileWriter, error) {
	defaults, err := s.ServerDefaults()
	if err != nil {
		return nil, err
	}
	f.replicas = max(defaults.Replication, minReplicas)
	width := max(f.replicas-short, 1)
	if f.size == 0 {
		return f.create(s, width)
	}
	if !clean {
		if err := until(f.ctx, func() (bool, error) { return s.RecoverLease(f.name) }); err != nil {
			return nil, err
		}
		if _, err := s.Truncate(f.name, f.size); err != nil { // at the edge of a block, it is immediate
			return nil, err
		}
	}
	if err := f.setWidth(s, width); err != nil {
		return nil, err
	}
	return s.Append(f.name)
}

func (f *staged) create(s *session, width int) (*hdfs.FileWriter, error) {
	if f.exists {
		if err := s.RemoveAll(f.name); err != nil {
			return nil, err
		}
	}
	if err := s.MkdirAll(path.Dir(f.name), sharedFolder); err != nil {
		return nil, err
	}
	f.exists, f.width = true, width
	return s.CreateFile(f.name, width, blockSize, f.mode)
}

func (f *staged) setWidth(s *session, width int) error {
	if width == f.width {
		return nil
	}
	f.width = 0 // unknown, should the answer be lost
	err := s.SetReplication(f.name, uint16(width))
	if err == nil {
		f.width = width
	}
	return err
}

// send writes a block, has the DataNodes put it on their disks, and closes the file.
func send(ctx context.Context, w *hdfs.FileWriter, block *io.SectionReader) error {
	piece := make([]byte, min(block.Size(), 64<<10))
	for offset := int64(0); offset < block.Size(); offset += int64(len(piece)) {
		piece = piece[:min(int64(len(piece)), block.Size()-offset)]
		if n, err := block.ReadAt(piece, offset); n < len(piece) {
			return sourceError{err}
		}
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	if err := w.Sync(); err != nil {
		return err
	}
	return until(ctx, func() (bool, error) {
		err := w.Close()
		if hdfs.IsErrReplicating(err) {
			return false, nil
		}
		return true, err
	})
}

// until waits for the NameNode to hear from the DataNodes.
func until(ctx context.Context, done func() (bool, error)) error {
	for began, pause := time.Now(), time.Millisecond; time.Since(began) < blockPatience; pause = min(2*pause, time.Second) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
	return errors.New("no DataNode told the NameNode of a block")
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
		if err := f.setWidth(s, f.replicas); err != nil {
			return err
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
