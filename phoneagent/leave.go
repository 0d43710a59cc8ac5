package phoneagent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/console"
	"hyraxtube/phoneagent/ledger"
)

// Leaving is how a phone leaves.
type Leaving struct {
	// Wait is how long the hub may take nothing before Leave gives up.
	Wait time.Duration
	// DiscardLent erases the copies kept for other guests that the hub has not
	// taken back. Otherwise they stay, since one may be an item's last.
	DiscardLent bool
}

// Leave takes over from an event's agent, if that is running, hands over the
// wanted items, and says what remains only on the phone. Joining again undoes it.
func Leave(ctx context.Context, w Where, how Leaving, out io.Writer) error {
	place, err := w.current()
	if err != nil {
		return err
	}
	a := newAgent(Options{State: w.State, Hub: place.URL(), Out: out})
	if a.ledger, err = ledger.Claim(ctx, place.Dir); err != nil {
		return err
	}
	defer a.ledger.Close()
	closeStores, err := a.open(place.Dir)
	if err != nil {
		return err
	}
	defer closeStores()
	if err := a.openVault(place.Dir); err != nil {
		return err
	}
	a.amend(func(m *ledger.Membership) { m.Connected = false }) // the agent may have been killed
	a.fitness.Leave()

	err = a.callToHandOver(ctx, how.Wait)
	if errors.Is(err, phonelink.ErrLeft) {
		return err
	}
	if how.DiscardLent && ctx.Err() == nil {
		a.emptyVault()
	}
	a.sayWhatIsKept()
	a.sayWhatRemains()
	a.console.Say("This phone has stopped sharing with %q. Run hyrax-agent join to come back.", place.Rules.Event.Name)
	switch due := len(a.due()); {
	case err == nil:
		return nil
	case due > 0:
		return fmt.Errorf("%s wanted, and not handed over: %w", console.Files(due), err)
	}
	return fmt.Errorf("nothing was handed over, and more may be wanted than this phone has heard: %w", err)
}

// callToHandOver is an agent that publishes nothing new, for the length of a handover.
func (a *agent) callToHandOver(parent context.Context, wait time.Duration) error {
	ctx, cancel := context.WithCancelCause(parent)
	link, err := newLink(ctx, a)
	if err != nil {
		cancel(nil)
		return err
	}
	defer link.close()
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel(nil)
	running.Go(func() { cancel(link.run(ctx)) })
	for _, run := range a.upkeep() {
		running.Go(func() { run(ctx) })
	}
	if err = a.handOver(ctx, wait); a.caughtUp.Load() {
		a.giveBack(ctx, wait)
	}
	switch {
	case err != nil && parent.Err() != nil:
		return errors.New("it was interrupted")
	case err != nil && ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return err
}

var errClaimed = errors.New("hyrax-agent leave has taken over")

// awaitClaim returns errClaimed when Leave or Erase wants the ledger.
func awaitClaim(ctx context.Context, dir string) error {
	for pause(ctx, idlePoll) {
		if ledger.Claimed(dir) {
			return errClaimed
		}
	}
	return nil
}

// seeOff waits for whatever has claimed the ledger to finish. The agent may be
// what keeps a terminal or a container open.
func (a *agent) seeOff(ctx context.Context, dir string) {
	a.console.Say("Stopping, because hyrax-agent leave was run.")
	for ledger.Claimed(dir) && ctx.Err() == nil {
		pause(ctx, handoverPoll)
	}
}
