package similar

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
)

// shelf holds the looks of one audience, in the order in which they came, with
// a clip's side by side. They are one guest's, and a caller may see either all of them or none.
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
	later    bool // it is not the first look of its clip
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

// span returns an item's rows, which may be none. The latest are those most asked for.
func (sh *shelf) span(number int64) (from, to int) {
	for to = len(sh.rows); to > 0 && sh.rows[to-1].number != number; {
		to--
	}
	for from = to; from > 0 && sh.rows[from-1].number == number; {
		from--
	}
	return from, to
}

// put adds an item or, if it may be known already, replaces it.
func (sh *shelf) put(it *media.Item, looks []look.Look, known bool) {
	sketches, rows := make([]look.Sketch, len(looks)), make([]picture, len(looks))
	for i, l := range looks {
		sketches[i] = l.Sketch
		rows[i] = picture{identityOf(it), it.Start.UnixMilli(), it.Duration, l.Shape, it.Kind == media.Video, undated(it.TimeSource), i > 0}
	}
	if known {
		if from, to := sh.span(it.Number); slices.Equal(sh.rows[from:to], rows) && slices.Equal(sh.sketches[from:to], sketches) {
			return
		}
		sh.remove(it.Number)
	}
	sh.sketches, sh.rows = appendSparing(sh.sketches, sketches), appendSparing(sh.rows, rows)
}

func (sh *shelf) remove(number int64) {
	if from, to := sh.span(number); from < to {
		sh.sketches, sh.rows = slices.Delete(sh.sketches, from, to), slices.Delete(sh.rows, from, to)
		sh.stacks = stacks{}
	}
}

// appendSparing is append, but leaves less room unused: a shelf's columns are
// nearly all of the index's memory.
func appendSparing[T any](s, more []T) []T {
	if len(s)+len(more) > cap(s) {
		s = append(make([]T, 0, len(s)+len(s)/8+len(more)), s...)
	}
	return append(s, more...)
}
