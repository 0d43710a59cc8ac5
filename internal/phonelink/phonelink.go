// Package phonelink is the protocol between a hub and a phone.
//
// The phone dials a WebSocket, which passes NAT and Wi-Fi client isolation.
// Inside it runs TLS, pinned to the key in the join URL; then one Hello and
// one Welcome; then HTTP/2 in reverse, the phone serving and the hub asking.
// So the hub sets the pace, and every message has a bounded size.
package phonelink

import (
	"net/netip"
	"time"

	"hyraxtube/internal/media"
)

// Version is the protocol's. The two sides must agree on it.
const Version = 1

// Path is where a hub takes calls from phones.
const Path = "/link"

// Hello opens a call.
type Hello struct {
	Version int    `json:"version"` // set by Greet
	Code    string `json:"code"`
	// Secret is that of a personal link, in place of a Code.
	Secret string `json:"secret,omitempty"`
	// Credential is made and stored by the phone before its first call, so a
	// join that is cut short can be repeated. Without one, the phone is only
	// asking about the event, and the hub hangs up after the Welcome.
	Credential string `json:"credential,omitempty"`
	Name       string `json:"name,omitempty"` // the guest's
	// OffWall, if set, is the guest's choice about the big screen.
	OffWall *bool `json:"off_wall,omitempty"`
	// WantLink asks only for a personal link, and the hub hangs up after the Welcome.
	WantLink bool `json:"want_link,omitempty"`
	// Erase takes the phone's guest out of the event, with all that they gave it.
	// The hub does so, and then refuses the call with ErrLeft.
	Erase bool `json:"erase,omitempty"`
	// Direct is where the phone serves signed URLs. The hub uses it only if
	// its address is the one that the call came from.
	Direct netip.AddrPort `json:"direct,omitzero"`
	// Head is the number of the latest entry in the phone's feed.
	Head int64 `json:"head,omitempty"`
	// Told is the highest Notice.Version that the phone has stored.
	Told int64 `json:"told,omitempty"`
	// Status comes ahead of the feed's, so that a phone is never taken to be fitter than it is.
	Status Status `json:"status,omitzero"`
}

// Welcome answers a Hello.
type Welcome struct {
	Event media.Event `json:"event"`
	Now   time.Time   `json:"now"` // by the hub's clock
	// Key signs URLs for this call alone, so a lost tunnel voids them all.
	Key      SigningKey `json:"key"`
	Briefing Briefing   `json:"briefing,omitzero"`
	Link     string     `json:"link,omitempty"` // the answer to WantLink
}

// answer is a Welcome, or the reason why there is none.
type answer struct {
	Welcome
	Status  int    `json:"status,omitempty"`
	Refusal string `json:"refusal,omitempty"`
}

// MaxEntries is the most entries in one Feed, and notices in one telling.
const MaxEntries = 256

// Feed is a phone's news.
type Feed struct {
	Entries []Entry `json:"entries,omitempty"` // in rising order of Seq
	Status  Status  `json:"status,omitzero"`
}

// Entry is the present state of one original on a phone. A phone keeps only
// the latest entry for each digest, and the hub may be sent one twice.
type Entry struct {
	Seq int64 `json:"seq"`
	// Original has its times by the phone's clock. If Gone, only Digest is set.
	media.Original
	// Gone means that the phone no longer has, or no longer shares, the file.
	Gone bool `json:"gone,omitempty"`
	// Withdrawn, with Gone, means that the file should never have been shared,
	// so the server rack's copy goes too.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// Replaces is the file that this one is an edit of. The new item takes
	// over its caption and visibility.
	Replaces media.Digest `json:"replaces,omitzero"`
	// Preview means that the phone has a preview to fetch.
	Preview bool `json:"preview,omitempty"`
}

// IsEdit reports whether the entry Replaces a file.
func (e Entry) IsEdit() bool { return e.Replaces != media.Digest{} }

// Notice tells a phone what became of one of its files.
type Notice struct {
	Digest media.Digest `json:"digest"`
	// Refusal says why the hub would not publish the file. If it is set,
	// Version and the fields below it are not.
	Refusal string `json:"refusal,omitempty"`
	// ForNow, with a Refusal, means that the guest has no room for it yet. The phone
	// offers it again with each call, and when another of its items goes.
	ForNow bool `json:"for_now,omitempty"`

	Version  int64           `json:"version,omitempty"`
	Item     media.ItemID    `json:"item,omitempty"`
	State    media.ItemState `json:"state,omitempty"`
	OnServer bool            `json:"on_server,omitempty"`
	// Wanted means that the item should have more copies than its owner's.
	Wanted bool `json:"wanted,omitempty"`
	// Unpinned means that its copies on the server rack or on lenders last only
	// while people watch it, or while there is room.
	Unpinned bool `json:"unpinned,omitempty"`
	// Lent counts its copies on other guests' phones, and Spares those on its owner's other phones.
	Lent   int `json:"lent,omitempty"`
	Spares int `json:"spares,omitempty"`
	// Epoch voids every Grant for the file that has a lower one.
	Epoch int64 `json:"epoch,omitempty"`
}
