package library

import (
	"context"
	"io"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
)

// pace has what a guest sends be read only in its turns on the air. A browser
// cannot say which access point it is at. The caller closes the result.
func (l *Library) pace(ctx context.Context, guest media.GuestID, body io.Reader) io.ReadCloser {
	return l.Air.Pace(ctx, airtime.Request{Class: airtime.Upload, Guest: guest}, body)
}
