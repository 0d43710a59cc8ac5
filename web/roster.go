package web

import (
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"hyraxtube/internal/access"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

type rosterPage struct {
	Head head
	library.Roster
	Pager   pager
	Caller  access.Caller
	Text    string // that was searched for
	Query   string // of the URL, which the page's forms keep
	Blocked bool   // a guest just was
	Links   []library.RoleLink
	NewLink library.RoleLink
}

func (p rosterPage) MayChange(m library.Member) bool { return library.MayChange(p.Caller, m) == nil }

func (p rosterPage) At(t time.Time) string {
	return clock{p.Event.Location(), time.Now()}.at(t, "15:04")
}

// pager leads through the pages of a list.
type pager struct {
	Page, Pages    int
	Previous, Next string
}

func (v *visit) pageNumber() int {
	page, _ := strconv.Atoi(v.URL.Query().Get("page")) // anything else is the first
	return max(page, 1)
}

func (v *visit) pager(r library.Roster) pager { return v.pagerOf(r.Total, library.RosterPage) }

func (v *visit) pagerOf(total, perPage int) pager {
	p := pager{Page: v.pageNumber(), Pages: (total + perPage - 1) / perPage}
	if p.Page > 1 {
		p.Previous = v.with("page", strconv.Itoa(min(p.Page-1, p.Pages)))
	}
	if p.Page < p.Pages {
		p.Next = v.with("page", strconv.Itoa(p.Page+1))
	}
	return p
}

// roleName names a role within a sentence.
func roleName(role media.Role) string {
	if role == media.CoOrganiser {
		return "co-organiser"
	}
	return string(role)
}

func (s site) showRoster(v *visit) error { return s.renderRoster(v, library.RoleLink{}) }

func (s site) renderRoster(v *visit, made library.RoleLink) (err error) {
	query := v.URL.Query()
	page := rosterPage{Caller: v.caller, Text: query.Get("q"), Blocked: query.Has("blocked"), NewLink: made}
	query.Del("blocked")
	v.URL.RawQuery = query.Encode()
	if page.Roster, err = s.lib.Roster(v.Context(), v.caller, v.eventID(), page.Text, v.pageNumber()); err != nil {
		return err
	}
	if page.Links, err = s.lib.RoleLinks(v.Context(), v.caller, v.eventID()); err != nil {
		return err
	}
	page.Head, page.Pager, page.Query = s.head(v, page.Event, "guests"), v.pager(page.Roster), v.URL.RequestURI()
	return v.render(http.StatusOK, "guests", page)
}

// changeRoster does what one of the page's forms asks.
func (s site) changeRoster(v *visit) error {
	f, err := v.readForm()
	if err != nil {
		return err
	}
	ctx, role, next := v.Context(), media.Role(f.Get("role")), v.URL.RequestURI()
	switch {
	case f.Has("invite"):
		link, err := s.lib.InviteToRole(ctx, v.caller, v.eventID(), media.Role(f.Get("invite")))
		if err != nil {
			return err
		}
		return s.renderRoster(v, link)
	case f.Has("withdraw"):
		err = s.lib.WithdrawRoleLink(ctx, v.caller, v.eventID(), f.Get("withdraw"))
	default:
		if _, err = s.lib.SetRole(ctx, v.caller, v.eventID(), media.GuestID(f.Get("guest")), role); role == media.Blocked {
			next = v.with("blocked", "true")
		}
	}
	if err != nil {
		return err
	}
	return v.redirect(next)
}

type teamPage struct {
	Event  media.Event
	Role   media.Role
	Joined bool
	Form   form
}

// acceptRole uses up an invitation only on a POST, since a messaging app opens
// every link that passes through it.
func (s site) acceptRole(v *visit) (err error) {
	var page teamPage
	secret := chi.URLParam(v.Request, "secret")
	if page.Event, page.Role, err = s.lib.RoleOffered(v.Context(), secret); err != nil {
		return err
	}
	page.Joined = v.caller.Attends(page.Event.ID)
	if v.Method != http.MethodPost {
		return v.render(http.StatusOK, "team", page)
	}
	if page.Form, err = v.readForm(); err != nil {
		return err
	}
	_, credential, err := s.lib.AcceptRole(v.Context(), v.caller, secret, page.Form.profile())
	if err != nil {
		status := v.refuse(&page.Form, err)
		return v.render(status, "team", page)
	}
	first := map[media.Role]string{media.CoOrganiser: "/dashboard", media.Broadcaster: "/desk"}[page.Role]
	return s.enterAs(v, credential, eventPath(page.Event.ID)+first)
}
