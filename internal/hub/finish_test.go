package hub_test

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

type figures struct {
	Guests, Phones int
	PhonesHere     int `json:"phones_here"`
	All, Away      media.Amount
	OnlyOnPhones   media.Amount `json:"only_on_phones"`
}

func (s *scene) figures() (f figures) {
	s.organiser.Get(s.at("/dashboard")).Expect(200).Decode(&f)
	return f
}

type exported struct {
	Complete       bool
	LeftOut        map[string]int `json:"left_out"`
	Missing, Files []struct {
		Path, Name, Why, SHA256 string
		Rendition               bool
	}
	zip *zip.Reader
}

// export returns an export's manifest, having checked it against the zip.
func (s *scene) export(t *testing.T, query string) (m exported, paths []string) {
	t.Helper()
	body := s.organiser.Get(s.at("/export?" + query)).Expect(200).Body
	z, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	hubtest.Must(t, err)
	text, err := fs.ReadFile(z, z.File[len(z.File)-1].Name)
	hubtest.Must(t, err)
	hubtest.Must(t, json.Unmarshal(text, &m))
	for _, f := range m.Files {
		if content, err := fs.ReadFile(z, f.Path); err != nil || fmt.Sprintf("%x", sha256.Sum256(content)) != f.SHA256 {
			t.Errorf("%s is not as the manifest says: %v", f.Path, err)
		}
		paths = append(paths, f.Path)
	}
	if m.zip = z; m.Complete && len(z.File) != len(m.Files)+2 {
		t.Errorf("the zip has %d files, and its manifest %d", len(z.File), len(m.Files))
	}
	return m, slices.Sorted(slices.Values(paths))
}

func TestCollectingWhatIsLeft(t *testing.T) {
	s := newScene(t, hub.Config{})
	here, gone := hubtest.NewPhone(t), hubtest.NewPhone(t)
	here.Hello.Name, gone.Hello.Name = "Row F", "Row G"
	a, b := photo(t, "a.jpg"), photo(t, "b.jpg")
	here.Connect(s.event).Publish(a)
	gone.Connect(s.event).Publish(b)
	first, second, uploaded := s.north.Find(s.event, a.Name), s.north.Find(s.event, b.Name), s.upload(t, mediatest.Photo{})
	gone.HangUp()
	s.north.Await(second, "its phone is away", func(it hubtest.Item) bool { return !it.Available })
	amount := func(n int, bytes int64) media.Amount { return media.Amount{Items: n, Originals: n, Bytes: bytes} }
	want := figures{4, 2, 1, amount(3, a.Size+b.Size+uploaded.Size), amount(1, b.Size), amount(2, a.Size+b.Size)}
	if got := s.figures(); got != want {
		t.Errorf("the dashboard has %+v, want %+v", got, want)
	}

	s.organiser.Do("POST", s.at("/collection"), nil).Expect(204)
	s.north.Await(first, "it is collected", hubtest.Item.OnServer)
	var c struct {
		Missing, Unasked media.Amount
		From             struct {
			Guests []struct {
				Name string
				Here int `json:"phones_here"`
			}
		} `json:"missing_from"`
	}
	s.organiser.Get(s.at("/collection")).Expect(200).Decode(&c)
	if c.Missing != amount(1, b.Size) || c.Unasked.Originals != 0 || fmt.Sprint(c.From.Guests) != "[{Row G 0}]" {
		t.Errorf("the collection is %+v", c)
	}
	if m, _ := s.export(t, ""); m.Complete || len(m.Files) != 2 || len(m.Missing) != 1 || !strings.Contains(m.Missing[0].Why, "away") {
		t.Errorf("with a phone away: %+v", m)
	}
	gone.Connect(s.event)
	s.north.Await(second, "it is collected", hubtest.Item.OnServer)
	if m, _ := s.export(t, ""); !m.Complete || len(m.Files) != 3 {
		t.Errorf("with all collected: %+v", m)
	}

	// The figures are not in the journal, and must follow it all the same.
	want = s.figures()
	rack := filepath.Join(t.TempDir(), "rack")
	hubtest.Must(t, os.CopyFS(rack, os.DirFS(filepath.Join(s.data, "rack"))))
	s.moveTo(t, hub.RestoreOptions{Data: t.TempDir(), Rack: rack})
	if got := s.figures(); got.All != want.All {
		t.Errorf("after a restore the dashboard has %+v, want %+v", got, want)
	}
}

func TestAnExportHoldsOnlyWhatItMayAndAdmitsDamage(t *testing.T) {
	s := newScene(t, hub.Config{})
	shot := func(name string, edit hubtest.Fields) hubtest.Item {
		it := s.upload(t, mediatest.Photo{Name: name, Device: name, Start: kickOff, Place: &media.Point{Lat: 40.4375, Lon: -3.6875}})
		return s.north.Send("PATCH", it.Path(), edit).Expect(200).Item()
	}
	open := shot("open.jpg", hubtest.Fields{"caption": "=1+1"})
	shot("secret.jpg", hubtest.Fields{"visibility": "private"})
	shot("home.jpg", hubtest.Fields{"place_hidden": true})
	s.decide(verdict(shot("rude.jpg", hubtest.Fields{}), "hidden"))
	s.organiser.Join(s.event, "../..").Upload(s.event, "file", mediatest.Photo{Name: "manifest.jpg"}.Write(t)).Expect(201)

	m, paths := s.export(t, "")
	if got := strings.Join(paths, "|"); got != "Items/North stand/home.jpg|Items/North stand/open.jpg|Items/_/manifest.jpg" ||
		!m.Complete || m.LeftOut["private"] != 1 || m.LeftOut["hidden"] != 1 {
		t.Errorf("by guest: %s, %+v", got, m)
	}
	home, _ := fs.ReadFile(m.zip, "Items/North stand/home.jpg")
	table, _ := fs.ReadFile(m.zip, "manifest.csv")
	text, _ := fs.ReadFile(m.zip, "manifest.json")
	if factsOf(t, home).Place != nil || bytes.Count(text, []byte("40.4375")) != 1 || bytes.Contains(text, []byte("secret")) || !bytes.Contains(table, []byte("'=1+1")) {
		t.Errorf("the export gives something away:\n%s\n%s", table, text)
	}
	_, paths = s.export(t, "by=time&hidden=true")
	if madrid, _ := media.LoadZone("Europe/Madrid"); paths[0] != path.Join("Hidden", kickOff.In(madrid).Format("2006-01-02/15h"), "rude.jpg") {
		t.Errorf("by time: %q", paths)
	}
	s.organiser.Get(s.at("/export?by=colour")).Expect(400)

	damage(t, s.original(t, open))
	if m, _ = s.export(t, ""); m.Complete || len(m.Missing) != 1 || !strings.Contains(m.Missing[0].Why, "damaged") {
		t.Errorf("with a damaged copy: %+v", m)
	}
}

func TestAnExportOutlivesAPhoneThatFailsPartWay(t *testing.T) {
	s := newScene(t, hub.Config{})
	h := s.hold(t, mediatest.Clip{Padding: 8 << 20})
	s.upload(t, mediatest.Photo{})
	h.bytes[len(h.bytes)-1] ^= 1
	hubtest.Must(t, os.WriteFile(h.file.Path, h.bytes, 0o600))
	m, _ := s.export(t, "")
	if m.Complete || len(m.Files) != 1 || len(m.Missing) != 1 || m.Missing[0].Path == "" || !strings.Contains(m.Missing[0].Why, "cut short") {
		t.Errorf("the manifest is %+v", m)
	}
}
