package web

import (
	"net/http"
	"net/url"
	"strconv"
	"time"

	"hyraxtube/internal/media"
)

// How far the searches that start from an item reach.
const (
	sameTimeMargin = 10 * time.Second
	nearRadius     = "50" // metres
)

type watchPage struct {
	Event           media.Event
	Item            item
	Mine, Organiser bool
	Back            string // the URL of the search that led here
	Related         []chip
	// Full means that a photo's original is shown. One that is only on its
	// phone is not, until the viewer asks for it.
	Full bool
	Form form
}

// watch shows an item. Nothing on the page asks its phone for the original
// until the viewer does.
func (s site) watch(v *visit) error {
	page, err := s.watchPage(v)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "watch", page)
}

func (s site) watchPage(v *visit) (watchPage, error) {
	it, err := s.lib.Item(v.Context(), v.caller, v.itemID())
	if err != nil {
		return watchPage{}, err
	}
	event, err := s.lib.Event(v.Context(), v.caller, it.Event)
	if err != nil {
		return watchPage{}, err
	}
	all := search{event: event}
	page := watchPage{
		Event: event, Item: item{it, clock{event.Location(), time.Now()}},
		Mine: v.caller.Owns(it.Audience), Organiser: v.caller.Organises(event.ID),
		Back: all.url(),
		Full: it.OnServer || it.Available && v.URL.Query().Has("full"),
		Form: form{Values: url.Values{"caption": {it.Caption}, "visibility": {string(it.Visibility)}}},
	}
	if from, err := url.Parse(v.Referer()); err == nil && from.Path == page.Back {
		page.Back = search{event, from.Query()}.url()
	}
	page.Related = related(page.Item, all)
	return page, nil
}

// related returns the searches for what was shot with an item.
func related(it item, all search) (chips []chip) {
	if it.Doubt() == "" {
		from, to := it.Start.Add(-sameTimeMargin), it.End().Add(sameTimeMargin)
		chips = append(chips, chip{Label: "Same time", URL: all.link("from", all.stamp(from), "to", all.stamp(to))})
	}
	if p := it.Place; p != nil {
		degrees := func(d float64) string { return strconv.FormatFloat(d, 'f', 5, 64) }
		near := all.link("lat", degrees(p.Lat), "lon", degrees(p.Lon), "radius", nearRadius, "sort", "distance")
		chips = append(chips, chip{Label: "Near this", URL: near})
	}
	return append(chips, chip{Label: "Same guest", URL: all.link("guest", string(it.Owner))})
}

// rareCodec is a kind of video that not every browser shows.
type rareCodec struct {
	Name string
	Type string // what the script asks the browser about
}

var rareCodecs = map[string]*rareCodec{
	"hevc":  {"HEVC", `video/mp4; codecs="hvc1.1.6.L93.B0"`},
	"av1":   {"AV1", `video/mp4; codecs="av01.0.05M.08"`},
	"mpeg4": {"MPEG-4 Part 2", `video/mp4; codecs="mp4v.20.8"`},
	"h263":  {"H.263", `video/3gpp; codecs="s263"`},
}

// RareCodec is nil for video that browsers generally show.
func (p watchPage) RareCodec() *rareCodec { return rareCodecs[p.Item.Codec] }
