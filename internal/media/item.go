package media

import "time"

// The racks that hold copies. A phone's rack is PhoneRack followed by its
// access point, where that is known.
const (
	PhoneRack  = "/phone-rack"
	ServerRack = "/server-rack"
)

// Original describes the file of an item.
type Original struct {
	Name   string `json:"name"` // as its owner named it, without the folder
	Size   int64  `json:"size"`
	Digest Digest `json:"digest"`
	Facts
}

// ItemState says whether an item still exists.
type ItemState string

// The states of an item. Only a live one is ever shown.
const (
	Live ItemState = "live"
	// Lost means that the last copy went. If the file comes back, so does the
	// item, with the caption and visibility that it had.
	Lost ItemState = "lost"
	// Deleted is for good: the owner's phone cannot publish the file again.
	Deleted ItemState = "deleted"
)

// Item is one published photo, video or sound clip.
type Item struct {
	ID ItemID
	Audience
	Original
	GuestName string
	Caption   string
	Rating    Rating
	Published time.Time
	State     ItemState
	// PlaceHidden keeps its place, and so its original, from all but its owner.
	PlaceHidden bool
	// Pair is the other half of a Live Photo, whose still stands for both.
	Pair ItemID

	// Number counts items in the order of publication, across events.
	Number int64
	// Version is the number of the item's latest change.
	Version int64
	// Epoch rises when signed URLs made so far must stop working.
	Epoch int64

	Phone    PhoneID   // the phone that holds it, or last did; "" if none ever has
	OnPhone  bool      // that phone holds a copy
	Spares   []PhoneID // its owner's other phones that hold one
	Lenders  []PhoneID // other guests' phones that hold one, encrypted
	Uploaded bool      // its owner sent the file to the hub
	OnServer bool      // the server rack holds a copy
	Asked    int       // the copies that its owner asked for
	Ordered  int       // the copies that an organiser asked for
	Wanted   bool      // someone, or the event, asked for it to be kept on the server rack
	Demand   int       // the copies that interest in it calls for, which fall as that does
	// Damaged means that the server rack has, in place of a copy, a file that failed its check.
	Damaged bool
}

// Listed reports whether searches may find the item.
func (it Item) Listed() bool { return it.State == Live && (it.Pair == "" || it.Kind == Photo) }

// OpenPlace returns the place that searches find the item at, or nil.
func (it Item) OpenPlace() *Point {
	if it.PlaceHidden {
		return nil
	}
	return it.Place
}

// OfferPlace gives an item of an event a place if it has none. One outside the venue is hidden.
func (it *Item) OfferPlace(e Event, p *Point) {
	if it.Place == nil {
		it.Place, it.PlaceHidden = p, it.PlaceHidden || e.Outside(p)
	}
}

// Follow gives one half of a Live Photo what its owner or an organiser has
// decided about the other.
func (it *Item) Follow(half Item) {
	if half.State == Deleted {
		it.Delete()
		return
	}
	it.Audience, it.PlaceHidden, it.Asked, it.Wanted = half.Audience, half.PlaceHidden, half.Asked, it.Wanted || half.Wanted
	it.Ordered = half.Ordered
}

// Replication returns the number of copies wanted, the owner's included. At 2
// or more the server rack holds the item.
func (it Item) Replication() int {
	if it.Wanted {
		return max(it.Asked, it.Ordered, it.Demand, 2)
	}
	return max(it.Asked, it.Demand)
}

// Pinned reports whether the server rack keeps the item however little it is watched.
func (it Item) Pinned() bool { return it.Wanted || it.Asked > 1 || it.Uploaded }

// Order records an organiser's request for copies. It never lowers the owner's,
// and a copy on the server rack, once asked for, stays.
func (it *Item) Order(copies int) { it.Ordered, it.Wanted = copies, it.Wanted || copies > 1 }

// NeedsServerCopy reports whether the server rack should hold the item and does not.
func (it Item) NeedsServerCopy() bool {
	return it.State == Live && !it.OnServer && it.Replication() > 1
}

// DropServerCopy records that the server rack's copy is gone. If a phone has
// one, the rack wants it again; if not, the item goes too.
func (it *Item) DropServerCopy() {
	it.OnServer, it.Wanted = false, true
	it.loseIfBare()
}

// DoubtServerCopy records that the server rack's copy failed its check and is to
// be made again. If its file is kept, that serves again should all other copies go.
func (it *Item) DoubtServerCopy(kept bool) {
	it.OnServer, it.Damaged = false, kept
	it.Wanted, it.Demand = it.Wanted || it.Uploaded, max(it.Demand, 2)
	it.loseIfBare()
}

// Delete ends the item, and forgets all but what keeps its file from being
// published again and lets its copies be found and erased.
func (it *Item) Delete() {
	*it = Item{
		ID: it.ID, Number: it.Number, Phone: it.Phone, State: Deleted, Epoch: it.Epoch + 1,
		Audience: Audience{Event: it.Event, Owner: it.Owner, Visibility: it.Visibility},
		Original: Original{Digest: it.Digest, Facts: Facts{Kind: it.Kind, Format: it.Format}},
	}
}
