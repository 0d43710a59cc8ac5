package phoneagent

import (
	"context"
	"math/rand/v2"
	"time"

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
	return pause(ctx, retryDelay(r.failures, rand.Float64()))
}

const maxDelay = 10 * time.Second

// retryDelay grows by half with each failure. The jitter, from 0 to 1, keeps a
// stadium of phones from calling a restarted hub all at once.
func retryDelay(failures int, jitter float64) time.Duration {
	delay := 200 * time.Millisecond
	for ; failures > 1 && delay < maxDelay; failures-- {
		delay += delay / 2
	}
	return time.Duration(float64(min(delay, maxDelay)) * (1 + 2*jitter) / 3)
}

// pause waits for d, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool { return watch.Sleep(ctx, d) == nil }
