package delivery

import (
	"context"
	"io"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
)

// Open opens an original for an export, which reads all of it through the hub. If it
// has to come from its phone it becomes wanted, even if that is away, in which
// case the first read fails with a media.ErrAway.
func (d *Delivery) Open(ctx context.Context, it media.Item) (io.ReadCloser, error) {
	if !it.OnServer && !it.Wanted {
		if err := d.Want(ctx, it.ID); err != nil {
			return nil, err
		}
	}
	return d.transfers.Open(ctx, it, airtime.Export)
}
