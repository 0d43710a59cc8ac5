package preview

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
)

const (
	glimpseSide = 96
	// glimpsed is how much of a clip is looked through.
	glimpsed = 5 * time.Minute
	// Past so many pixels times seconds, only key frames are decoded. A phone writes one a second.
	cheapToDecode = 3 * 1920 * 1080
)

// Glimpses returns up to count tiny, upright sRGB frames from along a clip, about
// a second apart or more. They do not include its first.
func Glimpses(ctx context.Context, src media.Source, facts media.Facts, count int) (frames []*image.NRGBA, err error) {
	frame, length := image.Pt(facts.Width, facts.Height), min(facts.Duration, glimpsed).Seconds()
	if err := checkWhole(frame); err != nil {
		return nil, err
	}
	size, apart := fit(frame, glimpseSide), max(length/float64(count+1), 1)
	// The first frame of each equal part, so that late key frames do not push the rest later still.
	pick := fmt.Sprintf("select='gt(floor(t/%f),floor(if(isnan(prev_selected_t),0,prev_selected_t)/%[1]f))'", apart)
	job := ffmpeg.Job{
		Demuxer: ffmpeg.Demuxer(facts.Format),
		Source:  src,
		Before:  []string{"-t", fmt.Sprintf("%.3f", length)},
		After:   rawFrames(pick+","+ffmpeg.Describe+","+scaleFilter(size), "rgba", count),
		Unit:    4 * size.X * size.Y,
		Each:    func(pix []byte) { frames = append(frames, frameOf(pix, size)) },
	}
	if length*float64(frame.X*frame.Y) > cheapToDecode {
		job.Before = append(job.Before, "-discard:v", "nokey", "-skip_frame", "nokey")
	}
	log, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	space := ffmpeg.Space(log.Primaries, log.Transfer)
	for _, im := range frames {
		space.Convert(im)
	}
	return frames, nil
}

// frameOf returns an opaque copy of ffmpeg's RGBA pixels.
func frameOf(pix []byte, size image.Point) *image.NRGBA {
	return onWhite(&image.NRGBA{Pix: slices.Clone(pix), Stride: 4 * size.X, Rect: image.Rectangle{Max: size}})
}
