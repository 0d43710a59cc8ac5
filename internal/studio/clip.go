package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/media/probe"
)

// cubeFile holds a plan's conversion of colour, beside the output.
const cubeFile = "colour.cube"

// writeClip writes the rendition of a video or a sound.
func writeClip(ctx context.Context, src media.Source, facts media.Facts, o Order, path string, threads int, progress func(float64)) error {
	tracks, err := ffmpeg.Streams(ctx, src, facts.Format)
	if err != nil {
		return err
	}
	p, err := decide(o, facts, src.Size(), tracks)
	if err != nil {
		return err
	}
	if err := p.video.writeCube(filepath.Dir(path)); err != nil {
		return err
	}
	job := ffmpeg.Job{Demuxer: ffmpeg.Demuxer(facts.Format), Source: src}
	job.Before, job.After = p.options()
	err = job.WriteFile(ctx, path, threads, func(written time.Duration) { progress(float64(written) / float64(max(o.length(), 1))) })
	if err != nil {
		return err
	}
	return finish(path, facts.Kind, 0)
}

func (v *videoPlan) writeCube(dir string) error {
	if v == nil || v.space == nil {
		return nil
	}
	return os.WriteFile(filepath.Join(dir, cubeFile), v.space.Cube(), 0o600)
}

// finish checks and syncs what ffmpeg wrote, which succeeds even if it decoded
// nothing or stopped at the limit. It must be longer than least.
func finish(path string, kind media.Kind, least time.Duration) error {
	file, err := media.OpenFile(path)
	if err != nil {
		return err
	}
	defer file.Close()
	facts, err := probe.Read(file, "", time.UTC)
	switch {
	case errors.Is(err, media.ErrUnreadable) || err == nil && (facts.Kind != kind || facts.Duration <= least):
		return errNoTrack
	case err != nil:
		return err
	case file.Size() >= maxBytes:
		return media.Errorf(media.ErrUnreadable, "this item is too large for the hub to convert")
	}
	return file.Sync()
}

// options returns ffmpeg's, for the input and for the output.
func (p plan) options() (before, after []string) {
	if p.length > 0 {
		before = words("-ss %.3f -t %.3f", p.from.Seconds(), p.length.Seconds())
	}
	if p.video != nil {
		after = p.video.options()
	}
	if s := p.sound; s != nil && s.copy {
		after = append(after, words("-map 0:%d -c:a copy", s.track)...)
	} else if s != nil {
		// Resampling fills the gaps that a browser leaves, which would put the sound out of step.
		after = append(after, words("-map 0:%d -c:a aac -aac_coder fast -af aresample=48000:async=1 -ac %d -b:a %d", s.track, s.channels, s.bits)...)
	}
	return before, append(after, bareMP4...)
}

// bareMP4 writes only the mapped tracks, with no tags, chapters or time code,
// and bitexact leaves out ffmpeg's own name.
var bareMP4 = words("-map_metadata -1 -map_metadata:s -1 -map_chapters -1 -write_tmcd 0 "+
	"-fflags +bitexact -flags +bitexact -max_muxing_queue_size 4096 -movflags +faststart -fs %d -f mp4", maxBytes)

func (v *videoPlan) options() []string {
	// Slices and parameter sets pass. Cameras put times and positions in the other units.
	options := words("-map 0:%d -bsf:v filter_units=pass_types=1|5|7|8", v.track)
	if v.copy {
		return append(options, "-c:v", "copy")
	}
	// ffmpeg turns the picture upright before these filters.
	filter := fmt.Sprintf("fps=%.4f,scale=%d:%d:flags=bicubic", v.rate, v.frame.X, v.frame.Y)
	if v.unstatedHD && v.space == nil && v.frameIn != nil { // or a cut would shift its colours, and slowly
		filter += ":in_color_matrix=bt709"
	}
	if v.deinterlace {
		filter = "yadif," + filter
	}
	if v.space != nil {
		// Only at 16 bits does the look-up use vector instructions, which makes it three times as fast.
		filter += ",format=gbrp16le,lut3d=" + cubeFile + ",scale=flags=bicubic"
	}
	if v.space != nil || v.frameIn != nil {
		filter += ":out_color_matrix=bt709"
		options = append(options, words("-color_primaries bt709 -color_trc bt709 -colorspace bt709")...)
	}
	// Side data would become boxes, such as those that mark a video as HDR.
	filter += ":out_range=tv,format=yuv420p,setsar=1,sidedata=delete"
	if v.frameIn != nil {
		filter = v.frameIn(filter)
	}
	const keyFrameSeconds = 2
	return append(options, words("-vf %s -color_range tv -c:v libx264 -metadata:s:v encoder=H.264 -preset %s -profile:v high -crf %d -maxrate %d -bufsize %d -g %.0f",
		filter, cmp.Or(v.preset, "veryfast"), v.quality, v.bits, 2*v.bits, keyFrameSeconds*v.rate)...)
}

// words formats options, none of which has a space or comes from a user.
func words(format string, args ...any) []string { return strings.Fields(fmt.Sprintf(format, args...)) }
