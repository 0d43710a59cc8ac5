package hub_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// A slate is a clip that says which it is, and when in the moment each frame
// and sample was taken. From the top, its quarters are its hue, the second, and
// the part of the second.
type slate struct {
	hue             int // Cb
	offset, seconds float64
	size            string // as it is shown
	rate            int
	loudness        float64 // 0 for no sound track
	filter          string
	options         []string
}

const heardRate = 8000

// roar is what every microphone hears, from a minute before the moment.
var roar = func() []float64 {
	samples, random := make([]float64, 80*heardRate), rand.New(rand.NewPCG(1, 2))
	for i := 1; i < len(samples); i++ {
		samples[i] = 0.8*samples[i-1] + 0.05*random.NormFloat64()
	}
	return samples
}()

func roarAt(second float64) []float64 { return roar[int(math.Round((60+second)*heardRate)):] }

func (s slate) write(t *testing.T) string {
	args := []string{"-f", "lavfi", "-i", fmt.Sprintf("color=size=8x8:rate=%d,format=yuv444p,"+
		"geq=lum='if(lt(Y,2),128,if(lt(Y,4),40+16*floor(T+%[2]f+1e-4),40+160*mod(T+%[2]f+1e-4,1)))':cb='if(lt(Y,2),%d,128)':cr=128,scale=%s:flags=neighbor,setsar=1,%s",
		s.rate, s.offset, s.hue, s.size, cmp.Or(s.filter, "null"))}
	if s.loudness > 0 {
		raw := filepath.Join(t.TempDir(), "sound")
		samples, _ := binary.Append(nil, binary.LittleEndian, roarAt(s.offset)[:int(s.seconds*heardRate)])
		hubtest.Must(t, os.WriteFile(raw, samples, 0o600))
		args = append(args, "-f", "f64le", "-ar", fmt.Sprint(heardRate), "-i", raw, "-af", fmt.Sprint("volume=", s.loudness), "-aac_coder", "fast", "-b:a", "40k")
	}
	return mediatest.FFmpeg(t, "slate.mp4", slices.Concat(args, []string{
		"-t", fmt.Sprint(s.seconds), "-pix_fmt", "yuv420p", "-colorspace", "bt709", "-preset", "superfast", "-g", fmt.Sprint(2 * s.rate),
		"-metadata", "location=+40.45300-003.68800/", "-metadata", "title=Secret",
	}, s.options)...)
}

// frame is one of a rendered cut's, as planes of Y, Cb and Cr.
type frame []byte

const frameWidth, frameHeight = 320, 180

func (f frame) at(plane, x, y int) float64 { return float64(f[(plane*frameHeight+y)*frameWidth+x]) }
func (f frame) hue() float64               { return f.at(1, 160, 22) }
func (f frame) second() float64 {
	return math.Round((f.at(0, 160, 67)-40)/16) + (f.at(0, 160, 105)-40)/160
}

// credit returns how many pixels in the lower left are white.
func (f frame) credit() (white int) {
	for i := range 150 * 50 {
		if f.at(0, i%150, 125+i/150) > 205 {
			white++
		}
	}
	return white
}

// decode returns a file's frames and its sound.
func decode(t *testing.T, path string) (frames []frame, sound []float64) {
	soundPath := filepath.Join(t.TempDir(), "sound")
	pixels, err := os.ReadFile(mediatest.FFmpeg(t, "frames", "-i", path, "-f", "f64le", "-ac", "1", "-ar", fmt.Sprint(heardRate), soundPath,
		"-fps_mode", "passthrough", "-pix_fmt", "yuv444p", "-f", "rawvideo"))
	hubtest.Must(t, err)
	for f := range slices.Chunk(pixels, 3*frameWidth*frameHeight) {
		frames = append(frames, f)
	}
	raw, err := os.ReadFile(soundPath)
	hubtest.Must(t, err)
	sound = make([]float64, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, sound)
	hubtest.Must(t, err)
	return frames, sound
}

