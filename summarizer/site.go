package summarizer

import (
	"context"
	"runtime"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

// site is a place where maps run. Each copy of an item leaves a task at its own
// site, so what a slow or departed phone owes is done wherever another copy is.
type site struct {
	id    media.PhoneID
	width int // how many maps at once
	// takes reports whether an item's input lies there, and the job is worth running on it.
	takes   func(it media.Item, job string) bool
	absence func() Absence // why it can run no more, if so
	run     func(ctx context.Context, it media.Item, job string) ([]byte, error)
}

// site returns the hub or a phone, or why that can run nothing now.
func (s *Summarizer) site(id media.PhoneID) (site, Absence) {
	if id == catalog.Hub {
		// Half the cores are left for viewers.
		return site{width: max(1, runtime.GOMAXPROCS(0)/2), takes: hubTakes, absence: func() Absence { return "" }, run: s.mapOnHub}, ""
	}
	phone, here := s.fleet.Phone(id)
	if !here {
		return site{}, Away
	}
	return site{
		id: id, width: 1,
		takes:   func(it media.Item, _ string) bool { return it.HeldBy(id) },
		absence: func() Absence { return absenceOf(phone) },
		run: func(ctx context.Context, it media.Item, job string) ([]byte, error) {
			return phone.Link.Map(ctx, job, it.Digest)
		},
	}, absenceOf(phone)
}

func absenceOf(phone *fleet.Phone) Absence {
	select {
	case <-phone.Link.Done():
		return Away
	default:
	}
	if phone.Status().Withholding.Rests() {
		return Resting
	}
	return ""
}

// hubTakes passes over a rating that the phone has made, since the hub could only
// repeat it. An upload is another matter: a log may have come with it.
func hubTakes(it media.Item, job string) bool {
	return (it.OnServer || len(it.Lenders) > 0) && (job != jobs.Quality || it.Uploaded || !it.Rating.Rated())
}

// mapOnHub reads the server rack's copy or, since a lender cannot read its own,
// fetches what the map needs of a lent one.
func (s *Summarizer) mapOnHub(ctx context.Context, it media.Item, job string) (output []byte, err error) {
	in := jobs.Input{Had: it.Rating.Source, Strict: true}
	if it.OnServer {
		// Making one now spares the first viewer the wait. From a lender it would take a viewer's airtime.
		in.Preview = func() ([]byte, error) { return s.previews(ctx, it) }
		return mapStored(ctx, s.rack, it, job, in)
	}
	err = s.transfers.Examine(ctx, it, airtime.Background, func(src media.Source, facts media.Facts) (err error) {
		in.Source, in.Facts = src, facts
		output, err = jobs.Map(ctx, job, in)
		return err
	})
	return output, err
}
