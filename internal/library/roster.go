package library

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// RosterPage is how many guests a page lists.
const RosterPage = 50

// Member is a guest as organisers see them. Nothing in it tells of private items.
type Member struct {
	media.Guest
	// Organiser means the guest that the hub's organiser is.
	Organiser          bool
	Items, Hidden      int
	Phones, PhonesHere int
	// Missing is what only their phones hold, and Away the part on those that are not here.
	Missing, Away media.Amount
}

// Roster is a page of an event's guests.
type Roster struct {
	Event   media.Event
	Members []Member
	Total   int // on all pages
}

// Roster lists the guests whose names have some text: those with a role first,
// and then by name. Pages count from 1.
func (l *Library) Roster(ctx context.Context, caller access.Caller, id media.EventID, text string, page int) (Roster, error) {
	event, members, err := l.members(ctx, caller, id)
	text = strings.ToLower(strings.TrimSpace(text))
	members = slices.DeleteFunc(members, func(m Member) bool { return !strings.Contains(strings.ToLower(m.Name), text) })
	ranks := map[media.Role]int{media.CoOrganiser: -3, media.Broadcaster: -2, media.Blocked: -1}
	slices.SortStableFunc(members, func(a, b Member) int { return ranks[a.Role] - ranks[b.Role] })
	return Roster{event, pageOf(members, page), len(members)}, err
}

func pageOf(members []Member, page int) []Member {
	skipped := min(max(page, 1)-1, len(members)) * RosterPage
	return members[min(skipped, len(members)):min(skipped+RosterPage, len(members))]
}

// members returns, by name, all of an event's guests but those who have left.
func (l *Library) members(ctx context.Context, caller access.Caller, id media.EventID) (event media.Event, members []Member, err error) {
	if event, err = l.Organised(ctx, caller, id); err != nil {
		return event, nil, err
	}
	guests, guestsErr := l.Catalog.Guests(ctx, id)
	tallies, talliesErr := l.Catalog.Tallies(ctx, id)
	phones, phonesErr := l.Catalog.PhonesIn(ctx, id)
	organiser, err := l.organiserIn(ctx, id)
	if err = cmp.Or(guestsErr, talliesErr, phonesErr, err); err != nil {
		return event, nil, err
	}
	byGuest := map[media.GuestID][]catalog.Tally{}
	for _, t := range tallies {
		if !t.Private {
			byGuest[t.Guest] = append(byGuest[t.Guest], t)
		}
	}
	for _, g := range guests {
		if g.Role != media.Left {
			m := Member{Guest: g, Organiser: g.ID == organiser, Phones: len(phones[g.ID]), PhonesHere: l.countHere(phones[g.ID])}
			for _, t := range byGuest[g.ID] {
				m.count(t, l.away(t))
			}
			members = append(members, m)
		}
	}
	slices.SortFunc(members, func(a, b Member) int {
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.ID, b.ID))
	})
	return event, members, nil
}

func (m *Member) count(t catalog.Tally, away bool) {
	m.Items += t.Items
	if t.Review == media.Hidden {
		m.Hidden += t.Items
	} else if len(t.Phones) > 0 {
		if m.Missing.Add(t.Amount); away {
			m.Away.Add(t.Amount)
		}
	}
}

// away reports whether a tally is of items that are only on phones that are not here.
func (l *Library) away(t catalog.Tally) bool {
	return len(t.Phones) > 0 && l.countHere(t.Phones) == 0
}

func (l *Library) countHere(phones []media.PhoneID) (n int) {
	for _, id := range phones {
		if _, here := l.Fleet.Phone(id); here {
			n++
		}
	}
	return n
}

// organiserIn returns the guest that the hub's organiser is in an event, or "".
func (l *Library) organiserIn(ctx context.Context, event media.EventID) (_ media.GuestID, err error) {
	organiser := access.Caller{Organiser: true}
	organiser.Guests, err = l.Catalog.GuestsWith(ctx, organiser.Stored())
	g, _ := organiser.GuestIn(event)
	return g.ID, err
}
