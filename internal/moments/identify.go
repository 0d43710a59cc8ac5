package moments

import (
	"cmp"
	"context"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/montage/moment"
)

// moved is how far a moment's start or end goes before that is recorded.
const moved = 2 * time.Second

// identify gives sightings, which are in order, their ids, names and ranks. An
// id is in the catalog before anyone can see it.
func (f *Finder) identify(ctx context.Context, event media.EventID, found []sighting) ([]media.Moment, [][]media.MomentID, error) {
	if len(found) == 0 {
		return nil, nil, nil
	}
	known, err := f.catalog.KnownMoments(ctx, event)
	if err != nil {
		return nil, nil, err
	}
	moments, ids, changed := reconcile(event, found, known)
	if len(changed) == 0 {
		return moments, ids, nil
	}
	return moments, ids, f.catalog.Write(ctx, func(tx *catalog.Tx) error {
		for _, m := range changed {
			if err := tx.SaveMoment(ctx, event, m); err != nil {
				return err
			}
		}
		return nil
	})
}

// reconcile gives a sighting the oldest id, and the oldest name, of the known
// moments that it continues. It returns too what must be recorded.
func reconcile(event media.EventID, found []sighting, known []catalog.KnownMoment) (moments []media.Moment, ids [][]media.MomentID, changed []catalog.KnownMoment) {
	span := func(start, end time.Time) moment.Span {
		return moment.Span{Start: start.Sub(time.UnixMilli(0)), End: end.Sub(time.UnixMilli(0))}
	}
	shapes, spans := make([]moment.Moment, len(found)), make([]moment.Span, len(known))
	for i, s := range found {
		shapes[i] = moment.Moment{Span: span(s.start, s.end), Peak: s.peak, Guests: s.guests}
	}
	for i, k := range known {
		spans[i] = span(k.Start, k.End)
	}
	moments, ids = make([]media.Moment, len(found)), make([][]media.MomentID, len(found))
	for i, continued := range moment.Recognise(shapes, spans) {
		s := found[i]
		m := media.Moment{Event: event, Start: s.start, End: s.end, Guests: s.guests, Angles: s.angles}
		for _, k := range continued {
			ids[i], m.Name = append(ids[i], known[k].ID), cmp.Or(m.Name, known[k].Name)
		}
		switch len(continued) {
		case 0:
			ids[i] = []media.MomentID{media.NewID[media.MomentID]()}
			changed = append(changed, catalog.KnownMoment{ID: ids[i][0], Found: time.Now(), Start: s.start, End: s.end})
		case 1: // moments that merged keep their own spans, so that they can part again
			if k := known[continued[0]]; k.Start.Sub(s.start).Abs() > moved || k.End.Sub(s.end).Abs() > moved {
				k.Start, k.End = s.start, s.end
				changed = append(changed, k)
			}
		}
		m.ID = ids[i][0]
		moments[i] = m
	}
	for rank, i := range moment.Ranking(shapes) {
		moments[i].Rank = rank + 1
	}
	return moments, ids, changed
}
