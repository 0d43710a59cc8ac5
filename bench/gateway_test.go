package bench

import (
	"encoding/binary"
	"fmt"
	"io"
	"net/url"
	"os/user"
	"syscall"
	"testing"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// The gateway's share of a hub's memory is the difference between two hubs with
// the same phones, of which one has no gateway. Both collect their garbage
// often, or it would drown the difference. The target is under 200 KB a phone.
func BenchmarkGatewayPhones(b *testing.B) {
	const clipsEach, steadyFor = 10, 30 * time.Second // twice what the cluster takes to call a node dead
	cluster := hadooptest.Shared(b)
	for _, phones := range []int{500, 2000} {
		b.Run(fmt.Sprint(phones), func(b *testing.B) {
			figures := map[string]float64{}
			megabytes := func(gateway bool) float64 {
				rack := cluster.URL()
				flags := []string{"--rack", rack, "--summarize-every", "2s"}
				if gateway {
					flags = append(flags, "--datanode-ip", hadooptest.PhoneIP)
				}
				hub := programs.StartHubWith(b, []string{"GOGC=25"}, b.TempDir(), flags...)
				event, began := hub.CreateEvent(nil), time.Now()
				for i := range phones {
					defer holding(b, i, clipsEach).Connect(event).HangUp()
				}
				awaitCount(b, "items", phones*clipsEach, func() int { return hub.Search(event, "limit=1&histogram=false").Total })
				if gateway {
					client := hdfsClient(b, cluster)
					awaitCount(b, "files", phones*clipsEach, func() int {
						videos, err := client.GetContentSummary(eventFolder(b, rack, event) + "/videos")
						if err != nil {
							return 0
						}
						return videos.FileCount()
					})
					figures["s-to-show-all"], figures["fewest-live"] = time.Since(began).Seconds(), float64(phones)
				}
				for end, tick := time.Now().Add(steadyFor), time.Tick(3*time.Second); (<-tick).Before(end); {
					if gateway {
						figures["fewest-live"] = min(figures["fewest-live"], float64(len(cluster.Phones())))
					}
				}
				defer hub.Stop(syscall.SIGTERM)
				return hub.Megabytes("VmRSS")
			}
			without, with := megabytes(false), megabytes(true)
			figures["hub-MB"], figures["gateway-KB/phone"] = with, (with-without)*1000/float64(phones)
			report(b, figures)
		})
	}
}

// holding returns a phone that claims some clips of three blocks each.
func holding(b *testing.B, number, clips int) *hubtest.Phone {
	phone := hubtest.NewPhone(b)
	for i := range clips {
		f := &hubtest.File{}
		f.Name, f.Size, f.Kind, f.Format, f.Duration = fmt.Sprint(i, ".mp4"), 20e6, media.Video, media.MP4, 10*time.Second
		f.Start = kickOff.Add(time.Duration(number*clips+i) * time.Minute) // apart, so that no moment asks for copies
		binary.BigEndian.PutUint64(f.Digest[:], uint64(number*clips+i+1))
		phone.Publish(f)
	}
	return phone
}

// awaitCount waits for as long as a count keeps rising.
func awaitCount(b *testing.B, what string, want int, count func() int) {
	for got, tick := 0, time.Tick(250*time.Millisecond); got < want; {
		was := got
		hubtest.Eventually(b, fmt.Sprint("there are more than ", was, " ", what), func() bool {
			<-tick
			got = count()
			return got > was
		})
	}
}

func hdfsClient(b *testing.B, cluster *hadooptest.Cluster) *hdfs.Client {
	me, err := user.Current()
	hubtest.Must(b, err)
	client, err := hdfs.NewClient(hdfs.ClientOptions{Addresses: []string{cluster.Address()}, User: me.Username})
	hubtest.Must(b, err)
	b.Cleanup(func() { _ = client.Close() })
	return client
}

func eventFolder(b *testing.B, rack string, e hubtest.Event) string {
	u, err := url.Parse(rack)
	hubtest.Must(b, err)
	return u.Path + "/event=" + e.ID
}

// Each read is of a clip that the hub has not seen, from a real agent, by the two
// routes in turn. The target is a ratio of at least 0.7.
func BenchmarkGatewayRead(b *testing.B) {
	const rounds = 5
	cluster := hadooptest.Shared(b)
	for _, megabytes := range []int64{5, 200} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			rack, phone, client := cluster.URL(), programs.NewPhone(b), hdfsClient(b, cluster)
			hub := programs.StartHub(b, b.TempDir(), "--rack", rack, "--datanode-ip", hadooptest.PhoneIP, "--summarize-every", "1h")
			event := hub.CreateEvent(nil)
			guest := hub.Join(event, "North stand")
			phone.Join(event)
			shoot := func(name string) (hubtest.Item, string) {
				phone.Shoot(mediatest.Clip{Name: name, Padding: megabytes * 1e6}.Write(b))
				it := guest.Find(event, name)
				path := eventFolder(b, rack, event) + "/videos/" + it.ID[:2] + "/" + it.ID + ".mp4"
				hubtest.Eventually(b, "Hadoop has "+name, func() bool { _, err := client.Stat(path); return err == nil })
				return it, path
			}
			var passthrough, hadoop []float64
			for i := range rounds {
				viewed, _ := shoot(fmt.Sprint("viewed", i, ".mp4"))
				passthrough = append(passthrough, seconds(func() { drain(guest, viewed.Content()+"?via=hub", viewed.Size) }))
				// Filming comes between, since the background yields for a moment after a viewer.
				read, path := shoot(fmt.Sprint("read", i, ".mp4"))
				hadoop = append(hadoop, seconds(func() {
					f, err := client.Open(path)
					hubtest.Must(b, err)
					defer f.Close()
					if n, err := io.Copy(io.Discard, f); n != read.Size || err != nil {
						b.Errorf("%d bytes of %d, %v", n, read.Size, err)
					}
				}))
			}
			size := float64(megabytes)
			report(b, map[string]float64{
				"passthrough-MB/s": size / median(passthrough), "hadoop-MB/s": size / median(hadoop), "hadoop/passthrough": median(passthrough) / median(hadoop),
			})
		})
	}
}
