package ingest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

const (
	// entriesPerWrite is few enough that, on a slow uplink, the first items of
	// a long feed are searchable within seconds.
	entriesPerWrite = 16
	askTimeout      = time.Minute
	// feedsPerSecond keeps a phone that never waits from spinning the hub.
	feedsPerSecond = 20
	// statusesPerSecond is lower, since each wakes all that watch the fleet.
	statusesPerSecond = 2
)

// Follow records a phone's feed until ctx or its call ends.
func (in *Ingest) Follow(ctx context.Context, phone *fleet.Phone) error {
	pace, statusPace := rate.NewLimiter(feedsPerSecond, feedsPerSecond), rate.NewLimiter(statusesPerSecond, feedsPerSecond)
	for after := phone.Followed; ; {
		if err := pace.Wait(ctx); err != nil {
			return err
		}
		// It takes being asked for more to mean that it knows what to hand over.
		if phone.Status().Leaving {
			phone.CatchUp(ctx)
		}
		feed, err := phone.Link.Feed(ctx, after)
		if err != nil {
			return err
		}
		if feed.Status.Vetted() != phone.Status() {
			if err := statusPace.Wait(ctx); err != nil {
				return err
			}
			phone.SetStatus(feed.Status)
		}
		for entries := range slices.Chunk(feed.Entries, entriesPerWrite) {
			after = entries[len(entries)-1].Seq
			if err := in.take(ctx, phone, entries, after); err != nil {
				return err
			}
		}
	}
}

// take records entries, and with them that the feed has been followed through
// the given number. An entry that is refused stops no other.
func (in *Ingest) take(ctx context.Context, phone *fleet.Phone, entries []phonelink.Entry, through int64) error {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	accepted, err := in.sift(ctx, phone, entries)
	if err != nil {
		return err
	}
	if err := in.takePreviews(ctx, phone, accepted); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // stored previews must not be left without their items
	err = in.catalog.WriteSoon(ctx, func(tx *catalog.Tx) error {
		for _, e := range accepted {
			if err := record(ctx, tx, phone, e); err != nil {
				return fmt.Errorf("record %s: %w", e.Digest, err)
			}
		}
		return tx.SetFollowed(ctx, phone.ID, through)
	})
	if errors.Is(err, media.ErrNotFound) { // the guest has gone meanwhile
		err = errors.Join(err, in.dropPreviews(ctx, phone, accepted))
	}
	return err
}

// sift returns the entries to record, and tells the phone why the rest are refused.
func (in *Ingest) sift(ctx context.Context, phone *fleet.Phone, entries []phonelink.Entry) (accepted []phonelink.Entry, err error) {
	var refusals []phonelink.Notice
	for _, e := range entries {
		switch e, refusal, err := in.admit(ctx, phone, e); {
		case err != nil:
			return nil, err
		case refusal != "":
			refusals = append(refusals, phonelink.Notice{Digest: e.Digest, Refusal: refusal})
		default:
			accepted = append(accepted, e)
		}
	}
	accepted, deferred, err := in.ration(ctx, phone.Guest, accepted)
	if refusals = append(refusals, deferred...); err == nil && len(refusals) > 0 {
		err = phone.Link.Tell(ctx, refusals)
	}
	return accepted, err
}
