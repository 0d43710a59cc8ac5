package phoneagent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/phoneagent/console"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
	"hyraxtube/phoneagent/vault"
)

// Erase takes a phone's guest out of an event for good. It stops the agent,
// clears what that kept, and has the hub erase all that the guest gave it. If
// the hub cannot be reached, the phone keeps only what it takes to try again.
func Erase(ctx context.Context, w Where, out io.Writer) error {
	place, err := w.find()
	if err != nil {
		return err
	}
	l, err := ledger.Claim(ctx, place.Dir)
	if err != nil {
		return err
	}
	defer l.Close()
	say, m := console.New(nil, out).Say, l.Membership()
	// The ledger goes first, so that no crash leaves an agent able to share again.
	err = l.Reduce(ledger.Membership{
		Hub: m.Hub, Base: m.Base, Code: m.Code, Secret: m.Secret, Credential: m.Credential, Admitted: m.Admitted,
		Rules: rules.Rules{Event: media.Event{ID: m.Rules.Event.ID, Name: m.Rules.Event.Name}}, Left: m.Left, Erasing: !m.Left,
	})
	if err != nil {
		return err
	}
	if err := clearStores(place.Dir); err != nil {
		return err
	}
	say("Cleared this phone's sensor logs, previews and records of %q, and any copies that it kept for others.", m.Rules.Event.Name)
	say("Your own files are untouched.")
	if err := withdraw(ctx, l); err != nil {
		return err
	}
	say("The hub has erased everything that you shared, and you have left the event.")
	return nil
}

func clearStores(dir string) error {
	kept, err := vault.Open(dir, 0)
	if err != nil {
		return err
	}
	return errors.Join(kept.Empty(), os.RemoveAll(filepath.Join(dir, logsDir)))
}

// withdraw has the hub erase a guest, unless it has already.
func withdraw(ctx context.Context, l *ledger.Ledger) error {
	m := l.Membership()
	if m.Left {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, DefaultWait)
	defer cancel()
	switch _, err := ask(ctx, m.URL(), phonelink.Hello{Credential: m.Credential, Erase: true}); {
	// A hub that has never admitted the phone, or no longer knows it, has nothing of its.
	case errors.Is(err, phonelink.ErrLeft), errors.Is(err, media.ErrNotFound), !m.Admitted:
		return l.Amend(func(m *ledger.Membership) { m.Left, m.Erasing = true, false })
	case err == nil:
		return errors.New("the hub did not say that it erased anything; ask the organiser to erase you")
	case refused(err):
		return fmt.Errorf("the hub would not erase what you shared (%w); ask the organiser to", err)
	default:
		return fmt.Errorf("the hub cannot be reached (%w), so it still lists what you shared and keeps its own copies. "+
			"Run hyrax-agent leave --erase again within reach of it", cause(err))
	}
}
