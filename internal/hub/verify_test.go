package hub_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hyraxtube/internal/backup"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func (s *scene) verify(t *testing.T, options hub.VerifyOptions) (verified backup.Verified, found findings) {
	t.Helper()
	tool, err := hub.OpenTool(t.Context(), s.data)
	hubtest.Must(t, err)
	defer tool.Close()
	verified, err = tool.Verify(t.Context(), options, found.watch)
	hubtest.Must(t, err)
	return verified, found
}

func TestVerifyFetchesADamagedCopyFromItsPhone(t *testing.T) {
	s := newScene(t, hub.Config{})
	event := s.organiser.CreateEvent(hubtest.Fields{"collect": "all"})
	file := hubtest.ReadFile(t, mediatest.Photo{Name: "held.jpg"}.Write(t))
	hubtest.NewPhone(t).Connect(event).Publish(file)
	it := s.organiser.Await(s.organiser.Find(event, "held.jpg"), "on the server rack", hubtest.Item.OnServer)
	damage(t, s.original(t, it))
	if verified, found := s.verify(t, hub.VerifyOptions{ServerOnly: true}); verified.Unmended != 0 || verified.Unchecked != 1 || len(found) != 1 || found[0].Problem != "is damaged" {
		t.Fatalf("verified %+v, found %+v", verified, found)
	}
	s.organiser.Await(it, "on the server rack again", hubtest.Item.OnServer)
	if !bytes.Equal(read(t, s.original(t, it)), read(t, file.Path)) {
		t.Error("the copy is still damaged")
	}
}

func TestVerifyGivesUpALastCopyOnlyWhenTold(t *testing.T) {
	s := newScene(t, hub.Config{})
	items, spare := photos(t, s, 3), t.TempDir()
	content := read(t, s.original(t, items[0]))
	s.stop()
	hubtest.Must(t, os.CopyFS(spare, os.DirFS(s.data)))
	damage(t, s.original(t, items[0]))
	hubtest.Must(t, os.Remove(s.original(t, items[1])))
	if verified, _ := s.verify(t, hub.VerifyOptions{}); verified.Unmended != 2 || verified.OnServer != 3 {
		t.Errorf("verified %+v", verified)
	}
	if verified, found := s.verify(t, hub.VerifyOptions{From: spare}); verified.Unmended != 0 || len(found) != 2 || !bytes.Equal(read(t, s.original(t, items[0])), content) {
		t.Errorf("with a spare rack: verified %+v, found %+v", verified, found)
	}
	s.restart(t, func() { damage(t, s.original(t, items[2])) })
	s.verify(t, hub.VerifyOptions{ForgetLost: true})
	if got := s.east.Search(s.event, ""); got.Total != 2 || strings.Contains(got.Names(), "2.jpg") {
		t.Errorf("left: %q", got.Names())
	}
}

func TestVerifyMendsTheIndexAndClearsOnlyWhatWasDeleted(t *testing.T) {
	s := newScene(t, hub.Config{})
	items := photos(t, s, 2)
	s.north.Await(items[1], "rated", hubtest.Item.Rated)
	deleted := s.original(t, items[0])
	s.north.Do("DELETE", items[0].Path(), nil).Expect(204)
	hubtest.Eventually(t, "it is erased", func() bool { return len(s.files("rack")) == 1 })
	if _, found := s.verify(t, hub.VerifyOptions{}); len(found) > 0 {
		t.Fatalf("found %+v", found)
	}
	unknown := filepath.Join(filepath.Dir(deleted), "unknown.jpg")
	hubtest.Must(t, os.WriteFile(deleted, nil, 0o600))
	hubtest.Must(t, os.WriteFile(unknown, nil, 0o600))
	part := filepath.Join(s.data, "rack", "event="+s.event.ID, "index", "part-000000.parquet")
	sound := read(t, part)
	damage(t, part)
	verified, found := s.verify(t, hub.VerifyOptions{})
	if _, err := os.Stat(deleted); len(found) != 3 || verified.Unmended != 1 || err == nil || !bytes.Equal(read(t, part), sound) {
		t.Errorf("verified %+v, found %+v", verified, found)
	}
	read(t, unknown)
}

func TestOnlyWhoeverHasTheCatalogGivesOrders(t *testing.T) {
	s := newScene(t, hub.Config{})
	for _, key := range []string{"", hubtest.AdminToken} {
		s.organiser.Do("POST", "/control", strings.NewReader("{}"), "Hyrax-Control", key).Problem(404)
	}
}
