package media_test

import (
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

func TestALivePhotoIsSeenByExactlyThoseWhoCouldSeeBothHalves(t *testing.T) {
	guests := []media.GuestID{"guest-1", "guest-2", "guest-3"}
	half := rapid.Custom(func(t *rapid.T) (it media.Item) {
		it.Event, it.Owner = "match", "owner"
		it.Visibility = rapid.SampledFrom([]media.Visibility{media.VisibleToEvent, media.VisibleToNamed, media.Private}).Draw(t, "visibility")
		if it.Visibility == media.VisibleToNamed {
			it.Named = media.NewGuestList(rapid.SliceOfN(rapid.SampledFrom(guests), 1, 3).Draw(t, "named")...)
		}
		it.Review = rapid.SampledFrom([]media.Review{"", media.Pending, media.Approved, media.Hidden}).Draw(t, "review")
		it.PlaceHidden = rapid.Bool().Draw(t, "place hidden")
		return it
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := half.Draw(t, "a"), half.Draw(t, "b")
		still, clip := a, b
		media.PairUp(&still, &clip)
		if still.Audience != clip.Audience || (still.Review == media.Approved) != (a.Review == media.Approved && b.Review == media.Approved) {
			t.Fatalf("the halves have %+v and %+v", still.Audience, clip.Audience)
		}
		if still.Audience != a.Audience && still.Epoch == a.Epoch {
			t.Fatal("signed URLs outlive the change")
		}
		for _, id := range guests {
			c := access.Caller{Guests: []media.Guest{{ID: id, Event: "match"}}}
			if c.CanSee(still.Audience) != (c.CanSee(a.Audience) && c.CanSee(b.Audience)) || c.CanPlace(clip) != (c.CanPlace(a) && c.CanPlace(b)) {
				t.Fatalf("for %s, the pair is %+v", id, still)
			}
		}
	})
}
