package jobs

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/montage/sound"
	"hyraxtube/internal/montage/sound/soundtest"
)

func mapSound(t *testing.T, path string) (sound.Signature, error) {
	t.Helper()
	f, err := media.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	facts, err := probe.Read(f, "", time.UTC)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Map(t.Context(), Sound, Input{Source: f, Facts: facts})
	if len(result) > 0 && !soundSummary.Possible(facts, result) {
		t.Errorf("%s: the hub would refuse its signature", path)
	}
	return result, err
}

const picture = "-f lavfi -i color=size=32x32:rate=10:duration=6 "

func TestASignatureKeepsToTheTimelineThatAPlayerShows(t *testing.T) {
	take := soundtest.Take{Samples: soundtest.Tuning[0].Play(1, 6)}
	truth, source := take.Signature(), take.Write(t, "source", soundtest.Codecs[0], time.Now())
	for name, c := range map[string]struct {
		args  string
		later time.Duration // than the source that the file begins
	}{
		// At this rate AAC's priming lasts 128 ms.
		"primed.m4a":     {"-i SOURCE -vn -ar 8000", 0},
		"trimmed.mp4":    {"-ss 1.5 -i SOURCE -c copy", 1500 * time.Millisecond}, // by an edit list
		"late-sound.mp4": {picture + "-itsoffset 0.7 -i SOURCE -map 0:v -map 1:a -c:a copy", -700 * time.Millisecond},
		"late-all.webm":  {"-i SOURCE -vn -c:a libopus -output_ts_offset 0.5", 0},
	} {
		args := strings.Fields(c.args)
		args[slices.Index(args, "SOURCE")] = source
		got, err := mapSound(t, mediatest.FFmpeg(t, name, args...))
		if m := sound.Compare(truth, got, -3*time.Second, 3*time.Second); err != nil || !m.Sure() || (m.Lag-c.later).Abs() > 10*time.Millisecond {
			t.Errorf("%s: %+v, %v; want a lag of %v", name, m, err, c.later)
		}
	}
}

func TestAClipWithNothingToHearHasAnEmptySignature(t *testing.T) {
	for name, args := range map[string]string{
		"no-track.mp4": picture,
		"silent.m4a":   "-f lavfi -i anullsrc -t 3",
		"hum.m4a":      "-f lavfi -i sine -t 10",
	} {
		if got, err := mapSound(t, mediatest.FFmpeg(t, name, strings.Fields(args)...)); len(got) != 0 || err != nil {
			t.Errorf("%s: %d bytes, %v", name, len(got), err)
		}
	}
}

func TestWithoutFFmpegTheSignatureIsLeftToTheHub(t *testing.T) {
	path := mediatest.Clip{Seconds: 0.2}.Write(t)
	t.Setenv("PATH", "")
	if _, err := mapSound(t, path); !errors.Is(err, media.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestSpatialSoundIsHeardThroughItsOrdinaryTrack(t *testing.T) {
	if _, err := mapSound(t, mediatest.Corpus(t, "awkward", "spatial-audio.mov")); err != nil {
		t.Error(err)
	}
}

func TestAnImpossibleSignatureIsRefused(t *testing.T) {
	frames := func(count uint16, size int) []byte {
		return append(binary.LittleEndian.AppendUint16(nil, count), bytes.Repeat([]byte{0x5A}, size)...)
	}
	for name, c := range map[string]struct {
		result   []byte
		possible bool
	}{
		"ten seconds":          {frames(312, 8*312), true},
		"longer than the clip": {frames(400, 8*400), false},
		"half a frame":         {frames(312, 8*312+4), false},
		"no wave":              {frames(312, 4*312), false},
		"no frames":            {frames(0, 312), false},
		"only a header":        {frames(312, 0), false},
		"a megabyte":           {frames(312, 1<<20), false},
	} {
		if got := soundSummary.Possible(media.Facts{Kind: media.Video, Duration: 10 * time.Second}, c.result); got != c.possible {
			t.Errorf("%s: possible is %t", name, got)
		}
	}
}
