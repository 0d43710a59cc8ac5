package hub_test

import (
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelError)
	os.Exit(m.Run())
}

// scene is a hub with one event and two guests.
type scene struct {
	data                   string
	stop                   func()
	event                  hubtest.Event
	organiser, north, east hubtest.Client
}

func newScene(t *testing.T, config hub.Config) *scene {
	t.Helper()
	t.Parallel()
	s := &scene{data: t.TempDir()}
	config.Data = s.data
	s.organiser, s.stop = hubtest.Start(t, config)
	s.event = s.organiser.CreateEvent(nil)
	s.north, s.east = s.organiser.Join(s.event, "North stand"), s.organiser.Join(s.event, "East stand")
	return s
}

// restart stops the hub, calls between, and starts one on the same data.
func (s *scene) restart(t *testing.T, between func()) {
	t.Helper()
	s.stop()
	between()
	old := s.organiser.Hub
	s.organiser, s.stop = hubtest.Start(t, hub.Config{Data: s.data})
	s.north.Hub, s.east.Hub = s.organiser.Hub, s.organiser.Hub
	s.event.JoinURL = strings.Replace(s.event.JoinURL, old, s.organiser.Hub, 1)
}

// upload publishes a photo of the north guest's.
func (s *scene) upload(t *testing.T, photo mediatest.Photo) hubtest.Item {
	t.Helper()
	return s.north.Upload(s.event, "file", photo.Write(t)).Expect(http.StatusCreated).Item()
}

// files returns the files under folders of the data directory, other than the
// index, the catalog's backup and what is being written.
func (s *scene) files(folders ...string) (paths []string) {
	for _, folder := range folders {
		_ = filepath.WalkDir(filepath.Join(s.data, folder), func(path string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() && filepath.Ext(path) != ".parquet" && !strings.Contains(path, "_staging") && !strings.Contains(path, "_catalog") {
				paths = append(paths, path)
			}
			return nil
		})
	}
	return paths
}

func (s *scene) awaitNoFiles(t *testing.T) {
	t.Helper()
	hubtest.Eventually(t, "every file is erased", func() bool { return len(s.files("rack", "previews", "cache", "incoming")) == 0 })
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	hubtest.Must(t, err)
	return data
}

func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	hubtest.Must(t, os.WriteFile(path, data, 0o600))
	return path
}

var kickOff = time.Date(2026, 6, 1, 18, 0, 0, 0, time.UTC)

func TestEverythingSurvivesARestart(t *testing.T) {
	for name, damage := range map[string]func(part string) error{
		"index kept":    func(string) error { return nil },
		"index lost":    os.Remove,
		"index damaged": func(part string) error { return os.Truncate(part, 100) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, hub.Config{})
			kept := s.north.Await(s.upload(t, mediatest.Photo{Name: "kept.jpg", Start: kickOff}), "rated", hubtest.Item.Rated)
			s.north.Send("PATCH", kept.Path(), hubtest.Fields{"caption": "what a goal"}).Expect(200)
			s.north.Do("DELETE", s.upload(t, mediatest.Photo{Name: "deleted.jpg"}).Path(), nil).Expect(204)
			s.restart(t, func() {
				parts, _ := filepath.Glob(filepath.Join(s.data, "rack", "event="+s.event.ID, "index", "*.parquet"))
				if len(parts) != 1 {
					t.Fatalf("the index on the rack is %q", parts)
				}
				hubtest.Must(t, damage(parts[0]))
			})
			for _, query := range []string{"", "q=goal&min_quality=0"} {
				if got := s.east.Search(s.event, query); got.Names() != "kept.jpg" || *got.Items[0].Quality != *kept.Quality {
					t.Errorf("search %q gives %+v", query, got)
				}
			}
			s.east.Get(kept.Content()).Expect(200)
			hubtest.NewPhone(t).Connect(s.event) // the hub's key is the same
		})
	}
}

func TestADataDirectoryHasOneHub(t *testing.T) {
	s := newScene(t, hub.Config{})
	if _, err := hub.Start(t.Context(), hub.Config{Data: s.data, Listen: "127.0.0.1:0"}); err == nil || !strings.Contains(err.Error(), "another hub") {
		t.Errorf("a second hub: %v", err)
	}
	s.north.Get("/healthz").Expect(200)
}

func TestSomeoneElsesFoldersAreNotEmptied(t *testing.T) {
	dir := t.TempDir()
	theirs := filepath.Join(dir, "incoming", "holiday.jpg")
	hubtest.Must(t, os.Mkdir(filepath.Dir(theirs), 0o700))
	hubtest.Must(t, os.WriteFile(theirs, []byte("x"), 0o600))
	if _, err := hub.Start(t.Context(), hub.Config{Data: dir, Listen: "127.0.0.1:0"}); err == nil {
		t.Error("the hub started")
	}
	read(t, theirs)
}

func TestTheOrganisersCredentialIsShownOnceAndCanBeReset(t *testing.T) {
	config := hub.Config{Data: t.TempDir(), Listen: "127.0.0.1:0"}
	first, err := hub.Start(t.Context(), config)
	hubtest.Must(t, err)
	hubtest.Must(t, first.Close())
	h, err := hub.Start(t.Context(), config)
	hubtest.Must(t, err)
	defer h.Close()
	if first.NewCredential == "" || h.NewCredential != "" {
		t.Fatalf("credentials shown: %q, then %q", first.NewCredential, h.NewCredential)
	}
	organiser := hubtest.Client{T: t, Hub: h.URL(), Token: first.NewCredential}
	event := organiser.CreateEvent(nil)
	own := organiser.Upload(event, "file", mediatest.Photo{}.Write(t)).Expect(201).Item()

	url, credential, err := hub.ResetOrganiser(t.Context(), config.Data)
	if err != nil || url != h.URL() {
		t.Fatalf("reset: %q, %v", url, err)
	}
	organiser.Get(event.Items()).Problem(401)
	organiser.Token = credential
	organiser.Send("PATCH", own.Path(), hubtest.Fields{"caption": "still mine"}).Expect(200)
	stored, _ := filepath.Glob(filepath.Join(config.Data, "catalog.db*"))
	for _, path := range stored {
		if strings.Contains(string(read(t, path)), credential) {
			t.Errorf("%s holds the credential itself", path)
		}
	}
}
