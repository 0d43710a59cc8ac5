package studio

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/preview/ffmpeg"
	"hyraxtube/internal/media/probe"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// file is a file on disk, and what the hub reads from it.
type file struct {
	*media.File
	media.Facts
}

func read(t *testing.T, path string) file {
	t.Helper()
	f := must(media.OpenFile(path))
	t.Cleanup(func() { _ = f.Close() })
	facts, err := probe.Read(f, "", time.UTC)
	if err != nil {
		t.Fatalf("%s: %v", filepath.Base(path), err)
	}
	return file{f, facts}
}

// render makes a rendition of the file, and checks all that is true of every one.
func render(t *testing.T, in file, o Order) file {
	t.Helper()
	o.Item.Facts = in.Facts
	path := filepath.Join(t.TempDir(), "rendition")
	if err := write(t.Context(), in.File, in.Facts, must(o.checked()), path, 1, func(float64) {}); err != nil {
		t.Fatal(err)
	}
	out := read(t, path)
	if out.Kind != in.Kind || out.Format != formats[in.Kind] || Needed(out.Facts) {
		t.Errorf("the rendition of a %s may not play everywhere: %+v", in.Kind, out.Facts)
	}
	checkTags(t, path)
	if data := must(os.ReadFile(path)); in.Kind == media.Photo {
		checkSegments(t, data)
	} else {
		checkBoxes(t, data)
		checkTracks(t, out)
	}
	return out
}

// checkTags fails if exiftool finds anything but the file's structure.
func checkTags(t *testing.T, path string) {
	t.Helper()
	var found []map[string]any
	out := must(exec.CommandContext(t.Context(), mediatest.Program(t, "exiftool"), "-json", "-G1", "-a", "-ee3", "-unknown", "--System:all", path).Output())
	if err := json.Unmarshal(out, &found); err != nil {
		t.Fatal(err)
	}
	for tag, value := range found[0] {
		group, name, _ := strings.Cut(tag, ":")
		structural := slices.Contains([]string{"SourceFile", "ExifTool", "File", "Composite", "QuickTime", "Track1", "Track2"}, group)
		dated := strings.Contains(name, "Date") && value != "0000:00:00 00:00:00"
		named := (name == "HandlerDescription" || name == "CompressorName") && !slices.Contains([]any{"VideoHandler", "SoundHandler", "H.264"}, value)
		if !structural || dated || named || strings.Contains(name, "GPS") || name == "Comment" || name == "Warning" {
			t.Errorf("exiftool finds %s: %v", tag, value)
		}
	}
}

// checkSegments fails unless a JPEG is only tables and one picture.
func checkSegments(t *testing.T, data []byte) {
	t.Helper()
	const tables, frame, huffman, scan = 0xDB, 0xC0, 0xC4, 0xDA
	for data = data[2:]; data[1] != scan; data = data[2+binary.BigEndian.Uint16(data[2:]):] {
		if !slices.Contains([]byte{tables, frame, huffman}, data[1]) {
			t.Errorf("the JPEG has a segment %X", data[1])
		}
	}
	if end := bytes.Index(data, []byte{0xFF, 0xD9}); end != len(data)-2 {
		t.Errorf("the JPEG has a trailer of %d bytes", len(data)-2-end)
	}
}

// The boxes that a rendition may have: those that hold others, with the bytes
// that come before those, and the rest.
var (
	containers = map[string]int{"moov": 0, "trak": 0, "edts": 0, "mdia": 0, "minf": 0, "dinf": 0, "stbl": 0, "udta": 0, "ilst": 0, "meta": 4, "stsd": 8, "avc1": 78, "mp4a": 28}
	leaves     = strings.Fields("ftyp mdat mvhd tkhd elst mdhd hdlr vmhd smhd dref stts stss ctts stsc stsz stco co64 sgpd sbgp sdtp avcC colr pasp fiel btrt esds")
)

// checkBoxes fails unless an MP4 has only the boxes that playing takes, with its index first.
func checkBoxes(t *testing.T, data []byte) {
	t.Helper()
	var order []string
	var walk func([]byte)
	walk = func(data []byte) {
		for len(data) > 0 {
			size, kind := binary.BigEndian.Uint32(data), string(data[4:8])
			if skip, holds := containers[kind]; holds {
				walk(data[8+skip : size])
			} else if !slices.Contains(leaves, kind) && size > 8 {
				t.Errorf("the MP4 has a box %q of %d bytes", kind, size)
			}
			order, data = append(order, kind), data[size:]
		}
	}
	walk(data)
	if slices.Index(order, "moov") > slices.Index(order, "mdat") {
		t.Error("the MP4's index comes last")
	}
}

// checkTracks fails unless a rendition is plain H.264 and AAC, with nothing
// between its slices.
func checkTracks(t *testing.T, f file) {
	t.Helper()
	for _, track := range must(ffmpeg.Streams(t.Context(), f.File, f.Format)) {
		if track.Codec == "aac" && track.Profile == "LC" && track.Channels <= 2 {
			continue
		} else if track.Codec != "h264" || !strings.HasSuffix(track.Pixels, "420p") || ffmpeg.Space(track.Primaries, track.Transfer) != nil {
			t.Fatalf("the rendition has a track %+v", track)
		}
		stream := mediatest.FFmpeg(t, "stream.h264", "-i", f.Name(), "-map", fmt.Sprint("0:", track.Index), "-c", "copy")
		for _, unit := range bytes.Split(must(os.ReadFile(stream)), []byte{0, 0, 1})[1:] {
			if kind := unit[0] & 31; !slices.Contains([]byte{1, 5, 7, 8}, kind) {
				t.Fatalf("the video has a unit of type %d", kind)
			}
		}
	}
}
