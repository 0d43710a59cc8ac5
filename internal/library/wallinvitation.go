package library

import (
	"context"
	"errors"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

const (
	joiningByWall = "wall"
	// wallLinkLife leaves whoever scans a code, which a wall shows for a minute, time to join.
	wallLinkLife = 4 * time.Minute
)

// WallInvitation admits to an event for a few minutes, since the wall that
// shows it may be on television.
type WallInvitation struct {
	URL     string
	QR      QR
	Expires time.Time
}

// InviteByWall makes an invitation for an event's wall.
func (l *Library) InviteByWall(ctx context.Context, caller access.Caller, id media.EventID) (i WallInvitation, err error) {
	show, err := l.Show(ctx, caller, id)
	if err != nil {
		return i, err
	}
	// Its subject is the code that it stands in for, so that a change of code ends it too.
	secret, link, err := l.newLink(ctx, caller, id, joiningByWall, show.Event.Code, wallLinkLife)
	if err != nil {
		return i, err
	}
	i.URL, i.Expires = l.PublicURL+"/join/wall/"+secret, link.Expires
	i.QR, err = NewQR(i.URL)
	return i, err
}

var errWallLinkEnded = media.Errorf(media.ErrNotFound, "this QR code has expired; scan the one that is on the big screen now")

// EventByWallLink returns the event that a wall's invitation admits to, without its code.
func (l *Library) EventByWallLink(ctx context.Context, secret string) (media.Event, error) {
	var e media.Event
	link, err := l.link(ctx, joiningByWall, secret)
	if err == nil {
		e, err = l.Catalog.Event(ctx, link.Event)
	}
	if errors.Is(err, media.ErrNotFound) || err == nil && e.Code != link.Subject {
		return media.Event{}, errWallLinkEnded
	}
	e.Code = ""
	return e, err
}
