package phoneagent

import (
	"context"
	"errors"
	"io"
	"slices"

	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// askNext asks the owner about one file that awaits an answer. It waits while
// an item is looking for its new name, which needs no answer.
func (p *publisher) askNext(ctx context.Context) {
	if !p.rules.Ask || p.asking || len(p.orphaned) > 0 {
		return
	}
	paths := slices.DeleteFunc(
		p.ledger.Paths(func(f ledger.File) bool { return f.Held == rules.Unanswered }),
		func(path string) bool { return p.dirty[path] || p.queued[path] || p.hashing[path] })
	if len(paths) == 0 {
		return
	}
	asked := p.ledger.File(slices.MinFunc(paths, p.newestFirst))
	name, shot := label(p.rules.Dir, asked.Path), clock(asked.Shot.Start, p.rules.Event)
	p.asking = true
	p.beside(ctx, func() func() error {
		yes, err := p.console.Confirm(ctx, "Share %s, shot %s?", name, shot)
		if errors.Is(err, io.EOF) {
			p.console.Say("Input has ended. Share files with hyrax-agent publish.")
		}
		if err != nil {
			return func() error { return nil } // p.asking stays set, so this was the last question
		}
		return func() error { return p.takeAnswer(asked, yes) }
	})
}

// takeAnswer records an answer, unless events have overtaken the question.
func (p *publisher) takeAnswer(asked ledger.File, yes bool) error {
	p.asking = false
	f := p.ledger.File(asked.Path)
	if f.Stamp != asked.Stamp || f.Chosen {
		return nil
	}
	f.Chosen, f.Declined, f.Home = yes, !yes, p.watcher.HomeOf(f.Path)
	p.dirty[f.Path] = true
	return p.ledger.Record(f)
}
