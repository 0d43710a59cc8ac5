package hdfs

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/colinmarc/hdfs/v2"
)

// A read first gives each DataNode a moment, since another has the same block.
var (
	firstResort = approach{patience: 2 * time.Second}
	lastResort  = approach{patience: 10 * time.Second, anyNode: true}
)

// reader knows where one version of a file has its blocks, and reads them for
// one caller at a time. It needs the NameNode no further, unless the
// cluster protects its data on the wire.
type reader struct {
	name    string
	id      uint64
	size    int64
	located time.Time
	session *session
	file    *hdfs.FileReader
	offset  int64
}

// locate asks the NameNode about a file.
func (r *Rack) locate(ctx context.Context, name string) (*reader, error) {
	rd := &reader{name: name, located: time.Now()}
	c := r.call(ctx)
	if err := c.do(rd.open); err != nil {
		c.end()
		if errors.Is(err, fs.ErrNotExist) {
			return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
		return nil, r.explain(name, err)
	}
	return rd, nil
}

func (rd *reader) open(s *session) (err error) {
	// The size and the blocks come in two answers, and the file may be replaced
	// between them.
	for same := false; !same; {
		if rd.file, err = s.Open(rd.name); err != nil {
			return err
		}
		if rd.file.Stat().IsDir() {
			return fs.ErrNotExist
		}
		rd.id, rd.size = fileID(rd.file.Stat()), rd.file.Stat().Size()
		_, blocksErr := rd.file.Read(nil)
		now, err := s.Stat(rd.name)
		if err != nil {
			return err
		}
		if same = fileID(now) == rd.id; same && blocksErr != nil && !errors.Is(blocksErr, io.EOF) {
			return blocksErr
		}
	}
	defaults, err := s.ServerDefaults() // the library keeps them, and reads them at each dial
	if err != nil {
		return err
	}
	if rd.session = s; !defaults.EncryptDataTransfer && !s.protected { // or it will ask for a key
		s.hangUp()
	}
	return nil
}

// read reads some bytes at an offset within the file, from any DataNode that has them.
func (rd *reader) read(p []byte, offset int64, how approach) (int, error) {
	rd.session.approach = how
	if offset != rd.offset {
		rd.rest()
		if _, err := rd.file.Seek(offset, io.SeekStart); err != nil {
			return 0, err
		}
	}
	n, err := rd.file.Read(p)
	if rd.offset = offset + int64(n); n > 0 && !rd.session.broken() {
		return n, nil
	}
	// The library hands over the last bytes of a broken connection unchecked.
	rd.rest()
	return 0, cmp.Or(err, errHungUp)
}

// rest leaves the DataNode. Every seek starts here: from an open block, the
// library may skip forward within it when the offset is in an earlier one.
func (rd *reader) rest() {
	rd.session.drop()
	rd.offset, _ = rd.file.Seek(0, io.SeekEnd)
}

func (rd *reader) close() { rd.session.end() }
