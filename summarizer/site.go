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
	fitness func() fitness
	run     func(ctx context.Context, it media.Item, job string) ([]byte, error)
}

// fitness is how much a site will do. It is not asked for what it would refuse.
type fitness int

const (
	gone    fitness = iota
	resting         // it rates only what an accelerometer covers, which one try finds out
	low             // it rates, and makes no summaries
	fit
)

// admits reports whether a site would take the next step of a task.
func (f fitness) admits(p progress) bool {
	return f == fit || f == low && !p.rated || f == resting && p == progress{}
}

// absence is why a run must do without what the site does not admit.
func (f fitness) absence() Absence {
	return [...]Absence{gone: Away, resting: Resting, low: Resting, fit: ""}[f]
}

func fitnessOf(phone *fleet.Phone) fitness {
	select {
	case <-phone.Link.Done():
		return gone
	default:
	}
	switch status := phone.Status(); {
	case status.Withholding.Rests():
		return resting
	case status.Low():
		return low
	}
	return fit
}

// site returns the hub or a phone, if that is here.
func (s *Summarizer) site(id media.PhoneID) (_ site, here bool) {
	// Half the cores are left for viewers.
	hub := site{id: id, width: max(1, runtime.GOMAXPROCS(0)/2), takes: hubTakes, fitness: func() fitness { return fit }, run: s.mapOnHub}
	switch id {
	case catalog.Hub:
		return hub, true
	case catalog.Lenders:
		// Its maps mostly wait for the air, which must not hold up those of the server rack.
		hub.width++
		hub.takes = func(it media.Item, job string) bool { return !it.OnServer && hubTakes(it, job) }
		return hub, true
	}
	phone, here := s.fleet.Phone(id)
	return site{
		id: id, width: 1,
		takes:   func(it media.Item, _ string) bool { return it.HeldBy(id) },
		fitness: func() fitness { return fitnessOf(phone) },
		run: func(ctx context.Context, it media.Item, job string) ([]byte, error) {
			return phone.Link.Map(ctx, job, it.Digest)
		},
	}, here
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
