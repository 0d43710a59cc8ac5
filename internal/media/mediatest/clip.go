package mediatest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"hyraxtube/internal/media"
)

// Clip describes an H.264 and AAC test pattern in MP4. The zero Clip is two
// seconds long, with no time or place. Equal Clips give equal bytes.
type Clip struct {
	Name    string
	Start   time.Time
	Seconds float64
	Place   *media.Point
	LiveID  string
	// Padding adds this many bytes of noise, in a box that players pass over.
	Padding int64
}

// Write makes the clip in a temporary folder and returns its path.
func (c Clip) Write(t testing.TB) string {
	t.Helper()
	name := cmp.Or(c.Name, "clip.mp4")
	args := []string{
		"-f", "lavfi", "-i", "testsrc2=size=320x180:rate=15", "-f", "lavfi", "-i", "sine",
		"-t", fmt.Sprint(cmp.Or(c.Seconds, 2)), "-c:v", "libx264", "-preset", "ultrafast", "-g", "15",
		"-pix_fmt", "yuv420p", "-c:a", "aac", "-metadata", "title=" + name, "-f", "mp4",
	}
	if !c.Start.IsZero() {
		args = append(args, "-metadata", "creation_time="+c.Start.UTC().Format(time.RFC3339))
	}
	if c.Place != nil {
		args = append(args, "-metadata", fmt.Sprintf("location=%+09.5f%+010.5f/", c.Place.Lat, c.Place.Lon))
	}
	if c.LiveID != "" {
		args = append(args, "-movflags", "use_metadata_tags", "-metadata", "com.apple.quicktime.content.identifier="+c.LiveID)
	}
	path := FFmpeg(t, name, args...)
	if c.Padding > 0 {
		if err := pad(path, c.Padding); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func pad(path string, n int64) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Write(append(binary.BigEndian.AppendUint32(nil, uint32(n+8)), "free"...)); err != nil {
		return err
	}
	_, err = io.CopyN(f, rand.NewChaCha8([32]byte{}), n)
	return err
}
