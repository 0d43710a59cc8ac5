package probe

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// wholeFiles returns a file of each format that states where it ends.
func wholeFiles(t testing.TB) map[string][]byte {
	t.Helper()
	photo := mediatest.Photo{Start: kickOff, Place: stadium, Width: 96, Height: 64}
	return map[string][]byte{
		"jpeg":       photo.Bytes(t),
		"heic":       newHEIC("hvc1", photo.EXIF().Bytes()),
		"png":        noisyPNG(t, 16, newChunk("eXIf", photo.EXIF().Bytes())),
		"gopro":      shaken,
		"webp":       ffmpeg(t, "a.webp", picture+"-frames 1"),
		"moov last":  ffmpeg(t, "a.mov", picture+"-t 0.3"),
		"moov first": ffmpeg(t, "a.mp4", picture+"-t 0.3 -movflags faststart"),
		"webm":       ffmpeg(t, "a.webm", picture+"-t 0.3 -c:v libvpx"),
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for name, data := range wholeFiles(t) {
		t.Run(name, func(t *testing.T) {
			mustRead(t, data)
			const signature = 12
			for n := signature; n < len(data)-len(jpegEnd) && !t.Failed(); n++ {
				refused(t, data[:n], "cut off")
			}
		})
	}
}

// A recording in pieces is whole up to any piece, so cutting one may only
// shorten it.
func TestTruncatedRecordings(t *testing.T) {
	files := [][]byte{
		ffmpeg(t, "a.mp4", picture+"-t 3 -g 2 -movflags frag_keyframe+empty_moov"),
		ffmpeg(t, "a.webm", picture+"-t 3 -g 5 -c:v libvpx -live 1"),
	}
	rapid.Check(t, func(t *rapid.T) {
		data := files[rapid.IntRange(0, len(files)-1).Draw(t, "file")]
		f, err := read(data[:rapid.IntRange(0, len(data)).Draw(t, "size")])
		if err != nil && !errors.Is(err, media.ErrUnreadable) || f.Duration > 3*time.Second {
			t.Fatalf("got %+v, %v", f, err)
		}
	})
}

// Some programs reserve a file's space before they fill it.
func TestUnfilledSpaceIsRefused(t *testing.T) {
	jpeg := mediatest.Photo{}.Bytes(t)
	for _, head := range [][]byte{jpeg[:6], jpeg[:len(jpeg)/2], noisyPNG(t, 16)[:60], newMovie(kickOff, nil)[:24]} {
		if f, err := Read(&sparse{head: head, gap: 16 << 20}, "", nil); !errors.Is(err, media.ErrUnreadable) {
			t.Errorf("%.8q gave %+v, %v", head, f, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	refused(t, nil, "empty")
	for _, data := range [][]byte{
		[]byte("#EXTM3U\nother.ts\n"), []byte("Set free the doves"), []byte("GIF89a"), make([]byte, 100),
		newBox("ftyp", "avif", 0), newBox("ftyp", "crx ", 0), newHEIC("av01", nil),
	} {
		refused(t, data, "unknown format")
	}
	refused(t, pack(newBox("ftyp", "mp42", 0), newBox("mdat"), newBox("moov", newBox("udta"))), "damaged")
	refused(t, bytes.Replace(noisyPNG(t, 16), pack(16, 16), pack(0, 16), 1), "damaged")

	for name, src := range map[string]media.Source{
		"pixels": bytes.NewReader(bytes.Replace(noisyPNG(t, 16), pack(16, 16), pack(20000, 20000), 1)),
		"bytes":  &sparse{gap: media.MaxFileSize + 1},
		"parts":  bytes.NewReader(bytes.Repeat(newBox("free"), maxSteps+1)),
	} {
		if _, err := Read(src, "", nil); !errors.Is(err, media.ErrTooLarge) {
			t.Errorf("too many %s gave %v", name, err)
		}
	}
}

// sparse is a file with a run of zeros in the middle. It counts its reads,
// and fails the one numbered failAt.
type sparse struct {
	head, tail    []byte
	gap           int64
	reads, failAt int
}

var errAway = errors.New("the phone went away")

func (s *sparse) Size() int64 { return int64(len(s.head)+len(s.tail)) + s.gap }

func (s *sparse) ReadAt(p []byte, off int64) (int, error) {
	if s.reads++; s.reads == s.failAt {
		return 0, errAway
	}
	tail := int64(len(s.head)) + s.gap
	for i := range p {
		switch at := off + int64(i); {
		case at >= s.Size():
			return i, io.EOF
		case at < int64(len(s.head)):
			p[i] = s.head[at]
		case at >= tail:
			p[i] = s.tail[at-tail]
		default:
			p[i] = 0
		}
	}
	return len(p), nil
}

func TestLargeFilesTakeFewReads(t *testing.T) {
	const gap = 20 << 30
	movie, jpeg := newMovie(kickOff, nil), mediatest.Photo{}.Bytes(t)
	webm := ffmpeg(t, "a.webm", picture+"-t 3 -g 5 -c:v libvpx -live 1")
	lastCluster := bytes.LastIndex(webm, []byte(clusterMagic))
	pieces := ffmpeg(t, "a.mp4", picture+"-t 3 -g 2 -movflags frag_keyframe+empty_moov")
	lastPiece := bytes.LastIndex(pieces, []byte("moof")) - 4
	for name, c := range map[string]struct {
		sparse
		seconds time.Duration
	}{
		"mp4":       {sparse{head: pack(movie[:16], 1, "mdat", uint64(16+gap)), gap: gap, tail: movie[24:]}, 6},
		"fragments": {sparse{head: pieces[:lastPiece], gap: gap, tail: pieces[lastPiece:]}, 3},
		"webm":      {sparse{head: webm[:lastCluster], gap: gap, tail: webm[lastCluster:]}, 3},
		"jpeg":      {sparse{head: jpeg[:len(jpeg)-2], gap: gap, tail: []byte(jpegEnd)}, 0},
		"png":       {sparse{head: noisyPNG(t, 2000)}, 0},
	} {
		src := c.sparse
		if f, err := Read(&src, "", nil); err != nil || f.Duration != c.seconds*time.Second || src.reads > 6 {
			t.Errorf("%s: %v long, %v, in %d reads", name, f.Duration, err, src.reads)
		}
		for n := range src.reads {
			failing := c.sparse
			failing.failAt = n + 1
			if _, err := Read(&failing, "", nil); !errors.Is(err, errAway) || errors.Is(err, media.ErrUnreadable) {
				t.Errorf("%s: failing read %d gave %v", name, n+1, err)
			}
		}
	}
	if _, err := Motion(&sparse{head: shaken, failAt: 1}); !errors.Is(err, errAway) {
		t.Errorf("Motion with a failing read gave %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for name, data := range wholeFiles(f) {
		f.Add(data, name)
	}
	jpeg := mediatest.Photo{Width: 16, Height: 16}.Bytes(f)
	f.Add(jpeg[:len(jpeg)-2], "PXL_20260601_180000000.jpg")
	f.Add(ffmpeg(f, "a.mp4", picture+"-t 1 -s 16x16 -g 1 -movflags frag_keyframe+empty_moov"), "VID_20260601_200000.mp4")
	f.Add(ffmpeg(f, "a.webm", picture+"-t 0.3 -c:v libvpx -live 1"), "")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		fault := func(err error) bool {
			return err != nil && !errors.Is(err, media.ErrUnreadable) && !errors.Is(err, media.ErrTooLarge)
		}
		if _, err := Motion(bytes.NewReader(data)); fault(err) {
			t.Fatal(err)
		}
		facts, err := Read(bytes.NewReader(data), name, eventZone)
		if fault(err) {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		thumb := facts.Layout.Thumbnail
		if _, err := json.Marshal(facts); err != nil || media.ContentType(facts.Kind, facts.Format) == "" ||
			facts.Duration < 0 || facts.Start.IsZero() != (facts.TimeSource == "") || thumb.Offset+thumb.Size > int64(len(data)) {
			t.Fatalf("got %+v, %v", facts, err)
		}
	})
}

func BenchmarkCorpus(b *testing.B) {
	labels := corpusLabels(b)
	for b.Loop() {
		for _, l := range labels {
			if _, err := readPath(l.File, eventZone); (err != nil) != l.Error {
				b.Fatal(err)
			}
		}
	}
}
