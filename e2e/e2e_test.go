// Package e2e_test runs the real hub and agent as separate processes. The tests
// that add a browser are in the folder browser.
package e2e_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestMain(m *testing.M) { programs.Main(m) }

// match is a hub with an event, a guest, and a phone whose agent is not yet running.
type match struct {
	data  string
	hub   programs.Hub
	event hubtest.Event
	guest hubtest.Client
	phone *programs.Phone
	now   time.Time // a time within the event
}

func newMatch(t *testing.T) *match {
	t.Helper()
	t.Parallel()
	m := &match{data: t.TempDir(), phone: programs.NewPhone(t), now: time.Now().Add(-10 * time.Minute).Truncate(time.Second)}
	m.hub = programs.StartHub(t, m.data, "--venue-net", "127.0.0.0/8")
	m.event = m.hub.CreateEvent(nil)
	m.guest = m.hub.Join(m.event, "North stand")
	return m
}

// shoot puts a clip on the phone, and returns its path and its bytes.
func (m *match) shoot(t *testing.T, clip mediatest.Clip) (string, []byte) {
	t.Helper()
	if clip.Start.IsZero() {
		clip.Start = m.now
	}
	path := m.phone.Shoot(clip.Write(t))
	data, err := os.ReadFile(path)
	hubtest.Must(t, err)
	return path, data
}

func (m *match) signedURL(it hubtest.Item) string {
	return m.guest.Get(it.Content()).Expect(307).Header.Get("Location")
}

func TestFromCameraToViewer(t *testing.T) {
	m := newMatch(t)
	north, south := &media.Point{Lat: 40.454, Lon: -3.688}, &media.Point{Lat: 40.452, Lon: -3.688}
	_, original := m.shoot(t, mediatest.Clip{Name: "gól ⚽.mp4", Place: north, Padding: 20 << 20})
	m.shoot(t, mediatest.Clip{Name: "shaky.mp4", Place: north, Start: m.now.Add(2 * time.Second)})
	m.shoot(t, mediatest.Clip{Name: "south.mp4", Place: south})
	m.shoot(t, mediatest.Clip{Name: "later.mp4", Place: north, Start: m.now.Add(time.Minute)})
	m.shoot(t, mediatest.Clip{Name: "yesterday.mp4", Start: m.now.Add(-24 * time.Hour)})
	m.phone.Record(mediatest.Log(t, m.now, 0.05, 0.05, 4, 4))
	air := hubtest.NewAir(t, m.event)
	agent := m.phone.Join(air.Event)

	hubtest.Eventually(t, "four clips are rated", func() bool { return m.guest.Search(m.event, "min_quality=0").Total == 4 })
	if sent := air.Up.Load() + air.Down.Load(); sent > 4*24_000 {
		t.Errorf("joining and publishing four clips cost %d bytes", sent)
	}
	found := m.guest.Search(m.event, fmt.Sprintf("to=%s&lat=40.454&lon=-3.688&radius=50&min_quality=80", m.now.Add(10*time.Second).UTC().Format(time.RFC3339)))
	if found.Names() != "gól ⚽.mp4" {
		t.Fatalf("found %q", found.Names())
	}
	it := found.Items[0]
	if it.QualitySource != "accelerometer" || !it.Start.Equal(m.now) || it.Guest != "Row F" || it.Racks() != "/phone-rack" {
		t.Errorf("the item is %+v", it)
	}
	m.guest.Get(it.Thumbnail()).Expect(200)

	signed, before := m.signedURL(it), air.Up.Load()
	if got := m.guest.Get(signed, "Range", "bytes=1000-").Expect(206); !bytes.Equal(got.Body, original[1000:]) || air.Up.Load()-before > 10_000 {
		t.Error("the direct route gave other bytes, or used the tunnel")
	}
	m.guest.Get(strings.Replace(signed, "sig=", "sig=0", 1)).Expect(403)
	if got := m.guest.Get(it.Content() + "?via=hub").Expect(200); !bytes.Equal(got.Body, original) {
		t.Error("passthrough gave other bytes")
	}

	m.hub.Get(it.Content(), "Range", "bytes=0-1").Expect(206) // the second viewer
	m.guest.Await(it, "on the server rack", hubtest.Item.OnServer)
	hubtest.Eventually(t, "status shows the copy", func() bool {
		status, _ := exec.Command(programs.Path("hyrax-agent"), "status", "--state", m.phone.State).Output()
		return bytes.Contains(status, []byte("server rack")) && bytes.Contains(status, []byte("yesterday.mp4"))
	})
	if status := agent.Stop(syscall.SIGINT); status != 0 {
		t.Errorf("the agent exited with %d", status)
	}
	if got := m.guest.Get(it.Content()).Expect(200); !bytes.Equal(got.Body, original) {
		t.Error("the server rack gave other bytes")
	}
	if status := m.hub.Stop(syscall.SIGTERM); status != 0 {
		t.Errorf("the hub exited with %d", status)
	}
}