// checkSound checks that each tenth of a second is the roar of its instant, to within 2 ms, at an even level.
func checkSound(t *testing.T, sound []float64, from, to float64) {
	const window, slack = heardRate / 10, 2 * heardRate / 1000
	var gains []float64
	for at := from + 0.05; at < to-0.15; at += 0.1 {
		got, best, gain := sound[int(math.Round(at*heardRate)):][:window], 0.0, 0.0
		for lag := -slack; lag <= slack; lag++ {
			var both, heard, made float64
			for i, want := range roarAt(at + float64(lag)/heardRate)[:window] {
				both, heard, made = both+got[i]*want, heard+got[i]*got[i], made+want*want
			}
			if alike := both / math.Sqrt(heard*made); alike > best {
				best, gain = alike, math.Sqrt(heard/made)
			}
		}
		if gains = append(gains, gain); best < 0.9 {
			t.Errorf("at %.2f s the sound is not the moment's: it correlates by %.2f", at, best)
		}
	}
	// These microphones are in phase, as no real ones are, so a crossfade swells by 3 dB.
	if least, most := slices.Min(gains), slices.Max(gains); most > 1.6*least {
		t.Errorf("the level runs from %.2f to %.2f", least, most)
	}
}

func TestACutShowsAndSoundsAsItsShotsSay(t *testing.T) {
	t.Parallel()
	r := newCuttingRoom(t)
	r.moment.Name = "Goal"
	// A long clip at 1.6 Mbit/s, of which the cut uses the last three seconds.
	long := slate{hue: 64, offset: -37.4, seconds: 40.5, size: "320:180", rate: 15, loudness: 1,
		options: []string{"-b:v", "1600k", "-maxrate", "1600k", "-bufsize", "160k", "-x264-params", "filler=1"}}
	// One that lies on its side in the file, as a phone held upright writes it.
	upright := mediatest.FFmpeg(t, "upright.mp4", "-i", slate{hue: 96, offset: 1.28, seconds: 5, size: "90:160", rate: 25, loudness: 0.3, filter: "transpose=clock"}.write(t),
		"-c", "copy", "-metadata:s:v", "rotate=90")
	a := r.film("Ana", long.write(t), long.offset, strings.Repeat("9", 39)+"11")
	r.film("Bo'b: [x],%{pts}\\", upright, 1.28, "99911")
	r.film("Cleo", slate{hue: 192, offset: 3.5, seconds: 2.6, size: "160:120", rate: 60}.write(t), 3.5, "999")

	before, id := a.air.Up.Load(), r.make()
	r.expect(id, "ready A:0 B:2 C:4 ♪A:0 ♪B:2.63")
	sent := a.air.Up.Load() - before
	t.Logf("%d of the clip's %d bytes crossed the air", sent, a.Size)
	if sent > a.Size/4 || r.Get(a.Path()).Item().OnServer() {
		t.Error("more was fetched than the cut uses")
	}

	path := r.save(r.content(id))
	file := hubtest.ReadFile(t, path)
	data, _ := os.ReadFile(path)
	if file.Width != frameWidth || file.Height != frameHeight || file.Codec != "h264" || file.Exotic || file.Duration.Round(100*time.Millisecond) != 6*time.Second ||
		file.Place != nil || file.TimeSource != media.TimeModified || bytes.Contains(data, []byte("Secret")) || bytes.Index(data, []byte("moov")) > bytes.Index(data, []byte("mdat")) {
		t.Errorf("the file is %+v", file.Facts)
	}
	frames, sound := decode(t, path)
	if len(frames) != 6*30 {
		t.Fatalf("%d frames", len(frames))
	}
	for i, f := range frames {
		// A frame may be as old as the slowest clip's frames last.
		if hue, late := []float64{64, 96, 192}[i/60], float64(i)/30-f.second(); math.Abs(f.hue()-hue) > 6 || late < -0.035 || late > 0.075 || f.credit() == 0 {
			t.Errorf("frame %d has the hue %v, the time %.2f and %d pixels of credit; want the hue %v", i, f.hue(), f.second(), f.credit(), hue)
		}
	}
	// The upright clip is 100 pixels wide, between dim sides. The wide one has none.
	if f := frames[90]; f.at(0, 114, 10) < 120 || f.at(0, 206, 10) < 120 || f.at(0, 104, 10) > 90 || f.at(0, 216, 10) > 90 || frames[0].at(0, 2, 10) < 120 {
		t.Error("the pictures are not fitted")
	}
	if frames[0].credit() <= frames[179].credit() {
		t.Error("the opening shot does not name the moment")
	}
	checkSound(t, sound, 0, 6)
}

