package hadoop_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// newGround is a stadium whose phones are DataNodes. Only 127.0.0.1 is in its network.
func newGround(t *testing.T, options ...hadooptest.Option) *stadium {
	s := &stadium{t: t, cluster: hadooptest.Shared(t, options...), data: t.TempDir()}
	s.rack = s.cluster.URL()
	s.cluster.Setenv(t)
	s.openGround("127.0.0.1:0")
	s.event = s.hub.CreateEvent(nil)
	s.guest = s.hub.Join(s.event, "North stand")
	return s
}

func (s *stadium) openGround(listen string) {
	s.hub = programs.StartHub(s.t, s.data, "--listen", listen, "--rack", s.rack, "--datanode-ip", hadooptest.PhoneIP, "--venue-net", "127.0.0.1/32")
}

func (s *stadium) path(f footage) string { return rootOf(s.t, s.rack) + "/" + s.key(f) }

func TestTheWholeSystem(t *testing.T) {
	s := newGround(t, hadooptest.YARN)
	start := time.Now().Add(-10 * time.Minute).Truncate(time.Minute)
	words := map[string]int{} // of the text that the logs should come to
	var clips []footage
	var agents []*programs.Process
	var phones []*programs.Phone
	for i, shake := range []float64{0.1, 3} {
		phone, name := programs.NewPhone(t), fmt.Sprint("clip", i, ".mp4")
		log := mediatest.Log(t, start, slices.Repeat([]float64{shake}, 70)...)
		countReadings(t, log, words)
		phone.Record(log)
		original, err := os.ReadFile(phone.Shoot(mediatest.Clip{Name: name, Start: start.Add(5 * time.Second)}.Write(t)))
		hubtest.Must(t, err)
		phones, agents = append(phones, phone), append(agents, phone.Join(s.event, "--share-sensors"))
		clips = append(clips, footage{s.guest.Find(s.event, name), original})
	}

	for _, f := range clips {
		awaitReplicas(t, s.cluster, s.path(f), 1, 0)
		s.guest.Await(f.Item, "rated by its accelerometer", func(it hubtest.Item) bool { return it.QualitySource == "accelerometer" })
		hubtest.Eventually(t, "its rating is in HDFS", func() bool { return s.indexed(f) })
	}
	if names := s.guest.Search(s.event, "min_quality=60").Names(); names != "clip0.mp4" {
		t.Errorf("a search for steady clips finds %q", names)
	}
	logs := rootOf(t, s.rack) + "/event=" + s.event.ID + "/sensors/text"
	client := clientOf(t, s.cluster)
	awaitLogs := func(n int) {
		hubtest.Eventually(t, fmt.Sprint(n, " phones' logs are listed"), func() bool {
			files, _ := client.ReadDir(logs)
			owners := map[string]bool{}
			for _, f := range files {
				owners[f.Name()[:16]] = true
			}
			return len(owners) == n
		})
	}
	awaitLogs(2)
	if topology := s.cluster.HDFS(t, "dfsadmin", "-printTopology"); !regexp.MustCompile(`/phone-rack\n( +127\.0\.0\.2:.*\n){2}`).MatchString(topology) {
		t.Errorf("the topology is\n%s", topology)
	}
	fsck := s.cluster.HDFS(t, "fsck", rootOf(t, s.rack), "-files", "-blocks", "-racks")
	if onPhone := regexp.MustCompile(`\.(mp4|tsv) .*\n0\. .*\[/phone-rack/[^,]*\]`); len(onPhone.FindAllString(fsck, -1)) < 4 {
		t.Errorf("fsck says\n%s", fsck)
	}

	direct := s.guest.Get(clips[0].Content()).Expect(http.StatusTemporaryRedirect).Header.Get("Location")
	if !bytes.Equal(s.guest.Get(direct).Body, clips[0].original) {
		t.Error("the phone gave a viewer in the venue other bytes")
	}
	if status, got := fromOutside(t, s.guest, clips[1].Content()); status != http.StatusOK || !bytes.Equal(got, clips[1].original) {
		t.Errorf("a viewer outside got %d, and %d of %d bytes", status, len(got), len(clips[1].original))
	}

	job := func(t *testing.T, name string, args ...string) string {
		out := rootOf(t, s.rack) + "-" + name
		if said, err := s.cluster.Command(append([]string{"mapred", "examples", name, logs, out}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		result, err := client.ReadFile(out + "/part-r-00000")
		hubtest.Must(t, err)
		return string(result)
	}
	t.Run("wordcount", func(t *testing.T) {
		var want strings.Builder
		for _, word := range slices.Sorted(maps.Keys(words)) {
			fmt.Fprintf(&want, "%s\t%d\n", word, words[word])
		}
		if got := job(t, "wordcount"); got != want.String() {
			t.Errorf("YARN counted\n%.500s\nand the logs have\n%.500s", got, &want)
		}
	})
	t.Run("grep", func(t *testing.T) {
		soak(t)
		if got, want := job(t, "grep", `9\.8100`), fmt.Sprintf("%d\t9.8100\n", words["9.8100"]); got != want {
			t.Errorf("YARN found %q, and the logs have %q", got, want)
		}
	})

	agents[0].Stop(syscall.SIGKILL)
	phones[0].Join(s.event, "--share-sensors=false")
	awaitLogs(1)
}

// countReadings adds the words that a plain log is, as Hadoop is to see it.
func countReadings(t *testing.T, log string, words map[string]int) {
	text, err := os.ReadFile(log)
	hubtest.Must(t, err)
	for _, line := range strings.Fields(string(text))[1:] {
		words["accelerometer"]++
		for i, cell := range strings.Split(line, ",") {
			value, err := strconv.ParseFloat(cell, 64)
			hubtest.Must(t, err)
			word := strconv.FormatFloat(value, 'f', []int{6, 4, 4, 4}[i], 64)
			words[strings.Replace(word, "-0.0000", "0.0000", 1)]++
		}
	}
}

// fromOutside makes a request from an address that is not in the venue's network.
func fromOutside(t *testing.T, c hubtest.Client, path string) (status int, body []byte) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, c.Hub+path, nil)
	hubtest.Must(t, err)
	req.Header.Set("Authorization", "Bearer "+c.Token)
	outside := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 9)}}
	resp, err := (&http.Transport{DialContext: outside.DialContext, DisableKeepAlives: true}).RoundTrip(req)
	hubtest.Must(t, err)
	defer resp.Body.Close()
	body, err = io.ReadAll(resp.Body)
	hubtest.Must(t, err)
	return resp.StatusCode, body
}
