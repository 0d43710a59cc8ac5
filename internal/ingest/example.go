package ingest

import (
	"io"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
)

// Borrow receives a file of up to limit bytes that is not to become an item, and
// removes it once use has returned. An error names the file.
func (in *Ingest) Borrow(name string, content io.Reader, limit int64, zone *time.Location, use func(media.Source, media.Facts) error) (err error) {
	defer nameFile(&err, name)
	u := &Upload{ingest: in}
	defer u.Close()
	if content, err = recognise(content); err != nil {
		return err
	}
	f, err := u.receive(content, limit, media.Errorf(media.ErrTooLarge, "it may be up to %d MiB", limit>>20))
	if err != nil {
		return err
	}
	defer f.Close()
	facts, err := probe.Read(f, baseName(name), zone)
	if err != nil {
		return err
	}
	return use(f, facts)
}
