package ingest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/storage/disk"
)

// recognise refuses what is not media by its first bytes, and returns all of the content.
func recognise(content io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(sender{content})
	head, err := buffered.Peek(probe.HeadSize)
	if err == nil {
		err = probe.Recognise(bytes.NewReader(head))
	}
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut off
		return nil, err
	}
	return buffered, nil
}

// receive writes up to limit bytes to a new file among the incoming ones.
func (u *Upload) receive(content io.Reader, limit int64, tooLarge error) (*media.File, error) {
	f, err := os.CreateTemp(u.ingest.incoming, "")
	if err != nil {
		return nil, err
	}
	u.own = append(u.own, f.Name())
	n, err := pour(&sparing{f: f, upload: u}, io.LimitReader(content, limit+1))
	if err = errors.Join(err, f.Close()); err != nil {
		return nil, err
	} else if n > limit {
		return nil, tooLarge
	}
	return media.OpenFile(f.Name())
}

// writeBackEvery has the disk work while a large file arrives, and not only afterwards.
const writeBackEvery = 4 << 20

// sparing writes to a file only while both its disk and its guest's quota have room.
type sparing struct {
	f      *os.File
	upload *Upload
	dirty  int // the bytes written since the disk was last set to work
}

func (s *sparing) Write(p []byte) (int, error) {
	if err := s.upload.arrive(int64(len(p))); err != nil {
		return 0, err
	}
	if err := disk.CheckRoom(s.f.Name(), int64(len(p))); err != nil {
		return 0, err
	}
	if s.dirty += len(p); s.dirty > writeBackEvery {
		s.dirty = 0
		disk.WriteBack(s.f)
	}
	return s.f.Write(p)
}

// sender tells a failure to read an upload, which is the sender's, from a
// failure to write it.
type sender struct{ io.Reader }

func (s sender) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a body that was cut off
		err = media.Errorf(media.ErrInvalid, "the upload was cut off: %w", err)
	}
	return n, err
}
