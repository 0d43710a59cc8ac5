package sensorarchive

import (
	"context"
	"errors"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// EraseAbandoned erases the logs of guests who have left. Run does so too, which
// finishes what a crash or a rack that is down cut short.
func (a *Archive) EraseAbandoned(ctx context.Context) error {
	phones, err := a.catalog.AbandonedLogs(ctx)
	for _, phone := range phones {
		err = errors.Join(err, a.erase(ctx, phone))
	}
	return err
}

// erase is recorded first, so that it holds even if the rack is down.
func (a *Archive) erase(ctx context.Context, phone media.PhoneID) error {
	a.writing.Lock()
	defer a.writing.Unlock()
	files, err := a.catalog.LogFilesOf(ctx, phone)
	if err != nil {
		return err
	}
	return a.replace(ctx, files, func(tx *catalog.Tx) error { return tx.RemoveSharedLog(ctx, phone) })
}
