// Package jobs holds the summarizer's map and reduce functions. It is compiled
// into both programs, so a map runs wherever its input lies and no code is ever
// sent to a phone.
package jobs

import (
	"context"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog"
)

// Quality names the job that rates items.
const Quality = "quality"

// Input is what a map has to work from.
type Input struct {
	Source media.Source
	Facts  media.Facts
	// Motion is the accelerometer's log, with T counted from the item's start.
	// It is nil if there is none.
	Motion []sensorlog.Sample
}

// Map runs the named job's map function, and returns its result in the form
// that crosses the air and that the job's reduce function takes.
func Map(ctx context.Context, job string, in Input) ([]byte, error) {
	if job != Quality {
		return nil, media.Errorf(media.ErrUnsupported, "no job is called %q", job)
	}
	rating, err := Rate(ctx, in)
	return encodeRating(rating), err
}
