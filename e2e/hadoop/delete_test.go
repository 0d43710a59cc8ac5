package hadoop_test

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"hyraxtube/internal/hadooptest"
	"hyraxtube/internal/hub/hubtest"
)

func TestAnEventIsDeletedWhileItsNameNodeIsDown(t *testing.T) {
	s := newStadium(t)
	event := "/api/v1/events/" + s.event.ID
	var dashboard struct {
		Rack struct {
			Free, Replicas, Spooled int64
			Down                    string
		}
	}
	await := func(what string, done func() bool) {
		t.Helper()
		hubtest.Eventually(t, what, func() bool {
			s.hub.Get(event + "/dashboard").Expect(http.StatusOK).Decode(&dashboard)
			return done()
		})
	}
	stored := s.upload("stored.mp4", 0)
	s.awaitEmptySpool()
	s.plays(stored, nil)
	s.guest.Get(stored.Thumbnail()).Expect(http.StatusOK)
	hubtest.Eventually(t, "it is indexed", func() bool { return s.indexed(stored) })
	await("the rack is measured", func() bool { return dashboard.Rack.Free > 0 && dashboard.Rack.Replicas == 2 })

	s.cluster.Kill(t, hadooptest.NameNode)
	s.upload("waiting.mp4", 0)
	await("the dashboard warns", func() bool { return dashboard.Rack.Down != "" && dashboard.Rack.Spooled > 0 })
	s.hub.Do(http.MethodDelete, event+"?name=Cup+final", nil).Expect(http.StatusNoContent)
	s.hub.Get(event).Expect(http.StatusNotFound)
	hubtest.Eventually(t, "the hub's own disk has nothing of it", func() bool {
		var size int64
		for _, folder := range []string{"spool", "ranges", "previews"} {
			_ = fs.WalkDir(os.DirFS(s.data), folder, func(path string, _ fs.DirEntry, _ error) error {
				if info, err := os.Stat(filepath.Join(s.data, path)); err == nil && !info.IsDir() {
					size += info.Size() // a removal that waits is an empty file
				}
				return nil
			})
		}
		return size == 0
	})

	s.crash()
	erasing := func() bool { return bytes.Contains(s.hub.Get("/").Body, []byte("Erasing")) }
	if !erasing() {
		t.Error("the organiser is not told that files are left")
	}
	s.cluster.Start(t, hadooptest.NameNode)
	hubtest.Eventually(t, "it is erased", func() bool { return !erasing() })
	if left := s.webHDFS("LISTSTATUS", ""); left == nil || bytes.Contains(left, []byte(s.event.ID)) {
		t.Errorf("the rack has %s", left)
	}
}
