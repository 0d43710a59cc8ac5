package studio

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview/ffmpeg"
)

// situation is all that a plan depends on.
type situation struct {
	Order
	size         int64
	video, sound ffmpeg.Stream
	extra        []ffmpeg.Stream // before the others
}

// phoneClip is ten seconds of 1080p H.264 and AAC, at 16 Mbit/s.
func phoneClip() situation {
	s := situation{
		Order: Order{Size: Full}, size: 20_000_000,
		video: ffmpeg.Stream{Index: 4, Type: "video", Codec: "h264", Profile: "High", Pixels: "yuv420p", Rate: 30},
		sound: ffmpeg.Stream{Index: 5, Type: "audio", Codec: "aac", Profile: "LC", Channels: 2},
	}
	s.Item.Facts = media.Facts{Kind: media.Video, Duration: 10 * time.Second, Width: 1920, Height: 1080}
	return s
}

func (p plan) String() string {
	var says []string
	if v := p.video; v != nil && v.copy {
		says = append(says, fmt.Sprint("copy ", v.track))
	} else if v != nil {
		says = append(says, fmt.Sprintf("%dx%d@%.4g %dk", v.frame.X, v.frame.Y, v.rate, v.bits/1000))
		if v.space != nil {
			says = append(says, "to sRGB")
		}
		if v.deinterlace {
			says = append(says, "deinterlace")
		}
	}
	if s := p.sound; s != nil && s.copy {
		says = append(says, fmt.Sprint("copy ", s.track))
	} else if s != nil {
		says = append(says, fmt.Sprintf("%dch %dk", s.channels, s.bits/1000))
	}
	return strings.Join(says, ", ")
}

func TestDecide(t *testing.T) {
	const converted = "1920x1080@30 8000k, copy 5"
	for name, c := range map[string]struct {
		change func(*situation)
		want   string
	}{
		"all is fine":  {func(*situation) {}, "copy 4, copy 5"},
		"upright":      {func(s *situation) { s.Item.Width, s.Item.Height = 1080, 1920 }, "copy 4, copy 5"},
		"HEVC":         {func(s *situation) { s.video.Codec = "hevc" }, converted},
		"ten bits":     {func(s *situation) { s.video.Pixels, s.video.Profile = "yuv420p10le", "High 10" }, converted},
		"HLG":          {func(s *situation) { s.video.Transfer = "arib-std-b67" }, "1920x1080@30 8000k, to sRGB, copy 5"},
		"interlaced":   {func(s *situation) { s.video.FieldOrder = "tt" }, "1920x1080@30 8000k, deinterlace, copy 5"},
		"4K upright":   {func(s *situation) { s.Item.Width, s.Item.Height = 2160, 3840 }, "1080x1920@30 8000k, copy 5"},
		"odd size":     {func(s *situation) { s.Item.Width, s.Item.Height = 641, 361 }, "640x360@30 8000k, copy 5"},
		"slow motion":  {func(s *situation) { s.size, s.video.Rate = 100_000_000, 240 }, "1920x1080@60 8000k, 2ch 160k"},
		"no rate":      {func(s *situation) { s.video.Codec, s.video.Rate = "vp8", 1000 }, converted},
		"Opus":         {func(s *situation) { s.sound.Codec = "opus" }, "copy 4, 2ch 160k"},
		"surround":     {func(s *situation) { s.sound.Channels = 6 }, "copy 4, 2ch 160k"},
		"mono PCM":     {func(s *situation) { s.sound.Codec, s.sound.Channels = "pcm_s16le", 1 }, "copy 4, 1ch 160k"},
		"silent":       {func(s *situation) { s.sound = ffmpeg.Stream{} }, "copy 4"},
		"only sound":   {func(s *situation) { s.Item.Kind = media.Audio }, "copy 5"},
		"low":          {func(s *situation) { s.Size, s.video.Rate = Low, 50 }, "852x480@25 700k, 2ch 64k"},
		"an excerpt":   {func(s *situation) { s.From, s.To = time.Second, 3*time.Second }, "1920x1080@30 8000k, 2ch 160k"},
		"an hour long": {func(s *situation) { s.Item.Duration, s.size = time.Hour, 7<<30 }, "1920x1080@30 1987k, 2ch 160k"},
		"other tracks first": {func(s *situation) {
			s.extra = []ffmpeg.Stream{{Type: "audio", Codec: "apple_apac", Channels: 4}, {Type: "data"}, {Type: "video", Codec: "mjpeg"}, {Type: "video", Codec: "hevc"}}
			s.extra[2].Disposition.Cover, s.video.Disposition.Default = 1, 1
		}, "copy 4, copy 5"},
		"unknown video": {func(s *situation) { s.video.Codec = "" }, ""},
		"unknown sound": {func(s *situation) { s.Item.Kind, s.sound.Codec = media.Audio, "" }, ""},
	} {
		s := phoneClip()
		c.change(&s)
		p, err := decide(s.Order, s.Item.Facts, s.size, append(s.extra, s.video, s.sound))
		if c.want == "" && !errors.Is(err, media.ErrUnreadable) || c.want != "" && (err != nil || p.String() != c.want) {
			t.Errorf("%s: %v, %v; want %q", name, p, err, c.want)
		}
	}
}

func TestFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(2, 1<<16)
		frame, box := image.Pt(side.Draw(t, "width"), side.Draw(t, "height")), limits[Full].frame
		got := fit(frame, box)
		if got.X%2+got.Y%2 != 0 || got.X > frame.X || got.Y > frame.Y || max(got.X, got.Y) > box.X || min(got.X, got.Y) > box.Y || got.X*got.Y == 0 {
			t.Fatalf("%v", got)
		}
	})
}

func TestNeeded(t *testing.T) {
	for facts, want := range map[media.Facts]bool{
		{Kind: media.Photo, Format: media.JPEG}:                             false,
		{Kind: media.Photo, Format: media.HEIC}:                             true,
		{Kind: media.Video, Format: media.MOV, Codec: "h264"}:               false,
		{Kind: media.Video, Format: media.MP4, Codec: "h264", HDR: true}:    true,
		{Kind: media.Video, Format: media.MP4, Codec: "h264", Exotic: true}: true,
		{Kind: media.Video, Format: media.MP4, Codec: "hevc"}:               true,
		{Kind: media.Video, Format: media.WebM, Codec: "h264"}:              true,
		{Kind: media.Audio, Format: media.M4A}:                              false,
		{Kind: media.Audio, Format: media.WebM}:                             true,
	} {
		if Needed(facts) != want {
			t.Errorf("%+v: want %v", facts, want)
		}
	}
}

func TestOrdersAreChecked(t *testing.T) {
	for _, c := range []struct {
		size             Size
		length, from, to time.Duration
		want             error
	}{
		{Full, time.Minute, 50 * time.Second, time.Hour, nil},
		{Full, 4 * time.Hour, time.Hour, time.Hour + time.Minute, nil},
		{Full, 4 * time.Hour, 0, 0, media.ErrUnreadable},
		{Full, time.Minute, time.Minute, time.Hour, media.ErrInvalid},
		{"../huge", time.Minute, 0, 0, media.ErrInvalid},
	} {
		o := Order{Size: c.size, From: c.from, To: c.to}
		o.Item.Duration = c.length
		if o, err := o.checked(); !errors.Is(err, c.want) || o.To > c.length {
			t.Errorf("%+v: %v, up to %v", c, err, o.To)
		}
	}
}
