package relay

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/phoneagent/termux"
)

// last keeps a value of the latest reading of each kind.
type last struct{ z, lat atomic.Int64 }

func (l *last) AddSample(_ time.Time, _, _, z float32) error {
	l.z.Store(int64(z))
	return nil
}

func (l *last) AddFix(_ time.Time, lat, _, _ float64) error {
	l.lat.Store(int64(lat))
	return nil
}

func TestOneRecordsForAllAndAnotherTakesOver(t *testing.T) {
	state := t.TempDir()
	var recording atomic.Int32
	start := func(mark int) (store *last, stop func()) {
		store = new(last)
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() {
			err := Share(ctx, state, store, func(ctx context.Context, to termux.Store) {
				if recording.Add(1) > 1 {
					t.Error("two are recording")
				}
				defer recording.Add(-1)
				for tick := time.Tick(time.Millisecond); ctx.Err() == nil; <-tick {
					_, _ = to.AddSample(time.Now(), 0, 0, float32(mark)), to.AddFix(time.Now(), float64(mark), 0, 0)
				}
			})
			if err != nil {
				t.Error(err)
			}
		})
		stop = func() { cancel(); running.Wait() }
		t.Cleanup(stop)
		return store, stop
	}
	await := func(store *last, mark int64) {
		t.Helper()
		for tick, limit := time.Tick(time.Millisecond), time.After(time.Minute); store.z.Load() != mark || store.lat.Load() != mark; {
			select {
			case <-tick:
			case <-limit:
				t.Fatalf("still waiting for the readings of %d", mark)
			}
		}
	}
	first, stopFirst := start(1)
	await(first, 1)
	second, _ := start(2)
	await(second, 1)
	stopFirst()
	await(second, 2)
}
