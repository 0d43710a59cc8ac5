// Package engine searches items in memory. It knows nothing of the catalog or
// the rack.
//
// An event's items lie on shelves, by who may see them. A shelf is a tree that
// divides the ground into cells, and a cell holds its items as columns in order
// of time. A search therefore skips the cells outside its circle, takes whole
// blocks of the others that are within its times, and reads rows only at the
// edges of both or to test a further condition. The result is a set of rows for
// each cell, from which come the total, the page and the histogram.
//
// A shelf also has two ladders, which list its items by time and by quality.
// Where matches are common, a page comes sooner from those.
package engine

import (
	"slices"
	"sync"

	"hyraxtube/internal/media"
)

const (
	// cellRows is the most rows in a cell. Larger cells mean more rows along
	// the edge of a circle, and smaller ones more cells to visit inside it.
	cellRows = 2048
	// putsPerLock bounds how long a search waits for a write.
	putsPerLock = 32
)

// Engine holds the live items of every event. It is safe for concurrent use.
type Engine struct {
	cellRows int // lower in tests

	mu       sync.RWMutex // guards the rest, and all that it leads to
	events   map[media.EventID]*event
	seats    []seat           // by Number
	leaves   []*node          // that seats refer to; the first is nil, and some have become forks
	captions map[int64]string // by Number: the words of each, joined
	guests   dictionary[media.GuestID]
	kinds    dictionary[media.Kind]
}

// Put adds or replaces each item that is listed, and removes each that is not.
func (e *Engine) Put(items ...media.Item) {
	for batch := range slices.Chunk(items, putsPerLock) {
		rows, captions := newRows(batch)
		e.mu.Lock()
		for i := range batch {
			e.put(&batch[i], &rows[i], captions[i])
		}
		e.mu.Unlock()
	}
}

func (e *Engine) put(it *media.Item, r *row, caption string) {
	if !it.Listed() {
		e.remove(it.Number)
		delete(e.captions, it.Number)
		return
	}
	tree := e.admit(it, r, caption)
	if leaf, at := e.seatOf(it.Number); leaf != nil && leaf.site == tree.site && leaf.cell.row(at) == *r {
		return // most changes, such as a new copy, are to nothing that is searched
	}
	e.remove(it.Number)
	e.insert(tree, r)
	tree.shelf.byTime.insert(uint32(r.number), e.timeRank, e.cellRows)
	tree.shelf.byQuality.insert(uint32(r.number), e.qualityRank, e.cellRows)
}

// remove takes out an item, if it is held.
func (e *Engine) remove(number int64) {
	leaf, row := e.seatOf(number)
	if leaf == nil {
		return
	}
	leaf.shelf.byTime.remove(uint32(number), e.timeRank)
	leaf.shelf.byQuality.remove(uint32(number), e.qualityRank)
	leaf.cell.remove(row)
	e.reseat(leaf, row)
	e.seats[number] = seat{}
}

// admit gives an item's row its codes, keeps its caption, and returns the tree where it belongs.
func (e *Engine) admit(it *media.Item, r *row, caption string) *node {
	r.guest, r.kind = e.guests.assign(it.Owner), e.kinds.assign(it.Kind)
	if caption != "" {
		e.captions[it.Number] = caption
	} else {
		delete(e.captions, it.Number)
	}
	if e.events[it.Event] == nil {
		e.events[it.Event] = &event{open: newShelf(), guarded: map[media.Audience]map[media.GuestID]*shelf{}}
	}
	return e.events[it.Event].shelfFor(it.Audience).treeFor(it)
}

// dictionary gives the distinct values of a column codes, from 0.
type dictionary[T comparable] map[T]uint32

func (d dictionary[T]) assign(v T) uint32 {
	code, known := d[v]
	if !known {
		code = uint32(len(d))
		d[v] = code
	}
	return code
}

// among returns, for each code, whether it is that of one of the values. It
// returns nil for nil.
func (d dictionary[T]) among(values []T) []bool {
	if values == nil {
		return nil
	}
	found := make([]bool, len(d))
	for _, v := range values {
		if code, known := d[v]; known {
			found[code] = true
		}
	}
	return found
}
