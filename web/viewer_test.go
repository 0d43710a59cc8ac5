package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

func TestFavouritesArePrivate(t *testing.T) {
	m := newMatch(t, hub.Config{})
	item := m.add(t, mediatest.Photo{})
	neighbour := browser{m.organiser.Join(m.event, "guest-2")}
	expect := func(want ...bool) {
		t.Helper()
		for i, b := range []browser{neighbour, m.guest, m.organiser} {
			var one struct{ Favourite bool }
			var found struct{ Items []struct{ Favourite bool } }
			b.Get("/api/v1" + item).Decode(&one)
			b.Get(m.event.Items()).Decode(&found)
			if one.Favourite != want[i] || found.Items[0].Favourite != want[i] {
				t.Errorf("user %d: the item says %v and a search %v, want %v", i, one.Favourite, found.Items[0].Favourite, want[i])
			}
			b.get(item).shows(http.StatusOK, fmt.Sprintf(`aria-pressed="%v"`, want[i]))
		}
	}

	for range 2 {
		neighbour.Send(http.MethodPut, "/api/v1"+item+"/favourite", nil).Expect(http.StatusNoContent)
		expect(true, false, false)
	}
	m.organiser.post(item+"/favourite", url.Values{"favourite": {"true"}}).leadsTo(item)
	neighbour.Send(http.MethodDelete, "/api/v1"+item+"/favourite", nil).Expect(http.StatusNoContent)
	expect(false, false, true)
	m.organiser.post(item+"/favourite", url.Values{"favourite": {"false"}}).leadsTo(item)
	expect(false, false, false)

	m.guest.showTo(item, "private")
	neighbour.Send(http.MethodPut, "/api/v1"+item+"/favourite", nil).Expect(http.StatusNotFound)
	neighbour.Send(http.MethodPost, "/api/v1"+item+"/want", nil).Expect(http.StatusNotFound)
}

func TestStepsFollowTheGrid(t *testing.T) {
	m := newMatch(t, hub.Config{})
	now := time.Now().Truncate(time.Second)
	for i, ago := range []time.Duration{50 * time.Minute, time.Minute, time.Minute, 62 * time.Second, 5 * time.Minute, time.Minute} {
		if item := m.add(t, mediatest.Photo{Name: fmt.Sprint(i, ".jpg"), Start: now.Add(-ago)}); i == 3 {
			m.guest.showTo(item, "private")
		}
	}
	for _, b := range []browser{m.guest, m.organiser} {
		grid := []string{""}
		for _, it := range b.Search(m.event, "").Items {
			grid = append(grid, it.ID)
		}
		grid = append(grid, "")
		for i := 1; i < len(grid)-1; i++ {
			got := b.get("/items/" + grid[i]).all(`rel="(?:prev|next)" href="/items/(\w*)"`)
			if want := []string{grid[i-1], grid[i+1]}; !slices.Equal(got, want) {
				t.Errorf("beside item %d are %q, want %q", i, got, want)
			}
		}
	}
}

func TestWhatAPlayerIsGiven(t *testing.T) {
	m := newMatch(t, hub.Config{})
	phone := hubtest.NewPhone(t).Connect(m.event)
	for i, tt := range []struct {
		name        string
		facts       func(*media.Facts)
		has, hasNot []string
	}{
		{"H.264", func(*media.Facts) {}, []string{`src="@/content?via=hub"`, `data-direct="@/content"`}, []string{"data-original", "data-low"}},
		{"HEVC", func(f *media.Facts) { f.Codec = "hevc" }, []string{`src="@/rendition"`, `data-original="@/content?via=hub"`, "hvc1"}, nil},
		{"H.263", func(f *media.Facts) { f.Codec = "h263" }, []string{`src="@/rendition"`}, []string{"data-original"}},
		{"heavy", func(f *media.Facts) { f.Duration = 10 * time.Millisecond }, []string{`data-low="@/rendition?size=low"`}, nil},
	} {
		clip := hubtest.ReadFile(t, mediatest.Clip{Name: fmt.Sprint(i, ".mp4"), Padding: int64(100 + i)}.Write(t))
		tt.facts(&clip.Facts)
		phone.Publish(clip)
		it := m.guest.Find(m.event, clip.Name)
		p := m.guest.get("/items/" + it.ID)
		for _, text := range tt.has {
			p.shows(http.StatusOK, strings.Replace(text, "@", it.Path(), 1))
		}
		p.lacks(tt.hasNot...)
	}
}
