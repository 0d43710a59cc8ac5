package broadcast

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/studio"
)

const second = time.Second

var now = time.Date(2026, 6, 1, 21, 0, 0, 0, time.UTC)

func span(in, out float64) media.Stretch { return media.Stretch{In: Seconds(in), Out: Seconds(out)} }

// clip returns a showable video that began at now, with a second for each point of a curve.
func clip(curve ...byte) media.Item {
	return media.Item{
		State: media.Live, Audience: media.Audience{Visibility: media.VisibleToEvent},
		Original: media.Original{Facts: media.Facts{Kind: media.Video, Start: now, Duration: time.Duration(len(curve)) * second}},
		Rating:   media.Rating{Source: media.Accelerometer, Quality: 50, Curve: curve},
	}
}

func level(quality byte, seconds int) []byte { return bytes.Repeat([]byte{quality}, seconds) }

func TestWhatIsShowable(t *testing.T) {
	for name, tt := range map[string]struct {
		change func(*media.Item, *media.Guest)
		want   bool
	}{
		"a clip":              {func(*media.Item, *media.Guest) {}, true},
		"a photo":             {func(it *media.Item, _ *media.Guest) { it.Kind, it.Duration = media.Photo, 0 }, true},
		"approved":            {func(it *media.Item, _ *media.Guest) { it.Review = media.Approved }, true},
		"without its place":   {func(it *media.Item, _ *media.Guest) { it.PlaceHidden = true }, true},
		"a sound":             {func(it *media.Item, _ *media.Guest) { it.Kind = media.Audio }, false},
		"of no length":        {func(it *media.Item, _ *media.Guest) { it.Duration = 0 }, false},
		"a Live Photo's clip": {func(it *media.Item, _ *media.Guest) { it.Pair = "still" }, false},
		"pending":             {func(it *media.Item, _ *media.Guest) { it.Review = media.Pending }, false},
		"hidden":              {func(it *media.Item, _ *media.Guest) { it.Review = media.Hidden }, false},
		"for named guests":    {func(it *media.Item, _ *media.Guest) { it.Visibility = media.VisibleToNamed }, false},
		"private":             {func(it *media.Item, _ *media.Guest) { it.Visibility = media.Private }, false},
		"lost":                {func(it *media.Item, _ *media.Guest) { it.State = media.Lost }, false},
		"opted out":           {func(_ *media.Item, g *media.Guest) { g.OffWall = true }, false},
		"blocked":             {func(_ *media.Item, g *media.Guest) { g.Role = media.Blocked }, false},
	} {
		it, owner := clip(50), media.Guest{}
		if tt.change(&it, &owner); showable(it, owner) != tt.want {
			t.Errorf("%s: showable is %v", name, !tt.want)
		}
	}
}

func TestCheckingAStretch(t *testing.T) {
	long, photo := clip(slices.Concat(level(30, 40), level(90, 15), level(30, 45))...), clip()
	photo.Kind = media.Photo
	for name, tt := range map[string]struct {
		item        media.Item
		asked, want media.Stretch
		fault       string
	}{
		"the steadiest by default": {item: long, want: span(40, 55)},
		"all of a short clip":      {item: clip(10, 90), want: span(0, 2)},
		"a photo by default":       {item: photo, want: span(0, 6)},
		"a photo for longer":       {item: photo, asked: span(0, 20), want: span(0, 20)},
		"an overhang":              {item: long, asked: span(95, 500), want: span(95, 100)},
		"before the start":         {item: long, asked: span(-1, 5), fault: "in:"},
		"after the end":            {item: long, asked: span(100, 105), fault: "in:"},
		"backwards":                {item: long, asked: span(9, 5), fault: "out:"},
		"too short":                {item: long, asked: span(5, 5.4), fault: "out:"},
		"too long":                 {item: long, asked: span(0, 60.001), fault: "out:"},
		"no number":                {item: long, asked: span(0, math.NaN()), fault: "out:"},
		"an absurd number":         {item: long, asked: span(1e300, 5), fault: "in:"},
	} {
		got, err := checkStretch(tt.item, tt.asked)
		if tt.fault == "" && (err != nil || got != tt.want) || tt.fault != "" && (err == nil || !strings.HasPrefix(err.Error(), tt.fault)) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestWhatTheDeskOffersCanBeCuedAsItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		it := clip(rapid.SliceOfN(rapid.Byte(), 0, 200).Draw(t, "curve")...)
		it.Duration = time.Duration(rapid.IntRange(1, 200_000).Draw(t, "milliseconds")) * time.Millisecond
		it.Size = rapid.Int64Range(1, 64<<30).Draw(t, "size")
		at := now.Add(time.Duration(rapid.Int64Range(0, it.Duration.Milliseconds()).Draw(t, "mark")) * time.Millisecond)
		for _, offered := range []media.Stretch{steadiest(it), around(it, at)} {
			if cued, err := checkStretch(it, offered); err != nil || cued != offered {
				t.Fatalf("%v became %v, %v", offered, cued, err)
			}
			if e := extent(it.Original, offered); e.Offset < 0 || e.Size < 0 || e.Offset+e.Size > it.Size {
				t.Fatalf("%v lies at %v", offered, e)
			}
		}
	})
}

