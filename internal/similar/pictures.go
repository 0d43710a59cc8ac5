package similar

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
)

// pictureCandidates is how many pictures a search compares in full. Each takes
// as long as some two thousand sketches.
const pictureCandidates = 256

// pictures holds the looks on a shelf, in the order in which they came.
type pictures struct {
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

func undated(s media.TimeSource) bool {
	return s == media.TimeUpload || s == media.TimeModified || s == media.TimeNameDay
}

func (p *pictures) look(row int) look.Look {
	return look.Look{Sketch: p.sketches[row], Shape: p.rows[row].shape}
}

// index returns an item's row, or -1. The latest are those most asked for.
func (p *pictures) index(number int64) int {
	row := len(p.rows) - 1
	for row >= 0 && p.rows[row].number != number {
		row--
	}
	return row
}

// put adds an item or, if it may be known already, replaces it.
func (p *pictures) put(it *media.Item, summary []byte, known bool) {
	l, err := look.Parse(summary)
	if err != nil { // the summarizer saves none such
		return
	}
	r := picture{identityOf(it), it.Start.UnixMilli(), it.Duration, l.Shape, it.Kind == media.Video, undated(it.TimeSource)}
	if known {
		if row := p.index(it.Number); row >= 0 && p.rows[row] == r && p.sketches[row] == l.Sketch {
			return
		}
		p.remove(it.Number)
	}
	p.sketches, p.rows = appendSparing(p.sketches, l.Sketch), appendSparing(p.rows, r)
}

func (p *pictures) remove(number int64) {
	if row := p.index(number); row >= 0 {
		p.sketches, p.rows = slices.Delete(p.sketches, row, row+1), slices.Delete(p.rows, row, row+1)
		p.stacks = stacks{}
	}
}

// LookingLike returns the photos and clips that look most like an example, among
// those that the caller may see. It shortlists by sketch, and ranks by the whole look.
func (s *Store) LookingLike(caller access.Caller, q Query, example look.Look) []Match {
	probe := look.NewProbe(example)
	type ranked struct {
		identity
		look     look.Look
		distance float64
	}
	type place struct {
		*pictures
		row int
	}
	var found []ranked
	short := newShortlist[place](pictureCandidates)
	s.mu.RLock()
	for sh := range s.open(caller, &q) {
		p := &sh.pictures
		for row := range p.sketches {
			if d := probe.Rough(&p.sketches[row], short.bar); d < short.bar && p.rows[row].number != q.Except {
				short.offer(d, place{p, row})
			}
		}
	}
	for _, c := range short.best() {
		found = append(found, ranked{identity: c.value.rows[c.value.row].identity, look: c.value.look(c.value.row)})
	}
	s.mu.RUnlock()

	for i := range found {
		found[i].distance = probe.Distance(&found[i].look)
	}
	slices.SortStableFunc(found, func(a, b ranked) int { return cmp.Compare(a.distance, b.distance) })
	matches := make([]Match, min(len(found), q.Limit))
	for i := range matches {
		matches[i] = Match{found[i].itemID(), gradeOfLook(found[i].distance)}
	}
	return matches
}

func gradeOfLook(distance float64) Grade {
	switch {
	case distance <= look.Close:
		return Close
	case distance <= look.Alike:
		return Alike
	}
	return Weak
}
