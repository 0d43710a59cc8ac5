package hubtest

import (
	"net/http"
	"strings"
	"time"
)

// Item is an item as the API gives it.
type Item struct {
	ID, Name, Guest, Caption, Visibility, Kind string

	Size          int64
	Start         time.Time
	TimeSource    string `json:"time_source"`
	Duration      float64
	Lat, Lon      *float64
	Quality       *float64
	QualitySource string `json:"quality_source"`
	Curve         []*int
	Replication   int
	Available     bool
	Motion        string
	Copies        []struct{ Rack string }
}

// Page is one page of a search.
type Page struct {
	Items     []Item
	Total     int
	Next      string
	Histogram struct{ Counts []int }
}

// Items returns the path of an event's items.
func (e Event) Items() string { return "/api/v1/events/" + e.ID + "/items" }

// Path returns the item's path.
func (it Item) Path() string { return "/api/v1/items/" + it.ID }

// Content returns the path of the item's original.
func (it Item) Content() string { return it.Path() + "/content" }

// Thumbnail returns the path of the item's preview.
func (it Item) Thumbnail() string { return it.Path() + "/thumbnail" }

// Racks returns the racks of the item's copies, with spaces between.
func (it Item) Racks() string {
	racks := make([]string, len(it.Copies))
	for i, c := range it.Copies {
		racks[i] = c.Rack
	}
	return strings.Join(racks, " ")
}

// OnServer reports whether the server rack holds a copy.
func (it Item) OnServer() bool { return strings.Contains(it.Racks(), "/server-rack") }

// Rated reports whether the item has a quality.
func (it Item) Rated() bool { return it.Quality != nil }

// Item returns the item that is the answer's body.
func (r Response) Item() (it Item) {
	r.t.Helper()
	r.Decode(&it)
	return it
}

// Names returns the names of the page's items, with spaces between.
func (p Page) Names() string {
	names := make([]string, len(p.Items))
	for i, it := range p.Items {
		names[i] = it.Name
	}
	return strings.Join(names, " ")
}

// Search returns a page of an event's items.
func (c Client) Search(e Event, query string) (p Page) {
	c.T.Helper()
	c.Get(e.Items() + "?" + query).Expect(http.StatusOK).Decode(&p)
	return p
}

// Find waits until a search shows an item with the name, and returns it.
func (c Client) Find(e Event, name string) (found Item) {
	c.T.Helper()
	Eventually(c.T, name+" is found", func() bool {
		for _, it := range c.Search(e, "limit=1000&histogram=false").Items {
			if found = it; it.Name == name {
				return true
			}
		}
		return false
	})
	return found
}

// Await waits until an item is as the test wants it, and returns it.
func (c Client) Await(it Item, what string, done func(Item) bool) Item {
	c.T.Helper()
	Eventually(c.T, it.Name+" is "+what, func() bool {
		it = c.Get(it.Path()).Expect(http.StatusOK).Item()
		return done(it)
	})
	return it
}

// AwaitGone waits until an item is no more.
func (c Client) AwaitGone(it Item) {
	c.T.Helper()
	Eventually(c.T, it.Name+" is gone", func() bool { return c.Get(it.Path()).Status == http.StatusNotFound })
}
