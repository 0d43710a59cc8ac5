package hdfsgateway

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/storage"
)

const (
	// auditEvery is how often each file is looked at, for what nobody announces.
	auditEvery = 10 * time.Minute
	// A key that has failed or is unsettled is looked at again after a pause that doubles.
	firstPause, lastPause = 250 * time.Millisecond, 30 * time.Second
)

// appointment is when to look at a key, and the pause that led to it.
type appointment struct {
	at    time.Time
	pause time.Duration
}

// look has a key settled soon.
func (p *phone) look(key string) { p.update(func() { p.due[key] = appointment{} }) }

// lookAtAll has every key settled soon.
func (p *phone) lookAtAll() { p.update(func() { p.audit = time.Time{} }) }

// survey makes every key due, if it is time to.
func (p *phone) survey(ctx context.Context) error {
	p.mu.Lock()
	if time.Now().Before(p.audit) {
		p.mu.Unlock()
		return nil
	}
	p.audit = time.Now().Add(auditEvery)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(p.texts)), maps.Keys(p.shown))
	p.mu.Unlock()

	items, err := p.Catalog.ItemsOf(ctx, p.guest.ID)
	for _, it := range items {
		if it.HeldBy(p.id) {
			keys = append(keys, storage.OriginalKey(it))
		}
	}
	if p.node != nil {
		p.node.blocks.prune()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, key := range keys {
		p.due[key] = appointment{}
	}
	if err != nil {
		p.audit = time.Time{}
	}
	return err
}

// takeDue returns the keys whose time has come. One that changes from here on is due again.
func (p *phone) takeDue() map[string]appointment {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken, now := map[string]appointment{}, time.Now()
	maps.DeleteFunc(p.due, func(key string, a appointment) bool {
		if !a.at.After(now) {
			taken[key] = a
		}
		return !a.at.After(now)
	})
	return taken
}

// putBack makes an appointment for a key that has none.
func (p *phone) putBack(key string, a appointment) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, has := p.due[key]; !has {
		p.due[key] = a
	}
}

// settleDue fails only if no key can be settled. One key's failure holds up no other.
func (p *phone) settleDue(ctx context.Context) (outage error) {
	for key, a := range p.takeDue() {
		if outage != nil {
			p.putBack(key, a)
			continue
		}
		switch unsettled, err := p.settle(ctx, key); {
		case errors.Is(err, errUnreachable), ctx.Err() != nil:
			outage = errors.Join(err, ctx.Err())
			p.putBack(key, a)
		case err != nil:
			p.complain(ctx, fmt.Errorf("%s: %w", key, err))
			fallthrough
		case unsettled:
			pause := min(max(2*a.pause, firstPause), lastPause)
			p.putBack(key, appointment{time.Now().Add(pause), pause})
		}
	}
	return outage
}

// holdsSomething reports whether a key that is due is of a log, or of an item on
// the phone, open or not. If one is, they all stay due.
func (p *phone) holdsSomething(ctx context.Context) bool {
	taken := p.takeDue()
	for key := range taken {
		if it, _, err := p.item(ctx, key); err != nil || it.HeldBy(p.id) || p.text(key) != nil {
			for key, a := range taken {
				p.putBack(key, a)
			}
			return true
		}
	}
	return false
}

// untilDue returns how long the phone has nothing to do.
func (p *phone) untilDue() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	pause := time.Until(p.audit)
	if p.calls == 0 {
		pause = min(pause, p.Grace-time.Since(p.left))
	}
	if p.node != nil {
		for _, a := range p.due {
			pause = min(pause, time.Until(a.at))
		}
	}
	return pause
}
