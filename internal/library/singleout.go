package library

import (
	"context"
	"net/url"
	"slices"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// singleOut narrows a query by the parameters that name items: id and favourite.
func (l *Library) singleOut(ctx context.Context, caller access.Caller, q *indexer.Query, values url.Values) error {
	p := params{values: values}
	ids, favourite := p.ids("id"), p.flag("favourite", false)
	if p.err != nil {
		return p.err
	}
	if ids != nil {
		items, err := l.Catalog.Items(ctx, ids)
		if err != nil {
			return err
		}
		q.Numbers = map[int64]bool{}
		for _, it := range items {
			q.Numbers[it.Number] = true
		}
		// Live pages ask this often. The index skips by time, but reads every number.
		if len(items) > 0 && q.From.IsZero() && q.To.IsZero() {
			byStart := func(a, b media.Item) int { return a.Start.Compare(b.Start) }
			q.From, q.To = slices.MinFunc(items, byStart).Start, slices.MaxFunc(items, byStart).Start
		}
	}
	if !favourite {
		return nil
	}
	me, _ := caller.GuestIn(q.Event)
	numbers, err := l.Catalog.FavouriteNumbers(ctx, me.ID)
	favourites := map[int64]bool{}
	for _, n := range numbers {
		favourites[n] = q.Numbers == nil || q.Numbers[n]
	}
	q.Numbers = favourites
	return err
}
