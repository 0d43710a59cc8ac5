package similar

import (
	"cmp"
	"slices"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media/look"
)

// pictureCandidates is how many pictures a search compares in full. Each takes
// as long as some two thousand sketches.
const pictureCandidates = 256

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
		*shelf
		row int
	}
	var found []ranked
	short := newShortlist[place](pictureCandidates)
	s.mu.RLock()
	for sh := range s.open(caller, &q) {
		for row := range sh.sketches {
			if d := probe.Rough(&sh.sketches[row], short.bar); d < short.bar && string(sh.rows[row].id[:]) != string(q.Except) {
				short.offer(d, place{sh, row})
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
	var matches []Match
	listed := map[int64]bool{} // a clip counts by its nearest look
	for _, f := range found {
		if !listed[f.number] && len(matches) < q.Limit {
			matches, listed[f.number] = append(matches, Match{f.itemID(), gradeOfLook(f.distance)}), true
		}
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
