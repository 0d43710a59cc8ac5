package soundtest

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hyraxtube/internal/media/mediatest"
)

// Codec is a way in which phones store sound.
type Codec struct {
	Extension string
	Options   []string // ffmpeg's
}

// Codecs are lossy, and at low rates. The first is of a video, and the rest of sounds.
var Codecs = []Codec{
	{".mp4", []string{"-f", "lavfi", "-i", "color=gray:size=64x36:rate=5", "-shortest", "-preset", "ultrafast", "-c:a", "aac", "-aac_coder", "fast", "-ar", "48000", "-b:a", "48k"}},
	{".m4a", []string{"-c:a", "aac", "-aac_coder", "fast", "-ar", "22050", "-b:a", "24k"}},
	{".webm", []string{"-c:a", "libopus", "-b:a", "16k"}},
}

// Write encodes the take in a temporary file, dated by its clock from when the
// scene began, and returns its path.
func (t Take) Write(tb testing.TB, name string, codec Codec, began time.Time) string {
	tb.Helper()
	raw := filepath.Join(tb.TempDir(), "samples")
	samples, err := binary.Append(nil, binary.LittleEndian, t.Samples)
	if err == nil {
		err = os.WriteFile(raw, samples, 0o600)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return mediatest.FFmpeg(tb, name+codec.Extension, slices.Concat(
		[]string{"-f", "f32le", "-ar", fmt.Sprint(rate), "-i", raw}, codec.Options,
		[]string{"-metadata", "creation_time=" + began.Add(t.Clock).UTC().Format(time.RFC3339)})...)
}
