package gauge_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/gauge"
	"hyraxtube/internal/storage/storagetest"
)

// filling loses 1,000 bytes a second for its first half hour, and then no more.
type filling struct {
	*storagetest.Remote
	began time.Time
}

func (f filling) Room(context.Context) (storage.Room, error) {
	used := 1000 * int64(min(time.Since(f.began), 30*time.Minute).Seconds())
	return storage.Room{Used: used, Free: 3_600_000 - used, Replicas: 2}, f.Down()
}

func TestTheForecastFollowsTheRecentRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rack := filling{storagetest.NewRemote(), time.Now()}
		g := gauge.New(rack, nil)
		go g.Run(t.Context())
		at := func(d time.Duration) gauge.Reading {
			time.Sleep(time.Until(rack.began.Add(d)))
			synctest.Wait()
			return g.Read()
		}
		for _, c := range []struct{ at, want time.Duration }{{30 * time.Second, 0}, {20 * time.Minute, 40 * time.Minute}, {time.Hour, 0}} {
			if left, known := at(c.at).FullIn(); left != c.want || known != (c.want > 0) {
				t.Errorf("after %v it is full in %v (%v), want %v", c.at, left, known, c.want)
			}
		}
		rack.SetDown(true)
		if r := at(61 * time.Minute); r.Down == nil || !r.Fits(900_000) || r.Fits(900_001) {
			t.Errorf("while down: %+v", r)
		}
	})
}
