package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

var kickOff = time.Date(2020, 6, 1, 18, 0, 0, 0, time.UTC) // 20:00 in the event's zone

func TestBrowsing(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.guest.get(m.path).shows(http.StatusOK, "Nothing has been shared yet")
	var latestFirst []string
	for i := range 5 {
		photo := mediatest.Photo{
			Name: fmt.Sprint(i, ".jpg"), Start: kickOff.Add(-time.Duration(i) * time.Hour), Place: &media.Point{Lat: 40 + float64(i), Lon: -3},
		}
		latestFirst = append(latestFirst, m.add(t, photo))
	}
	finds := func(path string, want ...string) page {
		t.Helper()
		p := m.guest.get(path).shows(http.StatusOK)
		if !slices.Equal(p.tiles(), want) {
			t.Errorf("%s shows %v, want %v", path, p.tiles(), want)
		}
		return p
	}

	all := finds(m.path, latestFirst...).shows(http.StatusOK, "5 items", "1 Jun 2020, 20:00:00")
	all.lacks("/content")
	finds(all.link("Last 5 minutes")).shows(http.StatusOK, "Nothing matches")
	finds(all.link("By me"), latestFirst...).shows(http.StatusOK, "By Row F")
	finds(all.all(`href="([^"]+)" title=`)[0], latestFirst[4])

	second := finds(finds(m.path+"?limit=3", latestFirst[:3]...).link("Next page"), latestFirst[3:]...)
	second.shows(http.StatusOK, "5 items", "Narrow by time").lacks("Next page")
	finds(second.link("Photos"), latestFirst[:3]...)

	watch := m.guest.get(latestFirst[1], "Referer", m.guest.Hub+m.path+"?kind=photo")
	watch.shows(http.StatusOK, `class="viewer-leave" href="`+m.path+`?kind=photo"`)
	finds(watch.link("Same time"), latestFirst[1]).shows(http.StatusOK, `name="from" value="2020-06-01T18:59:50"`)
	finds(watch.link("Near this"), latestFirst[1])
}

func TestTheURLHoldsOnlyWhatWasAsked(t *testing.T) {
	m := newMatch(t, hub.Config{})
	m.guest.get(m.path + "?q=&from=&guest=a&guest=&kind=video").leadsTo(m.path + "?guest=a&kind=video")
	m.guest.get(m.path + "?q=").leadsTo(m.path)
}

func TestABadSearchKeepsItsForm(t *testing.T) {
	m := newMatch(t, hub.Config{})
	for name, bad := range map[string]string{"from": "noon", "min_quality": "101", "radius": "5", "kind": "film", "cursor": "x"} {
		m.guest.get(m.path+"?q=goal&"+name+"="+bad).
			shows(http.StatusBadRequest, `role="alert">`+name, `name="q" value="goal"`, "<details open>").lacks("Nothing matches")
	}
}
