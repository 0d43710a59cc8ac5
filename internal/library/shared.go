package library

import (
	"context"
	"errors"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Shared is what a share link grants for the length of one request.
type Shared struct {
	// Caller is the link's holder: a stranger, who may be used to ask for Item
	// and its Pair, and for nothing else.
	Caller  access.Caller
	Item    media.ItemID
	Pair    media.ItemID
	Expires time.Time // zero for never
}

// OpenShared returns what a share link's secret grants, and counts one request
// against the link. Every way for a link to end gives the same error.
func (l *Library) OpenShared(ctx context.Context, secret string) (Shared, error) {
	shared, err := l.shared(ctx, secret)
	if errors.Is(err, media.ErrNotFound) || errors.Is(err, media.ErrForbidden) {
		return Shared{}, errLinkEnded
	} else if err != nil {
		return Shared{}, err
	}
	return shared, l.Gate.Count(shared.Caller.Key)
}

func (l *Library) shared(ctx context.Context, secret string) (Shared, error) {
	link, err := l.link(ctx, sharing, secret)
	if err != nil {
		return Shared{}, err
	}
	it, err := l.Catalog.Item(ctx, media.ItemID(link.Subject))
	if err != nil {
		return Shared{}, err
	}
	// A link holds only while its maker could make it again.
	maker := access.Caller{Organiser: link.Guest == ""}
	if !maker.Organiser {
		guest, err := l.Catalog.Guest(ctx, link.Guest)
		if err != nil {
			return Shared{}, err
		}
		maker.Guests = []media.Guest{guest}
	}
	holder := access.Caller{Key: access.KeyOf(secret), Granted: it.Audience}
	return Shared{Caller: holder, Item: it.ID, Pair: it.Pair, Expires: link.Expires}, MayShare(maker, it)
}
