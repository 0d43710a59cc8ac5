package summarizer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/jobs/cliplog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/storage"
)

// mapStored runs the quality job's map on what a rack holds of an item.
func mapStored(ctx context.Context, rack storage.Rack, it media.Item) ([]byte, error) {
	f, err := rack.Open(ctx, storage.OriginalKey(it))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the server rack has lost its copy; run hyraxtube verify")
	} else if err != nil {
		return nil, err
	}
	defer f.Close()

	in := jobs.Input{Had: it.Rating.Source, Strict: true}
	if in.Source, err = sourceOf(f); err != nil {
		return nil, err
	}
	if size := in.Source.Size(); size != it.Size {
		return nil, fmt.Errorf("the server rack's copy has %d bytes in place of %d; run hyraxtube verify", size, it.Size)
	}
	// Unlike the catalog's facts, the file's own include its layout.
	if in.Facts, err = probe.Read(in.Source, "", time.UTC); err != nil {
		return nil, err
	}
	if it.Kind == media.Video {
		if in.Motion, err = cliplog.Load(ctx, rack, it); err != nil {
			return nil, err
		}
	}
	return jobs.Map(ctx, jobs.Quality, in)
}

func sourceOf(f storage.File) (media.Source, error) {
	if local, ok := f.(*os.File); ok { // ffmpeg can open it by name
		info, err := local.Stat()
		return &media.File{File: local, Info: info}, err
	}
	size, err := f.Seek(0, io.SeekEnd)
	return io.NewSectionReader(f, 0, size), err
}
