package web

import (
	"errors"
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

// watchPage is the viewer. The script shows it over a list by fetching this
// same page, so there is one markup.
type watchPage struct {
	Event           media.Event
	Item            stage
	Mine, Organiser bool
	Back            string // the URL of the search that led here
	Previous, Next  media.ItemID
	Related         []chip
	Strip           strip
	Sharing         sharing
	Reporting       reporting
	Editor          editor
}

// watch shows an item. Nothing on the page asks its phone for the original
// until the viewer does.
func (s site) watch(v *visit) error {
	page, err := s.watchPage(v)
	if err != nil {
		return err
	}
	if it := page.Item; !it.Listed() {
		return v.redirect(itemPath(it.Pair)) // a Live Photo's still stands for its motion
	}
	return v.render(http.StatusOK, "watch", page)
}

func (s site) watchPage(v *visit) (watchPage, error) {
	ctx := v.Context()
	it, err := s.stage(ctx, v.caller, v.itemID(), func(id media.ItemID) string { return "/api/v1" + itemPath(id) })
	if err != nil {
		return watchPage{}, err
	}
	it.Full = it.Full || v.URL.Query().Has("full")
	it.From = cue(v.URL.Query().Get("t"), it.item)
	event, err := s.lib.Event(ctx, v.caller, it.Event)
	if err != nil {
		return watchPage{}, err
	}
	all := search{event: event}
	page := watchPage{
		Event: event, Item: it,
		Mine: v.caller.Owns(it.Audience), Organiser: v.caller.Organises(event.ID),
		Back: all.url(), Related: related(it.item, all),
	}
	if page.Mine {
		if err := s.manage(v, &page, formOf(it.Item.Item)); err != nil {
			return page, err
		}
	}
	if from, err := url.Parse(v.Referer()); err == nil && from.Path == page.Back {
		page.Back = search{event, from.Query()}.url()
	}
	if page.Previous, page.Next, err = s.lib.Neighbours(ctx, v.caller, it.Item); err != nil {
		return page, err
	}
	if page.Strip, err = s.strip(v, it.item); err != nil {
		return page, err
	}
	if page.Sharing, err = s.sharing(v, it.item); err != nil {
		return page, err
	}
	page.Reporting.Made, err = s.lib.OwnReport(ctx, v.caller, it.Item)
	return page, err
}

// watchAgain ends an action on an item whose outcome the page has to show. If
// the action was refused for what a form held, it notes why on that form.
func (s site) watchAgain(v *visit, outcome error, amend func(*watchPage) *form) error {
	if outcome != nil && !errors.Is(outcome, media.ErrInvalid) {
		return outcome
	}
	page, err := s.watchPage(v)
	if err != nil {
		return err
	}
	status, f := http.StatusOK, amend(&page)
	if outcome != nil {
		status = v.refuse(f, outcome)
	}
	return v.render(status, "watch", page)
}

// related returns the searches for what was shot with an item.
func related(it item, all search) []chip {
	chips := []chip{{Label: "More like this", URL: it.Path() + "/similar"}}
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
