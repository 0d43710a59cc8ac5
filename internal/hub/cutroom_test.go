package hub_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
)

// cuttingRoom is a show with a moment, to which a test adds angles.
type cuttingRoom struct {
	*show
	hub    *hub.Hub
	moment media.Moment
}

func newCuttingRoom(t *testing.T) *cuttingRoom {
	r := &cuttingRoom{show: &show{data: t.TempDir()}}
	r.start(t, "")
	r.event = r.CreateEvent(nil)
	r.path = "/api/v1/events/" + r.event.ID
	r.moment = media.Moment{ID: "goal", Event: media.EventID(r.event.ID), Start: time.Now(), End: time.Now().Add(time.Minute)}
	return r
}

func (r *cuttingRoom) start(t *testing.T, listen string) {
	r.hub, r.stop = startHub(t, hub.Config{Data: r.data, Listen: listen, SummarizeEvery: 20 * time.Millisecond})
	r.Client = hubtest.Client{T: t, Hub: r.hub.URL(), Token: hubtest.AdminToken}
}

// angle is a clip of the moment, on a phone of its own.
type angle struct {
	hubtest.Item
	*hubtest.Phone
	air *hubtest.Air
}

// film adds an aligned angle that starts at an offset. Each digit of its curve is a tenth of a second's steadiness.
func (r *cuttingRoom) film(guest, path string, offset float64, curve string, changes ...func(*hubtest.File)) angle {
	r.T.Helper()
	f, a := hubtest.ReadFile(r.T, path), angle{Phone: hubtest.NewPhone(r.T), air: hubtest.NewAir(r.T, r.event)}
	f.Name, f.Map = fmt.Sprint(len(r.moment.Angles), ".mp4"), hubtest.Curved(bytes.Map(func(digit rune) rune { return 10 * (digit - '0') }, []byte(curve))...)
	for _, change := range changes {
		change(f)
	}
	a.Hello.Name = guest
	a.Publish(f)
	a.Connect(a.air.Event)
	a.Item = r.Await(r.Find(r.event, f.Name), "rated", hubtest.Item.Rated)
	r.moment.Angles = append(r.moment.Angles, media.Angle{Item: media.ItemID(a.ID), Offset: time.Duration(offset * float64(time.Second)), Aligned: true})
	return a
}

func (r *cuttingRoom) make(others ...media.Moment) string {
	r.T.Helper()
	id, err := r.hub.CutMoments(r.T.Context(), append(others, r.moment)...)
	hubtest.Must(r.T, err)
	return string(id)
}

// expect waits for a cut, and checks its state and whose its shots and sound are.
func (r *cuttingRoom) expect(id, want string) hubtest.Cut {
	r.T.Helper()
	cut := r.AwaitCut(r.event, id)
	if got := describeCut(cut); got != want {
		r.T.Fatalf("got %q (%s), want %q", got, cut.Note, want)
	}
	return cut
}

func describeCut(cut hubtest.Cut) string {
	words := []string{cut.State}
	for i, shots := range [][]hubtest.Shot{cut.Shots, cut.Sound} {
		for _, s := range shots {
			words = append(words, fmt.Sprintf("%s%.1s:%.3g", []string{"", "♪"}[i], s.Guest, s.At))
		}
	}
	return strings.Join(words, " ")
}

func (r *cuttingRoom) content(id string) hubtest.Response {
	return r.Get(r.event.Cuts() + "/" + id + "/content")
}

func (r *cuttingRoom) save(video hubtest.Response) string {
	r.T.Helper()
	path := filepath.Join(r.T.TempDir(), "cut.mp4")
	hubtest.Must(r.T, os.WriteFile(path, video.Expect(http.StatusOK).Body, 0o600))
	return path
}

// bare reports whether the hub's disk has nothing of any cut.
func (r *cuttingRoom) bare() bool {
	folders, _ := os.ReadDir(filepath.Join(r.data, "cuts"))
	return len(folders) == 0
}

// cutTarget is newTarget for a cut. Its moment's phones never send a byte, so nothing is encoded.
func (p *props) cutTarget(name string) string {
	t, began := p.owner.T, kickOff.Add(-time.Hour)
	var found struct {
		Moments []struct {
			ID    string
			Start time.Time
		}
		Cuts []hubtest.Cut
	}
	window := "to=" + began.Add(time.Minute).UTC().Format(time.RFC3339)
	if p.organiser.Search(p.event, window).Total == 0 {
		for i := range 3 {
			f, phone := &hubtest.File{BeforeRead: func() { <-t.Context().Done() }}, hubtest.NewPhone(t)
			f.Name, f.Size, f.Start, f.TimeSource, f.Duration = fmt.Sprint(i, ".mp4"), 1000, began, media.TimeModified, 20*time.Second
			f.Kind, f.Format, f.Hashes = media.Video, media.MP4, make([]byte, 32)
			f.Digest = f.Hashes.Digest(f.Size)
			phone.Publish(f)
			phone.Connect(p.event)
			p.organiser.Find(p.event, f.Name)
		}
	}
	if name == "cuttable-angle" {
		return p.organiser.Search(p.event, window).Items[0].ID
	}
	hubtest.Eventually(t, "there is a moment", func() bool {
		p.organiser.Get(p.api("/moments")).Expect(http.StatusOK).Decode(&found)
		return len(found.Moments) > 0 && found.Moments[0].Start.Before(began.Add(time.Minute))
	})
	p.organiser.Get(p.event.Cuts()).Expect(http.StatusOK).Decode(&found)
	for _, old := range found.Cuts[min(len(found.Cuts), 1):] { // the latest may be another role's target
		p.organiser.Send(http.MethodDelete, p.event.Cuts()+"/"+old.ID, nil).Expect(http.StatusNoContent)
	}
	if name == "cuttable" {
		return found.Moments[0].ID
	}
	id := create(p.organiser, p.event.Cuts(), hubtest.Fields{"moment": found.Moments[0].ID}).ID
	p.organiser.Send(http.MethodPost, p.event.Cuts()+"/"+id+"/cancel", nil).Expect(http.StatusOK)
	return id
}
