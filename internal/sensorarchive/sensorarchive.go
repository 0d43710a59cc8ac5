// Package sensorarchive mirrors the sensor logs that owners share, as Parquet
// on the server rack.
//
// A phone's day is a few files, and each page is in exactly one. A file never
// changes: a commit puts a new one, records it in place of those that it took
// in, and removes them. A sweep removes what a crash left unrecorded.
package sensorarchive

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

const (
	// maxSenders bounds the phones that send at once, and so the batches in memory.
	maxSenders = 8
	// quietPaces is how long a day must stand still to become one file.
	quietPaces = 60
)

// Archive keeps the shared logs.
type Archive struct {
	catalog *catalog.Catalog
	rack    storage.Rack
	air     *airtime.Scheduler
	pace    time.Duration
	settle  func(context.Context)
	senders *semaphore.Weighted

	writing sync.Mutex // held to change the rack; guards swept
	swept   bool       // whether the rack has only recorded files

	accounts sync.Map // of media.PhoneID to *account
}

// New returns an archive that visits a growing log once in each pace. It calls
// settle to save the catalog's backup before it removes a file that the backup may name.
func New(c *catalog.Catalog, rack storage.Rack, air *airtime.Scheduler, pace time.Duration, settle func(context.Context)) *Archive {
	return &Archive{catalog: c, rack: rack, air: air, pace: pace, settle: settle, senders: semaphore.NewWeighted(maxSenders)}
}

// Run tidies the rack until ctx ends.
func (a *Archive) Run(ctx context.Context) {
	for tick := time.Tick(a.pace); ; {
		if err := errors.Join(a.EraseAbandoned(ctx), a.tidy(ctx)); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "tidying the shared sensor logs failed; it will be tried again", "err", err)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// tidy sweeps, removes damaged files, and makes one file of each day that is quiet.
func (a *Archive) tidy(ctx context.Context) error {
	err := a.write(ctx, func() error {
		damaged, err := a.catalog.DamagedLogFiles(ctx)
		return errors.Join(err, a.discard(ctx, damaged...))
	})
	if err != nil {
		return err
	}
	days, err := a.catalog.ScatteredLogDays(ctx, time.Now().Add(-quietPaces*a.pace))
	for _, day := range days {
		err = errors.Join(err, a.compact(ctx, day, func(files []catalog.LogFile) []catalog.LogFile { return files }))
	}
	return err
}

// write runs change alone, on a rack that has only recorded files.
func (a *Archive) write(ctx context.Context, change func() error) error {
	a.writing.Lock()
	defer a.writing.Unlock()
	if !a.swept {
		if err := a.sweep(ctx); err != nil {
			return err
		}
		a.swept = true
	}
	return change()
}

func (a *Archive) sweep(ctx context.Context) error {
	events, err := a.catalog.Events(ctx)
	if err != nil {
		return err
	}
	for _, e := range events {
		keys, err := a.catalog.LogKeys(ctx, e.ID)
		if err != nil {
			return err
		}
		recorded := make(map[string]bool, len(keys))
		for _, key := range keys {
			recorded[key] = true
		}
		for entry, err := range a.rack.List(ctx, storage.SharedLogsFolder(e.ID)) {
			if err == nil && !recorded[entry.Key] {
				err = a.rack.Remove(ctx, entry.Key)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// withdraw erases a phone's log, if it shared one.
func (a *Archive) withdraw(ctx context.Context, phone media.PhoneID) error {
	if _, err := a.catalog.LogOffset(ctx, phone); errors.Is(err, media.ErrNotFound) {
		return nil
	}
	return a.erase(ctx, phone)
}

// discard removes files that cannot be read, and has their phones asked again.
func (a *Archive) discard(ctx context.Context, files ...catalog.LogFile) error {
	for _, f := range files {
		slog.WarnContext(ctx, "a file of a shared sensor log is damaged or missing; its phone will be asked again", "key", f.Key)
		err := a.replace(ctx, []catalog.LogFile{f}, func(*catalog.Tx) error { return nil })
		a.account(f.Phone).losses.Update(func(n int) int { return n + 1 })
		if err != nil {
			return err
		}
	}
	return nil
}

// replace forgets files, in one write with record, and then removes them.
func (a *Archive) replace(ctx context.Context, old []catalog.LogFile, record func(*catalog.Tx) error) error {
	ctx = context.WithoutCancel(ctx) // until it is done, a reader may see rows twice
	err := a.catalog.Write(ctx, func(tx *catalog.Tx) error {
		for _, f := range old {
			if err := tx.RemoveLogFile(ctx, f.Key); err != nil {
				return err
			}
		}
		return record(tx)
	})
	if err == nil && len(old) > 0 {
		a.settle(ctx)
	}
	for i := 0; err == nil && i < len(old); i++ {
		err = a.rack.Remove(ctx, old[i].Key)
	}
	a.swept = a.swept && err == nil
	return err
}
