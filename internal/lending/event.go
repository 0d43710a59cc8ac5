package lending

import (
	"context"
	"maps"
	"time"

	"hyraxtube/internal/media"
)

// forgetAfter is how long an event is followed after its last lender has gone.
const forgetAfter = time.Hour

// event is one at which phones lend storage.
type event struct {
	lenders  map[media.PhoneID]*lender // those that are here
	attended time.Time                 // when it last had any
	// items holds those that have a lent copy or may need one. It is nil until it is loaded.
	items map[media.ItemID]*entry
	// unreachable says since when, for each phone that has a copy and cannot supply it.
	unreachable map[media.PhoneID]time.Time
	// unsettled holds the phones that have an item of which a copy is being made or recalled.
	unsettled map[media.PhoneID]bool
}

// entry is an item as of the cursor.
type entry struct {
	media.Item
	short bool // of copies, at the last pass
	// After its original could not be read, it waits until retry.
	pause time.Duration
	retry time.Time
}

// catchUp brings the items up to the head of the change log. A pass does that
// itself, in place of following beside it, because it must never see a send as
// over without seeing the copy that the send recorded.
func (l *Lending) catchUp(ctx context.Context, now time.Time) error {
	maps.DeleteFunc(l.events, func(_ media.EventID, e *event) bool {
		if len(e.lenders) > 0 {
			e.attended = now
		}
		return now.Sub(e.attended) > forgetAfter
	})
	head, _ := l.Catalog.Head()
	if !l.following() {
		l.cursor = head
	}
	for id, e := range l.events {
		if e.items != nil {
			continue
		}
		items, err := l.Catalog.ItemsToSpread(ctx, id)
		if err != nil {
			return err
		}
		e.items = map[media.ItemID]*entry{}
		l.note(items)
	}
	for l.cursor < head {
		items, through, err := l.Catalog.Changes(ctx, l.cursor)
		if err != nil {
			return err
		}
		l.note(items)
		l.cursor = through
	}
	return nil
}

// entryOf returns nil for an item that has no lent copy and needs none.
func (l *Lending) entryOf(it media.Item) *entry {
	if e := l.events[it.Event]; e != nil {
		return e.items[it.ID]
	}
	return nil
}

// following reports whether any event's items have been loaded.
func (l *Lending) following() bool {
	for _, e := range l.events {
		if e.items != nil {
			return true
		}
	}
	return false
}

func (l *Lending) note(items []media.Item) {
	for _, it := range items {
		mayNeed := it.Replication() > 1 && (l.settings.Always || !it.OnServer)
		switch e := l.events[it.Event]; {
		case e == nil:
		case it.State != media.Live || len(it.Lenders) == 0 && !mayNeed:
			delete(e.items, it.ID)
		case e.items[it.ID] == nil:
			e.items[it.ID] = &entry{Item: it}
		default:
			e.items[it.ID].Item = it
		}
	}
}
