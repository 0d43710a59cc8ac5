package access

import (
	"strings"
	"testing"

	"hyraxtube/internal/media"
)

func TestWhoSeesAnItem(t *testing.T) {
	guest := func(g media.Guest) Caller {
		g.Event = "match"
		return Caller{Guests: []media.Guest{g}}
	}
	callers := map[string]Caller{
		"stranger":    {},
		"outsider":    {Guests: []media.Guest{{ID: "named", Event: "concert", Role: media.CoOrganiser}}},
		"owner":       guest(media.Guest{ID: "owner", Sealed: true}),
		"guest":       guest(media.Guest{ID: "name"}),
		"named":       guest(media.Guest{ID: "named"}),
		"sealed":      guest(media.Guest{ID: "named", Sealed: true}),
		"blocked":     guest(media.Guest{ID: "owner", Role: media.Blocked}),
		"broadcaster": guest(media.Guest{ID: "desk", Role: media.Broadcaster, Sealed: true}),
		"deputy":      guest(media.Guest{ID: "deputy", Role: media.CoOrganiser, Sealed: true}),
		"organiser":   {Organiser: true},
	}
	for _, c := range []struct {
		visibility media.Visibility
		review     media.Review
		seenBy     string
	}{
		{media.VisibleToEvent, "", "owner guest named broadcaster deputy organiser"},
		{media.VisibleToEvent, media.Approved, "owner guest named broadcaster deputy organiser"},
		{media.VisibleToEvent, media.Pending, "owner deputy organiser"},
		{media.VisibleToEvent, media.Hidden, "owner deputy organiser"},
		{media.VisibleToNamed, "", "owner named deputy organiser"},
		{media.VisibleToNamed, media.Hidden, "owner deputy organiser"},
		{media.Private, "", "owner"},
		{media.Private, media.Pending, "owner"},
	} {
		a := media.Audience{Event: "match", Owner: "owner", Visibility: c.visibility, Review: c.review, Named: media.NewGuestList("other", "named")}
		for who, caller := range callers {
			if want := strings.Contains(" "+c.seenBy+" ", " "+who+" "); caller.CanSee(a) != want {
				t.Errorf("%s, review %q: seen by %s should be %v", c.visibility, c.review, who, want)
			}
		}
	}
}
