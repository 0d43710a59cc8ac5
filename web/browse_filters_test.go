package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// shotAgo adds a photo for each of so many minutes ago, each a degree further north.
func (m match) shotAgo(t *testing.T, minutes ...int) (paths []string) {
	t.Helper()
	for i, n := range minutes {
		start := time.Now().Add(-time.Duration(n) * time.Minute).Truncate(time.Second)
		paths = append(paths, m.add(t, mediatest.Photo{Name: fmt.Sprint(i, ".jpg"), Start: start, Place: &media.Point{Lat: 40 + float64(i), Lon: -3}}))
	}
	return paths
}

func (p page) has(tiles ...string) page {
	p.t.Helper()
	if got := p.shows(http.StatusOK).tiles(); !slices.Equal(got, tiles) {
		p.t.Errorf("the tiles are %v, want %v", got, tiles)
	}
	return p
}

func TestBrowseShortcuts(t *testing.T) {
	m := newMatch(t, hub.Config{})
	items := m.shotAgo(t, 1, 20, 40)
	all := m.guest.get(m.path).has(items...)
	recent := m.guest.get(all.link("Last 5 minutes")).has(items[0]).shows(http.StatusOK, "In the last 5 minutes")
	m.guest.get(recent.link("Last 5 minutes")).has(items...)
	m.guest.get(m.path+"?last=300&to=2030-01-01T00:00").shows(http.StatusBadRequest, "last: cannot be given with")

	m.guest.get(all.link("Favourites")).has().shows(http.StatusOK, "No favourites yet")
	m.guest.Do(http.MethodPut, "/api/v1"+items[1]+"/favourite", nil).Expect(http.StatusNoContent)
	m.guest.get(all.link("Favourites")).has(items[1]).shows(http.StatusOK, ">Favourite<")
	m.guest.get(m.path + "?favourite=true&id=" + path.Base(items[0])).has()
	m.organiser.get(m.path + "?favourite=true").has()
}

func TestBrowseByIDAndByPlaceShowOnlyWhatMayBeSeen(t *testing.T) {
	m := newMatch(t, hub.Config{})
	items := m.shotAgo(t, 1, 20, 40)
	m.add(t, mediatest.Photo{Name: "nowhere.jpg"})
	m.guest.Send(http.MethodPatch, "/api/v1"+items[2], hubtest.Fields{"visibility": "private"}).Expect(http.StatusOK)
	other := browser{m.organiser.Join(m.event, "North stand")}

	some := m.path + "?id=" + path.Base(items[0]) + ",unknown," + path.Base(items[2])
	m.guest.get(some).has(items[0], items[2]).shows(http.StatusOK, "Only you")
	other.get(some).has(items[0]).shows(http.StatusOK, "1 item")
	other.get(m.path+"?id="+strings.Repeat("a,", 1001)).shows(http.StatusBadRequest, "up to 1000")

	var found struct {
		Total  int
		Places []media.Point
	}
	other.Get("/api/v1" + m.path + "/places").Expect(http.StatusOK).Decode(&found)
	if found.Total != 2 || len(found.Places) != 2 || found.Places[1].Distance(media.Point{Lat: 41, Lon: -3}) > 1 {
		t.Errorf("the places are %+v", found)
	}
}

func TestBrowseTimelineKeepsToTheWholeEvent(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.shotAgo(t, 1, 20, 40, 600_000)
	var activity struct {
		Start, From int64
		Counts      []int
	}
	hubtest.Must(t, json.Unmarshal([]byte(m.guest.get(m.path + "?last=300").all(`data-activity="([^"]+)"`)[0]), &activity))
	counted := slices.DeleteFunc(activity.Counts, func(n int) bool { return n == 0 })
	if !slices.Equal(counted, []int{1, 1, 1}) || activity.From <= activity.Start {
		t.Errorf("the timeline has %v, from %d, and is brushed from %d", counted, activity.Start, activity.From)
	}
}

func TestBrowseSaysWhyAnEventIsSealed(t *testing.T) {
	m := newMatch(t, hub.Config{})
	items, other := m.shotAgo(t, 1, 20), browser{m.organiser.Join(m.event, "North stand")}
	other.get(m.path).has(items...).lacks("only your own")

	m.organiser.Send(http.MethodPatch, "/api/v1"+m.path, hubtest.Fields{"upload_only": true}).Expect(http.StatusOK)
	other.get(m.path).has().shows(http.StatusOK, "only your own items", "when the organiser reveals them").lacks("counts")
	m.organiser.Send(http.MethodPatch, "/api/v1"+m.path, hubtest.Fields{"reveal": "2099-06-01T18:00:00Z"}).Expect(http.StatusOK)
	m.guest.get(m.path).has(items...).shows(http.StatusOK, "The rest will show on Mon 1 Jun at 20:00")
	m.organiser.get(m.path).has(items...).shows(http.StatusOK, "Guests see only their own")
}

func BenchmarkBrowse(b *testing.B) {
	organiser, _ := hubtest.Start(b, hub.Config{})
	event := organiser.CreateEvent(nil)
	for i := range 50 {
		photo := mediatest.Photo{Name: "a.jpg", Start: time.Now().Add(-time.Duration(i) * time.Minute)}
		organiser.Await(organiser.Upload(event, "file", photo.Write(b)).Item(), "rated", hubtest.Item.Rated)
	}
	for b.Loop() {
		organiser.Get("/events/" + event.ID).Expect(http.StatusOK)
	}
}
