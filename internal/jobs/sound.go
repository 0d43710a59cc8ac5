package jobs

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/montage/sound"
)

// Sound is the job that makes the sound.Signature of a video or a sound clip.
const Sound = "sound"

var soundSummary = Summary{
	Job:   Sound,
	Takes: func(f media.Facts) bool { return f.Kind != media.Photo },
	Map: func(ctx context.Context, in Input) ([]byte, error) {
		return Listen(ctx, in.Source, in.Facts)
	},
	Possible: func(f media.Facts, result []byte) bool {
		length := sound.Signature(result).Length()
		return length > 0 && length <= audible(f)
	},
}

// audible returns the most sound that a file's signature may cover. A sound
// track can outlast the stated duration by a little.
func audible(f media.Facts) time.Duration { return min(f.Duration+time.Second, sound.MaxLength) }

// Listen returns the signature of a file's sound, which is empty if it has none.
// Its errors are those of ffmpeg.Job.Run.
func Listen(ctx context.Context, src media.Source, facts media.Facts) (sound.Signature, error) {
	tracks, err := ffmpeg.Streams(ctx, src, facts.Format)
	track, ok := ffmpeg.SoundTrack(tracks)
	if !ok {
		return nil, err
	}
	// The samples must keep to the clip's own timeline, as a player's do. ffmpeg
	// applies edit lists and drops the encoder's priming; the filter fills with
	// silence where the sound starts after the picture, or has a gap.
	filter := fmt.Sprintf("aresample=%d:async=1:min_hard_comp=0.02:first_pts=0", sound.Rate)
	listener, samples := sound.NewListener(), make([]float32, sound.Rate/100)
	_, err = ffmpeg.Job{
		Demuxer: ffmpeg.Demuxer(facts.Format),
		Source:  src,
		After: []string{
			"-map", fmt.Sprint("0:", track.Index), "-af", filter, "-ac", "1",
			"-t", fmt.Sprintf("%.3f", audible(facts).Seconds()), "-f", "f32le",
		},
		Unit: 4 * len(samples),
		Each: func(raw []byte) {
			for i := range samples {
				samples[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
			}
			listener.Hear(samples)
		},
	}.Run(ctx)
	if err != nil {
		return nil, err
	}
	return listener.Signature(), nil
}