func TestALongShotHasNoSeamBetweenItsPieces(t *testing.T) {
	t.Parallel()
	r := newCuttingRoom(t)
	r.film("Ana", slate{hue: 64, offset: -0.25, seconds: 11.5, size: "36:64", rate: 24}.write(t), -0.25, strings.Repeat("9", 12))
	id := r.make()
	r.expect(id, "ready A:0")
	frames, _ := decode(t, r.save(r.content(id)))
	if len(frames) != 11*24 {
		t.Fatalf("%d frames", len(frames))
	}
	for i, f := range frames {
		if math.Abs(float64(i)/24-f.second()) > 0.03 {
			t.Errorf("frame %d has the time %.2f", i, f.second())
		}
	}
}

func TestACutKeepsTheColoursOfAnHDClipThatStatesNone(t *testing.T) {
	t.Parallel()
	r := newCuttingRoom(t)
	r.film("Ana", slate{hue: 64, seconds: 2, size: "720:720", rate: 5, options: []string{"-colorspace", "unknown"}}.write(t), 0, "99")
	id := r.make()
	r.expect(id, "ready A:0")
	frames, _ := decode(t, mediatest.FFmpeg(t, "first.mkv", "-i", r.save(r.content(id)), "-frames:v", "1", "-s", "320x180", "-c:v", "ffv1",
		"-c:a", "pcm_s16le"))
	if luma := frames[0].at(0, 160, 22); math.Abs(luma-128) > 2 {
		t.Errorf("a brightness of 128 became %v", luma)
	}
}

func TestACutTonesDownHDRAsARenditionDoes(t *testing.T) {
	t.Parallel()
	r := newCuttingRoom(t)
	clip := slate{hue: 100, seconds: 2, size: "320:180", rate: 10, loudness: 1, options: []string{
		"-pix_fmt", "yuv420p10le", "-color_primaries", "bt2020", "-color_trc", "arib-std-b67", "-colorspace", "bt2020nc",
	}}
	a, id := r.film("Ana", clip.write(t), 0, "55"), r.make()
	r.expect(id, "ready A:0 ♪A:0")
	var excerpt hubtest.Response
	hubtest.Eventually(t, "an excerpt is made", func() bool {
		excerpt = r.Get(r.path + "/excerpt?out=0.5&item=" + a.ID)
		return excerpt.Status != http.StatusServiceUnavailable
	})
	got, _ := decode(t, r.save(r.content(id)))
	want, _ := decode(t, r.save(excerpt))
	for plane := range 3 {
		if math.Abs(got[0].at(plane, 160, 22)-want[0].at(plane, 160, 22)) > 3 || math.Abs(got[0].at(0, 160, 22)-128) < 6 {
			t.Errorf("plane %d is %v, and %v in a rendition", plane, got[0].at(plane, 160, 22), want[0].at(plane, 160, 22))
		}
	}
}

// Each real clip that is long enough is a scene, so one file mixes their sizes, rates, turns and colours.
func TestACutOfRealClips(t *testing.T) {
	if os.Getenv("HYRAX_SOAK") == "" {
		t.Skip("set HYRAX_SOAK=1")
	}
	var clips []string
	for _, folder := range []string{"media", "awkward"} {
		for _, extension := range []string{"mp4", "mov", "webm", "3gp"} {
			found, _ := filepath.Glob(filepath.Join(mediatest.Corpus(t, folder), "*."+extension))
			clips = append(clips, slices.DeleteFunc(found, func(path string) bool {
				return strings.Contains(path, "half-written") || hubtest.ReadFile(t, path).Duration < 2*time.Second
			})...)
		}
	}
	for some := range slices.Chunk(clips, 6) {
		r := newCuttingRoom(t)
		r.moment.End = r.moment.Start.Add(2 * time.Second)
		var moments []media.Moment
		for i, path := range some {
			r.film(filepath.Base(path), path, 0, "55", func(f *hubtest.File) { f.Start = time.Now() })
			moments = append(moments, r.moment)
			moments[i].Angles = r.moment.Angles[i:]
		}
		id, err := r.hub.CutMoments(t.Context(), moments...)
		hubtest.Must(t, err)
		if cut := r.AwaitCut(r.event, string(id)); cut.State != "ready" || cut.Note != "" || len(cut.Shots) != len(some) {
			t.Fatalf("%q: %+v", some, cut)
		}
		path := r.save(r.content(string(id)))
		mediatest.FFmpeg(t, "decoded", "-xerror", "-i", path, "-f", "null")
		if file := hubtest.ReadFile(t, path); file.Duration.Round(100*time.Millisecond) != time.Duration(len(some))*2*time.Second || file.HDR || file.Place != nil {
			t.Errorf("%q: %+v", some, file.Facts)
		}
	}
}
