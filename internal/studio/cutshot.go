package studio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
)

const creditFile = "credit.png"

// Encoding is most of a cut's time, and somebody is waiting. These give a
// rendition's picture in two thirds of its time, for a fifth more bytes.
const shotPreset, shotQuality = "superfast", 23

// screen is what all the shots of a cut must have in common, to be joined without being encoded again.
type screen struct {
	Size image.Point
	Rate int // frames a second
}

// screenFor returns a 16:9 screen that is no finer than the finest shot, at the
// rate that is on it longest. No rate suits them all, and that one judders least.
func screenFor(shots []*piece) screen {
	const step = 18 // of the height, for both sides to be even
	s, lasts := screen{Rate: 30}, map[int]time.Duration{}
	height := 10 * step // less would not hold a legible name
	for _, p := range shots {
		v := p.plan.video
		height = max(height, min(v.frame.X, v.frame.Y)/step*step)
		if rate := int(math.Round(frameRate(v.rate, 30))); rate == 24 || rate == 25 {
			lasts[rate] += p.Length()
		} else {
			lasts[30] += p.Length()
		}
	}
	for _, rate := range []int{25, 24} {
		if lasts[rate] > lasts[s.Rate] {
			s.Rate = rate
		}
	}
	s.Size = image.Pt(height*16/9, height)
	return s
}

// settleScreen returns the screen that the cut's first attempt chose.
func (c *cutting) settleScreen(shots []*piece) (s screen, err error) {
	if text, err := os.ReadFile(c.path(screenFile)); err == nil {
		return s, json.Unmarshal(text, &s)
	}
	s = screenFor(shots)
	text, err := json.Marshal(s)
	if err = errors.Join(err, os.WriteFile(c.path(workDir, screenFile), text, 0o600)); err != nil {
		return s, err
	}
	return s, c.keep(screenFile)
}

// fitted returns the size at which all of a frame is seen. One that would
// nearly fill the screen does, since nobody notices so slight a stretch.
func (s screen) fitted(frame image.Point) image.Point {
	scale := min(float64(s.Size.X)/float64(frame.X), float64(s.Size.Y)/float64(frame.Y))
	size := image.Pt(max(int(math.Round(float64(frame.X)*scale))&^1, 2), max(int(math.Round(float64(frame.Y)*scale))&^1, 2))
	if size.X*size.Y*100 >= s.Size.X*s.Size.Y*98 {
		return s.Size
	}
	return size
}

// frameIn returns the filters that put a fitted picture on the screen, with its credit.
func (s screen) frameIn(picture string, size image.Point) string {
	// A picture may begin or end a little short of its clip, so its first and last frames are held.
	graph := fmt.Sprintf("[in]%s,fps=%d:start_time=0,tpad=stop_mode=clone:stop=%[2]d", picture, s.Rate)
	if size != s.Size {
		// The sides show the first frame, dim and blurred. Since they keep still, they cost the encoder next to nothing.
		graph += fmt.Sprintf(",split[sharp][copy];[copy]trim=end_frame=1,scale=64:36:force_original_aspect_ratio=increase:flags=area,crop=64:36,boxblur=4:2,"+
			"lutyuv=y=8+val/2:u=64+val/2:v=64+val/2,scale=%d:%d:flags=bilinear,setsar=1,loop=-1:1,setpts=N[sides];"+
			"[sides][sharp]overlay=(W-w)/2:(H-h)/2:shortest=1", s.Size.X, s.Size.Y)
	}
	return graph + "[shot];movie=" + creditFile + ",scale=out_color_matrix=bt709,format=yuva420p[credit];[shot][credit]overlay=W/25:H*19/20-h[out]"
}

// writeShot encodes a piece of picture that has been fetched.
func (c *cutting) writeShot(ctx context.Context, p *piece, progress func(time.Duration)) error {
	v := p.plan.video
	v.frame, v.rate = c.screen.fitted(v.frame), float64(c.screen.Rate)
	v.preset, v.quality = shotPreset, shotQuality
	v.frameIn = func(picture string) string { return c.screen.frameIn(picture, v.frame) }
	var credit bytes.Buffer
	label := c.fonts.Draw(p.credits, max(c.screen.Size.Y/30, 10), c.screen.Size.X*3/5)
	if err := errors.Join(png.Encode(&credit, label), os.WriteFile(c.path(workDir, creditFile), credit.Bytes(), 0o600), v.writeCube(c.path(workDir))); err != nil {
		return err
	}
	p.plan.sound = nil
	before, after := p.plan.options()
	// Stitchable keeps x264's headers the same whatever the picture.
	after = append(after, words("-frames:v %.0f -x264-params stitchable=1", p.Length().Seconds()*v.rate)...)
	path := c.path(workDir, p.name())
	err := c.inTurn(ctx, p.Length(), func(ctx context.Context, threads int) error {
		return c.examine(ctx, p.Item, func(src media.Source, facts media.Facts) error {
			job := ffmpeg.Job{Demuxer: ffmpeg.Demuxer(facts.Format), Source: src, Before: before, After: append(after, "-y")}
			return job.WriteFile(ctx, path, threads, progress)
		})
	})
	if err != nil {
		return err
	}
	// A single frame too few would put all that follows out of step with the sound.
	if err := finish(path, media.Video, p.Length()-time.Second/time.Duration(2*c.screen.Rate)); err != nil {
		return err
	}
	progress(p.Length())
	return c.keep(p.name())
}
