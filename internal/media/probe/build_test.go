package probe

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

var (
	kickOff   = time.Date(2026, 6, 1, 18, 0, 0, 0, time.UTC)
	eventZone = time.FixedZone("", -5*3600) // unlike any zone in the files
	stadium   = &media.Point{Lat: 40.4531, Lon: -3.6883}
)

func read(data []byte) (media.Facts, error) { return Read(bytes.NewReader(data), "", eventZone) }

func mustRead(t *testing.T, data []byte) media.Facts {
	t.Helper()
	f, err := read(data)
	if err != nil {
		t.Fatal(err)
	}
	if media.ContentType(f.Kind, f.Format) == "" {
		t.Fatalf("no content type for a %s in %s", f.Kind, f.Format)
	}
	return f
}

// expect compares the facts of a file with the fields of want that are set.
// The time and place are always compared.
func expect(t *testing.T, data []byte, want media.Facts) {
	t.Helper()
	got := mustRead(t, data)
	for field, wrong := range map[string]bool{
		"kind":        want.Kind != "" && got.Kind != want.Kind,
		"format":      want.Format != "" && got.Format != want.Format,
		"start":       !got.Start.Equal(want.Start),
		"time source": want.TimeSource != "" && got.TimeSource != want.TimeSource,
		"duration":    want.Duration != 0 && (got.Duration-want.Duration).Abs() > 150*time.Millisecond,
		"size":        want.Width != 0 && (got.Width != want.Width || got.Height != want.Height),
		"place":       !samePlace(got.Place, want.Place),
		"device":      got.Device != want.Device,
		"codec":       want.Codec != "" && got.Codec != want.Codec,
		"HDR":         got.HDR != want.HDR,
		"live id":     got.LiveID != want.LiveID,
	} {
		if wrong {
			t.Errorf("wrong %s:\n got %+v at %v\nwant %+v at %v", field, got, got.Place, want, want.Place)
		}
	}
}

func refused(t *testing.T, data []byte, cause string) {
	t.Helper()
	if f, err := read(data); !errors.Is(err, media.ErrUnreadable) || !strings.Contains(err.Error(), cause) {
		t.Errorf("%d bytes gave %+v, %v; want an error with %q", len(data), f, err, cause)
	}
}

const (
	picture = "-f lavfi -i testsrc2=size=96x64:rate=10 "
	sound   = "-f lavfi -i sine "
)

// ffmpeg makes a file, tags it if there are exiftool arguments, and returns it.
func ffmpeg(t testing.TB, name, args string, tags ...string) []byte {
	t.Helper()
	path := mediatest.FFmpeg(t, name, strings.Fields(args)...)
	if len(tags) > 0 {
		cmd := exec.CommandContext(t.Context(), mediatest.Program(t, "exiftool"), append(tags, "-overwrite_original", path)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("exiftool %q: %v\n%s", tags, err, out)
		}
	}
	return contents(t, path)
}

// pack joins strings, byte slices and big-endian numbers. An int takes 32 bits.
func pack(parts ...any) (out []byte) {
	for _, part := range parts {
		switch v := part.(type) {
		case string:
			part = []byte(v)
		case int:
			part = int32(v)
		}
		var err error
		if out, err = binary.Append(out, binary.BigEndian, part); err != nil {
			panic(err)
		}
	}
	return out
}

func newBox(kind string, parts ...any) []byte {
	body := pack(parts...)
	return pack(8+len(body), kind, body)
}

// newMovie returns six seconds of 96 by 64 with more boxes in its moov. The
// payload of its mdat box starts at byte 24.
func newMovie(stamped time.Time, data []byte, more ...any) []byte {
	var seconds uint64
	if !stamped.IsZero() {
		seconds = uint64(stamped.Unix() + 2_082_844_800)
	}
	header := newBox("mvhd", 1<<24, seconds, seconds, 1000, uint64(6000), make([]byte, 80))
	return pack(newBox("ftyp", "mp42", 0), newBox("mdat", data),
		newBox("moov", header, newTrack("vide", "", newBox("avc1")), pack(more...)))
}

func newTrack(handler, writer string, entry []byte, tables ...any) []byte {
	return newBox("trak",
		newBox("tkhd", 1, make([]byte, 36), 1<<16, make([]byte, 32), 96<<16, 64<<16),
		newBox("mdia", newBox("mdhd", 0, 0, 0, 1000, 6000), newBox("hdlr", 0, 0, handler, 0, 0, 0, writer),
			newBox("minf", newBox("stbl", newBox("stsd", 0, 1, entry), pack(tables...)))))
}

// newKeys returns a QuickTime meta box, given keys and values in turn.
func newKeys(pairs ...string) []byte {
	var keys, values []byte
	n := 0
	for pair := range slices.Chunk(pairs, 2) {
		n++
		keys = append(keys, newBox("mdta", pair[0])...)
		values = append(values, newBox(string(pack(n)), newBox("data", 1, 0, pair[1]))...)
	}
	return newBox("meta", newBox("hdlr", 0, 0, "mdta"), newBox("keys", 0, n, keys), newBox("ilst", values))
}

func newText(kind, text string) []byte { return newBox(kind, uint16(len(text)), uint16(0), text) }

// withSegment returns a JPEG with an APP1 segment put first.
func withSegment(jpeg []byte, parts ...any) []byte {
	body := pack(parts...)
	return pack("\xff\xd8\xff\xe1", uint16(2+len(body)), body, jpeg[2:])
}

// newJPEG returns a picture of 96 by 64 whose only EXIF is block.
func newJPEG(t testing.TB, block []byte) []byte {
	t.Helper()
	jpeg := mediatest.Photo{Width: 96, Height: 64}.Bytes(t)
	return withSegment(jpeg[2+binary.BigEndian.Uint16(jpeg[4:]):], exifMagic, block)
}
