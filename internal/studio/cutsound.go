package studio

import (
	"context"
	"encoding/binary"
	"io"
	"os"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/studio/mix"
)

// rawSound is the form of a piece of sound, and of the mix.
var rawSound = words("-f s16le -ar %d -ac %d", mix.Rate, mix.Channels)

// writeSound decodes a piece of sound. With only that track mapped, ffmpeg
// passes over the picture between its parts, so little of that crosses the air.
func (c *cutting) writeSound(ctx context.Context, p *piece, src media.Source, facts media.Facts, progress func(time.Duration)) error {
	if p.plan.sound == nil {
		return ErrMute
	}
	// Resampling fills a late start, and the gaps that a browser leaves, with silence.
	job := ffmpeg.Job{
		Demuxer: ffmpeg.Demuxer(facts.Format), Source: src, Before: words("-ss %.4f -t %.4f", p.In.Seconds(), p.Length().Seconds()),
		After: append(words("-y -map 0:%d -af aresample=%d:async=1:min_hard_comp=0.02:first_pts=0 -t %.4f", p.plan.sound.track, mix.Rate, p.Length().Seconds()), rawSound...),
	}
	path := c.path(workDir, p.name())
	if err := job.WriteFile(ctx, path, 1, progress); media.FaultOfFile(err) {
		return ErrMute
	} else if err != nil {
		return err
	}
	samples, err := readSound(path)
	if err != nil {
		return err
	} else if mix.Silent(samples) {
		return ErrMute
	}
	return c.keep(p.name())
}

func readSound(path string) ([]int16, error) {
	raw, err := os.ReadFile(path)
	samples := make([]int16, len(raw)/2)
	if err == nil {
		_, err = binary.Decode(raw, binary.LittleEndian, samples)
	}
	return samples, err
}

// writeMix writes the sound of the whole cut, with one scene's in memory at a time.
func (c *cutting) writeMix(w io.Writer) error {
	for i, scene := range c.cut.Scenes {
		var parts []mix.Part
		for _, p := range c.pieces {
			if p.sound && p.scene == i {
				samples, err := readSound(c.path(p.name()))
				if err != nil {
					return err
				}
				parts = append(parts, mix.Part{At: p.At - scene.Start(), Samples: samples})
			}
		}
		if err := binary.Write(w, binary.LittleEndian, mix.Join(parts, scene.Length())); err != nil {
			return err
		}
	}
	return nil
}
