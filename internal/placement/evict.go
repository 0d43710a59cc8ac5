package placement

import (
	"cmp"
	"math"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// Stored is a copy on the server rack that might be evicted.
type Stored struct {
	Item media.ItemID
	Size int64
	Heat Heat
	Used time.Time // when it was last opened, or zero if that is not known
}

// Ceiling returns the bytes of originals that a rack has room for, given those
// that it holds, its free space and its size. It leaves a fiftieth, or at most a
// gibibyte, for uploads, which unlike copies have nowhere else to be.
func Ceiling(held, free, size int64) int64 { return max(held+free-min(size/50, 1<<30), 0) }

// Evictable reports whether the records allow an item's server copy to go: nobody
// asked for it, and a phone of its owner's has the file. A lender does not count,
// since it owes the item nothing. Nor does any phone once the event is over, when
// all are on their way home and the organiser is about to take the archive.
func Evictable(it media.Item, event media.Event, now time.Time) bool {
	over := !event.End.IsZero() && now.After(event.End)
	return it.State == media.Live && it.OnServer && it.OnPhone && !it.Pinned() && !over && event.Collect != media.CollectAll
}

// Worth returns the heat with which an item competes for room. One that somebody
// asked for beats any that is merely being watched.
func Worth(pinned bool, heat Heat) Heat {
	if pinned {
		return Heat(math.Inf(1))
	}
	return heat
}

// Coldest orders copies as they are evicted: the least heat first, then the
// longest unused, then the largest, so that few have to go.
func Coldest(a, b Stored) int {
	return cmp.Or(cmp.Compare(a.Heat, b.Heat), a.Used.Compare(b.Used), cmp.Compare(b.Size, a.Size), cmp.Compare(a.Item, b.Item))
}

// Yield returns the copies, of some in the order of Coldest, that would make way
// for a newcomer, and their size. Together they have under half of its worth.
// So each exchange raises the heat on the rack, and two items cannot keep taking
// each other's place unless their viewers do.
func Yield(copies []Stored, worth Heat) (yielding []Stored, bytes int64) {
	var heat Heat
	for i, c := range copies {
		if heat += c.Heat; heat >= worth/2 {
			return copies[:i], bytes
		}
		bytes += c.Size
	}
	return copies, bytes
}

// Evict returns which of the copies that Yield to a newcomer must go to free
// some bytes. If they cannot free enough it returns none, and false.
func Evict(copies []Stored, worth Heat, need int64) (victims []Stored, enough bool) {
	yielding, _ := Yield(copies, worth)
	for _, c := range yielding {
		if need > 0 {
			victims, need = append(victims, c), need-c.Size
		}
	}
	if need > 0 {
		return nil, false
	}
	// A large one may have made those before it needless.
	var needed []Stored
	for _, c := range slices.Backward(victims) {
		if need+c.Size <= 0 {
			need += c.Size
		} else {
			needed = append(needed, c)
		}
	}
	slices.Reverse(needed)
	return needed, true
}
