package moments

import (
	"context"
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/moment"
)

// An event rests restShare times as long as it took to find its moments, so that
// a crowd that never stops filming takes no more than a fifth of a core.
const (
	restShare = 4
	leastRest = 100 * time.Millisecond
)

// view is an event's moments at one version. Nothing in it is changed once it is made.
type view struct {
	version int64
	struck  int64 // the version up to which later withdrawals are struck out of it
	moments []media.Moment
	ids     [][]media.MomentID // of each moment: its own, then those that it merged with
	runs    map[runKey]*run
}

// sighting is a moment that has no id, name or rank yet.
type sighting struct {
	start, end   time.Time
	peak, guests int
	angles       []media.Angle
	piece        time.Time // of the run that it was found in
}

func (f *Finder) arrangeIfRested(ctx context.Context, e *event) error {
	e.mu.Lock()
	version, rested := e.version, !time.Now().Before(e.rested)
	e.mu.Unlock()
	if !rested {
		return nil
	}
	_, err := f.viewOf(ctx, e, version)
	return err
}

// viewOf returns an event's moments at a version or later, finding them if need be.
func (f *Finder) viewOf(ctx context.Context, e *event, version int64) (view, error) {
	if v := e.latest(); v.version >= version {
		return v, nil
	}
	e.arranging.Lock()
	defer e.arranging.Unlock()
	if v := e.latest(); v.version >= version {
		return v, nil
	}
	return f.arrange(ctx, e)
}

func (e *event) latest() view {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.view
}

// arrange makes an event's view current. The caller holds e.arranging.
func (f *Finder) arrange(ctx context.Context, e *event) (v view, err error) {
	began := time.Now()
	v, found := e.survey()
	took := time.Since(began)
	if v.moments, v.ids, err = f.identify(ctx, e.id, found); err != nil {
		return view{}, err
	}
	e.mu.Lock()
	e.view, e.rested = v, time.Now().Add(max(restShare*took, leastRest))
	maps.DeleteFunc(e.withdrawals, func(_ media.ItemID, version int64) bool { return version <= v.version })
	clips := len(e.byStart)
	e.mu.Unlock()
	e.solved.Store(true)
	f.feature(e.id, bestAngles(v.moments, clips))
	return v, nil
}

// bestAngles returns those that are worth the airtime of a copy, each with the number of its
// moment's guests. Among many clips, pairs overlap by chance all the time, so a moment of
// two guests counts only if it is among the first ten, or as many as a tenth of the clips.
func bestAngles(moments []media.Moment, clips int) map[media.ItemID]int {
	best := make(map[media.ItemID]int, len(moments))
	for _, m := range moments {
		if id := m.Angles[0].Item; m.Guests > 2 || m.Rank <= max(10, clips/10) {
			best[id] = max(best[id], m.Guests)
		}
	}
	return best
}

// survey begins a view, and returns the sightings in order.
func (e *event) survey() (view, []sighting) {
	v, changed := e.cutIntoRuns()
	for key, s := range changed {
		delete(changed, key) // so that its memory is free once it has been read
		v.runs[key].found = slices.DeleteFunc(s.sightings(key.piece), key.disowns)
	}
	var found []sighting
	for _, r := range v.runs {
		found = append(found, r.found...)
	}
	return v, disjoint(found)
}

// cutIntoRuns begins a view. Its runs that are new come with their graphs, and are yet to be solved.
func (e *event) cutIntoRuns() (v view, changed map[runKey]graph) {
	e.mu.Lock()
	defer e.mu.Unlock()
	v, changed = view{version: e.version, runs: map[runKey]*run{}}, map[runKey]graph{}
	touched := func(c *clip) bool { return c.version > e.view.version }
	for key, clips := range runsOf(slices.DeleteFunc(slices.Clone(e.byStart), func(c *clip) bool { return !c.open })) {
		r := e.view.runs[key]
		if r == nil || r.clips != len(clips) || slices.ContainsFunc(clips, touched) {
			r, changed[key] = &run{clips: len(clips)}, graphOf(key.first.start(), clips)
		}
		v.runs[key] = r
	}
	return v, changed
}

func (s graph) sightings(piece time.Time) (found []sighting) {
	origin, kept := s.origin, 0
	items, clips := s.solve()
	for i, c := range clips {
		// Files that merely came together were not shot together.
		if items[i].dated || c.Group != 0 {
			items[kept], clips[kept] = items[i], c
			kept++
		}
	}
	for _, m := range moment.Find(clips[:kept]) {
		start := m.Start.Round(time.Millisecond)
		angles := anglesOf(m.Angles, items, clips, start)
		found = append(found, sighting{origin.Add(start), origin.Add(m.End.Round(time.Millisecond)), m.Peak, m.Guests, angles, piece})
	}
	return found
}
