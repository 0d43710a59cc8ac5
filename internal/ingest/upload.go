package ingest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/sensorlog"
)

// maxLogSize bounds a sensor log that comes with an upload.
const maxLogSize = 1 << 30

// Upload is one file on its way in. Give it the File and, if there is one, the
// Sensors log, in either order; then Publish it. Always Close it.
type Upload struct {
	ingest *Ingest
	guest  media.Guest
	zone   *time.Location

	path     string // of the file, once it has begun to arrive
	original media.Original
	log      *sensorlog.Log
}

// Upload begins an upload by a guest of an event.
func (in *Ingest) Upload(event media.Event, guest media.Guest) *Upload {
	return &Upload{ingest: in, guest: guest, zone: event.Location()}
}

// File receives the original, and reads its facts. An error names the file.
func (u *Upload) File(name string, content io.Reader) (err error) {
	defer nameFile(&err, name)
	if u.path != "" {
		return media.Errorf(media.ErrInvalid, "send one file at a time")
	}
	var hasher chunk.Hasher
	f, err := u.ingest.receive(io.TeeReader(content, &hasher), media.MaxFileSize, errTooLarge)
	if err != nil {
		return err
	}
	defer f.Close()
	u.path = f.Name()
	facts, err := probe.Read(f, baseName(name), u.zone)
	if err != nil {
		return err
	}
	if facts.Start.IsZero() {
		facts.Start, facts.TimeSource = time.Now(), media.TimeUpload
	}
	u.original, err = vet(media.Original{Name: name, Size: f.Size(), Digest: hasher.Hashes().Digest(f.Size()), Facts: facts})
	return err
}

// Sensors receives the log that was recorded with the file. An error names the log.
func (u *Upload) Sensors(name string, content io.Reader) (err error) {
	defer nameFile(&err, name)
	if u.log != nil {
		return media.Errorf(media.ErrInvalid, "send one sensor log with a file")
	}
	f, err := u.ingest.receive(content, maxLogSize, media.Errorf(media.ErrTooLarge, "a sensor log may be up to %d GiB", maxLogSize>>30))
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	defer f.Close()
	if u.log, err = sensorlog.Read(f, f.Size(), baseName(name), u.zone); errors.Is(err, sensorlog.ErrTooLarge) {
		return media.Errorf(media.ErrTooLarge, "%w", err)
	} else if err != nil {
		return media.Errorf(media.ErrUnreadable, "%w", err)
	}
	return nil
}

// Close removes what is left of the upload.
func (u *Upload) Close() {
	if u.path != "" {
		_ = os.Remove(u.path) // at worst it stays until the next start
	}
}

func nameFile(err *error, name string) {
	if name = baseName(name); *err != nil && name != "" {
		*err = fmt.Errorf("%s: %w", name, *err)
	}
}

// receive writes up to limit bytes to a new file among the incoming ones.
func (in *Ingest) receive(content io.Reader, limit int64, tooLarge error) (*media.File, error) {
	f, err := os.CreateTemp(in.incoming, "")
	if err != nil {
		return nil, err
	}
	// A multipart body comes 4 KB at a time. The wrapper keeps bufio from
	// handing the copy straight to the file.
	buffered := bufio.NewWriterSize(struct{ io.Writer }{f}, chunk.Size)
	n, err := io.Copy(buffered, io.LimitReader(sender{content}, limit+1))
	if err = errors.Join(err, buffered.Flush(), f.Close()); err == nil && n > limit {
		err = tooLarge
	}
	if err != nil {
		_ = os.Remove(f.Name())
		return nil, err
	}
	return media.OpenFile(f.Name())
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
