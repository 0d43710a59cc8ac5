package summarizer

import (
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/media"
)

func TestARunEndsWithoutThePhonesThatItLacks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var board Board
		r := newRuns(&board)
		r.absent["gone"] = Away
		if r.review(); r.overdue != nil {
			t.Fatal("a run began though no site could work")
		}

		r.atWork["quick"], r.atWork["stalled"] = true, true
		r.review()
		delete(r.atWork, "quick")
		if r.review(); len(board.Progress().Runs) != 0 {
			t.Fatal("the run did not wait for a site that was at work")
		}
		<-r.overdue
		r.review()

		time.Sleep(time.Second)
		delete(r.absent, "gone")
		delete(r.atWork, "stalled")
		r.review()

		runs := board.Progress().Runs
		if len(runs) != 2 {
			t.Fatalf("the runs are %+v", runs)
		}
		lacks := map[media.PhoneID]Absence{"gone": Away, "stalled": Slow}
		if first := runs[0]; first.Ended.Sub(first.Began) != patience || !maps.Equal(first.Lacks, lacks) {
			t.Errorf("the first run is %+v", first)
		}
		if second := runs[1]; second.Number != 2 || second.Ended.Sub(second.Began) != time.Second || len(second.Lacks) != 0 {
			t.Errorf("the second run is %+v", second)
		}
	})
}

func TestTheBoardForgetsOldAttemptsButCountsThem(t *testing.T) {
	var board Board
	board.begin(Attempt{Job: "long", Site: "a"})
	board.begin(Attempt{Job: "rare"})(Done, 1)
	for range keptAttempts + 5 {
		board.begin(Attempt{Job: "short"})(Done, 3)
	}
	p := board.Progress()
	if len(p.Attempts) != keptAttempts+2 || p.Attempts[0].Ending != Running {
		t.Errorf("it shows %d attempts, and the first is %+v", len(p.Attempts), p.Attempts[0])
	}
	if got := p.Tallies[Kind{"short", true, Done}]; got.Attempts != keptAttempts+5 || got.Bytes != 3*(keptAttempts+5) {
		t.Errorf("the tally is %+v", got)
	}
}
