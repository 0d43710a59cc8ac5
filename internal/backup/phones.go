package backup

import (
	"bytes"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/fleet"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
)

// A phone gets this long to answer, and time to hash at the pace of a slow card.
const (
	answerTimeout = 30 * time.Second
	slowestHash   = 5 << 20 // bytes a second
)

// phones has each phone that is here hash its own copies, which takes no
// airtime. That finds a file that has decayed; a phone that lies is found out
// when its chunks are read.
func (v *verification) phones(ctx context.Context) error {
	held := map[*fleet.Phone][]media.Item{}
	for it, err := range v.Catalog.AllItems(ctx) {
		if err != nil {
			return err
		} else if it.State != media.Live || !it.OnPhone {
			continue
		}
		if phone, here := v.Fleet.Holder(it); here && !v.ServerOnly {
			held[phone] = append(held[phone], it)
		} else {
			v.unchecked.Add(1)
		}
	}
	var group errgroup.Group
	for phone, items := range held {
		group.Go(func() error {
			for _, it := range items {
				v.onPhone(ctx, phone, it)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (v *verification) onPhone(ctx context.Context, phone *fleet.Phone, it media.Item) {
	if phone.Status().Low() {
		v.unchecked.Add(1)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout+time.Duration(it.Size/slowestHash)*time.Second)
	defer cancel()
	digest, err := phone.Link.Map(ctx, jobs.Digest, it.Digest)
	if err != nil {
		v.unchecked.Add(1)
		return
	}
	v.onPhones.Add(1)
	if bytes.Equal(digest, it.Digest[:]) {
		return
	}
	v.Transfers.Distrust(ctx, phone, it, chunk.ErrMismatch)
	outcome := "that copy was dropped, and the phone will publish the file as it now is"
	v.found(Finding{Item: it.ID, File: media.PhoneRack, Problem: describe(chunk.ErrMismatch), Outcome: outcome, Mended: it.OnServer})
}
