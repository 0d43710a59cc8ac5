package jobs

import (
	"context"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/look"
	"hyraxtube/internal/media/preview"
)

// Look describes a photo, or the first picture of a clip, as a look.Look.
const Look = "look"

var lookSummary = Summary{
	Job:   Look,
	Takes: func(f media.Facts) bool { return f.Kind != media.Audio },
	Map:   mapLook,
	Possible: func(_ media.Facts, summary []byte) bool {
		_, err := look.Parse(summary)
		return err == nil
	},
}

// mapLook works from the preview, so the original is not decoded a second time.
func mapLook(ctx context.Context, in Input) (summary []byte, err error) {
	var picture []byte
	if in.Preview != nil {
		picture, err = in.Preview()
	}
	if err == nil && len(picture) == 0 {
		picture, err = preview.Make(ctx, in.Source, in.Facts)
	}
	if err != nil {
		return nil, err
	}
	l, err := look.Of(picture)
	if err != nil {
		return nil, err
	}
	return l.Bytes(), nil
}
