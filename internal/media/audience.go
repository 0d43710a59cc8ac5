package media

import (
	"slices"
	"strings"
)

// Audience is everything about an item that decides who may see it.
type Audience struct {
	Event      EventID
	Owner      GuestID
	Visibility Visibility
	Named      GuestList // with VisibleToNamed
	Review     Review
}

// Visibility is whom an owner shows an item to.
type Visibility string

// The visibilities.
const (
	VisibleToEvent Visibility = "event"
	VisibleToNamed Visibility = "named"
	Private        Visibility = "private"
)

// Review is what the organisers have made of an item. It is empty if they have
// not been asked and have not acted.
type Review string

// The stages of review.
const (
	Pending  Review = "pending"
	Approved Review = "approved"
	Hidden   Review = "hidden"
)

// Withheld reports whether the item is kept from all but its owner and the organisers.
func (r Review) Withheld() bool { return r == Pending || r == Hidden }

// GuestList is a set of guests, in a form that can be compared.
type GuestList string

// NewGuestList returns the set of the given guests.
func NewGuestList(ids ...GuestID) GuestList {
	var list strings.Builder
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		list.WriteString("," + string(id))
	}
	return GuestList(strings.TrimPrefix(list.String(), ","))
}

// IDs returns the guests in the set.
func (l GuestList) IDs() (ids []GuestID) {
	for id := range strings.FieldsFuncSeq(string(l), func(r rune) bool { return r == ',' }) {
		ids = append(ids, GuestID(id))
	}
	return ids
}

// Has reports whether a guest is in the set.
func (l GuestList) Has(id GuestID) bool {
	for member := range strings.SplitSeq(string(l), ",") {
		if member == string(id) {
			return id != ""
		}
	}
	return false
}
