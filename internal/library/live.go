package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/live"
	"hyraxtube/internal/media"
)

// Listen sends what the caller may know of an event's changes, until they stop
// being part of it, send fails or ctx ends.
func (l *Library) Listen(ctx context.Context, caller access.Caller, id media.EventID, send func(context.Context, live.Message) error) error {
	identify := func(ctx context.Context) (access.Caller, error) {
		now, err := l.Gate.Recall(ctx, caller.Key)
		if err == nil && now.Organiser { // who attends even an event that has been deleted
			_, err = l.Catalog.Event(ctx, id)
		}
		return now, err
	}
	return l.Live.Listen(ctx, live.Listener{Event: id, Key: caller.Key, Identify: identify, Send: send})
}
