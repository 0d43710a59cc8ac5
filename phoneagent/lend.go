package phoneagent

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/owner"
	"hyraxtube/phoneagent/vault"
)

// Lending is a quota, in bytes, and what takes it up.
type Lending struct {
	Quota  int64 `json:"quota"`
	Copies int   `json:"copies"`
	Bytes  int64 `json:"bytes"`
}

func readLending(dir string, quota int64) (Lending, error) {
	v, err := vault.Open(dir, quota)
	if err != nil {
		return Lending{}, err
	}
	copies, bytes := v.Used()
	return Lending{quota, copies, bytes}, nil
}

// openVault lends what the owner has agreed to. With nothing lent, the hub can
// still take back what an earlier quota let in.
func (a *agent) openVault(dir string) (err error) {
	if a.vault, err = vault.Open(dir, a.ledger.Membership().Rules.Lend); err == nil {
		a.Lender = a.vault.Lend(a.fitness.Withheld, a.fitness.SetRoom)
	}
	return err
}

func (a *agent) explainLending(quota int64) {
	if quota > 0 {
		a.console.Say("Lending up to %s for other guests' copies, which are encrypted. Sending them back uses this phone's battery and data.", owner.Size(quota))
	}
}

// dismissed reports whether the hub has no more use for the phone: its guest
// has left or was blocked, or the event was deleted.
func dismissed(err error) bool {
	return errors.Is(err, phonelink.ErrLeft) || errors.Is(err, media.ErrForbidden) || errors.Is(err, media.ErrNotFound)
}

// giveBack waits while the hub moves the copies off a phone that is Leaving,
// until it has moved all that it can or nothing has happened for wait.
func (a *agent) giveBack(ctx context.Context, wait time.Duration) {
	copies, _ := a.vault.Used()
	if copies > 0 {
		a.console.Say("Giving back %s kept for other guests.", english.Plural(copies, "copy", "copies"))
	}
	// Only the hub knows whether the lenders that have the phone's own items are still there.
	lent := slices.ContainsFunc(a.ledger.Shared(), func(it ledger.Item) bool { return it.Notice.Lent > 0 && !it.Notice.OnServer })
	for moved, advanced := a.fitness.Moved(), time.Now(); (copies > 0 || lent) && !a.excused() && time.Since(advanced) < wait && pause(ctx, handoverPoll); {
		if left, _ := a.vault.Used(); left < copies || a.fitness.Moved()-moved >= progressBytes {
			copies, moved, advanced = left, a.fitness.Moved(), time.Now()
		}
	}
}

// sayWhatIsKept tells of the copies that the hub has not taken back.
func (a *agent) sayWhatIsKept() {
	if copies, size := a.vault.Used(); copies > 0 {
		a.console.Say("Still keeping %s for other guests (%s), which the hub could not move and may have nowhere else. To free the room anyway, run hyrax-agent leave --discard-lent.",
			english.Plural(copies, "copy", "copies"), owner.Size(size))
	}
}

// emptyVault erases whatever the hub has not taken back.
func (a *agent) emptyVault() {
	copies, size := a.vault.Used()
	if err := a.vault.Empty(); err != nil {
		a.console.Say("Cannot erase the copies kept for other guests: %v", err)
	} else if copies > 0 {
		a.console.Say("Erased %s kept for other guests (%s).", english.Plural(copies, "copy", "copies"), owner.Size(size))
	}
}
