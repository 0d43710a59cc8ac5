package phoneagent

import (
	"context"
	"math/rand/v2"
	"time"

	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/watch"
	"hyraxtube/phoneagent/console"
)

// retries paces the calls to a hub that is out of reach.
type retries struct {
	console  *console.Console
	failures int    // since the last call that lasted
	said     string // why the hub is out of reach, as the owner last heard it
}

// wait waits before the next call, and reports false if ctx ended first.
func (r *retries) wait(ctx context.Context, err error) bool {
	if why := cause(err).Error(); why != r.said && ctx.Err() == nil {
		r.said = why
		r.console.Say("Cannot reach the hub: %s. Trying again.", why)
	}
	r.failures++
	return pause(ctx, phonelink.RetryDelay(err, r.failures, rand.Float64()))
}

// pause waits for d, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool { return watch.Sleep(ctx, d) == nil }
