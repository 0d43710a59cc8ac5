package sensorarchive

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"slices"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/storage"
)

// maxFiles is how many files a day has before some are merged.
const maxFiles = 8

// commit stores pages, in place of any earlier versions. New ones get a file of
// their own, so that a last minute that keeps growing never lands in a large one.
func (a *Archive) commit(ctx context.Context, day catalog.LogDay, scope logshare.Scope, pages []logshare.Page) error {
	return a.write(ctx, func() error {
		files, err := a.catalog.LogFilesIn(ctx, day)
		if err != nil {
			return err
		}
		have := contentsOf(files...)
		isNew := func(p logshare.Page) bool { return have[placeOf(p)] == 0 }
		changed := slices.DeleteFunc(slices.Clone(pages), isNew)
		added := slices.DeleteFunc(slices.Clone(pages), func(p logshare.Page) bool { return !isNew(p) })
		stale := slices.DeleteFunc(files, func(f catalog.LogFile) bool {
			holds := contentsOf(f)
			return !slices.ContainsFunc(changed, func(p logshare.Page) bool { return holds[placeOf(p)] != 0 })
		})
		_ = a.account(day.Phone).spend(sizeOf(stale)) // the next fetch fails if this was too much
		if err := a.merge(ctx, day, stale, changed, scope); err != nil {
			return err
		}
		return a.merge(ctx, day, nil, added, scope)
	})
}

// compact merges those of a day's files that choose picks.
func (a *Archive) compact(ctx context.Context, day catalog.LogDay, choose func([]catalog.LogFile) []catalog.LogFile) error {
	return a.write(ctx, func() error {
		files, err := a.catalog.LogFilesIn(ctx, day)
		if files = choose(files); err != nil || len(files) < 2 {
			return err
		}
		return a.merge(ctx, day, files, nil, logshare.Scope{})
	})
}

// crowded picks from too many files, the oldest first, some to merge. It spares
// the newest, and any that is larger than all the smaller ones together, so a
// reading is rewritten only a few times however the day grows.
func crowded(files []catalog.LogFile) []catalog.LogFile {
	if len(files) <= maxFiles {
		return nil
	}
	files = slices.Clone(files[:len(files)-1])
	slices.SortFunc(files, func(a, b catalog.LogFile) int { return cmp.Compare(a.Size, b.Size) })
	for n := len(files); n > 2 && files[n-1].Size > sizeOf(files[:n-1]); n-- {
		files = files[:n-1]
	}
	return files
}

func sizeOf(files []catalog.LogFile) (size int64) {
	for _, f := range files {
		size += f.Size
	}
	return size
}

// merge replaces old files with one that has pages, and the rest of what they had.
func (a *Archive) merge(ctx context.Context, day catalog.LogDay, old []catalog.LogFile, pages []logshare.Page, scope logshare.Scope) error {
	holds, replaced := contentsOf(old...), new([pagesPerDay]bool)
	for _, p := range pages {
		holds[placeOf(p)], replaced[placeOf(p)] = p.Sum(), true
	}
	next := catalog.LogFile{LogDay: day, Pages: holds.marshal(), Written: time.Now()}
	if len(next.Pages) == 0 {
		return a.replace(ctx, old, func(*catalog.Tx) error { return nil })
	}
	sources := []source{pageSource(day.Guest, scope, pages)}
	for _, f := range old {
		content, err := a.open(ctx, f)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, chunk.ErrMismatch) {
			return errors.Join(err, a.discard(ctx, f))
		} else if err != nil {
			return err
		}
		defer content.Close()
		src, err := fileSource(content, f.Size, replaced)
		if err != nil {
			return err
		}
		sources = append(sources, src)
	}
	if err := a.put(ctx, &next, sources); err != nil {
		return err
	}
	return a.replace(ctx, old, func(tx *catalog.Tx) error { return tx.AddLogFile(ctx, next) })
}

// open checks a file first, or a merge would give its damage a good digest.
func (a *Archive) open(ctx context.Context, f catalog.LogFile) (storage.File, error) {
	content, err := a.rack.Open(ctx, f.Key)
	if err != nil {
		return nil, err
	}
	var hasher chunk.Hasher
	if _, err = io.Copy(&hasher, content); err == nil && hasher.Hashes().Digest(hasher.Size()) != f.Digest {
		err = chunk.ErrMismatch
	}
	if err != nil {
		return nil, errors.Join(err, content.Close())
	}
	return content, nil
}

// put streams a new file to the rack, and fills in its key, size and digest.
func (a *Archive) put(ctx context.Context, f *catalog.LogFile, sources []source) error {
	f.Key = storage.SharedLogKey(f.Event, f.Phone, logshare.Hour(f.Day*24).Start(), rand.Text()[:16])
	var hasher chunk.Hasher
	r, w := io.Pipe()
	encoded := make(chan struct{})
	go func() {
		defer close(encoded)
		w.CloseWithError(encode(ctx, io.MultiWriter(w, &hasher), sources))
	}()
	err := a.rack.Put(ctx, f.Key, r)
	_ = r.Close()
	<-encoded
	a.swept = a.swept && err == nil // a distant rack may have stored what it could not confirm
	f.Size, f.Digest = hasher.Size(), hasher.Hashes().Digest(hasher.Size())
	return err
}
