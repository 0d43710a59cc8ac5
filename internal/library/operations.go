package library

import (
	"context"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/operations"
)

// Operations spans every event, so a co-organiser of one may not see it.
func (l *Library) Operations(ctx context.Context, caller access.Caller) (operations.Report, error) {
	if !caller.Organiser {
		return operations.Report{}, media.Errorf(media.ErrForbidden, "only the organiser can see how the hub is running")
	}
	return l.Monitor.Report(ctx)
}
