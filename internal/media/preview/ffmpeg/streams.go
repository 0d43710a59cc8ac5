package ffmpeg

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"hyraxtube/internal/media"
)

// Stream is one track of a file, in ffprobe's words.
type Stream struct {
	Index   int
	Type    string `json:"codec_type"`
	Codec   string `json:"codec_name"` // empty if ffmpeg does not know it
	Profile string

	Pixels     string `json:"pix_fmt"`
	FieldOrder string `json:"field_order"`
	Primaries  string `json:"color_primaries"`
	Transfer   string `json:"color_transfer"`
	Matrix     string `json:"color_space"` // empty if the file does not say
	Rate       Rate   `json:"r_frame_rate"`

	Channels int

	Disposition struct {
		Default int
		Cover   int `json:"attached_pic"`
	}
}

// Rate is a number of frames a second, or 0 if that is unknown.
type Rate float64

// UnmarshalText reads a fraction.
func (r *Rate) UnmarshalText(text []byte) error {
	var frames, seconds int64
	_, err := fmt.Sscanf(string(text), "%d/%d", &frames, &seconds)
	if seconds > 0 {
		*r = Rate(frames) / Rate(seconds)
	}
	return err
}

// Streams lists the tracks of a video or a sound. Its errors are those of Run.
func Streams(ctx context.Context, src media.Source, format media.Format) ([]Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	var out bytes.Buffer
	job := Job{Demuxer: Demuxer(format), Source: src, After: []string{"-of", "json", "-show_entries",
		"stream=index,codec_type,codec_name,profile,pix_fmt,field_order,color_primaries,color_transfer,color_space,r_frame_rate,channels" +
			":stream_disposition=default,attached_pic"}}
	if _, err := job.run(ctx, command{name: "ffprobe", threads: 1, stdout: &out}); err != nil {
		return nil, err
	}
	var file struct{ Streams []Stream }
	if err := json.Unmarshal(out.Bytes(), &file); err != nil {
		return nil, fmt.Errorf("ffprobe: %w", err)
	}
	return file.Streams, nil
}
