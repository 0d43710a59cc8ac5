package web

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

const minePageSize = 50

// minePage lists a guest's own items, and has what they can do about themselves.
type minePage struct {
	Head  head
	Event media.Event
	Me    *candidate // nil for an organiser who has added nothing
	list
	Items                  []ownItem
	Piles                  []chip
	Total, Unsafe, Unasked int
	InPile, Pages          int
	Done                   string // what the last action did
	Form                   form   // about the guest
}

// list is one page of one pile of a guest's items.
type list struct {
	Path string
	Show library.Pile
	Page int
}

func minePath(id media.EventID) string { return eventPath(id) + "/mine" }

func (v *visit) listIn(values url.Values) list {
	page, _ := strconv.Atoi(values.Get("page")) // anything else is the first
	return list{minePath(v.eventID()), library.Pile(values.Get("show")), max(page, 1)}
}

// url returns the list's URL, with more names and values in turn.
func (l list) url(more ...string) string {
	query := url.Values{}
	if l.Show != library.Everything {
		query.Set("show", string(l.Show))
	}
	if l.Page > 1 {
		query.Set("page", strconv.Itoa(l.Page))
	}
	for pair := range slices.Chunk(more, 2) {
		query.Set(pair[0], pair[1])
	}
	return (&url.URL{Path: l.Path, RawQuery: query.Encode()}).String()
}

// Turn returns the URL of the page that is some further on.
func (l list) Turn(by int) string {
	l.Page += by
	return l.url()
}

func (p minePage) Conditions() library.Conditions { return library.ConditionsOf(p.Event, time.Now()) }

func (s site) mine(v *visit) error {
	page, err := s.minePage(v)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "mine", page)
}

func (s site) minePage(v *visit) (minePage, error) {
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	if err != nil {
		return minePage{}, err
	}
	piles, err := s.lib.Mine(v.Context(), v.caller, event.ID)
	if err != nil {
		return minePage{}, err
	}
	page := minePage{
		Head: s.head(v, event, "mine"), Event: event, list: v.listIn(v.URL.Query()), Done: outcomeIn(v.URL.Query()),
		Total: len(piles[library.Everything]), Unsafe: len(piles[library.Unsafe]), Unasked: len(piles[library.Unasked]),
	}
	page.Piles = pileChips(page.list, piles)
	if me, joined := v.caller.GuestIn(event.ID); joined {
		page.Me, page.Form = new(candidate{me}), form{Values: url.Values{"name": {me.Name}}}
		if me.OffWall {
			page.Form.Set("off_wall", "on")
		}
	}
	ids, err := piles.Pile(page.Show)
	if err != nil {
		return page, err
	}
	page.InPile, page.Pages = len(ids), max(1, (len(ids)+minePageSize-1)/minePageSize)
	page.Page = min(page.Page, page.Pages)
	ids = ids[(page.Page-1)*minePageSize : min(len(ids), page.Page*minePageSize)]
	page.Items, err = s.ownItems(v, event, ids, piles)
	return page, err
}

// pileChips leaves out the piles that are empty, but for the one that is shown.
func pileChips(shown list, piles library.Piles) (chips []chip) {
	for _, p := range []struct {
		pile  library.Pile
		label string
	}{
		{library.Everything, "All"},
		{library.Unsafe, "Only on a phone"},
		{library.Limited, "Not for everyone"},
		{library.Withheld, "Waiting or hidden"},
	} {
		if n := len(piles[p.pile]); n > 0 || p.pile == shown.Show {
			chips = append(chips, chip{Label: p.label + " · " + strconv.Itoa(n), URL: list{shown.Path, p.pile, 1}.url(), On: p.pile == shown.Show})
		}
	}
	return chips
}

// editMe saves a guest's name and their choice about the big screen.
func (s site) editMe(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	if _, err = s.lib.EditMe(v.Context(), v.caller, v.eventID(), f.profile()); err == nil {
		return v.redirect(v.listIn(nil).url("done", "profile"))
	}
	status := v.refuse(&f, err)
	page, err := s.minePage(v)
	if err != nil {
		return err
	}
	page.Form = f
	return v.render(status, "mine", page)
}
