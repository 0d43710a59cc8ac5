package library

import (
	"context"
	"iter"
	"net/url"
	"slices"
	"strings"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Results is one page of a search.
type Results struct {
	items     iter.Seq[Item]
	Len       int    // the most that Items yields
	Total     int    // on all pages
	Uncounted bool   // the search asked for no Total
	Next      string // the cursor of the next page; "" on the last
	Histogram indexer.Histogram
}

// Items makes each as it is asked for. Together, they would be a third of what a search allocates.
func (r Results) Items(yield func(Item) bool) {
	if r.items != nil {
		r.items(yield)
	}
}

// Search finds the items of an event that the caller may see. Pages and the
// API take the same parameters, which Parameters lists.
func (l *Library) Search(ctx context.Context, caller access.Caller, id media.EventID, values url.Values) (Results, error) {
	q, err := l.query(ctx, caller, id, values)
	if err != nil {
		return Results{}, err
	}
	p := params{values: values}
	if q.Uncounted = !p.flag("total", true) && !p.flag("histogram", false); p.err != nil {
		return Results{}, p.err
	}
	return l.search(ctx, caller, q)
}

func (l *Library) query(ctx context.Context, caller access.Caller, id media.EventID, params url.Values) (q indexer.Query, err error) {
	event, err := l.Event(ctx, caller, id)
	if err != nil {
		return q, err
	}
	if q, err = parseQuery(params, event); err != nil {
		return q, err
	}
	if q.Cursor, err = l.Cursors.unwrap(q.Cursor); err != nil {
		return q, err
	}
	if q.Guests, err = l.guestsCalled(ctx, id, params["guest"]); err != nil {
		return q, err
	}
	if err := l.singleOut(ctx, caller, &q, params); err != nil {
		return q, err
	}
	return q, l.stack(ctx, caller, &q, params)
}

func (l *Library) search(ctx context.Context, caller access.Caller, q indexer.Query) (Results, error) {
	if q.Admit == nil { // what an organiser has hidden is out of their way too
		q.Admit = notHiddenFrom(caller)
	}
	// Whatever the caller has written, or has seen by another call, must show.
	if err := l.Index.Await(ctx); err != nil {
		return Results{}, err
	}
	if err := l.Searches.wait(ctx); err != nil {
		return Results{}, err
	}
	defer l.Searches.leave()
	page, err := l.Index.Search(caller, q)
	if err != nil {
		return Results{}, err
	}
	found, err := l.Catalog.RecallItems(ctx, page.IDs, page.Numbers)
	if err != nil {
		return Results{}, err
	}
	items, err := l.showable(ctx, caller, found, page.Behind)
	return Results{items: items, Len: len(found), Total: page.Total, Uncounted: q.Uncounted, Next: l.Cursors.wrap(page.Next), Histogram: page.Histogram}, err
}

// listed is showable for an index that gives only ids.
func (l *Library) listed(ctx context.Context, caller access.Caller, ids []media.ItemID) ([]Item, error) {
	read, err := l.Catalog.Items(ctx, ids)
	if err != nil {
		return nil, err
	}
	found := make([]*media.Item, len(read))
	for i := range read {
		found[i] = &read[i]
	}
	items, err := l.showable(ctx, caller, found, nil)
	return slices.AppendSeq(make([]Item, 0, len(found)), items), err
}

// showable yields those that the caller may still see of the items of one event that an index has found.
func (l *Library) showable(ctx context.Context, caller access.Caller, found []*media.Item, behind map[media.ItemID][]media.ItemID) (iter.Seq[Item], error) {
	favourites, err := l.favouritesAmong(ctx, caller, found...)
	return func(yield func(Item) bool) {
		for _, it := range found {
			if !caller.CanSee(it.Audience) { // it may have changed since the index was asked
				continue
			}
			located := l.locate(caller, *it)
			if located.Favourite, located.Behind = favourites[it.ID], behind[it.ID]; !yield(located) {
				return
			}
		}
	}, err
}

// notHiddenFrom admits all but what an organiser has hidden, which its owner still finds.
func notHiddenFrom(caller access.Caller) func(media.Audience) bool {
	return func(a media.Audience) bool { return a.Review != media.Hidden || caller.Owns(a) }
}

// guestsCalled returns the guests who have one of the given ids or names, or
// nil if none is given.
func (l *Library) guestsCalled(ctx context.Context, event media.EventID, asked []string) ([]media.GuestID, error) {
	var names []string
	for _, name := range asked {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, nil
	}
	ids, err := l.Catalog.GuestsKnownAs(ctx, event, names)
	return append([]media.GuestID{}, ids...), err // to the index, nil would be anyone
}
