package hub_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// show works an event's desk, and stands in for its wall.
type show struct {
	hubtest.Client
	event      hubtest.Event
	path, data string
	stop       func()
}

// offer is one as the API gives it, or a cue.
type offer struct {
	ID, Item, Name string
	In, Out        float64
	Auto           bool
	Arrival        struct {
		State, Basis string
		Bytes        int64
	}
}

type desk struct {
	Best, Queue []offer
	Marks       []struct{ Angles []offer }
	Blackout    bool
}

type wall struct {
	Tag   string
	Next  offer
	OnAir offer `json:"on_air"`
}

func newShow(t *testing.T) *show {
	t.Parallel()
	s := &show{data: t.TempDir()}
	s.Client, s.stop = hubtest.Start(t, hub.Config{Data: s.data})
	s.event = s.CreateEvent(nil)
	s.path = "/api/v1/events/" + s.event.ID
	return s
}

func (s *show) do(method, path string, body hubtest.Fields) {
	s.T.Helper()
	s.Send(method, s.path+path, body).Expect(http.StatusNoContent)
}

func (s *show) desk() (d desk) {
	s.T.Helper()
	s.Get(s.path + "/desk").Expect(http.StatusOK).Decode(&d)
	return d
}

func (s *show) wall(tag string) (w wall) {
	s.T.Helper()
	s.Get(s.path + "/wall?tag=" + tag).Expect(http.StatusOK).Decode(&w)
	return w
}

func (s *show) cue(item string, in, out float64) (cue offer) {
	s.T.Helper()
	s.Send(http.MethodPost, s.path+"/cues", hubtest.Fields{"item": item, "in": in, "out": out}).Expect(http.StatusCreated).Decode(&cue)
	return cue
}

// air waits for the next cue, and begins it.
func (s *show) air() (next offer) {
	s.T.Helper()
	hubtest.Eventually(s.T, "a cue is ready", func() bool { next = s.wall("").Next; return next.ID != "" })
	s.do(http.MethodPut, "/cues/"+next.ID+"/begin", nil)
	return next
}

func (s *show) airLog() string {
	s.T.Helper()
	return string(s.Get(s.path + "/airlog.csv").Expect(http.StatusOK).Body)
}

// photo has a guest upload one that was just shot.
func (s *show) photo(guest hubtest.Client, name string) hubtest.Item {
	s.T.Helper()
	return guest.Upload(s.event, "file", mediatest.Photo{Name: name, Start: time.Now()}.Write(s.T)).Expect(http.StatusCreated).Item()
}

// alter changes an item and its owner in the catalog itself, so that the wall
// is seen to depend on nothing else.
func (s *show) alter(id string, change func(*media.Item, *media.Guest)) {
	s.T.Helper()
	ctx := s.T.Context()
	tool, err := hub.OpenTool(ctx, s.data)
	hubtest.Must(s.T, err)
	defer tool.Close()
	hubtest.Must(s.T, tool.Catalog.Write(ctx, func(tx *catalog.Tx) error {
		it, itemErr := tx.Item(ctx, media.ItemID(id))
		owner, err := tx.Guest(ctx, it.Owner)
		change(&it, &owner)
		return errors.Join(itemErr, err, tx.Save(ctx, &it), tx.SaveGuest(ctx, owner))
	}))
}

func namesOf(offers []offer) string {
	var names []string
	for _, o := range offers {
		names = append(names, o.Name)
	}
	return strings.Join(names, " ")
}
