package airtime

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/media"
)

const rack = media.PhoneRack + "/02ab00000001"

// air is a scheduler and the transfers that use it, in a synctest bubble.
type air struct {
	Scheduler
	ctx       context.Context
	transfers sync.WaitGroup
}

func inAir(t *testing.T, test func(*testing.T, *air)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		a := &air{ctx: ctx}
		defer func() {
			cancel()
			a.transfers.Wait()
			if time.Sleep(time.Second); len(a.Snapshot().Transfers) > 0 || len(a.cells) > 0 {
				t.Errorf("left behind: %+v", a.Snapshot())
			}
		}()
		test(t, a)
	})
}

func from(class Class, phone any, rack string) Request {
	name := fmt.Sprint(class, phone)
	return Request{Class: class, Phone: media.PhoneID(name), Item: media.ItemID(name), Rack: rack, Bytes: 1 << 20}
}

// stream takes turns of a second one after another, and counts them.
func (a *air) stream(r Request) *atomic.Int64 {
	turns := new(atomic.Int64)
	a.transfers.Go(func() {
		for a.ctx.Err() == nil {
			if turn, err := a.Take(a.ctx, r); err == nil {
				time.Sleep(time.Second)
				turn.Moved(int(r.Bytes))
				turn.End()
				turns.Add(1)
			}
		}
	})
	synctest.Wait()
	return turns
}

// stall takes a turn, and neither moves a byte nor gives it back.
func (a *air) stall(r Request) (displaced *atomic.Bool) {
	displaced = new(atomic.Bool)
	a.transfers.Go(func() {
		if turn, err := a.Take(a.ctx, r); err == nil {
			turn.OnDisplaced(func() { displaced.Store(true) })
			<-a.ctx.Done()
			turn.End()
		}
	})
	synctest.Wait()
	return displaced
}

// wait returns how long a request takes to get a turn.
func (a *air) wait(r Request) time.Duration {
	began := time.Now()
	turn, _ := a.Take(a.ctx, r)
	turn.End()
	return time.Since(began)
}

func (a *air) inFlight(class Class) int { return a.Snapshot().Totals[class].InFlight }

func TestNobodyQueuesBehindALaterClass(t *testing.T) {
	for class := range Background {
		inAir(t, func(t *testing.T, a *air) {
			for later := Background; later > class; later-- {
				for phone := range 10 {
					a.stream(from(later, phone, rack))
				}
			}
			for range 20 {
				time.Sleep(730 * time.Millisecond)
				if waited := a.wait(from(class, "new", rack)); waited > 0 {
					t.Fatalf("%v waited %v", class, waited)
				}
			}
		})
	}
}

func TestAnAccessPointTakesSoManyUplinksAndSharesThemOut(t *testing.T) {
	for _, c := range []struct {
		class        Class
		rack         string
		phones, want int
	}{{Viewer, rack, 12, 4}, {Background, rack, 12, 2}, {Viewer, "", 30, 30}, {Background, "", 24, 8}, {Upload, "", 60, 32}, {Viewer, "", 330, 192}} {
		inAir(t, func(t *testing.T, a *air) {
			var turns []*atomic.Int64
			for phone := range c.phones {
				turns = append(turns, a.stream(from(c.class, phone, c.rack)))
			}
			time.Sleep(30500 * time.Millisecond)
			if got := a.inFlight(c.class); got != c.want || a.wait(from(c.class, "elsewhere", rack+"2")) > 0 {
				t.Errorf("%+v: %d in flight, or another access point had to wait", c, got)
			}
			for phone, n := range turns {
				if fair := int64(30 * c.want / c.phones); n.Load() < fair*3/4 {
					t.Fatalf("%+v: phone %d had %d turns of a fair %d", c, phone, n.Load(), fair)
				}
			}
		})
	}
}

func TestBackgroundBytesInFlightAreBounded(t *testing.T) {
	inAir(t, func(t *testing.T, a *air) {
		for phone := range 20 {
			r := from(Background, phone, rack)
			r.ToPhone = true
			a.stream(r)
		}
		if got := a.inFlight(Background); got != 8 {
			t.Errorf("%d MiB are in flight", got)
		}
	})
}

