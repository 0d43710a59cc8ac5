package summarizer

import (
	"maps"
	"time"

	"hyraxtube/internal/media"
)

// patience is how long a run waits for its slowest site. What that site has yet
// to do belongs to the next run.
const patience = 30 * time.Second

// Absence is why a run had to do without a site.
type Absence string

// The reasons.
const (
	Away    Absence = "away"
	Resting Absence = "resting" // its owner's terms spare its battery
	Slow    Absence = "slow"    // it was still at work when the run ended
)

// Run is one round of maps, over all that was new.
type Run struct {
	Number       int // from 1, since the hub started
	Began, Ended time.Time
	// Lacks holds the sites that still owed results when it ended.
	Lacks map[media.PhoneID]Absence
}

// runs divides the sites' work into runs. One is open whenever a site is at work.
type runs struct {
	atWork  map[media.PhoneID]bool
	absent  map[media.PhoneID]Absence // the sites that have tasks and cannot work
	overdue <-chan time.Time          // when the open run's patience ends

	board *Board
	open  Run
}

func newRuns(board *Board) runs {
	return runs{board: board, atWork: map[media.PhoneID]bool{}, absent: map[media.PhoneID]Absence{}}
}

// review ends the open run if it is done or overdue, and opens one if there is work.
func (r *runs) review() {
	now := time.Now()
	if r.overdue != nil && (len(r.atWork) == 0 || now.Sub(r.open.Began) >= patience) {
		r.open.Ended, r.open.Lacks, r.overdue = now, maps.Clone(r.absent), nil
		for id := range r.atWork {
			r.open.Lacks[id] = Slow
		}
		r.board.finish(r.open)
	}
	if r.overdue == nil && len(r.atWork) > 0 {
		r.open, r.overdue = Run{Number: r.open.Number + 1, Began: now}, time.After(patience)
	}
}
