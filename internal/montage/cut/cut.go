// Package cut decides which angle of a moment is on screen when, and whose
// sound lies under it. It reads nothing but what it is given.
package cut

import (
	"cmp"
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// The limits of a cut.
const (
	MinShot   = 2 * time.Second
	MaxScene  = time.Minute
	MaxLength = 2 * time.Minute
	MaxScenes = 6
)

// Share returns how long each of so many scenes may run.
func Share(scenes int) time.Duration { return min(MaxScene, MaxLength/time.Duration(max(scenes, 1))) }

// Plan cuts a scene of up to limit from the first span of a moment. It has no
// shots if no take has a picture for MinShot of that span.
func Plan(takes []Take, span, limit time.Duration) (shots, sound []media.Shot) {
	reels := reelsOf(takes)
	from, to := window(reels, int(span/time.Second), int(limit/time.Second))
	if from == to {
		return nil, nil
	}
	shots = edit(reels, from, to)
	return shots, Sound(takes, shots)
}

// Alternatives returns the shots that could take the place of one: the same
// seconds from each other take that filmed them all, the best first.
func Alternatives(takes []Take, shot media.Shot) (others []media.Shot) {
	from, to := int(shot.At/time.Second), int(shot.End()/time.Second)
	reels := slices.DeleteFunc(reelsOf(takes), func(r *reel) bool { return r.ID == shot.Item || !r.covers(from, to) })
	slices.SortStableFunc(reels, func(a, b *reel) int { return cmp.Compare(b.worth(from, to), a.worth(from, to)) })
	for _, r := range reels {
		others = append(others, r.shot(from, to))
	}
	return others
}

// Mend returns a scene's shots and sound without those whose take is no longer
// among takes. It keeps all that it can, since that may be rendered already or
// be the broadcaster's own choice, and plans afresh only if it must.
func Mend(scene media.Scene, takes []Take, limit time.Duration) (shots, sound []media.Shot) {
	shots = slices.Clone(scene.Shots)
	for i, shot := range shots {
		if _, ok := find(takes, shot.Item); ok {
			continue
		}
		others := Alternatives(takes, shot)
		if len(others) == 0 {
			return Plan(takes, scene.Span, limit)
		}
		neighbours := shots[max(i-1, 0):min(i+2, len(shots))]
		shots[i] = others[max(0, slices.IndexFunc(others, func(other media.Shot) bool {
			return !slices.ContainsFunc(neighbours, func(n media.Shot) bool { return n.Item == other.Item })
		}))]
	}
	if slices.ContainsFunc(scene.Sound, func(s media.Shot) bool { t, ok := find(takes, s.Item); return !ok || t.Mute }) {
		return shots, Sound(takes, shots)
	}
	return shots, scene.Sound
}
