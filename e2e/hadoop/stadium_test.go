package hadoop_test

import (
	"bytes"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"os/user"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/storage"
)

// stadium is a hub whose rack is in HDFS, with an event and a guest.
type stadium struct {
	t          *testing.T
	cluster    *hadooptest.Cluster
	rack, data string
	hub        programs.Hub
	event      hubtest.Event
	guest      hubtest.Client
}

// footage is an item and the bytes of its original.
type footage struct {
	hubtest.Item
	original []byte
}

func newStadium(t *testing.T, flags ...string) *stadium {
	s := &stadium{t: t, cluster: hadooptest.Shared(t), data: t.TempDir()}
	s.rack = s.cluster.URL()
	s.hub = programs.StartHub(t, s.data, append(flags, "--rack", s.rack)...)
	s.event = s.hub.CreateEvent(nil)
	s.guest = s.hub.Join(s.event, "North stand")
	return s
}

// crash kills the hub, and starts another at the same address.
func (s *stadium) crash() {
	s.hub.Stop(syscall.SIGKILL)
	s.hub = programs.StartHub(s.t, s.data, "--listen", strings.TrimPrefix(s.hub.Hub, "http://"))
}

// film returns the path and the bytes of a new clip.
func (s *stadium) film(name string, padding int64) (string, []byte) {
	// The start makes each clip's bytes its own.
	file := mediatest.Clip{Name: name, Padding: padding, Start: time.Now().Add(-time.Minute - time.Duration(name[0])*time.Second)}.Write(s.t)
	original, err := os.ReadFile(file)
	hubtest.Must(s.t, err)
	return file, original
}

func (s *stadium) upload(name string, padding int64) footage {
	s.t.Helper()
	file, original := s.film(name, padding)
	return footage{s.guest.Upload(s.event, "file", file).Expect(http.StatusCreated).Item(), original}
}

func (s *stadium) shoot(phone *programs.Phone, name string, padding int64) footage {
	s.t.Helper()
	file, original := s.film(name, padding)
	phone.Shoot(file)
	return footage{s.guest.Find(s.event, name), original}
}

func (s *stadium) want(f footage) {
	s.t.Helper()
	s.guest.Get(f.Content() + "?via=hub").Expect(http.StatusOK)
	s.hub.Get(f.Content(), "Range", "bytes=0-0") // the second viewer
	s.guest.Await(f.Item, "on the server rack", hubtest.Item.OnServer)
}

// plays checks an item's original, and calls midway once a part of it has come.
func (s *stadium) plays(f footage, midway func()) {
	s.t.Helper()
	resp := s.guest.Open(http.MethodGet, f.Content()+"?via=hub", nil)
	defer resp.Body.Close()
	var got bytes.Buffer
	if _, err := io.CopyN(&got, resp.Body, 1000); err == nil && midway != nil {
		midway()
	}
	if _, err := io.Copy(&got, resp.Body); err != nil || !bytes.Equal(got.Bytes(), f.original) {
		s.t.Fatalf("%s gave %s and %d of %d bytes, or others: %v", f.Name, resp.Status, got.Len(), len(f.original), err)
	}
}

// webHDFS asks Hadoop itself about a path in the rack. It returns nil unless that succeeds.
func (s *stadium) webHDFS(op, key string) []byte {
	root, err := url.Parse(s.rack)
	hubtest.Must(s.t, err)
	superuser, err := user.Current()
	hubtest.Must(s.t, err)
	resp, err := http.Get(s.cluster.WebHDFS() + path.Join(root.Path, key) + "?" + url.Values{"op": {op}, "user.name": {superuser.Username}}.Encode())
	if err != nil {
		return nil
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil || resp.StatusCode != http.StatusOK {
		return nil
	}
	return body
}

func (s *stadium) key(f footage) string {
	return "event=" + s.event.ID + "/videos/" + f.ID[:2] + "/" + f.ID + ".mp4"
}

func (s *stadium) inHDFS(f footage) bool { return bytes.Equal(s.webHDFS("OPEN", s.key(f)), f.original) }

// indexed reports whether the index in HDFS has an item, and a rating for it.
func (s *stadium) indexed(f footage) bool {
	type row struct {
		ID      string   `parquet:"id"`
		Quality *float64 `parquet:"quality,optional"`
	}
	part := s.webHDFS("OPEN", storage.IndexKey(media.EventID(s.event.ID), 0))
	rows, _ := parquet.Read[row](bytes.NewReader(part), int64(len(part))) // it may not be there yet
	return slices.ContainsFunc(rows, func(r row) bool { return r.ID == f.ID && r.Quality != nil })
}

func (s *stadium) awaitEmptySpool() {
	s.t.Helper()
	hubtest.Eventually(s.t, "nothing waits on the hub's disk", func() bool {
		waiting, err := fs.Glob(os.DirFS(filepath.Join(s.data, "spool")), "*/*")
		return err == nil && len(waiting) == 0
	})
}