func TestALogThatArrivesLaterRatesAgain(t *testing.T) {
	m := newMatch(t)
	m.phone.Join(m.event)
	m.shoot(t, mediatest.Clip{})
	it := m.guest.Await(m.guest.Find(m.event, "clip.mp4"), "rated", hubtest.Item.Rated)
	if it.QualitySource != "picture" {
		t.Fatalf("with no log, the source is %q", it.QualitySource)
	}
	m.phone.Record(mediatest.Log(t, m.now, 3, 3))
	m.guest.Await(it, "rated by the log", func(it hubtest.Item) bool { return it.QualitySource == "accelerometer" && *it.Quality < 30 })
}

func TestAPhoneWithoutFFmpeg(t *testing.T) {
	m := newMatch(t)
	m.phone.Env = []string{"PATH=" + t.TempDir()}
	m.shoot(t, mediatest.Clip{Padding: 30 << 20})
	air := hubtest.NewAir(t, m.event)
	m.phone.Join(air.Event)
	it := m.guest.Find(m.event, "clip.mp4")
	m.guest.Get(it.Thumbnail()).Expect(200)
	if it = m.guest.Get(it.Path()).Item(); it.Rated() || air.Up.Load() > 3<<20 {
		t.Errorf("after %d bytes, the item is %+v", air.Up.Load(), it)
	}
	m.signedURL(it)
	m.hub.Get(it.Content()).Expect(200)
	m.guest.Await(it, "rated by the hub", hubtest.Item.Rated)
}

func TestDeletionAtEitherEnd(t *testing.T) {
	m := newMatch(t)
	moderated, original := m.shoot(t, mediatest.Clip{Name: "moderated.mp4"})
	regretted, _ := m.shoot(t, mediatest.Clip{Name: "regretted.mp4"})
	agent := m.phone.Join(m.event)
	it := m.guest.Find(m.event, "moderated.mp4")
	signed := m.signedURL(it)
	m.hub.Do("DELETE", it.Path(), nil).Expect(204)
	m.guest.Get(signed).Expect(403)

	it = m.guest.Find(m.event, "regretted.mp4")
	hubtest.Must(t, os.Remove(regretted))
	m.guest.AwaitGone(it)

	agent.Stop(syscall.SIGKILL)
	m.phone.Join(m.event)
	m.shoot(t, mediatest.Clip{Name: "next.mp4"})
	m.guest.Find(m.event, "next.mp4")
	if now, _ := os.ReadFile(moderated); m.guest.Search(m.event, "").Total != 1 || !bytes.Equal(now, original) {
		t.Error("a deleted item came back, or its owner's file changed")
	}
}

