package preview

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strconv"
	"time"

	"github.com/disintegration/imaging"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
)

// poster returns a clip's first frame or, if the clip fades in from a blank
// one, the key frame before its middle.
func poster(ctx context.Context, src media.Source, facts media.Facts) (*image.NRGBA, error) {
	if err := checkWhole(image.Pt(facts.Width, facts.Height)); err != nil {
		return nil, err
	}
	first, err := keyFrame(ctx, src, facts, 0)
	if err != nil || !blank(first) || facts.Duration < time.Second {
		return first, err
	}
	if middle, err := keyFrame(ctx, src, facts, facts.Duration/2); !isUnreadable(err) {
		return middle, err
	}
	return first, nil
}

func keyFrame(ctx context.Context, src media.Source, facts media.Facts, before time.Duration) (*image.NRGBA, error) {
	size := fit(image.Pt(facts.Width, facts.Height), media.PreviewSide)
	var im *image.NRGBA
	job := ffmpeg.Job{
		Demuxer: ffmpeg.Demuxer(facts.Format),
		Source:  src,
		// Finding stream info would read and decode frames only to describe them.
		Before: []string{"-nofind_stream_info"},
		After:  rawFrames(ffmpeg.Describe+","+scaleFilter(size), "rgba", 1),
		Unit:   4 * size.X * size.Y,
		Each:   func(pix []byte) { im = frameOf(pix, size) },
	}
	if before > 0 {
		job.Before = append(job.Before, "-noaccurate_seek", "-ss", fmt.Sprintf("%.3f", before.Seconds()))
	}
	log, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	if im == nil {
		return nil, errNoFrame
	}
	ffmpeg.Space(log.Primaries, log.Transfer).Convert(im)
	return im, nil
}

// blank reports whether a picture is all but black.
func blank(im *image.NRGBA) bool {
	dark, histogram := 0.0, imaging.Histogram(im)
	for _, share := range histogram[:12] {
		dark += share
	}
	return dark > 0.995
}

// rawFrames returns the options that output at most count frames of the video,
// each once, upright and filtered.
func rawFrames(filter, pixels string, count int) []string {
	return []string{
		"-map", "0:V:0", "-vf", filter, "-fps_mode", "passthrough",
		"-frames:v", strconv.Itoa(count), "-pix_fmt", pixels, "-f", "rawvideo",
	}
}

func scaleFilter(size image.Point) string {
	return fmt.Sprintf("scale=%d:%d:flags=area+accurate_rnd+full_chroma_int:out_range=pc", size.X, size.Y)
}

func isUnreadable(err error) bool { return errors.Is(err, media.ErrUnreadable) }
