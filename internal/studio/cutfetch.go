package studio

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/transfer"
)

const (
	// cutUrgency leaves the air to what is cued for the wall now.
	cutUrgency = airtime.Viewer
	// fetchedAtOnce is how many clips a cut reads at a time.
	fetchedAtOnce = 4
	// A piece is rehearsed for a little longer than it runs, since a decoder reads ahead.
	readAhead = 400 * time.Millisecond
)

// fetch makes the pieces of sound, which take next to no work, and brings the
// shots' ranges to the hub, so that no core waits for the air and a phone may
// leave while they are encoded. The ranges stay until release is called.
func (c *cutting) fetch(ctx context.Context, pieces []*piece) (release func(), err error) {
	var pins []*transfer.Reader
	release = func() {
		for _, pin := range pins {
			_ = pin.Close() // it never fails
		}
	}
	byItem := map[media.ItemID][]*piece{}
	for _, p := range pieces {
		if byItem[p.Item] = append(byItem[p.Item], p); len(byItem[p.Item]) > 1 || p.item.OnServer {
			continue
		}
		pin, err := c.transfers.FromPhone(ctx, p.item, cutUrgency)
		if err != nil {
			return release, err
		}
		pins = append(pins, pin)
	}
	clips, ctx := errgroup.WithContext(ctx)
	clips.SetLimit(fetchedAtOnce)
	for _, own := range byItem {
		clips.Go(func() error { return blame(own[0].item, c.fetchClip(ctx, own, pieces)) })
	}
	return release, clips.Wait()
}

// fetchClip is fetch for the pieces of one clip, among all that are fetched.
func (c *cutting) fetchClip(ctx context.Context, own, all []*piece) error {
	it := own[0].item
	return c.examine(ctx, it.ID, func(src media.Source, facts media.Facts) error {
		tracks, err := ffmpeg.Streams(ctx, src, facts.Format)
		if err != nil {
			return err
		}
		for _, p := range own {
			progress := c.part(cutFetchShare, p, all)
			if p.plan, err = decide(Order{Item: it, Size: Full, From: p.In, To: p.Out}, facts, src.Size(), tracks); err != nil {
				return err
			}
			switch _, onPhone := src.(*transfer.Reader); {
			case p.sound:
				err = c.writeSound(ctx, p, src, facts, progress)
			case p.plan.video == nil:
				err = errNoTrack
			case onPhone:
				err = rehearse(ctx, src, Order{Item: it, From: p.In, To: p.Out + readAhead})
			}
			if err != nil {
				return err
			}
			progress(p.Length())
		}
		return nil
	})
}

// examine asks the catalog each time, since the server rack may have taken the item meanwhile.
func (c *cutting) examine(ctx context.Context, id media.ItemID, use func(media.Source, media.Facts) error) error {
	it, err := c.catalog.Item(ctx, id)
	if err != nil {
		return err
	}
	return c.transfers.Examine(ctx, it, cutUrgency, use)
}
