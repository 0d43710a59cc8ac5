package library

import (
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// A link that outlives a change is one that its maker could make again, to an
// item that no fewer can see.
func TestALinkOutlivesOnlyHarmlessChanges(t *testing.T) {
	item := rapid.Custom(func(t *rapid.T) media.Item {
		return media.Item{State: media.Live, Audience: media.Audience{
			Event: "e", Owner: "owner",
			Visibility: rapid.SampledFrom([]media.Visibility{media.VisibleToEvent, media.VisibleToNamed, media.Private}).Draw(t, "visibility"),
			Review:     rapid.SampledFrom([]media.Review{"", media.Pending, media.Approved, media.Hidden}).Draw(t, "review"),
		}}
	})
	makers := []access.Caller{{Organiser: true}, {Guests: []media.Guest{{ID: "owner", Event: "e"}}}}
	rapid.Check(t, func(t *rapid.T) {
		maker, before, after := rapid.SampledFrom(makers).Draw(t, "maker"), item.Draw(t, "before"), item.Draw(t, "after")
		if MayShare(maker, before) != nil {
			return
		}
		if endsShareLinks(before, before) {
			t.Fatal("no change at all ends the link")
		}
		if endsShareLinks(before, after) {
			return
		}
		if err := MayShare(maker, after); err != nil {
			t.Fatalf("the link lives on, though %v", err)
		}
		for _, viewer := range []access.Caller{{Organiser: true}, {Guests: []media.Guest{{ID: "other", Event: "e"}}}} {
			if viewer.CanSee(before.Audience) && !viewer.CanSee(after.Audience) {
				t.Fatalf("the link lives on, though %+v can no longer see the item", viewer)
			}
		}
	})
}
