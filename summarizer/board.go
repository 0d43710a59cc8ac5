package summarizer

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

// How many of each the board remembers. Attempts are kept for each job, or one
// survey of a large crowd would wipe out the rest.
const (
	keptAttempts = 500
	keptRuns     = 20
)

// Ending is what became of an attempt.
type Ending string

// The endings.
const (
	Running     Ending = "running"
	Done        Ending = "done"
	Unable      Ending = "unable" // the site cannot measure that, for want of ffmpeg or of battery
	Interrupted Ending = "interrupted"
	Faulted     Ending = "failed"
)

func endingOf(err error, site fitness) Ending {
	switch {
	case err == nil:
		return Done
	case site == gone:
		return Interrupted
	case jobs.Unmeasurable(err), site != fit && errors.Is(err, media.ErrAway):
		return Unable
	}
	return Faulted
}

// Attempt is one map at one site.
type Attempt struct {
	Job          string
	Site         media.PhoneID // or one of those that catalog.OnHub knows
	StandIn      bool          // it ran on another copy than the one that was published
	Began, Ended time.Time
	Ending       Ending
}

// Kind is what attempts are counted by.
type Kind struct {
	Job    string
	OnHub  bool
	Ending Ending
}

// Tally sums the attempts of a kind.
type Tally struct {
	Attempts int
	Time     time.Duration
	Bytes    int64 // of their results
}

// Board records the jobs' recent work. Its zero value is ready to use.
type Board struct {
	mu       sync.Mutex // guards what follows
	running  map[*Attempt]bool
	attempts map[string][]Attempt // by job: those that have ended, in that order
	runs     []Run
	tallies  map[Kind]Tally
}

// Progress is a view of the board.
type Progress struct {
	Attempts []Attempt      // the latest, in the order in which they began
	Runs     []Run          // the latest that have ended, in order
	Tallies  map[Kind]Tally // since the hub started
}

// Progress returns what the board shows now.
func (b *Board) Progress() Progress {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := Progress{Attempts: slices.Concat(slices.Collect(maps.Values(b.attempts))...), Runs: slices.Clone(b.runs), Tallies: maps.Clone(b.tallies)}
	for a := range b.running {
		p.Attempts = append(p.Attempts, *a)
	}
	slices.SortStableFunc(p.Attempts, func(a, b Attempt) int { return a.Began.Compare(b.Began) })
	return p
}

// begin shows an attempt as running, until end is called.
func (b *Board) begin(a Attempt) (end func(_ Ending, bytes int)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.running == nil {
		b.running, b.attempts, b.tallies = map[*Attempt]bool{}, map[string][]Attempt{}, map[Kind]Tally{}
	}
	a.Began, a.Ending, b.running[&a] = cmp.Or(a.Began, time.Now()), Running, true
	return func(ending Ending, bytes int) {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.running, &a)
		a.Ended, a.Ending = time.Now(), ending
		b.attempts[a.Job] = keepLatest(append(b.attempts[a.Job], a), keptAttempts)
		kind := Kind{a.Job, catalog.OnHub(a.Site), ending}
		t := b.tallies[kind]
		b.tallies[kind] = Tally{t.Attempts + 1, t.Time + a.Ended.Sub(a.Began), t.Bytes + int64(bytes)}
	}
}

func (b *Board) finish(run Run) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.runs = keepLatest(append(b.runs, run), keptRuns)
}

func keepLatest[T any](all []T, n int) []T { return all[max(0, len(all)-n):] }
