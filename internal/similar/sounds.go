package similar

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/sound"
)

const (
	// A search by sound waits so long for its turn, and then compares for so long.
	soundWait, soundWork = 10 * time.Second, 2 * time.Second
	// soundBatch is how many signatures are read at once.
	soundBatch = 128
	// sameSound is the weight of a close match. It is more than aligning two
	// clips asks for, since a search tries thousands at every lag.
	sameSound = 1.25
)

// SoundingLike returns the clips and sounds that heard what an example did, at any
// point in either, among those that the caller may see. The example was recorded at
// about a time, which is zero if that is not known.
//
// Two phones' signatures of one sound share too few bits to be indexed, so each is
// compared in turn, the nearest in time first. whole is false if time ran out.
func (x *Index) SoundingLike(ctx context.Context, caller access.Caller, q Query, example sound.Signature, at time.Time) (_ []Match, whole bool, err error) {
	if err := x.search.Await(ctx); err != nil {
		return nil, false, err
	}
	select {
	case x.listening <- struct{}{}:
		defer func() { <-x.listening }()
	case <-time.After(soundWait):
		return nil, false, media.Errorf(media.ErrTooFast, "the hub is busy with other searches by sound; try again in a moment")
	case <-ctx.Done():
		return nil, false, ctx.Err()
	}
	var found []heard
	stop := time.Now().Add(soundWork)
	for ids, err := range x.recordings(caller, q, at, example.Length()) {
		if err != nil {
			return nil, false, err
		}
		signatures, err := x.catalog.Summaries(ctx, jobs.Sound, ids)
		if err != nil {
			return nil, false, err
		}
		for _, id := range ids {
			if time.Now().After(stop) {
				return rankHeard(found, q.Limit), false, nil
			}
			if m := sound.Compare(example, signatures[id], -sound.MaxLength, sound.MaxLength); m.Sure() {
				found = append(found, heard{id, m.Weight})
			}
		}
	}
	return rankHeard(found, q.Limit), true, nil
}

// recordings yields each clip and sound once, in batches, from ever wider
// stretches of time around an example.
func (x *Index) recordings(caller access.Caller, q Query, at time.Time, length time.Duration) iter.Seq2[[]media.ItemID, error] {
	var stretches []indexer.Query
	if !at.IsZero() {
		for _, margin := range []time.Duration{0, 15 * time.Second, 2 * time.Minute, 30 * time.Minute} {
			stretches = append(stretches, indexer.Query{From: at.Add(-margin), To: at.Add(length + margin)})
		}
	}
	return func(yield func([]media.ItemID, error) bool) {
		seen := map[media.ItemID]bool{q.Except: true}
		for _, s := range append(stretches, indexer.Query{}) {
			s.Event, s.Admit, s.Kinds, s.Limit = q.Event, q.Admit, []media.Kind{media.Video, media.Audio}, soundBatch
			for more := true; more; more = s.Cursor != "" {
				page, err := x.search.Search(caller, s)
				ids := slices.DeleteFunc(page.IDs, func(id media.ItemID) bool { return seen[id] })
				for _, id := range ids {
					seen[id] = true
				}
				if !yield(ids, err) {
					return
				}
				s.Cursor = page.Next
			}
		}
	}
}

// heard is a recording that agrees with an example.
type heard struct {
	id     media.ItemID
	weight float64
}

func rankHeard(found []heard, limit int) []Match {
	slices.SortStableFunc(found, func(a, b heard) int { return cmp.Compare(b.weight, a.weight) })
	matches := make([]Match, min(len(found), limit))
	for i := range matches {
		if matches[i] = (Match{found[i].id, Weak}); found[i].weight >= sameSound {
			matches[i].Grade = Close
		}
	}
	return matches
}
