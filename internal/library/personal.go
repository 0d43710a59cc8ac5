package library

import (
	"context"
	"errors"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// personal is the purpose of a personal link, whose subject is its guest's id.
const personal = "personal"

// PersonalLink makes one more browser or phone a guest's own. It works once.
type PersonalLink struct {
	URL     string
	Expires time.Time
}

// NewPersonalLink returns a link for the guest that the caller is in an event,
// and ends any that they had. It stands for that guest and for nothing else that the caller is.
func (l *Library) NewPersonalLink(ctx context.Context, caller access.Caller, id media.EventID) (PersonalLink, error) {
	me, err := l.Me(caller, id)
	if err != nil {
		return PersonalLink{}, err
	}
	if err := l.Catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.RemoveLinks(ctx, id, personal, string(me.ID)) }); err != nil {
		return PersonalLink{}, err
	}
	secret, link, err := l.newLink(ctx, caller, id, personal, string(me.ID), phonelink.PersonalLife)
	return PersonalLink{phonelink.JoinURL{Base: l.PublicURL, Secret: secret, Key: l.HubKey}.String(), link.Expires}, err
}

var errPersonalEnded = media.Errorf(media.ErrNotFound,
	"this personal link has been used, has expired or is incomplete; make a new one where you are signed in")

// WhoseLink returns the guest that a personal link stands for, and does not use it up.
func (l *Library) WhoseLink(ctx context.Context, secret string) (g media.Guest, e media.Event, err error) {
	link, err := l.link(ctx, personal, secret)
	if errors.Is(err, media.ErrNotFound) {
		return g, e, errPersonalEnded
	} else if err != nil {
		return g, e, err
	}
	if g, err = l.Catalog.Guest(ctx, link.Guest); err != nil {
		return g, e, err
	}
	e, err = l.Catalog.Event(ctx, g.Event)
	return g, e, err
}

// SignIn uses up a personal link to make the caller its guest, in place of any
// other that they were in that event. The credential is as for Join.
func (l *Library) SignIn(ctx context.Context, caller access.Caller, secret string) (g media.Guest, credential string, err error) {
	if caller.Organiser {
		// Everyone who has the organiser's credential would see the guest's private items.
		return g, "", media.Errorf(media.ErrForbidden, "this browser is signed in as the organiser; open the link in a private window")
	}
	credential = credit(&caller)
	err = l.Catalog.Write(ctx, func(tx *catalog.Tx) (err error) {
		if g, err = usePersonal(ctx, tx, secret); err != nil {
			return err
		}
		return tx.AddCredential(ctx, g, caller.Stored())
	})
	return g, credential, err
}

// usePersonal ends a personal link, and returns its guest.
func usePersonal(ctx context.Context, tx *catalog.Tx, secret string) (media.Guest, error) {
	link, err := tx.Link(ctx, personal, linkKey(secret))
	if errors.Is(err, media.ErrNotFound) {
		return media.Guest{}, errPersonalEnded
	} else if err != nil {
		return media.Guest{}, err
	}
	if err := tx.RemoveLink(ctx, link.Key); err != nil {
		return media.Guest{}, err
	}
	return tx.Guest(ctx, link.Guest)
}
