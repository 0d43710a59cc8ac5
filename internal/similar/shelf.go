package similar

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
)

// shelf holds the looks of one audience, in the order in which they came. They
// are one guest's, and a caller may see either all of them or none.
type shelf struct {
	audience media.Audience
	sketches []look.Sketch // apart from the rest, since a search reads them all
	rows     []picture
	stacks   stacks
}

// picture is the rest of a look, and what decides whether it stacks.
type picture struct {
	identity
	start    int64 // Unix milliseconds
	duration time.Duration
	shape    look.Shape
	clip     bool
	undated  bool // start is not when it was shot
}

// identity names an item without a pointer, for the garbage collector to pass over.
type identity struct {
	number int64
	id     [media.IDLen]byte
}

func identityOf(it *media.Item) identity {
	i := identity{number: it.Number}
	copy(i.id[:], it.ID)
	return i
}

func (i identity) itemID() media.ItemID { return media.ItemID(i.id[:]) }

func undated(s media.TimeSource) bool {
	return s == media.TimeUpload || s == media.TimeModified || s == media.TimeNameDay
}

func (sh *shelf) look(row int) look.Look {
	return look.Look{Sketch: sh.sketches[row], Shape: sh.rows[row].shape}
}

// index returns an item's row, or -1. The latest are those most asked for.
func (sh *shelf) index(number int64) int {
	row := len(sh.rows) - 1
	for row >= 0 && sh.rows[row].number != number {
		row--
	}
	return row
}

// put adds an item or, if it may be known already, replaces it.
func (sh *shelf) put(it *media.Item, l look.Look, known bool) {
	r := picture{identityOf(it), it.Start.UnixMilli(), it.Duration, l.Shape, it.Kind == media.Video, undated(it.TimeSource)}
	if known {
		if row := sh.index(it.Number); row >= 0 && sh.rows[row] == r && sh.sketches[row] == l.Sketch {
			return
		}
		sh.remove(it.Number)
	}
	sh.sketches, sh.rows = appendSparing(sh.sketches, l.Sketch), appendSparing(sh.rows, r)
}

func (sh *shelf) remove(number int64) {
	if row := sh.index(number); row >= 0 {
		sh.sketches, sh.rows = slices.Delete(sh.sketches, row, row+1), slices.Delete(sh.rows, row, row+1)
		sh.stacks = stacks{}
	}
}

// appendSparing is append, but leaves less room unused: a shelf's columns are
// nearly all of the index's memory.
func appendSparing[T any](s []T, v T) []T {
	if len(s) == cap(s) {
		s = append(make([]T, 0, len(s)+len(s)/8+1), s...)
	}
	return append(s, v)
}
