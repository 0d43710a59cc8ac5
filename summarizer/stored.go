package summarizer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/jobs/cliplog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/storage"
)

// mapStored runs a job's map on what a rack holds of an item, which it adds to in.
func mapStored(ctx context.Context, rack storage.Rack, it media.Item, job string, in jobs.Input) ([]byte, error) {
	f, err := rack.Open(ctx, storage.OriginalKey(it))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the server rack has lost its copy; run hyraxtube verify")
	} else if err != nil {
		return nil, err
	}
	defer f.Close()

	if size, err := f.Seek(0, io.SeekEnd); err != nil {
		return nil, err
	} else if size != it.Size {
		return nil, fmt.Errorf("the server rack's copy has %d bytes in place of %d; run hyraxtube verify", size, it.Size)
	}
	// Even a local file is read through f, since one that waits for the rack
	// may lose its name at any moment.
	in.Source = io.NewSectionReader(f, 0, it.Size)
	// Unlike the catalog's facts, the file's own include its layout.
	if in.Facts, err = probe.Read(in.Source, "", time.UTC); err != nil {
		return nil, err
	}
	if job == jobs.Quality && it.Kind == media.Video {
		if in.Motion, err = cliplog.Load(ctx, rack, it); err != nil {
			return nil, err
		}
	}
	return jobs.Map(ctx, job, in)
}
