// Package footage films an imaginary football match. Takes of one Play show the
// same players and carry the same sound, each from its own seat, and a take's
// sensor log holds the very shake that moves its picture. Equal inputs give
// equal footage.
package footage

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"image/jpeg"
	"io"
	"os"
	"os/exec"
	"time"
)

const frameRate = 24

// Take is one phone's recording of part of a play.
type Take struct {
	Camera
	Play *Play
	// From and To count whole seconds into the play, since an MP4 states its
	// start no more finely. They are equal for a photo.
	From, To int
}

// IsPhoto reports whether the take is a single picture.
func (t Take) IsPhoto() bool { return t.From == t.To }

// Start returns when the take began, by its camera's clock.
func (t Take) Start() time.Time { return t.Play.Start.Add(time.Duration(t.From)*time.Second + t.Ahead) }

// Name returns the name that a Pixel would give the file, which states the time in UTC.
func (t Take) Name() string {
	name := t.Start().UTC().Format("PXL_20060102_150405") + "000"
	if t.IsPhoto() {
		return name + ".jpg"
	}
	return name + ".mp4"
}

// Write saves the take at path: a photo as a JPEG without tags, a clip as an
// MP4 that states its time and place.
func (t Take) Write(ctx context.Context, path string) error {
	if !t.IsPhoto() {
		return t.writeClip(ctx, path)
	}
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, t.shoot(1600, 1200).frame(0), &jpeg.Options{Quality: 88}); err != nil {
		return err
	}
	return os.WriteFile(path, photo.Bytes(), 0o600)
}

func (t Take) writeClip(ctx context.Context, path string) error {
	sound, err := binary.Append(nil, binary.LittleEndian, t.sound())
	if err != nil {
		return err
	}
	soundPath := path + ".pcm"
	if err := os.WriteFile(soundPath, sound, 0o600); err != nil {
		return err
	}
	defer os.Remove(soundPath)

	film := t.shoot(768, 432)
	lat, lon := t.Seat.Place()
	cmd := exec.CommandContext(ctx, "ffmpeg", "-v", "error",
		"-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", film.size.X, film.size.Y), "-r", fmt.Sprint(frameRate), "-i", "-",
		"-f", "f32le", "-ar", fmt.Sprint(sampleRate), "-i", "file:"+soundPath,
		"-c:v", "libx264", "-preset", "ultrafast", "-crf", "28", "-g", fmt.Sprint(2*frameRate), "-threads", "1",
		"-sws_flags", "fast_bilinear", "-pix_fmt", "yuv420p", "-colorspace", "smpte170m", "-c:a", "aac", "-aac_coder", "fast",
		"-metadata", "creation_time="+t.Start().UTC().Format(time.RFC3339),
		"-metadata", fmt.Sprintf("location=%+09.5f%+010.5f/", lat, lon),
		"-f", "mp4", "file:"+path)
	cmd.Stdin = &frames{film: film}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("ffmpeg: %w: %s", err, bytes.TrimSpace(out))
	}
	return nil
}

// frames reads as a film's raw pixels, drawing each frame when it is reached.
type frames struct {
	film   *film
	next   int
	unread []byte
}

func (f *frames) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		if f.next == len(f.film.corners) {
			return 0, io.EOF
		}
		f.unread = f.film.frame(f.next).Pix
		f.next++
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}
