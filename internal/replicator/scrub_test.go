package replicator

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/media"
)

func TestTheScrubIsQuickWhileTheHubIsUsedAndRestsWhileItIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newRig(t)
		id, r := g.add("goal", onServer).ID, g.start(Policy{ScrubRate: 2e6})
		var checks atomic.Int64
		r.Check = func(context.Context, media.Item) (fault, err error) {
			checks.Add(1)
			return nil, nil
		}
		ctx, stop := context.WithCancel(t.Context())
		defer synctest.Wait()
		defer stop()
		go r.scrub(ctx)
		expect := func(during time.Duration, least, most int64, when string) {
			t.Helper()
			time.Sleep(during) // in a bubble, so it takes no time
			if got := checks.Swap(0); got < least || got > most {
				t.Errorf("%s: %d checks, want %d to %d", when, got, least, most)
			}
		}
		expect(11*time.Second, 1, 1, "at the start")
		expect(24*time.Hour, 10, 30, "on the first idle day")
		expect(24*time.Hour, 1, 2, "on the second")
		r.serverRead(id, false)
		expect(11*time.Second, 1, 2, "once it is used again")
	})
}
