package media

import (
	"cmp"
	"slices"
	"time"
)

// maxLiveClip is generous: the clip of a Live Photo runs for about three
// seconds. A longer video that has a LiveID was made from one, and is an item of its own.
const maxLiveClip = 6 * time.Second

// Completes reports whether two files are the still and the clip of one Live Photo.
func (f Facts) Completes(other Facts) bool {
	still, clip := f, other
	if clip.Kind == Photo {
		still, clip = clip, still
	}
	return still.LiveID != "" && still.LiveID == clip.LiveID && still.Kind == Photo && clip.Kind == Video && clip.Duration <= maxLiveClip
}

// PairUp makes one Live Photo of two items. Nobody is shown a half that they
// could not see before.
func PairUp(a, b *Item) {
	audience, placeHidden := a.Within(b.Audience), a.PlaceHidden || b.PlaceHidden
	asked, wanted := max(a.Asked, b.Asked), a.Wanted || b.Wanted
	a.Pair, b.Pair = b.ID, a.ID
	a.Caption, b.Caption = cmp.Or(a.Caption, b.Caption), cmp.Or(b.Caption, a.Caption)
	for _, half := range []*Item{a, b} {
		if half.Audience != audience || half.PlaceHidden != placeHidden {
			half.Epoch++
		}
		half.Audience, half.PlaceHidden, half.Asked, half.Wanted = audience, placeHidden, asked, wanted
	}
}

// byCaution orders the stages of review, from the one that lets an item go furthest.
var byCaution = []Review{Approved, "", Pending, Hidden}

// Within returns the part of an audience that is also in another of the same owner's.
func (a Audience) Within(b Audience) Audience {
	switch {
	case b.Visibility == VisibleToEvent, a.Visibility == Private:
	case a.Visibility == VisibleToEvent, b.Visibility == Private:
		a.Visibility, a.Named = b.Visibility, b.Named
	default:
		both := slices.DeleteFunc(a.Named.IDs(), func(id GuestID) bool { return !b.Named.Has(id) })
		if a.Named = NewGuestList(both...); a.Named == "" {
			a.Visibility = Private
		}
	}
	if slices.Index(byCaution, b.Review) > slices.Index(byCaution, a.Review) {
		a.Review = b.Review
	}
	return a
}
