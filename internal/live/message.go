package live

import (
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// Message is what a listener is sent. It names items and does not describe
// them, so a page fetches only those that it is showing.
type Message struct {
	Type    string         `json:"type" enum:"items,stale,call,gone" doc:"After stale, anything may have changed. Nothing follows gone."`
	Added   []media.ItemID `json:"added,omitempty"`
	Changed []media.ItemID `json:"changed,omitempty"`
	Removed []media.ItemID `json:"removed,omitempty"`
	Call    *CallNotice    `json:"call,omitempty"`
}

// CallNotice is a Call as it is sent. It gives the time that is left, since a
// browser's clock may be wrong.
type CallNotice struct {
	Text    string    `json:"text"`
	At      time.Time `json:"at" doc:"The instant that clips are wanted of"`
	Seconds float64   `json:"seconds" doc:"How long the call still stands; 0 withdraws it"`
}

func (c Call) message(now time.Time) Message {
	return Message{Type: "call", Call: &CallNotice{c.Text, c.At, max(0, c.Until.Sub(now).Seconds())}}
}

// maxNamed is the most items that one message names. Past that it is cheaper
// for a page to look again at the few that it is showing.
const maxNamed = 64

// news is the sum of some changes, for one listener.
type news struct {
	effects map[media.ItemID]effect
	stale   bool // there is too much to name
}

func (n *news) note(id media.ItemID, e effect) {
	if e == unseen || n.stale || e == changed && n.effects[id] == added {
		return
	}
	if n.effects == nil {
		n.effects = map[media.ItemID]effect{}
	}
	if n.effects[id] = e; len(n.effects) > maxNamed {
		*n = news{stale: true}
	}
}

func (n *news) merge(later *news) {
	n.stale = n.stale || later.stale
	for id, e := range later.effects {
		n.note(id, e)
	}
}

// message returns false if there is nothing to say.
func (n *news) message() (Message, bool) {
	if n.stale {
		return Message{Type: "stale"}, true
	}
	m := Message{Type: "items"}
	lists := [...]*[]media.ItemID{added: &m.Added, changed: &m.Changed, removed: &m.Removed}
	for _, id := range slices.Sorted(maps.Keys(n.effects)) {
		list := lists[n.effects[id]]
		*list = append(*list, id)
	}
	return m, len(n.effects) > 0
}
