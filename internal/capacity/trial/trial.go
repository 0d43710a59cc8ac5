// Package trial measures a running hub. It fills a scratch event through the
// API and the link, as guests and phones would, times bursts of users in it,
// and deletes it.
package trial

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"runtime"
	"slices"
	"time"

	"hyraxtube/internal/capacity/load"
	"hyraxtube/internal/media"
	"hyraxtube/internal/watch"
)

// Limits on a trial.
const (
	MaxUsers   = 10_000
	MaxRepeats = 50
	// TimeLimit is when a trial stops, however far it has got.
	TimeLimit = 10 * time.Minute
)

// Trial is what to measure.
type Trial struct {
	Hub        *url.URL
	Credential string // the organiser's
	Loads      []int  // the users in each burst
	Repeats    int
	// Items is how many the scratch event holds.
	Items int
	// Patience is the longest that a user may wait before the trial is given up.
	Patience time.Duration

	Doing    func(step string)
	Measured func(users int, times load.Times)
}

// Run runs the trial. It deletes the scratch event even if ctx ends first.
func (t Trial) Run(ctx context.Context) (err error) {
	ctx, stop := context.WithTimeoutCause(ctx, TimeLimit, fmt.Errorf("stopped after %v", TimeLimit))
	defer stop()
	hub := newOrganiser(t.Hub, t.Credential)
	defer hub.close()
	if err := hub.clearLeftovers(ctx, t.Doing); err != nil {
		return err
	}
	event, err := hub.createScratch(ctx)
	if err != nil {
		return err
	}
	defer func() {
		t.Doing("Deleting the scratch event")
		err = errors.Join(err, hub.deleteScratch(ctx, event.ID))
	}()

	t.Doing(fmt.Sprintf("Filling a scratch event with %d items and %d phones' readings, which can take a minute", t.Items, phones))
	m := newMatch(event.ID, event.Start, t.Items)
	if err := hub.fill(ctx, event, m); err != nil {
		return err
	}
	t.Doing(fmt.Sprintf("Joining as %d guests", slices.Max(t.Loads)))
	credentials, err := hub.join(ctx, event, slices.Max(t.Loads))
	if err != nil {
		return err
	}
	return t.measure(ctx, m, credentials)
}

// measure takes the loads in turns, so that a change in the hub's speed over
// time shows as scatter and not as slope. The first round does not count: the hub
// is still at work on the new event, and has yet to take the memory that a burst needs.
func (t Trial) measure(ctx context.Context, m *match, credentials []string) error {
	random := rand.New(rand.NewPCG(1, 1)) // every set-up is asked the same
	t.Doing("Warming up")
	for round := range 1 + t.Repeats {
		if round > 0 {
			t.Doing(fmt.Sprintf("Round %d of %d", round, t.Repeats))
		}
		for _, users := range slices.Sorted(slices.Values(t.Loads)) {
			times, err := t.burst(ctx, credentials[:users], func(int) load.Question { return m.question(random) })
			if err != nil {
				return fmt.Errorf("stopped at %d users: %w", users, err)
			} else if round > 0 {
				t.Measured(users, times)
			}
		}
	}
	return nil
}

// burst connects users, has each ask once while the hub is at ease, and then
// times them all asking together. So what it costs to connect, or to be seen
// for the first time, is no part of the line.
func (t Trial) burst(ctx context.Context, credentials []string, question func(int) load.Question) (load.Times, error) {
	users, err := load.Connect(ctx, t.Hub, credentials)
	if err != nil {
		return nil, err
	}
	defer users.Close()
	for few := range slices.Chunk(users, warmUp) {
		if _, err := t.patiently(ctx, few, question); err != nil {
			return nil, err
		}
	}
	runtime.GC() // now, and not while it would be timed
	times, err := t.patiently(ctx, users, question)
	if err != nil {
		return nil, err
	}
	// Real guests have the hub to themselves for as long as the burst had it.
	return times, watch.Sleep(ctx, times.Percentile(100))
}

// warmUp is how many users ask their first question together.
const warmUp = 100

func (t Trial) patiently(ctx context.Context, users load.Users, question func(int) load.Question) (load.Times, error) {
	ctx, stop := context.WithTimeoutCause(ctx, t.Patience, media.Errorf(media.ErrTooFast, "the hub is struggling: an answer took over %v", t.Patience))
	defer stop()
	return users.Burst(ctx, question)
}