func TestAFileChangedInSecretIsNotServed(t *testing.T) {
	for name, route := range map[string]func(*match, hubtest.Item) string{
		"direct":      (*match).signedURL,
		"passthrough": func(_ *match, it hubtest.Item) string { return it.Content() + "?via=hub" },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t)
			path, data := m.shoot(t, mediatest.Clip{Padding: 1000})
			m.phone.Join(m.event)
			it := m.guest.Await(m.guest.Find(m.event, "clip.mp4"), "rated", hubtest.Item.Rated)
			target := route(m, it)

			info, err := os.Stat(path)
			hubtest.Must(t, err)
			data[len(data)-1]++
			hubtest.Must(t, os.WriteFile(path+".new", data, 0o600))
			hubtest.Must(t, os.Chtimes(path+".new", info.ModTime(), info.ModTime()))
			hubtest.Must(t, os.Rename(path+".new", path))

			m.guest.Get(target).Expect(503)
			m.guest.AwaitGone(it)
			if got := m.guest.Get(m.guest.Find(m.event, "clip.mp4").Content() + "?via=hub"); !bytes.Equal(got.Body, data) {
				t.Error("the file was not published again as it now is")
			}
		})
	}
}

func TestBothProgramsComeBackFromAKill(t *testing.T) {
	m := newMatch(t)
	m.shoot(t, mediatest.Clip{Name: "before.mp4"})
	agent := m.phone.Join(m.event)
	held := m.guest.Find(m.event, "before.mp4")
	signed := m.signedURL(held)
	uploaded := m.guest.Upload(m.event, "file", mediatest.Photo{}.Write(t)).Expect(201).Item()

	m.hub.Stop(syscall.SIGKILL)
	agent.Says("Cannot reach the hub")
	m.guest.Get(signed).Expect(403)
	m.shoot(t, mediatest.Clip{Name: "meanwhile.mp4"})
	m.hub = programs.StartHub(t, m.data, "--listen", strings.TrimPrefix(m.hub.Hub, "http://"))
	m.guest.Get(uploaded.Content()).Expect(200)
	m.guest.Find(m.event, "meanwhile.mp4")

	agent.Stop(syscall.SIGKILL)
	m.guest.Await(held, "away", func(it hubtest.Item) bool { return !it.Available })
	m.guest.Get(held.Content()).Problem(503, "away")
	m.phone.Join(m.event)
	m.guest.Await(held, "fetched", hubtest.Item.OnServer)
	if page := m.guest.Search(m.event, ""); page.Total != 3 {
		t.Errorf("the items are %q", page.Names())
	}
}

func TestAFirstStartAsANewUserMakesIt(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	env := []string{"XDG_DATA_HOME=" + home, "HYRAX_LISTEN=127.0.0.1:0", "HYRAX_LOG_LEVEL=debug", "HYRAX_LOG_JSON=true", "HYRAX_PUBLIC_URL=http://hub.example/"}
	hub := programs.Start(t, env, programs.Path("hyraxtube"), "serve")
	hub.Says("Data: +" + home + "/hyraxtube\n")
	url, token, _ := strings.Cut(hub.Says(`Sign in: (http://127\.0\.0\.1\S+)\n`), "/signin/")
	organiser := hubtest.Client{T: t, Hub: url, Token: token}
	if cookie := organiser.Get(url + "/signin/" + token).Header.Get("Set-Cookie"); !strings.Contains(cookie, "HttpOnly") {
		t.Errorf("signing in set the cookie %q", cookie)
	}
	event := organiser.CreateEvent(nil)
	if !strings.HasPrefix(event.JoinURL, "http://hub.example/join/") {
		t.Errorf("the join URL is %s", event.JoinURL)
	}
	organiser.Get(url + "/join/" + event.Code).Expect(200)

	reset := programs.Start(t, env, programs.Path("hyraxtube"), "reset-organiser")
	reset.Says("Sign in: " + url + "/signin/")
	organiser.Get(event.Items()).Problem(401)
	hub.Stop(syscall.SIGINT)
	if log := hub.Output(); strings.Count(log, token) != 1 || strings.Contains(log, event.Code) || !strings.Contains(log, `"msg":"hub stopped"`) {
		t.Error("the log holds a secret, or the hub did not stop cleanly")
	}
}
