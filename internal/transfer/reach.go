package transfer

import (
	"cmp"
	"context"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

// ErrPhoneAway is the error for an item of which no copy can be reached.
var ErrPhoneAway = media.Errorf(media.ErrAway, "the phone that holds this item is away; the hub will fetch the item when it returns")

// Available reports whether all of an item can be read now, as far as is known.
func (t *Transfers) Available(it media.Item) bool {
	return t.ServerReachable(it) || t.Beyond(it) == nil
}

// Cached reports whether all of an item has passed through, and is still kept.
func (t *Transfers) Cached(id media.ItemID) bool {
	p := t.cache.find(id)
	return p != nil && p.isWhole()
}

// Beyond says why FromPhone could not read all of an item now, or returns nil if it could.
func (t *Transfers) Beyond(it media.Item) error {
	if _, here := t.fleet.Holder(it); here || t.Cached(it.ID) || len(t.sources(it)) > 0 {
		return nil
	}
	return cmp.Or(t.withheld(it), ErrPhoneAway)
}

// withheld returns the refusal of a phone that is here and holds an item, if one refuses.
func (t *Transfers) withheld(it media.Item) error {
	for _, id := range it.Holders() {
		if phone, here := t.fleet.Phone(id); here {
			if term := phone.Status().Withholding; term != "" {
				return media.Errorf(media.ErrAway,
					"the phone that holds this item is sending no originals, because %s; the hub will fetch the item when it may", term.Explain())
			}
		}
	}
	return nil
}

// Open opens the copy of an item that takes the least airtime, for as long as
// ctx lasts. It is an *os.File if it is the server rack's, on local disk.
func (t *Transfers) Open(ctx context.Context, it media.Item, class airtime.Class) (storage.File, error) {
	if it.OnServer {
		stored, err := t.FromServer(ctx, it, class)
		if err == nil {
			return stored, nil
		}
		pulled, err := t.insteadOfServer(ctx, it, class, err)
		if err != nil {
			return nil, err
		}
		return pulled, nil
	}
	pulled, err := t.FromPhone(ctx, it, class)
	if err != nil {
		return nil, err
	}
	// If it has been stored since the caller looked, the cache has let it go, and
	// it would leave its phone again. Should that happen later, the reader keeps it.
	if latest, err := t.catalog.Item(ctx, it.ID); err == nil && latest.OnServer {
		_ = pulled.Close() // it never fails
		return t.Open(ctx, latest, class)
	}
	return pulled, nil
}
