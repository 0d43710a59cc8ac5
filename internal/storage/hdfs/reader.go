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

// fresh is how long Open trusts the NameNode's word on a file, and so how long
// another process's change to it can go unseen.
const fresh = 2 * time.Second

// A read first gives each DataNode a moment, since another has the same block.
var (
	firstResort = approach{patience: 2 * time.Second, reuse: true}
	lastResort  = approach{patience: 10 * time.Second, anyNode: true}
)

// reader knows where one version of a file has its blocks, and reads them for
// one caller at a time. It needs the NameNode no further, unless the
// cluster protects its data on the wire.
type reader struct {
	name      string
	id        uint64
	size      int64
	stale     time.Time // when Open stops trusting it
	changes   uint64    // the file's count, before the NameNode was asked
	protected bool      // DataNodes are greeted with SASL
	session   *session
	file      *hdfs.FileReader

	offset, end int64 // of what DataNodes are being asked for
}

// reader returns a reader of a file as it now is.
func (r *Rack) reader(ctx context.Context, name string) (*reader, error) {
	for {
		rd, ok := r.readers.take(name)
		if !ok {
			return r.locate(ctx, name)
		}
		if rd.changes == r.changesOf(name).Load() {
			return rd, nil
		}
		_ = rd.Close()
	}
}

// locate asks the NameNode about a file.
func (r *Rack) locate(ctx context.Context, name string) (*reader, error) {
	rd := &reader{name: name, stale: time.Now().Add(fresh), changes: r.changesOf(name).Load(), protected: r.options.DataTransferProtection != ""}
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
		if rd.file.Stat().IsDir() || onPhoneOnly(rd.file.Stat()) {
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
	rd.session = s
	if rd.protected = rd.protected || defaults.EncryptDataTransfer; !rd.protected { // or each dial asks for a key
		s.hangUp()
	}
	return nil
}

// read reads the first bytes of a span of the file, from any DataNode that has them.
func (rd *reader) read(p []byte, offset, end int64, how approach) (int, error) {
	if !rd.at(offset) {
		rd.rest()
		if rd.end = end; rd.protected { // all the rest will be sent, so stay for it
			rd.end = rd.size
		}
		if _, err := rd.file.Seek(offset, io.SeekStart); err != nil {
			return 0, err
		}
	}
	rd.session.approach, rd.session.want = how, rd.end-offset
	n, err := rd.file.Read(p[:min(int64(len(p)), rd.end-offset)])
	// The library hands over the last bytes of a broken connection unchecked.
	if n == 0 || rd.session.broken() {
		rd.rest()
		return 0, cmp.Or(err, errHungUp)
	}
	if rd.offset = offset + int64(n); rd.offset == rd.end {
		rd.rest()
	}
	return n, nil
}

// at reports whether the byte at an offset is the next on its way.
func (rd *reader) at(offset int64) bool { return offset == rd.offset && offset < rd.end }

// rest leaves the DataNode. Every seek starts here: from an open block, the
// library may skip forward within it when the offset is in an earlier one.
func (rd *reader) rest() {
	rd.session.drop()
	_, _ = rd.file.Seek(0, io.SeekEnd)
	rd.offset, rd.end = 0, 0
}

func (rd *reader) Close() error {
	rd.session.end()
	return nil
}
