package engine

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

const match media.EventID = "match"

var (
	kickOff = time.Date(2026, 5, 30, 19, 0, 0, 0, time.UTC)
	guest   = access.Caller{Guests: []media.Guest{{ID: "guest-1", Event: match}}}
)

func newItem(number int64) media.Item {
	it := media.Item{ID: media.ItemID(fmt.Sprintf("%016d", number)), Number: number, State: media.Live}
	it.Audience = media.Audience{Event: match, Owner: "guest-1", Visibility: media.VisibleToEvent}
	it.Kind, it.Start = media.Photo, kickOff
	return it
}

// scan is the plain meaning of a query, for plain words in lower case.
func scan(items map[int64]media.Item, caller access.Caller, q Query) (found []media.Item) {
	for _, it := range items {
		lacks := func(word string) bool {
			return !slices.ContainsFunc(strings.Fields(strings.ToLower(it.Caption)), func(w string) bool { return strings.HasPrefix(w, word) })
		}
		switch {
		case it.State != media.Live, it.Event != q.Event, !caller.CanSee(it.Audience):
		case !q.From.IsZero() && it.End().Before(q.From), !q.To.IsZero() && it.Start.After(q.To):
		case q.Radius > 0 && (it.Place == nil || !media.Circle{Point: *q.Near, Radius: q.Radius}.Contains(*it.Place)):
		case q.MinQuality != nil && (!it.Rating.Rated() || it.Rating.Quality < *q.MinQuality):
		case q.MaxQuality != nil && (!it.Rating.Rated() || it.Rating.Quality > *q.MaxQuality):
		case q.Kinds != nil && !slices.Contains(q.Kinds, it.Kind), q.Guests != nil && !slices.Contains(q.Guests, it.Owner):
		case slices.ContainsFunc(strings.Fields(q.Words), lacks):
		default:
			found = append(found, it)
		}
	}
	slices.SortFunc(found, order(q))
	return found
}

func order(q Query) func(a, b media.Item) int {
	key := func(it media.Item) float64 {
		switch {
		case q.Sort == ByQuality && it.Rating.Rated():
			return -it.Rating.Quality
		case q.Sort == ByDistance && it.Place != nil:
			return q.Near.Distance(*it.Place)
		case q.Sort == ByQuality, q.Sort == ByDistance:
			return math.Inf(1)
		}
		return -float64(it.Start.UnixMilli())
	}
	return func(a, b media.Item) int { return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(b.Number, a.Number)) }
}
