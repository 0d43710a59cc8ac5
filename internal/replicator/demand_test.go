package replicator

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

func (g *rig) view(r *Replicator, id media.ItemID, viewers ...int) {
	for _, viewer := range viewers {
		_, err := r.Viewed(g.Context(), g.item(id), access.KeyOf(fmt.Sprint(viewer)))
		g.must(err)
	}
}

// expect lets time pass, and checks an item's replication.
func (g *rig) expect(r *Replicator, id media.ItemID, after time.Duration, want int, when string) {
	g.Helper()
	time.Sleep(after) // in a bubble, so it takes no time
	g.must(r.promote(g.Context()))
	g.must(r.cool(g.Context()))
	if got := g.item(id).Replication(); got != want {
		g.Errorf("%s: replication %d, want %d", when, got, want)
	}
}

func TestDemandRisesWithViewersAndFadesWithoutThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newRig(t)
		id, r := g.add("goal", onServer).ID, g.start(Policy{})
		g.view(r, id, 1, 1, 1)
		g.expect(r, id, 3*time.Hour, 1, "one viewer, three times")
		g.view(r, id, 2)
		g.expect(r, id, 0, 2, "a second, hours later")
		g.view(r, id, 3, 4, 5, 6, 7, 8)
		g.expect(r, id, 0, 3, "eight")
		for viewer := 9; viewer <= 1000; viewer++ {
			g.view(r, id, viewer)
		}
		g.expect(r, id, 0, 4, "a thousand")

		r = g.start(Policy{})
		g.expect(r, id, 29*time.Minute, 4, "soon after a restart")
		g.expect(r, id, 2*time.Minute, 3, "two half-lives on")
		g.expect(r, id, 30*time.Minute, 2, "four")
		g.expect(r, id, 30*time.Minute, 1, "six")
		g.view(r, id, 1, 2)
		g.expect(r, id, 0, 2, "the first two again")
	})
}

func TestAViewerWhoFoundThePhoneAwayIsNotForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newRig(t)
		id, r := g.add("away", func(*media.Item) {}).ID, g.start(Policy{})
		g.view(r, id, 1)
		g.expect(r, id, 48*time.Hour, 2, "two days on")
	})
}

func TestABestAngleIsInDemandOnceItHasSettledAndWhileItIsTheBest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newRig(t)
		early, best, pair := g.add("early", onServer).ID, g.add("best", onServer).ID, g.add("pair", onServer).ID
		r := g.start(Policy{})
		r.Feature("event", map[media.ItemID]int{early: 3, pair: 2})
		g.expect(r, early, 15*time.Second, 1, "before it has settled")
		r.Feature("event", map[media.ItemID]int{best: 4, pair: 2})
		g.expect(r, early, 15*time.Second, 1, "overtaken")
		r.Feature("event", map[media.ItemID]int{best: 5, pair: 2})
		g.expect(r, best, 5*time.Second, 2, "settled")
		g.expect(r, pair, 0, 1, "the better of two, at first")
		g.expect(r, pair, 90*time.Second, 2, "the better of two, in the end")
		g.expect(r, best, 5*time.Hour, 2, "still the best")
		r.Feature("event", nil)
		g.expect(r, best, 31*time.Minute, 1, "no longer")
	})
}
