package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/demo/footage"
	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/preview"
)

// matchClips returns a goal of the demo's from six seats.
func matchClips(b *testing.B) (paths []string) {
	play := footage.NewPlay(3, kickOff, footage.Goal, footage.Reds)
	for i, shake := range []float64{0.1, 0.2, 0.3, 0.5, 0.8, 1.3} {
		seat := footage.Seat{Stand: []footage.Stand{footage.North, footage.South, footage.East}[i%3], Row: 'F' + rune(i), Along: float64(10*i - 25)}
		take := footage.Take{Camera: footage.Camera{Seat: seat, Portrait: i%3 == 2, Span: 36, Shake: shake}, Play: play, From: i % 2, To: footage.Seconds}
		paths = append(paths, filepath.Join(b.TempDir(), take.Name()))
		hubtest.Must(b, take.Write(b.Context(), paths[i]))
	}
	return paths
}

// jostledClips returns 24 seconds of 720p from six guests, whose shake comes and goes, each in their own time.
func jostledClips(b *testing.B) (paths []string) {
	random := rand.New(rand.NewPCG(5, 8))
	view := mediatest.FFmpeg(b, "view.png", "-f", "lavfi", "-i", "color=gray:size=96x54,noise=alls=100,scale=1536:864", "-frames:v", "1")
	for range 6 {
		shake := fmt.Sprintf("%.1f*exp(1.6*sin(t*%.2f+%.2f))", 1+3*random.Float64(), 0.4+0.6*random.Float64(), 2*math.Pi*random.Float64())
		paths = append(paths, mediatest.FFmpeg(b, "jostled.mp4",
			"-f", "lavfi", "-i", fmt.Sprintf("movie=%s,format=yuv420p,loop=-1:1,setpts=N/30/TB,fps=30,crop=1280:720:128+%s*sin(17*t):72+%[2]s*sin(23*t):exact=1", view, shake),
			"-f", "lavfi", "-i", "anoisesrc=seed=1:color=pink,volume='0.1+random(0)*random(0)':eval=frame",
			"-t", "24", "-preset", "ultrafast", "-g", "30", "-metadata", "creation_time="+kickOff.Format(time.RFC3339)))
	}
	return paths
}

// How the plain command encodes: as ffmpeg does unasked, as a rendition is, and as a cut is.
const byDefault, asRendition, asCut = "-preset medium -crf 23", "-preset veryfast -crf 22", "-preset superfast -crf 23"

// plainCut renders an edit with one ffmpeg command, with black sides and no credits or fades.
func plainCut(b *testing.B, like media.Facts, encoding string, rate, threads int, files map[string]string, shots, sound []hubtest.Shot) string {
	var args []string
	var graph, pictures, sounds strings.Builder
	for i, s := range slices.Concat(shots, sound) {
		args = append(args, "-threads", fmt.Sprint(threads), "-ss", fmt.Sprint(s.In), "-to", fmt.Sprint(s.Out), "-i", files[s.Item])
		if i >= len(shots) {
			fmt.Fprintf(&sounds, "[%d:a]", i)
			continue
		}
		fmt.Fprintf(&graph, "[%d:v]fps=%d,scale=%d:%d:force_original_aspect_ratio=decrease,pad=%[3]d:%[4]d:-1:-1,setsar=1[v%[1]d];", i, rate, like.Width, like.Height)
		fmt.Fprintf(&pictures, "[v%d]", i)
	}
	fmt.Fprintf(&graph, "%sconcat=n=%d;%sconcat=n=%d:v=0:a=1", &pictures, len(shots), &sounds, len(sound))
	return mediatest.FFmpeg(b, "plain.mp4", append(args, strings.Fields(fmt.Sprintf("-filter_complex_threads %d -threads %[1]d -filter_complex %s "+
		"%s -maxrate 8M -bufsize 16M -g %d -ar 48000 -ac 2 -aac_coder fast -b:a 160k -movflags +faststart", threads, &graph, encoding, 2*rate))...)...)
}

// seenSteadiness returns the mean over a cut's seconds of the steadiness that is
// measured from its frames. It goes shot by shot, or each change would count as a jolt.
func seenSteadiness(b *testing.B, path string, shots []hubtest.Shot) float64 {
	var curve []byte
	for _, s := range shots {
		shot := mediatest.FFmpeg(b, "shot.mp4", "-ss", fmt.Sprint(s.At), "-i", path, "-t", fmt.Sprint(math.Round(s.Out-s.In)), "-an", "-preset", "ultrafast", "-crf", "12")
		file, err := media.OpenFile(shot)
		hubtest.Must(b, err)
		rating, err := preview.Rate(b.Context(), file, hubtest.ReadFile(b, shot).Facts)
		hubtest.Must(b, errors.Join(err, file.Close()))
		curve = append(curve, rating.Curve...)
	}
	return meanOf(curve)
}

