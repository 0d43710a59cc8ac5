package live

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

const match media.EventID = "match"

var (
	guestIDs  = rapid.SampledFrom([]media.GuestID{"a", "b", "c"})
	audiences = rapid.Custom(func(t *rapid.T) media.Audience {
		return media.Audience{
			Event:      match,
			Visibility: rapid.SampledFrom([]media.Visibility{media.VisibleToEvent, media.VisibleToNamed, media.Private}).Draw(t, "visibility"),
			Named:      media.NewGuestList(guestIDs.Draw(t, "named")),
			Review:     rapid.SampledFrom([]media.Review{"", media.Pending, media.Approved, media.Hidden}).Draw(t, "review"),
		}
	})
	callers = rapid.Custom(func(t *rapid.T) access.Caller {
		role := rapid.SampledFrom([]media.Role{"", media.CoOrganiser, media.Broadcaster}).Draw(t, "role")
		return access.Caller{Guests: []media.Guest{{ID: guestIDs.Draw(t, "id"), Event: match, Role: role, Sealed: rapid.Bool().Draw(t, "sealed")}}}
	})
)

func TestAMessageNamesExactlyWhatTheCallerCouldSee(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		caller := callers.Draw(t, "caller")
		var items []media.Item
		var want Message
		former := map[media.ItemID][]*media.Audience{}
		for i := range rapid.IntRange(1, 10).Draw(t, "items") {
			history, owner := rapid.SliceOfN(audiences, 1, 3).Draw(t, "history"), guestIDs.Draw(t, "owner")
			for i := range history {
				history[i].Owner = owner
			}
			it := media.Item{ID: media.ItemID(fmt.Sprint(i)), Audience: history[0], State: media.Live}
			if rapid.Bool().Draw(t, "deleted") {
				it.Delete()
			}
			var saw []bool
			if len(history) == 1 || rapid.Bool().Draw(t, "new") {
				former[it.ID], saw = append(former[it.ID], nil), append(saw, false)
			}
			for _, a := range history[1:] {
				former[it.ID], saw = append(former[it.ID], &a), append(saw, caller.CanSee(a))
			}
			items = append(items, it)
			switch sees := it.Listed() && caller.CanSee(it.Audience); {
			case sees && slices.Contains(saw, false):
				want.Added = append(want.Added, it.ID)
			case sees:
				want.Changed = append(want.Changed, it.ID)
			case slices.Contains(saw, true):
				want.Removed = append(want.Removed, it.ID)
			}
		}
		var n news
		batches(items, former)[match].tell(&n, caller, match)
		got, some := n.message()
		if !slices.Equal(got.Added, want.Added) || !slices.Equal(got.Changed, want.Changed) || !slices.Equal(got.Removed, want.Removed) ||
			some != (len(want.Added)+len(want.Changed)+len(want.Removed) > 0) {
			t.Fatalf("got %+v (sent: %t), want %+v", got, some, want)
		}
	})
}

func TestOnlyAVisibleFloodIsStale(t *testing.T) {
	for visibility, want := range map[media.Visibility]bool{media.VisibleToEvent: true, media.Private: false} {
		var items []media.Item
		for i := range maxNamed + 1 {
			audience := media.Audience{Event: match, Owner: "a", Visibility: visibility}
			items = append(items, media.Item{ID: media.ItemID(fmt.Sprint(i)), Audience: audience, State: media.Live})
		}
		for _, sealed := range []bool{false, true} {
			var n news
			batches(items, nil)[match].tell(&n, access.Caller{Guests: []media.Guest{{ID: "b", Event: match, Sealed: sealed}}}, match)
			if m, some := n.message(); some != (want && !sealed) || some && m.Type != "stale" {
				t.Errorf("%s items, sealed %t: got %+v (sent: %t)", visibility, sealed, m, some)
			}
		}
	}
}

func TestNewsCoalesces(t *testing.T) {
	for _, c := range []struct{ first, then, want effect }{
		{added, changed, added},
		{added, removed, removed}, // a search may have shown it meanwhile
		{removed, added, added},
		{changed, unseen, changed},
	} {
		var n news
		n.note("x", c.first)
		if n.note("x", c.then); n.effects["x"] != c.want {
			t.Errorf("%+v: got %d", c, n.effects["x"])
		}
	}
}
