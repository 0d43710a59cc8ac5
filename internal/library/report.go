package library

import (
	"context"
	"errors"
	"strings"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// maxOpenReports keeps one guest from burying the organisers' queue.
const maxOpenReports = 50

// Report tells the organisers what is wrong with an item, which stays as it is
// until they act. A guest reports an item once: asked again, Report returns what
// they said the first time, and created is false.
func (l *Library) Report(ctx context.Context, caller access.Caller, id media.ItemID, reason media.Reason, words string) (r media.Report, created bool, err error) {
	guest, err := l.viewerOf(ctx, caller, id)
	if err != nil {
		return r, false, err
	}
	if reason.Label() == "" {
		return r, false, invalid("reason", "must be one of %v", media.Reasons)
	}
	if words, err = cleanText("words", strings.TrimSpace(words), media.MaxCaptionLen); err != nil {
		return r, false, err
	}
	err = l.Catalog.Write(ctx, func(tx *catalog.Tx) error {
		if r, err = tx.Report(ctx, id, guest.ID); !errors.Is(err, media.ErrNotFound) {
			return err
		}
		if open, err := tx.OpenReportsBy(ctx, guest); err != nil {
			return err
		} else if open >= maxOpenReports {
			return media.Errorf(media.ErrTooFast, "%d of your reports are waiting already; speak to an organiser", open)
		}
		r, created = media.Report{Event: guest.Event, Item: id, Guest: guest.ID, Reason: reason, Words: words, Made: time.Now()}, true
		return tx.AddReport(ctx, r)
	})
	return r, created, err
}

// OwnReport returns the caller's report of an item, or nil if they made none.
func (l *Library) OwnReport(ctx context.Context, caller access.Caller, it Item) (*media.Report, error) {
	guest, _ := caller.GuestIn(it.Event)
	r, err := l.Catalog.Report(ctx, it.ID, guest.ID)
	if errors.Is(err, media.ErrNotFound) {
		return nil, nil
	}
	return &r, err
}
