package moments

import (
	"context"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/align"
)

// matchBatch is the clips that an event matches in one turn, and records in one write.
const matchBatch = 32

// match compares the sound of some waiting clips with their neighbours'.
func (f *Finder) match(ctx context.Context, e *event) error {
	batch := e.takeWaiting()
	if len(batch) == 0 {
		return nil
	}
	err := f.matchAll(ctx, e, batch)
	if err != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		for _, c := range batch {
			e.enqueue(c)
		}
	}
	return err
}

func (e *event) takeWaiting() (batch []*clip) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for !e.queue.empty() && len(batch) < matchBatch {
		if c := e.queue.pop(); c.waiting {
			c.waiting, batch = false, append(batch, c)
		}
	}
	return batch
}

func (f *Finder) matchAll(ctx context.Context, e *event, batch []*clip) (err error) {
	found := make([]catalog.Matches, len(batch))
	for i, c := range batch {
		if found[i], err = f.matchOne(ctx, e, c); err != nil {
			return err
		}
	}
	return f.catalog.Write(ctx, func(tx *catalog.Tx) error {
		for _, m := range found {
			if err := tx.SaveMatches(ctx, m); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f *Finder) matchOne(ctx context.Context, e *event, c *clip) (catalog.Matches, error) {
	e.mu.Lock()
	wasOpen, open, closed := c.open, e.partners(c, true), e.partners(c, false)
	e.mu.Unlock()

	// The two are matched apart, so that what few may see takes no place from the rest.
	lags := map[media.ItemID]time.Duration{}
	for _, partners := range [][]*facts{open, closed} {
		if err := f.compare(ctx, &c.facts, partners, lags); err != nil {
			return catalog.Matches{}, err
		}
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	for id, lag := range lags {
		e.link(c, e.byID[id], lag)
	}
	for _, l := range c.links {
		lags[e.store.at(l.to).id] = l.lag()
	}
	return catalog.Matches{Item: c.id, Open: wasOpen, Lags: lags}, nil
}

// compare adds to lags how long after a clip those of its partners began that sound like it.
func (f *Finder) compare(ctx context.Context, own *facts, partners []*facts, lags map[media.ItemID]time.Duration) error {
	if len(partners) == 0 {
		return nil
	}
	ids := []media.ItemID{own.id}
	for _, p := range partners {
		ids = append(ids, p.id)
	}
	sounds, err := f.catalog.Summaries(ctx, jobs.Sound, ids)
	if err != nil {
		return err
	}
	heard := make([]align.Heard, len(partners))
	for i, p := range partners {
		heard[i] = align.Heard{Clip: p.from(own.start()), Sound: sounds[p.id]}
	}
	for i, lag := range align.Match(align.Heard{Clip: own.from(own.start()), Sound: sounds[own.id]}, heard) {
		lags[partners[i].id] = lag
	}
	return nil
}

// partners chooses whom to match a clip with, among the clips that are open or those that are not.
func (e *event) partners(c *clip, open bool) (partners []*facts) {
	near := e.near(c.facts, align.Slack, func(other *clip) bool {
		return other != c && other.heard && other.open == open && !c.linked(other)
	})
	candidates := make([]align.Candidate, len(near))
	for i, other := range near {
		candidates[i] = align.Candidate{Clip: other.from(c.start()), Links: e.openLinks(other)}
	}
	for _, i := range align.Partners(c.from(c.start()), candidates) {
		partners = append(partners, &near[i].facts)
	}
	return partners
}
