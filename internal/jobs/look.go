package jobs

import (
	"context"
	"errors"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/media/preview"
)

// Look describes a photo as a look.Look, and a clip as several, its preview's first.
const Look = "look"

// briefClip is the longest whose preview speaks for all of it.
const briefClip = 3 * time.Second

var lookSummary = Summary{
	Job:   Look,
	Takes: func(f media.Facts) bool { return f.Kind != media.Audio },
	Map:   mapLook,
	Possible: func(f media.Facts, summary []byte) bool {
		looks, err := look.Parse(summary)
		return err == nil && (len(looks) == 1 || f.Kind == media.Video)
	},
}

func mapLook(ctx context.Context, in Input) ([]byte, error) {
	last, err := FirstLook(ctx, in)
	if err != nil {
		return nil, err
	}
	summary := last.Bytes()
	if in.Facts.Kind != media.Video || in.Facts.Duration <= briefClip {
		return summary, nil
	}
	frames, err := preview.Glimpses(ctx, in.Source, in.Facts, look.MaxFrames-1)
	if err != nil && !errors.Is(err, media.ErrUnreadable) { // a damaged clip is still found by its preview
		return nil, err
	}
	for _, frame := range frames {
		// Every look slows every search, so a view that has hardly changed gets none.
		if l := look.OfPicture(frame); look.NewProbe(last).Distance(&l) > look.Close/2 {
			summary, last = append(summary, l.Bytes()...), l
		}
	}
	return summary, nil
}

// FirstLook returns the look of a file's preview. If it has one already, the original is not decoded.
func FirstLook(ctx context.Context, in Input) (_ look.Look, err error) {
	var picture []byte
	if in.Preview != nil {
		picture, err = in.Preview()
	}
	if err == nil && len(picture) == 0 {
		picture, err = preview.Make(ctx, in.Source, in.Facts)
	}
	if err != nil {
		return look.Look{}, err
	}
	return look.Of(picture)
}