func meanOf(curve []byte) float64 {
	var sum, n float64
	for _, quality := range curve {
		if quality != media.Unmeasured {
			sum, n = sum+float64(quality), n+1
		}
	}
	return sum / n
}

// One click on a moment's uploaded clips, until the MP4 is downloaded, beside
// one ffmpeg command for the same edit. All three steadinesses are measured
// from frames: the cut's, the best clip's, and the mean and the best of five
// cuts at the same instants to angles picked at random.
func BenchmarkCut(b *testing.B) {
	for _, c := range []struct {
		name  string
		rate  int
		clips func(*testing.B) []string
	}{{"match", 24, matchClips}, {"jostled", 30, jostledClips}} {
		b.Run(c.name, func(b *testing.B) {
			hub, files, figures := programs.StartHub(b, b.TempDir(), "--summarize-every", "1s"), map[string]string{}, map[string]float64{}
			event := hub.CreateEvent(hubtest.Fields{"start": kickOff.Add(-time.Hour)})
			for i, path := range c.clips(b) {
				it := hub.Join(event, fmt.Sprint("Guest ", i)).Upload(event, "file", path).Expect(http.StatusCreated).Item()
				files[it.ID] = path
				var curve []byte // which the hub measures from the frames, since there is no log
				for _, quality := range hub.Await(it, "rated", hubtest.Item.Rated).Curve {
					if quality != nil {
						curve = append(curve, byte(*quality))
					}
				}
				figures["steadiness-best-angle"] = max(figures["steadiness-best-angle"], meanOf(curve))
			}
			for id := range files {
				hubtest.Eventually(b, "the clips are aligned", func() bool {
					return strings.Count(string(hub.Get("/api/v1/items/"+id+"/angles").Body), `"aligned":true`) >= len(files)-1
				})
			}
			for id := range files {
				hubtest.Eventually(b, "the hub has no more maps to run", func() bool {
					return strings.Contains(string(hub.Get("/api/v1/items/"+id+"/similar").Body), `"note":null`)
				})
			}
			var cut hubtest.Cut
			path := filepath.Join(b.TempDir(), "cut.mp4")
			finish := func(answer hubtest.Response) {
				answer.Decode(&cut)
				// Asking costs the hub time too, so it is done only as often as keeps the figure within 2%.
				for began := time.Now(); cut.State == "making"; cut = hub.Cut(event, cut.ID) {
					time.Sleep(max(time.Since(began)/50, 10*time.Millisecond))
				}
				hubtest.Must(b, os.WriteFile(path, hub.Get(event.Cuts()+"/"+cut.ID+"/content").Expect(http.StatusOK).Body, 0o600))
			}
			before := hub.CPUSeconds()
			figures["s-cut"] = seconds(func() { finish(hub.Send(http.MethodPost, event.Cuts(), hubtest.Fields{}).Expect(http.StatusCreated)) })
			figures["cpu-s-cut"] = hub.CPUSeconds() - before
			figures["steadiness-cut"], figures["s-long"], figures["shots"] = seenSteadiness(b, path, cut.Shots), cut.Duration, float64(len(cut.Shots))

			like := hubtest.ReadFile(b, path).Facts
			threads := min(max((runtime.NumCPU()-2)/2, 1), 8) // what the hub allows one encode
			for name, encoding := range map[string]string{"default": byDefault, "veryfast": asRendition, "same-settings": asCut} {
				before := cpuUsed(b)
				figures["s-ffmpeg-"+name] = seconds(func() { plainCut(b, like, encoding, c.rate, threads, files, cut.Shots, cut.Sound) })
				figures["cpu-s-ffmpeg-"+name] = cpuUsed(b) - before
			}
			figures["s-ffmpeg-veryfast-all-cores"] = seconds(func() { plainCut(b, like, asRendition, c.rate, 0, files, cut.Shots, cut.Sound) })
			const draws = 5
			random, shuffled := rand.New(rand.NewPCG(1, 1)), slices.Clone(cut.Shots)
			for range draws {
				for i, s := range cut.Shots {
					shuffled[i] = append(s.Others, s)[random.IntN(len(s.Others)+1)]
				}
				seen := seenSteadiness(b, plainCut(b, like, asCut, c.rate, 0, files, shuffled, cut.Sound), shuffled)
				figures["steadiness-random-mean"] += seen / draws
				figures["steadiness-random-best"] = max(figures["steadiness-random-best"], seen)
			}

			at := slices.IndexFunc(cut.Shots, func(s hubtest.Shot) bool { return len(s.Others) > 0 })
			figures["s-swap"] = seconds(func() {
				swap := hubtest.Fields{"item": cut.Shots[at].Others[0].Item}
				finish(hub.Send(http.MethodPut, fmt.Sprint(event.Cuts(), "/", cut.ID, "/shots/", at), swap).Expect(http.StatusOK))
			})
			report(b, figures)
		})
	}
}
