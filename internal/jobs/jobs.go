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

// The jobs that keep no summary.
const (
	Quality = "quality" // rates an item
	Digest  = "digest"  // hashes its file again, and returns the digest
	Crowd   = "crowd"   // maps a sensor log and no item; see package crowd
)

// Summary is a job whose result follows from an original alone, so that it is
// made once, wherever a copy is, and kept as it comes.
type Summary struct {
	Job string
	// Takes reports whether the job applies to a file.
	Takes func(media.Facts) bool
	// Map returns nothing if the file has nothing to measure, and an error that
	// is Unmeasurable if this machine cannot tell.
	Map func(context.Context, Input) ([]byte, error)
	// Possible reports whether Map could have given a result, which is not
	// empty and may be a phone's word.
	Possible func(media.Facts, []byte) bool
}

// Summaries lists those jobs, in the order in which they run.
var Summaries = []Summary{soundSummary, lookSummary}

// Input is what a map has to work from.
type Input struct {
	Source media.Source
	Facts  media.Facts
	// Preview returns the item's preview, which is empty if it has none.
	Preview func() ([]byte, error)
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
	for _, s := range Summaries {
		if s.Job == job {
			return s.Map(ctx, in)
		}
	}
	return nil, media.Errorf(media.ErrUnsupported, "no job is called %q", job)
}
