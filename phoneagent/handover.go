package phoneagent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent/console"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/owner"
)

const (
	// DefaultWait is how long a handover may make no progress.
	DefaultWait = 30 * time.Second
	// reachWait is how long one may take to reach the hub at all.
	reachWait = 10 * time.Second

	handoverPoll  = 100 * time.Millisecond
	progressEvery = 2 * time.Second
	// progressBytes tells a transfer from pings and notices.
	progressBytes = 16 << 10
)

var errUnreached = media.Errorf(media.ErrAway, "the hub cannot be reached")

// Excuse makes each call a phonelink.Leaver.
func (a *agent) Excuse(version int64) error {
	if a.excusedAt.Store(&version); !a.excused() {
		return media.Errorf(media.ErrConflict, "more has happened since")
	}
	return nil
}

// excused reports whether the hub has taken all that it has room for.
func (a *agent) excused() bool {
	version := a.excusedAt.Load()
	_, told := a.ledger.Counters()
	return version != nil && a.caughtUp.Load() && told <= *version
}

// handOver waits while the hub pulls the wanted items from a phone that is
// Leaving, and shows how that goes. Its error says why some were not taken.
func (a *agent) handOver(ctx context.Context, wait time.Duration) error {
	for began := time.Now(); !a.caughtUp.Load(); {
		if !pause(ctx, handoverPoll) {
			return ctx.Err()
		}
		if !a.ledger.Membership().Connected && time.Since(began) > min(wait, reachWait) || time.Since(began) > max(wait, DefaultWait) {
			return errUnreached
		}
	}
	var p progress
	gone := a.unreadable() // there is no use in waiting for these
	for {
		excused := a.excused() // first, so that what is due is no older
		due := slices.DeleteFunc(a.due(), func(it ledger.Item) bool { return gone[it.Entry.Digest] })
		p.note(a.console, due, a.fitness.Moved(), time.Now())
		switch status, _ := a.fitness.Get(); {
		case len(due) == 0, !status.Leaving:
			return nil
		case status.Withholding != "":
			return media.Errorf(media.ErrAway, "%s. %s", status.Withholding.Explain(), Remedy(status.Withholding))
		case excused:
			return media.Errorf(media.ErrFull, "the server rack has no room, and no phone can lend any")
		case time.Since(p.advanced) > wait && !a.caughtUp.Load():
			return errUnreached
		case time.Since(p.advanced) > wait:
			return media.Errorf(media.ErrAway, "the hub has taken nothing for %v; it may be busy", wait)
		}
		if !pause(ctx, handoverPoll) {
			return ctx.Err()
		}
	}
}

// due returns the items that the hub wants, and has yet to take.
func (a *agent) due() []ledger.Item {
	return slices.DeleteFunc(a.ledger.Shared(), func(it ledger.Item) bool { return !it.Due() })
}

// unreadable returns the shared items whose files are missing or have changed.
func (a *agent) unreadable() map[media.Digest]bool {
	gone := map[media.Digest]bool{}
	for _, it := range a.ledger.Shared() {
		if f, err := a.ledger.Open(it.Entry.Digest); err != nil {
			gone[it.Entry.Digest] = true
		} else {
			_ = f.Close()
		}
	}
	return gone
}

// progress is how far a handover has got.
type progress struct {
	due            map[media.Digest]ledger.Item
	done           int
	base, moved    int64 // by the phone's count of data: when an item was last taken, and at advanced
	advanced, said time.Time
}

func (p *progress) note(c *console.Console, due []ledger.Item, moved int64, now time.Time) {
	before, size := p.due, int64(0)
	p.due = map[media.Digest]ledger.Item{}
	for _, it := range due {
		p.due[it.Entry.Digest], size = it, size+it.Entry.Size
		delete(before, it.Entry.Digest)
	}
	if before == nil {
		p.base, p.moved, p.advanced, p.said = moved, moved, now, now
		if len(due) > 0 {
			c.Say("Handing over what is wanted: %s, %s.", console.Files(len(due)), owner.Size(size))
		}
	}
	total := p.done + len(before) + len(due)
	for _, it := range before {
		p.done, p.base, p.advanced = p.done+1, min(p.base+it.Entry.Size, moved), now
		c.Say("Done with %s (%d of %d).", it.Entry.Name, p.done, total)
	}
	if moved-p.moved >= progressBytes {
		p.moved, p.advanced = moved, now
	}
	if left := size - (moved - p.base); left > 0 && now.Sub(p.said) >= progressEvery && p.advanced.After(p.said) {
		p.said = now
		c.Say("At most %s to go.", owner.Size(left))
	}
}

// sayWhatRemains lists the shared items of which the phone knows no other copy.
func (a *agent) sayWhatRemains() {
	if unpinned := slices.DeleteFunc(a.ledger.Shared(), func(it ledger.Item) bool { return !it.Notice.Unpinned }); len(unpinned) > 0 {
		defer a.console.Say("Not copied for good, so not safe to delete from this phone: %s. Choose Keep it safe on the hub first.", console.Files(len(unpinned)))
	}
	only := slices.DeleteFunc(a.ledger.Shared(), func(it ledger.Item) bool { return !it.OnlyHere() })
	if len(only) == 0 {
		a.console.Say("Nothing that you shared remains only on this phone.")
		return
	}
	slices.SortFunc(only, func(a, b ledger.Item) int { return cmp.Compare(a.Entry.Name, b.Entry.Name) })
	a.console.Say("Only on this phone, and out of reach while it is away: %s", console.Files(len(only)))
	gone := a.unreadable()
	for _, it := range only {
		line := fmt.Sprintf("  %s (%s)", it.Entry.Name, owner.Size(it.Entry.Size))
		switch {
		case gone[it.Entry.Digest]:
			line += ", whose file is missing or has changed"
		case it.Notice.Wanted:
			line += ", wanted"
		case it.Notice.Item == "":
			line += ", not listed by the hub"
		}
		a.console.Say("%s", line)
	}
}

// handOverWhenLow follows the handover each time that the battery runs low.
func (a *agent) handOverWhenLow(ctx context.Context) {
	for was := false; ; {
		status, changed := a.fitness.Get()
		if status.Leaving && !was {
			a.console.Say("The battery is at %d%%, and at %d%% this phone stops sending.", status.Battery, status.Floor)
			if err := a.handOver(ctx, DefaultWait); ctx.Err() != nil {
				return
			} else if err != nil {
				a.console.Say("The handover is held up: %v", err)
			}
			a.sayWhatRemains()
		}
		if was = status.Leaving; !was {
			a.excusedAt.Store(nil)
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
