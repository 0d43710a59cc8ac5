package bench

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"os/user"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/storage"
)

const rangeSize = 1 << 20

// asSuperuser is the query that names the user who started the cluster and the hub.
func asSuperuser(b *testing.B) string {
	me, err := user.Current()
	hubtest.Must(b, err)
	return "?user.name=" + url.QueryEscape(me.Username)
}

// hdfsClip is an original in HDFS, and its address by each route.
type hdfsClip struct {
	content      []byte
	hub, webHDFS string
}

// A route makes the request for a range of a clip.
type route func(clip hdfsClip, from int) (url string, header http.Header)

func viaWebHDFS(clip hdfsClip, from int) (string, http.Header) {
	return fmt.Sprintf("%s&op=OPEN&offset=%d&length=%d", clip.webHDFS, from, rangeSize), http.Header{}
}

func viaHub(guest hubtest.Client) route {
	return func(clip hdfsClip, from int) (string, http.Header) {
		return clip.hub, http.Header{
			"Authorization": {"Bearer " + guest.Token},
			"Range":         {fmt.Sprintf("bytes=%d-%d", from, from+rangeSize-1)},
		}
	}
}

// viewers fetch random ranges for a while, check every byte, and return how
// many they got in a second. They keep connections alive and follow redirects.
func viewers(b *testing.B, n int, clips []hdfsClip, via route, d time.Duration) float64 {
	client := http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: n}}
	defer client.CloseIdleConnections()
	view := func(got []byte) error {
		clip := clips[rand.N(len(clips))]
		from := rand.N(len(clip.content) - rangeSize)
		target, header := via(clip, from)
		req, err := http.NewRequestWithContext(b.Context(), http.MethodGet, target, nil)
		if err != nil {
			return err
		}
		req.Header = header
		resp, err := client.Do(req)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if n, _ := io.ReadFull(resp.Body, got); !bytes.Equal(got[:n], clip.content[from:from+rangeSize]) {
			return fmt.Errorf("%s: %s, with %d bytes that are not the range: %.200q", target, resp.Status, n, got[:n])
		}
		return nil
	}
	var ranges atomic.Int64
	took := seconds(func() {
		var all sync.WaitGroup
		for end, i := time.Now().Add(d), 0; i < n; i++ {
			all.Go(func() {
				// The spare byte reaches the end of the body, which frees the connection.
				for got := make([]byte, rangeSize+1); time.Now().Before(end); ranges.Add(1) {
					if err := view(got); err != nil {
						b.Error(err)
						return
					}
				}
			})
		}
		all.Wait()
	})
	return float64(ranges.Load()) / took
}

// uploadToHDFS uploads clips, and returns once HDFS has them.
func uploadToHDFS(b *testing.B, guest hubtest.Client, event hubtest.Event, webRoot string, n int) []hdfsClip {
	clips := make([]hdfsClip, n)
	for i := range clips {
		path := mediatest.Clip{Name: fmt.Sprint(i, ".mp4"), Padding: 30 << 20}.Write(b)
		content, err := os.ReadFile(path)
		hubtest.Must(b, err)
		uploaded := guest.Upload(event, "file", path).Expect(201).Item()
		var it media.Item
		it.ID, it.Event, it.Kind, it.Format = media.ItemID(uploaded.ID), media.EventID(event.ID), media.Video, media.MP4
		clips[i] = hdfsClip{content, guest.Hub + uploaded.Content(), webRoot + "/" + storage.OriginalKey(it) + asSuperuser(b)}
		hubtest.Eventually(b, "the clip is in HDFS", func() bool {
			return guest.Get(clips[i].webHDFS+"&op=GETFILESTATUS").Status == 200
		})
	}
	return clips
}

// Random 1 MB ranges of eight clips in HDFS, through a hub with no cache and
// through WebHDFS, in turns. Then the hub's memory as its viewers multiply.
func BenchmarkHDFSRanges(b *testing.B) {
	cluster := hadooptest.Shared(b)
	rack, err := url.Parse(cluster.URL())
	hubtest.Must(b, err)
	hub := programs.StartHub(b, b.TempDir(), "--summarize-every", "1h", "--rack", rack.String(), "--rack-cache", "0")
	event := hub.CreateEvent(nil)
	guest := hub.Join(event, "North stand")
	clips := uploadToHDFS(b, guest, event, cluster.WebHDFS()+rack.Path, 8)

	// A JVM is slow until it has compiled what it runs most.
	viewers(b, 4, clips, viaWebHDFS, time.Minute)
	viewers(b, 4, clips, viaHub(guest), 5*time.Second)
	for _, n := range []int{1, 16} {
		b.Run(fmt.Sprint(n, "-clients"), func(b *testing.B) {
			var ours, theirs []float64
			for range 5 {
				ours = append(ours, viewers(b, n, clips, viaHub(guest), 2*time.Second))
				theirs = append(theirs, viewers(b, n, clips, viaWebHDFS, 2*time.Second))
			}
			report(b, map[string]float64{
				"hub-ranges/s": median(ours), "WebHDFS-ranges/s": median(theirs), "times": median(ours) / median(theirs),
			})
		})
	}
	for _, n := range []int{10, 50, 200} {
		b.Run(fmt.Sprint(n, "-viewers"), func(b *testing.B) {
			// Memory that is flat reads the same after each round.
			figures := map[string]float64{}
			for round := 1; round <= 3; round++ {
				figures["hub-ranges/s"] = viewers(b, n, clips, viaHub(guest), 3*time.Second)
				figures[fmt.Sprint("hub-MB-round-", round)] = hub.Megabytes("VmRSS")
			}
			figures["hub-peak-MB"] = hub.Megabytes("VmHWM")
			report(b, figures)
		})
	}
}
