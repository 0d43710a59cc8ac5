package hub_test

import (
	"bytes"
	"fmt"
	"math"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

var (
	inTheStand = media.Point{Lat: 40.4541, Lon: -3.6883}
	atHome     = media.Point{Lat: 40.1, Lon: -3.1}
)

// wantPlace checks where a guest is told that an item was shot; nil is nowhere.
func wantPlace(t *testing.T, c hubtest.Client, it hubtest.Item, want *media.Point) {
	t.Helper()
	got := c.Get(it.Path()).Expect(200)
	if it = got.Item(); (it.Lat == nil) != (want == nil) || want != nil && math.Abs(*it.Lat-want.Lat)+math.Abs(*it.Lon-want.Lon) > 1e-6 {
		t.Errorf("want the place %v: %s", want, got.Body)
	}
}

func TestAPositionIsGivenOnlyToAFileWithNone(t *testing.T) {
	s := newScene(t, hub.Config{})
	editEvent(s.organiser, s.event, hubtest.Fields{"venue": media.Circle{Point: inTheStand, Radius: 300}}).Expect(200)
	send := func(photo mediatest.Photo, metadata ...string) hubtest.Item {
		return s.north.Resumably(photo.Bytes(t), metadata...)
	}
	wantPlace(t, s.east, send(mediatest.Photo{Name: "own", Place: &inTheStand}, "lat", "40.1", "lon", "-3.1"), &inTheStand)
	wantPlace(t, s.east, send(mediatest.Photo{Name: "none"}, "lat", "40.4541", "lon", "-3.6883"), &inTheStand)
	wantPlace(t, s.east, send(mediatest.Photo{Name: "outside"}, "lat", "40.1", "lon", "-3.1"), nil)
	wantPlace(t, s.east, send(mediatest.Photo{Name: "hidden", Place: &inTheStand}, "place_hidden", "true"), nil)

	near, far := send(mediatest.Photo{Name: "near"}), send(mediatest.Photo{Name: "far"})
	s.east.Send("PUT", near.Path()+"/place", inTheStand).Problem(403)
	s.north.Send("PUT", near.Path()+"/place", media.Point{Lat: 91}).Problem(400, "lat")
	s.north.Send("PUT", near.Path()+"/place", inTheStand).Expect(200)
	s.north.Send("PUT", near.Path()+"/place", atHome).Problem(409, "already")
	s.north.Send("PUT", far.Path()+"/place", atHome).Expect(200)
	wantPlace(t, s.east, near, &inTheStand)
	wantPlace(t, s.east, far, nil)
	wantPlace(t, s.north, far, &atHome)
	if got := s.east.Search(s.event, "lat=40.4541&lon=-3.6883&radius=90000").Total; got != 3 {
		t.Errorf("a search by place finds %d", got)
	}
}

func TestSendingAFileAgainNeverMakesItMorePublic(t *testing.T) {
	s := newScene(t, hub.Config{})
	photo := mediatest.Photo{}
	it := s.north.Resumably(photo.Bytes(t), "caption", "Goal")
	s.east.Get(it.Path()).Expect(200)
	s.north.Upload(s.event, "file", photo.Write(t), "visibility", write(t, "choice", []byte("private"))).Expect(200)
	if again := s.north.Resumably(photo.Bytes(t), "visibility", "event", "caption", "Miss"); again.ID != it.ID || again.Caption != "Goal" {
		t.Errorf("sent again, it is %+v", again)
	}
	s.east.Get(it.Path()).Expect(404)
	s.north.Upload(s.event, "visiblity", write(t, "choice", []byte("private")), "file", photo.Write(t)).Problem(400, "visiblity")
}

func TestARecordingIsRatedAndPlacedByItsLog(t *testing.T) {
	s := newScene(t, hub.Config{})
	file := read(t, mediatest.Clip{Start: kickOff.Add(time.Hour)}.Write(t)) // by a clock that is wrong
	log := bytes.NewBufferString("time,x,y,z,lat,lon,accuracy\n")
	at := float64(kickOff.Unix())
	fmt.Fprintf(log, "%f,,,,40.1,-3.1,5\n%f,,,,40.2,-3.2,900\n%f,,,,40.4541,-3.6883,8\n", at-600, at, at+1.5)
	for i := range 100 {
		fmt.Fprintf(log, "%f,%f,0,9.8,,,\n", at+float64(i)/50, 0.05*math.Sin(float64(i)/2))
	}

	upload := s.north.Begin(len(file), "start", kickOff.Format(time.RFC3339), "lat", "1", "lon", "1").Begun()
	s.north.Tus("PUT", upload+"/sensors", []byte("a shopping list")).Problem(422, "not a sensor log")
	s.north.Tus("PUT", upload+"/sensors", log.Bytes()).Expect(204)
	s.restart(t, func() {})
	it := s.north.Published(s.north.Continue(upload, 0, file))
	s.north.Tus("PUT", upload+"/sensors", log.Bytes()).Problem(409, "published")
	wantPlace(t, s.east, it, &inTheStand)
	if it = s.east.Await(it, "rated", hubtest.Item.Rated); it.QualitySource != "accelerometer" || !it.Start.Equal(kickOff) || it.TimeSource != "stated" {
		t.Errorf("it is %+v", it)
	}
	if left := s.files("incoming", "uploads"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}

	// A log of another time says nothing of where a file was shot.
	other := mediatest.Photo{Start: kickOff.Add(30 * time.Minute)}.Write(t)
	wantPlace(t, s.east, s.north.Upload(s.event, "file", other, "sensors", write(t, "log.csv", log.Bytes())).Expect(201).Item(), nil)
}
