package library

import (
	"context"
	"net/url"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
)

// stack applies to a query the parameters that concern stacks: stack and stack_of.
// It does not wait for the index of similar items, which may still be loading:
// what that lacks is merely listed unstacked.
func (l *Library) stack(ctx context.Context, caller access.Caller, q *indexer.Query, values url.Values) error {
	p := params{values: values}
	if p.flag("stack", false) {
		q.Stack = l.Similar.Stack
	}
	ids := p.ids("stack_of")
	if p.err != nil || ids == nil {
		return p.err
	}
	items, err := l.Catalog.Items(ctx, ids)
	members := map[int64]bool{}
	for _, it := range items {
		if caller.CanSee(it.Audience) {
			for _, n := range append([]int64{it.Number}, l.Similar.Stack(it.Number)...) {
				members[n] = q.Numbers == nil || q.Numbers[n]
			}
		}
	}
	q.Numbers = members
	return err
}
