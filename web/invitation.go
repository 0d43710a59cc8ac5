package web

import (
	"net/http"
	"slices"

	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

type invitationPage struct {
	library.Invitation
	Head    head
	Event   media.Event
	Hub     string // where to type the code
	Reach   reach
	Form    form
	Cards   []qrCard
	WiFi    *library.QR
	Changed bool // the code, just now
}

type qrCard struct {
	Section string
	QR      library.QR
	Spare   bool // fills a sheet with one that is shown already
}

// smallCards is how many share a sheet.
const smallCards = 4

// invitation shows the cards that the organiser prints. Their options are
// posted, and stored nowhere, since they may hold the Wi-Fi's password.
func (s site) invitation(v *visit) error {
	invitation, err := s.lib.Invitation(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	p := invitationPage{
		Invitation: invitation, Head: s.head(v, event, "invitation"), Event: event,
		Hub: s.lib.PublicURL, Reach: reachOf(s.lib.PublicURL, v.Host), Changed: v.URL.Query().Has("changed"),
	}
	if p.Form, err = v.readForm(); err != nil {
		return err
	}
	if p.Cards, err = p.cards(); err != nil {
		return err
	}
	status := http.StatusOK
	if p.WiFi, err = wifiQR(p.Form); err != nil {
		status = v.refuse(&p.Form, err)
	}
	v.w.Header().Set("Cache-Control", "no-store")
	return v.render(status, "invitation", p)
}

func (p invitationPage) cards() (cards []qrCard, err error) {
	if p.Form.Chose("cards", "sections") && len(p.Event.Sections) > 0 {
		for _, section := range p.Event.Sections {
			code, err := library.NewQR(p.To(section).URL)
			if err != nil {
				return nil, err
			}
			cards = append(cards, qrCard{Section: section.Name, QR: code})
		}
		return cards, nil
	}
	code, err := library.NewQR(p.URL)
	if cards = []qrCard{{QR: code}}; p.Form.Chose("size", "small") {
		cards = append(cards, slices.Repeat([]qrCard{{QR: code, Spare: true}}, smallCards-1)...)
	}
	return cards, err
}

// Sheets returns the cards that each page of paper holds.
func (p invitationPage) Sheets() [][]qrCard {
	if p.Form.Chose("size", "small") {
		return slices.Collect(slices.Chunk(p.Cards, smallCards))
	}
	return slices.Collect(slices.Chunk(p.Cards, 1))
}

// CodeGroups returns the code in fours, which are easier to type.
func (p invitationPage) CodeGroups() (groups []string) {
	for group := range slices.Chunk([]byte(p.Code), 4) {
		groups = append(groups, string(group))
	}
	return groups
}

func (s site) changeCode(v *visit) error {
	if _, err := s.lib.ChangeCode(v.Context(), v.caller, v.eventID()); err != nil {
		return err
	}
	return v.redirect(eventPath(v.eventID()) + "/invitation?changed")
}
