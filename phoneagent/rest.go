package phoneagent

import (
	"context"
	"sync"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
)

// resting returns why a phone should not read a whole file for a job, or nil.
// One that is about to go still rates its clips, so that the best go first.
func resting(s phonelink.Status, job string) error {
	switch {
	case s.Withholding.Rests():
		return media.Errorf(media.ErrAway, "no maps are run for now, because %s", s.Withholding.Explain())
	case s.Low() && job != jobs.Quality:
		return media.Errorf(media.ErrAway, "the battery is low, and is kept for handing over")
	}
	return nil
}

// runMap is jobs.Map on the owner's terms, which stop it in the middle too.
func (a *agent) runMap(ctx context.Context, job string, in jobs.Input) ([]byte, error) {
	status, changed := a.fitness.Get()
	if why := resting(status, job); why != nil {
		// An accelerometer's samples cost next to nothing, and this keeps the job off the picture.
		if in.Had = media.Accelerometer; job == jobs.Quality {
			if rating, _ := jobs.Rate(ctx, in); rating.Rated() {
				return jobs.Map(ctx, job, in)
			}
		}
		return nil, why
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel(nil)
	watching.Go(func() {
		for resting(status, job) == nil {
			select {
			case <-changed:
				status, changed = a.fitness.Get()
			case <-ctx.Done():
				return
			}
		}
		cancel(resting(status, job))
	})
	if job == jobs.Digest { // the others pass ctx to ffmpeg, which needs the file itself
		in.Source = interruptible{ctx, in.Source}
	}
	result, err := jobs.Map(ctx, job, in)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return result, err
}
