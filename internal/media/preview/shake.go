package preview

import (
	"context"
	"image"
	"math"
	"strconv"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/media/preview/score"
)

const (
	// ratedSide is the longer side of the frames that are looked at.
	ratedSide = 640
	// maxFrameRate thins out faster video, in which shake shows no better.
	maxFrameRate = 40

	// The seconds of a clip that are decoded depend on the size of its frames.
	pixelSeconds             = 12 * 1920 * 1080
	minSeconds, maxSeconds   = 6, 36
	minStretch, maxStretches = 2, 6
)

// A stretch is a run of whole seconds of a clip.
type stretch struct{ start, seconds int }

// sample chooses what to decode of a clip whose length, 0 if unknown, is
// given: all of it if that is affordable, or else stretches spread over it.
func sample(length int, frame image.Point) []stretch {
	budget := min(max(pixelSeconds/max(frame.X, 1)/max(frame.Y, 1), minSeconds), maxSeconds)
	if length <= budget {
		return []stretch{{0, budget}}
	}
	count := min(budget/minStretch, maxStretches)
	stretches, seconds := make([]stretch, count), budget/count
	for i := range stretches {
		stretches[i] = stretch{i*length/count + (length/count-seconds)/2, seconds}
	}
	return stretches
}

func rateVideo(ctx context.Context, src media.Source, facts media.Facts) (media.Rating, error) {
	frame := image.Pt(facts.Width, facts.Height)
	if err := checkWhole(frame); err != nil {
		return media.Rating{}, err
	}
	length := int(min(math.Ceil(facts.Duration.Seconds()), score.MaxSeconds))
	var clip score.Clip
	for _, s := range sample(length, frame) {
		// A damaged stretch stays unmeasured, and the others may still be good.
		if err := s.watch(ctx, src, facts.Format, fit(frame, ratedSide), &clip); err != nil && !isUnreadable(err) {
			return media.Rating{}, err
		}
	}
	rating := clip.Rating(length)
	if !rating.Rated() {
		return media.Rating{}, errNoFrame
	}
	return rating, nil
}

// watch decodes the stretch at the given size and adds it to clip.
func (s stretch) watch(ctx context.Context, src media.Source, format media.Format, size image.Point, clip *score.Clip) error {
	// Frames keep their own times: repeating or dropping some to make the rate
	// constant would turn a smooth pan into a jerky one.
	thin := "select='isnan(prev_selected_t)+gte(t-prev_selected_t,1/" + strconv.Itoa(maxFrameRate) + ")'"
	var frames score.Stretch
	job := ffmpeg.Job{
		Demuxer: ffmpeg.Demuxer(format),
		Source:  src,
		Before:  []string{"-t", strconv.Itoa(s.seconds)},
		After:   rawFrames(thin+","+scaleFilter(size)+","+ffmpeg.Describe, "gray", s.seconds*maxFrameRate),
		Unit:    size.X * size.Y,
		Each: func(pix []byte) {
			frames.Add(&image.Gray{Pix: pix, Stride: size.X, Rect: image.Rectangle{Max: size}})
		},
	}
	if s.start > 0 {
		job.Before = append(job.Before, "-ss", strconv.Itoa(s.start))
	}
	log, err := job.Run(ctx)
	if err != nil {
		return err
	}
	clip.Add(&frames, s.start, log.Times)
	return nil
}
