package web

import (
	"errors"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// sharing is the viewer's card of links to an item.
type sharing struct {
	Inside string // the URL that works for the event's guests
	// Refusal says why the caller cannot make a share link, if they cannot.
	Refusal error
	Links   []library.ShareLink
	New     string // the URL of the link that was just made, which is never shown again
	Form    form
	clock   clock
}

type shareLife struct {
	Label string
	time.Duration
}

func (l shareLife) Usual() bool { return l.Duration == library.UsualShareLife }

// Lives returns how long a link can be made to last.
func (sharing) Lives() []shareLife {
	const day = 24 * time.Hour
	return []shareLife{{"1 hour", time.Hour}, {"1 day", day}, {"1 week", 7 * day}, {"30 days", 30 * day}, {"Until I withdraw it", 0}}
}

// At writes a time in the event's zone.
func (s sharing) At(t time.Time) string { return s.clock.at(t, "15:04") }

func (s site) sharing(v *visit, it item) (sharing, error) {
	links, err := s.lib.ShareLinks(v.Context(), v.caller, it.ID)
	if errors.Is(err, media.ErrForbidden) {
		err = nil
	}
	return sharing{
		Inside: s.lib.PublicURL + itemPath(it.ID), Refusal: library.MayShare(v.caller, it.Item.Item), Links: links, clock: it.clock,
	}, err
}

// share makes a link for people outside the event. The answer is the page
// itself, since a redirect would have to carry the link's secret.
func (s site) share(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	seconds, err := strconv.ParseInt(f.Get("expires_in"), 10, 32)
	if err != nil {
		seconds = -1 // which the library refuses, once it has checked the caller's right
	}
	link, err := s.lib.Share(v.Context(), v.caller, v.itemID(), time.Duration(seconds)*time.Second)
	v.w.Header().Set("Cache-Control", "no-store")
	return s.watchAgain(v, err, func(page *watchPage) *form {
		page.Sharing.New = link.URL
		return &page.Sharing.Form
	})
}

// unshare withdraws a link.
func (s site) unshare(v *visit) error {
	if err := s.lib.Unshare(v.Context(), v.caller, v.itemID(), chi.URLParam(v.Request, "link")); err != nil {
		return err
	}
	return v.redirect(itemPath(v.itemID()) + "#share")
}
