package studio

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/preview"
)

var stand = &media.Point{Lat: 40.45306, Lon: -3.68835}

// made returns a file that ffmpeg makes with the options.
func made(t *testing.T, name, options string, args ...any) file {
	t.Helper()
	return read(t, mediatest.FFmpeg(t, name, words(options, args...)...))
}

// frameAt returns the picture that a player shows at a time.
func frameAt(t *testing.T, f file, seconds string) image.Image {
	t.Helper()
	return must(png.Decode(bytes.NewReader(must(os.ReadFile(mediatest.FFmpeg(t, "frame.png", "-ss", seconds, "-i", f.Name(), "-frames:v", "1"))))))
}

func checkColour(t *testing.T, im image.Image, x, y int, want [3]int) {
	t.Helper()
	r, g, b, _ := im.At(x, y).RGBA()
	for i, got := range []int{int(r >> 8), int(g >> 8), int(b >> 8)} {
		if max(got-want[i], want[i]-got) > 10 {
			t.Fatalf("the colour at %d,%d is %d %d %d, want %v", x, y, r>>8, g>>8, b>>8, want)
		}
	}
}

func TestARemuxKeepsThePictureAndNothingElse(t *testing.T) {
	const secret = "40.45306"
	chapters := filepath.Join(t.TempDir(), "chapters")
	if err := os.WriteFile(chapters, []byte(";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=1\ntitle="+secret+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	clip := mediatest.Clip{Start: time.Now(), Place: stand, Padding: 1000}.Write(t)
	in := read(t, mediatest.FFmpeg(t, "tagged.mov", "-i", clip, "-i", chapters, "-map_chapters", "1", "-c", "copy", "-timecode", "20:15:00:00",
		"-bsf:v", "h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+"+secret,
		"-metadata:s", "handler_name="+secret, "-metadata:s:v", "encoder="+secret, "-metadata", "comment="+secret))
	out := render(t, in, Order{Size: Full})
	if bytes.Contains(must(os.ReadFile(out.Name())), []byte(secret)) || out.Place != nil || !out.Start.IsZero() {
		t.Errorf("the rendition says where or when: %+v", out.Facts)
	}
	if !bytes.Equal(frameAt(t, in, "1.2").(*image.RGBA).Pix, frameAt(t, out, "1.2").(*image.RGBA).Pix) {
		t.Error("the picture was coded again")
	}
}

func TestABrowsersRecordingGetsADuration(t *testing.T) {
	const pattern = "-f lavfi -i testsrc2=size=160x90:rate=15 -f lavfi -i sine -t 2 -c:a libopus "
	for name, options := range map[string]string{
		"vp8.webm":      "-c:v libvpx -deadline realtime -live 1",
		"sound.webm":    "-vn -live 1",
		"fragments.mp4": "-c:v libx264 -preset ultrafast -pix_fmt yuv420p -movflags empty_moov+frag_keyframe",
	} {
		t.Run(name, func(t *testing.T) {
			in := made(t, name, "%s", pattern+options)
			if out := render(t, in, Order{Size: Low}); !Needed(in.Facts) || (out.Duration-2*time.Second).Abs() > 150*time.Millisecond {
				t.Errorf("from %+v came %+v", in.Facts, out.Facts)
			}
		})
	}
}

func TestHDRLooksLikeItsPreviewAndIsUpright(t *testing.T) {
	for _, transfer := range []string{"arib-std-b67", "smpte2084"} {
		flat := made(t, "flat.mp4", "-f lavfi -i color=0x906050:128x64:r=10,drawbox=w=64:h=64:t=fill:color=0x5070a0 -t 0.3 -c:v libx264 -pix_fmt yuv420p10le "+
			"-color_primaries bt2020 -colorspace bt2020nc -color_trc %s", transfer)
		in := read(t, turned(t, flat.Name()))
		out := render(t, in, Order{Size: Full})
		want, _, err := image.Decode(bytes.NewReader(must(preview.Make(t.Context(), in.File, in.Facts))))
		if err != nil || out.Width != 64 || out.Height != 128 || !Needed(in.Facts) {
			t.Fatalf("%+v, %v", out.Facts, err)
		}
		for _, y := range []int{32, 96} {
			r, g, b, _ := want.At(32, y).RGBA()
			checkColour(t, frameAt(t, out, "0"), 32, y, [3]int{int(r >> 8), int(g >> 8), int(b >> 8)})
		}
	}
}

// turned gives an MP4's track the matrix of a phone that was held upright.
func turned(t *testing.T, path string) string {
	t.Helper()
	data := must(os.ReadFile(path))
	copy(data[bytes.LastIndex(data, []byte("tkhd"))+44:], "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnExcerptBeginsBetweenKeyFrames(t *testing.T) {
	in := made(t, "lights.mp4", "-f lavfi -i color=black:64x64:r=20,drawbox=t=fill:color=white:enable='between(t,2.5,3.46)' -f lavfi -i sine -t 6 -g 1000 -sc_threshold 0")
	out := render(t, in, Order{Size: Full, From: 2500 * time.Millisecond, To: 4 * time.Second})
	if (out.Duration - 1500*time.Millisecond).Abs() > 60*time.Millisecond {
		t.Errorf("the excerpt lasts %v", out.Duration)
	}
	for seconds, level := range map[string]int{"0": 255, "0.9": 255, "1.05": 0} {
		checkColour(t, frameAt(t, out, seconds), 32, 32, [3]int{level, level, level})
	}
}

func TestAPhotoIsUprightAndOfScreenSize(t *testing.T) {
	data := mediatest.Photo{Start: time.Now(), Place: stand, Device: "Phone", Width: 2800, Height: 700, Orientation: 6}.Bytes(t)
	path := filepath.Join(t.TempDir(), "motion.jpg")
	if err := os.WriteFile(path, append(data, "a trailer"...), 0o600); err != nil {
		t.Fatal(err)
	}
	for size, height := range map[Size]int{Full: 2560, Low: 1280} {
		if out := render(t, read(t, path), Order{Size: size}); out.Width != height/4 || out.Height != height {
			t.Errorf("%s is %d×%d", size, out.Width, out.Height)
		}
	}
}
