// Package jobs holds the summarizer's map and reduce functions. It is compiled
// into both programs, so a map runs wherever its input lies and no code is ever
// sent to a phone.
package jobs

import (
	"context"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/sensorlog"
)

// The jobs.
const (
	Quality = "quality" // rates an item
	Digest  = "digest"  // hashes its file again, and returns the digest
)

// Input is what a map has to work from.
type Input struct {
	Source media.Source
	Facts  media.Facts
	// Motion is the accelerometer's log, with T counted from the item's start.
	// It is nil if there is none.
	Motion []sensorlog.Sample
	// Had is the source of the item's present rating. A picture that could not
	// replace that rating is not decoded.
	Had media.QualitySource
	// Strict makes it an error that a picture cannot be measured here.
	Strict bool
}

// Map runs the named job's map function, and returns its result in the form
// that crosses the air and that the job's reduce function takes.
func Map(ctx context.Context, job string, in Input) ([]byte, error) {
	switch job {
	case Quality:
		rating, err := Rate(ctx, in)
		return encodeRating(rating), err
	case Digest:
		hashes, err := chunk.Sum(in.Source)
		digest := hashes.Digest(in.Source.Size())
		return digest[:], err
	}
	return nil, media.Errorf(media.ErrUnsupported, "no job is called %q", job)
}
