package probe

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

const (
	noise   = "-f lavfi -i testsrc2=size=160x120:rate=10,noise=alls=60:allf=t "
	silence = "-f lavfi -i anullsrc=d=3 "
	h264    = "-t 2 -preset ultrafast "
	vpx     = "-t 2 -c:v libvpx -deadline realtime "
)

// filled returns a file of data's size with only its first n bytes written.
func filled(data []byte, n int) []byte { return pack(data[:n], make([]byte, len(data)-n)) }

func TestPreallocatedFilesAreCutOff(t *testing.T) {
	for name, args := range map[string]string{
		"one chunk.mp4":   noise + h264 + "-movflags faststart",
		"interleaved.mov": noise + sound + h264 + "-movflags faststart",
		"pcm.mov":         noise + silence + h264 + "-c:a pcm_s16le -movflags faststart",
		"sound.m4a":       sound + "-t 3 -movflags faststart",
		"pieces.mp4":      noise + h264 + "-g 2 -movflags frag_keyframe+empty_moov",
		"one piece.mp4":   noise + h264 + "-movflags frag_keyframe+empty_moov",
		"sized.webm":      noise + vpx,
		"live.webm":       noise + vpx + "-live 1",
		"a.jpg":           noise + "-frames 1",
		"a.png":           noise + "-frames 1",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data := ffmpeg(t, name, args)
			mustRead(t, data)
			for percent := 10; percent <= 80; percent += 2 {
				refused(t, filled(data, len(data)*percent/100), "cut off")
			}
		})
	}
}

func TestPreallocatedWebP(t *testing.T) {
	tagged := ffmpeg(t, "a.webp", noise+"-frames 1", "-Model=X1")
	refused(t, filled(tagged, len(tagged)/3), "cut off")
	bare := ffmpeg(t, "a.webp", noise+"-frames 1 -lossless 1")
	if mustRead(t, bare).OpenEnded || !mustRead(t, filled(bare, len(bare)/3)).OpenEnded {
		t.Error("only a picture that ends in zeros is in doubt")
	}
}

func TestCorpusPreallocated(t *testing.T) {
	for _, l := range corpusLabels(t) {
		data, name := contents(t, l.File), filepath.Base(l.File)
		if !l.Error && len(data) > 4*longRun && !strings.Contains(name, "motion") {
			if f, err := read(filled(data, len(data)/3)); err == nil && !f.OpenEnded {
				t.Errorf("a third of %s reads as finished", name)
			}
		}
	}
}

func TestZerosOfFinishedFiles(t *testing.T) {
	zeros := make([]byte, 4*longRun)
	movie := ffmpeg(t, "a.mp4", picture+h264+"-movflags faststart")
	data := bytes.Index(movie, []byte("mdat")) - 4
	pieces := ffmpeg(t, "a.mp4", picture+h264+"-movflags frag_keyframe+empty_moov+skip_trailer")
	const silent = "-f lavfi -i testsrc2=size=96x64:rate=10:d=1 " + silence + "-c:a pcm_s16le "
	for name, file := range map[string][]byte{
		"a padded mdat":       pack(movie[:data], newBox("mdat", movie[data+8:], zeros)),
		"a free box":          pack(movie, newBox("free", zeros)),
		"bare padding":        pack(movie, zeros),
		"pieces and free":     pack(pieces, newBox("free", zeros)),
		"silence":             ffmpeg(t, "a.mov", silent+"-movflags faststart"),
		"silence alone":       ffmpeg(t, "a.mov", silence+"-c:a pcm_s16le -movflags faststart"),
		"silent AAC":          ffmpeg(t, "a.m4a", silence+"-movflags faststart"),
		"silence in pieces":   ffmpeg(t, "a.mov", silent+"-movflags frag_keyframe+empty_moov+skip_trailer"),
		"silence in Matroska": ffmpeg(t, "a.mkv", silent+"-live 1"),
		"a void element":      pack(ffmpeg(t, "a.webm", picture+vpx+"-live 1"), byte(idVoid), 1<<28|len(zeros), zeros),
		"padding after WebM":  pack(ffmpeg(t, "a.webm", picture+vpx), zeros),
		"padding after JPEG":  pack(mediatest.Photo{}.Bytes(t), zeros),
	} {
		if _, err := read(file); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestZerosInHEIC(t *testing.T) {
	data := contents(t, mediatest.Corpus(t, "media", "iphone7-gps-utc.heic"))
	if f := mustRead(t, pack(data, newBox("free", make([]byte, longRun)))); f.Format != media.HEIC {
		t.Errorf("got %+v", f)
	}
	for n := range 8 {
		refused(t, filled(data, len(data)/2+n), "cut off")
	}
}

func TestOpenEnded(t *testing.T) {
	const pieces = h264 + "-g 5 -movflags frag_keyframe"
	for name, c := range map[string]struct {
		args string
		want bool
	}{
		"plain.mp4":   {h264, false},
		"indexed.mp4": {pieces + "+empty_moov", false},
		"pieces.mp4":  {pieces + "+empty_moov+skip_trailer", true},
		"begun.mp4":   {pieces + "+skip_trailer -t 0.3", true},
		"sized.webm":  {vpx, false},
		"live.webm":   {vpx + "-live 1", true},
	} {
		if got := mustRead(t, ffmpeg(t, name, picture+c.args)).OpenEnded; got != c.want {
			t.Errorf("%s: OpenEnded = %v", name, got)
		}
	}
}
