package hadoop_test

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/user"
	"slices"
	"testing"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/storage"
)

// terrace is a hub in this process whose phones are DataNodes, and a client of
// HDFS that knows nothing of it.
type terrace struct {
	*testing.T
	cluster   *hadooptest.Cluster
	config    hub.Config
	root      string
	organiser hubtest.Client
	stop      func()
	event     hubtest.Event
	hdfs      *hdfs.Client
}

func newTerrace(t *testing.T, config hub.Config) *terrace {
	s := &terrace{T: t, cluster: hadooptest.Shared(t), config: config}
	s.cluster.Setenv(t)
	s.config.Data, s.config.Rack, s.config.SummarizeEvery = t.TempDir(), s.cluster.URL(), cmp.Or(config.SummarizeEvery, time.Second)
	s.config.Gateway.IP, s.config.Gateway.Grace = netip.MustParseAddr(hadooptest.PhoneIP), time.Second
	s.root, s.hdfs = rootOf(t, s.config.Rack), clientOf(t, s.cluster)
	s.organiser, s.stop = hubtest.Start(t, s.config)
	s.event = s.organiser.CreateEvent(nil)
	return s
}

func rootOf(t *testing.T, rack string) string {
	u, err := url.Parse(rack)
	hubtest.Must(t, err)
	return u.Path
}

func clientOf(t *testing.T, c *hadooptest.Cluster) *hdfs.Client {
	me, err := user.Current()
	hubtest.Must(t, err)
	client, err := hdfs.NewClient(hdfs.ClientOptions{Addresses: []string{c.Address()}, User: me.Username})
	hubtest.Must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// held is an item on a phone, and its path in HDFS.
type held struct {
	footage
	file *hubtest.File
	path string
}

func pathOf(root string, e hubtest.Event, it hubtest.Item) string {
	return root + "/" + storage.OriginalKey(media.Item{
		ID: media.ItemID(it.ID), Audience: media.Audience{Event: media.EventID(e.ID)},
		Original: media.Original{Facts: media.Facts{Kind: media.Video, Format: media.MP4}},
	})
}

// phoneOf connects a new phone of a guest's.
func (s *terrace) phoneOf(owner hubtest.Client) *hubtest.Phone {
	var link struct{ URL string }
	owner.Send(http.MethodPost, "/api/v1/events/"+s.event.ID+"/me/links", nil).Expect(http.StatusCreated).Decode(&link)
	return hubtest.NewPhone(s).Connect(hubtest.Event{JoinURL: link.URL})
}

// publish has a phone that is connected publish a clip.
func (s *terrace) publish(phone *hubtest.Phone, name string, padding int64) held {
	s.Helper()
	file := hubtest.ReadFile(s, mediatest.Clip{Name: name, Seconds: 0.2, Padding: padding}.Write(s))
	original, err := os.ReadFile(file.Path)
	hubtest.Must(s, err)
	phone.Publish(file)
	it := s.organiser.Find(s.event, name)
	return held{footage{it, original}, file, pathOf(s.root, s.event, it)}
}

// show is publish, and waits for the file in HDFS.
func (s *terrace) show(phone *hubtest.Phone, name string, padding int64) held {
	s.Helper()
	h := s.publish(phone, name, padding)
	s.awaitReplicas(h.path, 1, 0)
	return h
}

func (s *terrace) awaitReplicas(path string, phones, servers int) {
	s.Helper()
	awaitReplicas(s, s.cluster, path, phones, servers)
}

func awaitReplicas(t testing.TB, c *hadooptest.Cluster, path string, phones, servers int) {
	t.Helper()
	want := []hadooptest.Replicas{{Phones: phones, Servers: servers}}
	hubtest.Eventually(t, fmt.Sprintf("each block of %s has the replicas %+v", path, want[0]), func() bool {
		return slices.Equal(slices.Compact(c.Replicas(path)), want)
	})
}

func (s *terrace) exists(path string) bool {
	_, err := s.hdfs.Stat(path)
	if !errors.Is(err, fs.ErrNotExist) {
		hubtest.Must(s, err)
	}
	return err == nil
}

func (s *terrace) awaitWithdrawn(path string) {
	s.Helper()
	hubtest.Eventually(s, path+" is withdrawn", func() bool { return !s.exists(path) })
}

func (s *terrace) awaitPhones(n int) {
	s.Helper()
	hubtest.Eventually(s, fmt.Sprint(n, " phones are DataNodes"), func() bool { return len(s.cluster.Phones()) == n })
}

func (s *terrace) open(path string) *hdfs.FileReader {
	s.Helper()
	f, err := s.hdfs.Open(path)
	hubtest.Must(s, err)
	s.Cleanup(func() { _ = f.Close() })
	return f
}

func (s *terrace) wantBytes(h held) {
	s.Helper()
	if got, err := io.ReadAll(s.open(h.path)); err != nil || !bytes.Equal(got, h.original) {
		s.Fatalf("Hadoop gave %d of the %d bytes of %s, or others: %v", len(got), len(h.original), h.Name, err)
	}
}

func soak(t *testing.T) {
	if os.Getenv("HYRAX_SOAK") == "" {
		t.Skip("set HYRAX_SOAK=1")
	}
}