func TestAnglesRankByTheSecondsAroundTheMark(t *testing.T) {
	at := now.Add(30 * second)
	items := map[media.ItemID]media.Item{
		"jumped up":  clip(slices.Concat(level(100, 22), level(20, 12), level(100, 60))...),
		"held still": clip(slices.Concat(level(10, 22), level(80, 12), level(10, 60))...),
		"gaps":       clip(slices.Concat(level(media.Unmeasured, 30), level(70, 1))...),
		"no curve":   clip(level(media.Unmeasured, 40)...),
		"unrated":    {Original: clip(level(0, 40)...).Original},
		"too early":  clip(level(100, 29)...),
		"undated":    {Original: media.Original{Facts: media.Facts{Start: now, Duration: time.Minute, TimeSource: media.TimeUpload}}},
	}
	var offers []Offer
	for id, it := range items {
		if it.ID = id; spans(it.Facts, at) {
			offers = append(offers, Offer{Item: it, Steadiness: steadiness(it.Rating, around(it, at))})
		}
	}
	if got := names(rank(offers)); got != "held still,gaps,no curve,jumped up,unrated" {
		t.Errorf("the angles are %s", got)
	}
}

func names(offers []Offer) string {
	var ids []string
	for _, o := range offers {
		ids = append(ids, string(o.Item.ID))
	}
	return strings.Join(ids, ",")
}

func TestArrival(t *testing.T) {
	const mb = 1_000_000
	for name, tt := range map[string]struct {
		have supply
		want Arrival
	}{
		"trimmed, though the phone left": {supply{excerpt: studio.ExcerptState{Made: true}, missing: mb}, Arrival{State: Ready}},
		"fetched, and not yet trimmed":   {supply{excerpt: studio.ExcerptState{Ordered: true}}, Arrival{State: OnHub, Ordered: true}},
		"the phone left":                 {supply{missing: 1}, Arrival{State: Away}},
		"the phone is silent":            {supply{excerpt: studio.ExcerptState{Err: media.ErrAway}, missing: mb, phoneHere: true}, Arrival{State: Away}},
		"the estimate missed a part":     {supply{excerpt: studio.ExcerptState{Err: media.ErrAway}}, Arrival{State: Away}},
		"a bad file":                     {supply{excerpt: studio.ExcerptState{Err: media.ErrUnreadable}}, Arrival{State: Unusable, Err: media.ErrUnreadable}},
		"measured beats the link": {
			supply{missing: 6 * mb, phoneHere: true, measured: 2 * mb, linkSpeed: 400},
			Arrival{State: OnPhone, Bytes: 6 * mb, Wait: 3 * second, Basis: Measured},
		},
		"a quarter of the link": {
			supply{missing: 6 * mb, phoneHere: true, linkSpeed: 96},
			Arrival{State: OnPhone, Bytes: 6 * mb, Wait: 2 * second, Basis: Link},
		},
		"a guess": {
			supply{missing: 6 * mb, phoneHere: true, linkSpeed: -5},
			Arrival{State: OnPhone, Bytes: 6 * mb, Wait: 12 * second, Basis: Guess},
		},
	} {
		if got := tt.have.arrival(); got != tt.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tt.want)
		}
	}
}
