package cut

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

const (
	// crossfade is how long two clips are heard together when the sound passes between them.
	crossfade = 500 * time.Millisecond
	// minSound is the least that is worth fetching a clip's sound for.
	minSound = 250 * time.Millisecond
)

// Sound lays sound under a scene's shots: one clip's if one spans them all,
// and otherwise as few as will, each fading into the next. Aligned clips heard
// the same thing, so the joins do not show; others fill only what those leave.
// Where nobody recorded any, there is silence.
func Sound(takes []Take, shots []media.Shot) (sound []media.Shot) {
	onScreen := map[media.ItemID]time.Duration{}
	for _, s := range shots {
		onScreen[s.Item] += s.Length()
	}
	// A file interleaves picture and sound, so the sound of what is on screen crosses the air for nothing.
	takes = slices.DeleteFunc(slices.Clone(takes), func(t Take) bool { return t.Mute || t.Away })
	slices.SortFunc(takes, func(a, b Take) int {
		return cmp.Or(cmp.Compare(onScreen[b.ID], onScreen[a.ID]), cmp.Compare(a.ID, b.ID))
	})
	aligned := slices.DeleteFunc(slices.Clone(takes), func(t Take) bool { return !t.Aligned })

	start, end := shots[0].At, shots[len(shots)-1].End()
	for at := start; end-at >= minSound; {
		t, ok := longestFrom(aligned, at, end)
		until := end
		if !ok {
			until = nextStart(aligned, at, end)
			if t, ok = longestFrom(takes, at, until); until-at < minSound || !ok {
				at = nextStart(takes, at, until)
				continue
			}
			until = min(until+crossfade, end)
		}
		sound = append(sound, t.between(max(at-crossfade, t.Offset, start), min(t.end(), until)))
		at = sound[len(sound)-1].End()
	}
	return sound
}

// longestFrom returns the first of the takes that go on longest from at, as far as end.
func longestFrom(takes []Take, at, end time.Duration) (best Take, ok bool) {
	for _, t := range takes {
		if t.Offset <= at && t.end()-at >= minSound && (!ok || min(t.end(), end) > min(best.end(), end)) {
			best, ok = t, true
		}
	}
	return best, ok
}

// nextStart returns when a take next starts after at, or else end.
func nextStart(takes []Take, at, end time.Duration) time.Duration {
	for _, t := range takes {
		if t.Offset > at {
			end = min(end, t.Offset)
		}
	}
	return end
}
