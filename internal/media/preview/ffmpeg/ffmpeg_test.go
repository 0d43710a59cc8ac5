package ffmpeg

import (
	"errors"
	"strings"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestAnOptionThatFFmpegLacksIsNotTheFilesFault(t *testing.T) {
	mediatest.Program(t, "ffmpeg")
	job := Job{Demuxer: "mov", Source: strings.NewReader("x"), After: []string{"-from_a_later_version", "1"}, Unit: 1}
	if _, err := job.Run(t.Context()); !errors.Is(err, media.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
