package hdfs

import (
	"context"
	"errors"
	"io"
	"path"
	"time"

	"hyraxtube/internal/watch"

	"github.com/colinmarc/hdfs/v2"
)

// The library's own pipeline recovery never tells the NameNode of the new
// pipeline, and the library cannot ask for one without a dead DataNode. So each
// block is appended and closed by itself, and sent again until the NameNode
// picks live nodes. If it never does, as in a cluster of two, the file goes to
// fewer nodes, and the NameNode adds the missing replicas afterwards.

const (
	writePatience  = 10 * time.Second // how long a pipeline may be silent
	reportPatience = time.Minute      // for DataNodes to tell the NameNode of a block

	tries     = 12 // of a pipeline, before it is made shorter
	lastTries = 24 // of a single DataNode; the later half spare no suspect
	stallCost = 6  // how many tries a silent pipeline uses up
)

// add puts a block at the end of the file.
func (f *staged) add(block *io.SectionReader) error {
	for {
		err := f.persist(block)
		if !hdfs.IsErrWritePipelineFailed(err) {
			return err
		}
		if f.width() == 1 {
			return down("no DataNode would take a block (%v): check that they are running and that the hub can reach them, with `hdfs dfsadmin -report`", err)
		}
		if err := f.narrow(); err != nil {
			return err
		}
	}
}

func (f *staged) width() int { return max(f.replicas-f.short, 1) }

// persist tries one pipeline after another.
func (f *staged) persist(block *io.SectionReader) error {
	for failures := 0; ; {
		err := f.do(func(s *session) error {
			w, err := f.open(s)
			if err != nil {
				return err
			}
			s.approach = approach{patience: writePatience, relayed: f.width() > 1, anyNode: failures >= lastTries/2}
			defer s.drop()
			if err = send(f.ctx, w, block); err != nil {
				_ = w.Abandon() // or else undo recovers the block
			}
			f.dirty = err != nil
			return err
		})
		if failures++; timedOut(err) {
			failures += stallCost - 1
		}
		if !hdfs.IsErrWritePipelineFailed(err) || failures >= lastTries || failures >= tries && f.width() > 1 {
			return err
		}
	}
}

// narrow moves the safe blocks to a new file that has one replica fewer. To
// lower the old file's replication would lose data: the NameNode would discard
// replicas at once, and might keep those of the dead DataNode.
func (f *staged) narrow() error {
	narrower := f.rack.stage(f.ctx, f.mode)
	defer narrower.end()
	if narrower.short = f.short + 1; f.size > 0 {
		if err := f.do(f.undo); err != nil {
			return err
		}
		old, err := f.rack.open(f.ctx, f.name)
		if err != nil {
			return err
		}
		defer old.Close()
		if err := narrower.fill(blocksOf(old, f.size)); err != nil {
			return err
		}
	}
	*f, *narrower = *narrower, *f // and so it is the old file that ends
	return nil
}

// open returns a writer at the end of the safe blocks.
func (f *staged) open(s *session) (*hdfs.FileWriter, error) {
	if err := f.undo(s); err != nil {
		return nil, err
	}
	if f.dirty = true; f.size > 0 {
		return s.Append(f.name)
	}
	defaults, err := s.ServerDefaults()
	if err != nil {
		return nil, err
	}
	if err := s.MkdirAll(path.Dir(f.name), FolderMode); err != nil {
		return nil, err
	}
	f.exists, f.replicas = true, max(defaults.Replication, MinReplicas)
	return s.CreateFile(f.name, f.width(), BlockSize, f.mode)
}

// undo removes what a failed attempt left.
func (f *staged) undo(s *session) error {
	switch {
	case !f.dirty:
		return nil
	case f.size == 0:
		return s.RemoveAll(f.name)
	}
	if err := until(f.ctx, func() (bool, error) { return s.RecoverLease(f.name) }); err != nil {
		return err
	}
	_, err := s.Truncate(f.name, f.size) // at the edge of a block, it is immediate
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
	for began, pause := time.Now(), time.Millisecond; time.Since(began) < reportPatience; pause = min(2*pause, time.Second) {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := watch.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return errors.New("no DataNode told the NameNode of a block")
}