func TestWhatGivesWayKeepsAShare(t *testing.T) {
	for _, c := range []struct {
		ahead, class Class
		rack         string
		onePhone     bool
		least, most  int64 // of 90 seconds
	}{
		{Viewer, Background, rack, false, 9, 10},
		{Viewer, Background, rack, true, 5, 6},
		{Viewer, Background, "", false, 17, 18},
		{Viewer, Handover, rack, false, 42, 45},
		{Viewer, Export, rack, false, 42, 45},
		{Cue, Upload, "", false, 42, 45},
		{Upload, Background, "", false, 89, 90},
	} {
		inAir(t, func(t *testing.T, a *air) {
			first, second := from(c.ahead, 1, c.rack), from(c.class, 2, c.rack)
			if c.onePhone {
				second.Phone = first.Phone
			}
			ahead, behind := a.stream(first), a.stream(second)
			if time.Sleep(head); c.ahead == Viewer && c.class == Background && behind.Load() > 0 {
				t.Errorf("%+v: the viewer had no head start", c)
			}
			time.Sleep(90*time.Second - head + time.Millisecond)
			if got := behind.Load(); got < c.least || got > c.most || ahead.Load() != 90 {
				t.Errorf("%+v: %d turns, beside %d", c, got, ahead.Load())
			}
		})
	}
}

func TestABrowserCountsAtTheAccessPointsWhereItProbablyIs(t *testing.T) {
	for _, c := range []struct {
		accessPoints, uploads int
		copies                int   // that move beside the uploads
		least, most           int64 // of an upload's 60 seconds, beside one viewer
	}{{1, 1, 1, 29, 31}, {3, 3, 1, 60, 60}, {200, 3, 2, 60, 60}} {
		inAir(t, func(t *testing.T, a *air) {
			a.AccessPoints = func() int { return c.accessPoints }
			for guest := range c.uploads {
				a.stream(from(Upload, guest, ""))
			}
			time.Sleep(123 * time.Millisecond) // so that no copy asks in the instant between two turns of an upload
			for phone := range 4 {
				a.stream(from(Background, phone, rack))
			}
			if time.Sleep(10500 * time.Millisecond); a.inFlight(Background) != c.copies {
				t.Errorf("%+v: %d copies are moving", c, a.inFlight(Background))
			}
		})
		inAir(t, func(t *testing.T, a *air) {
			a.AccessPoints = func() int { return c.accessPoints }
			viewer, upload := a.stream(from(Viewer, 1, rack)), a.stream(from(Upload, 2, ""))
			if time.Sleep(60500 * time.Millisecond); upload.Load() < c.least || upload.Load() > c.most || viewer.Load() != 60 {
				t.Errorf("%+v: an upload had %d turns, and a viewer %d", c, upload.Load(), viewer.Load())
			}
		})
	}
}

func TestThoseWhoStallHoldUpNobodyForLong(t *testing.T) {
	inAir(t, func(t *testing.T, a *air) {
		for phone := range onePoint.uplinks {
			a.stall(from(Viewer, phone, rack))
		}
		if waited := a.wait(from(Viewer, "sound", rack)); waited == 0 || waited > stallAfter+linger {
			t.Errorf("a viewer waited %v", waited)
		}
		turns := a.stream(from(Background, 1, rack))
		if time.Sleep(10500 * time.Millisecond); turns.Load() != 10 || !a.Snapshot().Transfers[0].Stalled {
			t.Errorf("the background had %d turns: %+v", turns.Load(), a.Snapshot())
		}
	})
}

func TestAViewerDisplacesOnlyWhatIsInItsWay(t *testing.T) {
	inAir(t, func(t *testing.T, a *air) {
		viewer, sameItem := from(Viewer, 1, rack), from(Background, 1, rack)
		sameItem.Item = viewer.Item
		stops := []*atomic.Bool{a.stall(from(Background, 2, rack)), a.stall(sameItem), a.stall(from(Background, 3, rack+"2"))}
		a.wait(viewer)
		if got := []bool{stops[0].Load(), stops[1].Load(), stops[2].Load()}; !slices.Equal(got, []bool{true, false, false}) {
			t.Errorf("displaced: %v", got)
		}
	})
	inAir(t, func(t *testing.T, a *air) {
		a.stream(from(Viewer, 1, rack))
		share := a.stall(from(Background, 2, rack))
		if time.Sleep(head + 1500*time.Millisecond); a.inFlight(Background) != 1 || share.Load() {
			t.Error("the background did not get its share, or lost it again")
		}
	})
}

func TestASnapshotListsWhatMovesAndThenWhatWaits(t *testing.T) {
	inAir(t, func(t *testing.T, a *air) {
		a.stream(from(Viewer, 1, rack))
		a.stream(from(Background, 2, rack))
		time.Sleep(2500 * time.Millisecond)
		got := a.Snapshot()
		if len(got.Transfers) != 2 || got.Transfers[0].Request != from(Viewer, 1, rack) || !got.Transfers[1].Waiting ||
			got.Totals[Viewer] != (Total{Viewer, 1, 0, 2 << 20}) || got.Totals[Background] != (Total{Background, 0, 1, 0}) {
			t.Errorf("%+v", got)
		}
	})
}
