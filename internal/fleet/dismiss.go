package fleet

import (
	"context"
	"slices"

	"hyraxtube/internal/media"
)

// phonesOf returns those of a guest's phones that are here.
func (f *Fleet) phonesOf(guest media.GuestID) []*Phone {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return slices.Clone(f.guests[guest])
}

// Dismiss hangs up on the phones of a guest who has left or was blocked, and
// waits until nothing more is done for them. They call again, and hear why.
func (f *Fleet) Dismiss(ctx context.Context, guest media.GuestID) {
	phones := f.phonesOf(guest)
	for _, p := range phones {
		_ = p.Link.Close()
	}
	for _, p := range phones {
		select {
		case <-p.left:
		case <-ctx.Done():
		}
	}
}
