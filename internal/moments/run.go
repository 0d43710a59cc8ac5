package moments

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"time"

	"hyraxtube/internal/montage/align"
)

// A stadium never stops filming, so a stretch of more than longRun clips is
// solved in pieces. Each takes in a margin of its neighbours, and a moment of up
// to twice that lies whole in one of them.
const (
	longRun     = 1 << 14
	pieceLength = 20 * time.Minute
	pieceMargin = 5 * time.Minute
)

// run is a stretch of the event that is solved alone: one with no pause in filming
// long enough that the clips on either side could not match, or a piece of such a
// stretch. Only runs that have changed are solved again.
type run struct {
	clips int
	found []sighting
}

// runKey tells runs apart.
type runKey struct {
	first *clip
	piece time.Time // when it begins, if it is one
}

// runsOf yields the runs of clips that are in order. What it yields is good until it next does.
func runsOf(clips []*clip) iter.Seq2[runKey, []*clip] {
	return func(yield func(runKey, []*clip) bool) {
		for len(clips) > 0 {
			count := unbroken(clips)
			if count <= longRun && !yield(runKey{first: clips[0]}, clips[:count]) || count > longRun && !inPieces(clips[:count], yield) {
				return
			}
			clips = clips[count:]
		}
	}
}

// unbroken returns how many clips come before the first pause.
func unbroken(clips []*clip) (count int) {
	for end := clips[0].millis; count < len(clips) && clips[count].millis-end <= 2*align.Slack.Milliseconds(); count++ {
		end = max(end, clips[count].endMillis())
	}
	return count
}

// inPieces yields each piece in or near which a clip starts, with all the clips that reach into its margins.
func inPieces(clips []*clip, yield func(runKey, []*clip) bool) (more bool) {
	var held []*clip
	for from := clips[0].start().Truncate(pieceLength); ; from = from.Add(pieceLength) {
		early, late := from.Add(-pieceMargin), from.Add(pieceLength+pieceMargin)
		count := sort.Search(len(clips), func(i int) bool { return clips[i].start().After(late) })
		held = append(slices.DeleteFunc(held, func(c *clip) bool { return c.endMillis() < early.UnixMilli() }), clips[:count]...)
		clips = clips[count:]
		switch {
		case len(held) > 0 && !held[len(held)-1].start().Before(early):
			if !yield(runKey{held[0], from}, held) {
				return false
			}
		case len(clips) == 0:
			return true
		default: // only long clips are running, perhaps for days
			from = clips[0].start().Add(-pieceMargin).Truncate(pieceLength).Add(-pieceLength)
		}
	}
}

// disowns reports whether a sighting is a neighbouring piece's, or is cut short by
// a margin. Neighbours may place one a little differently, so near their border both keep it.
func (k runKey) disowns(s sighting) bool {
	if k.piece.IsZero() {
		return false
	}
	start, end := s.start.Sub(k.piece), s.end.Sub(k.piece)
	middle := (start + end) / 2
	return middle < -align.Slack || middle > pieceLength+align.Slack || start <= -pieceMargin || end >= pieceLength+pieceMargin
}

// disjoint puts sightings in order, and keeps the first of any that overlap.
func disjoint(found []sighting) (kept []sighting) {
	slices.SortFunc(found, func(a, b sighting) int {
		return cmp.Or(a.start.Compare(b.start), a.end.Compare(b.end), a.piece.Compare(b.piece))
	})
	for _, s := range found {
		if last := len(kept) - 1; last < 0 || kept[last].piece.Equal(s.piece) || !s.start.Before(kept[last].end) {
			kept = append(kept, s)
		}
	}
	return kept
}
