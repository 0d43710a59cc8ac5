package backup

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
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
	err := v.Transfers.Rehash(ctx, phone, it)
	if err != nil && !errors.Is(err, chunk.ErrMismatch) {
		v.unchecked.Add(1)
		return
	}
	if v.onPhones.Add(1); err == nil {
		return
	}
	outcome := "that copy was dropped, and the phone will publish the file as it now is"
	v.found(Finding{Item: it.ID, File: media.PhoneRack, Problem: describe(chunk.ErrMismatch), Outcome: outcome, Mended: it.OnServer})
}
