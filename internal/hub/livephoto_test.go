package hub_test

import (
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

const liveID = "E1A5C0DE-0000-4000-8000-000000000001"

// livePhoto returns the paths of the two files of a Live Photo.
func livePhoto(t *testing.T) (still, clip string) {
	return mediatest.Photo{Name: "live.jpg", Start: kickOff, LiveID: liveID}.Write(t),
		mediatest.Clip{Name: "live.mov", Start: kickOff, LiveID: liveID}.Write(t)
}

func TestALivePhotoIsOneItemInEitherOrder(t *testing.T) {
	for name, files := range map[string]func(*testing.T) (still, clip string){
		"made": livePhoto,
		"real": func(t *testing.T) (string, string) {
			return mediatest.Corpus(t, "media", "iphone6s-live.jpg"), mediatest.Corpus(t, "media", "iphone6s-live.mov")
		},
	} {
		t.Run(name, func(t *testing.T) {
			still, clip := files(t)
			s := newScene(t, hub.Config{})
			send := func(c hubtest.Client, path string) hubtest.Item {
				return c.Upload(s.event, "file", path).Expect(201).Item()
			}
			send(s.north, still)
			eastClip, northClip := send(s.east, clip), send(s.north, clip) // another guest's half is no half of this one
			eastStill := send(s.east, still)
			got := s.organiser.Search(s.event, "")
			motion := map[string]string{}
			for _, it := range got.Items {
				motion[it.Guest] = it.Motion
			}
			if got.Total != 2 || motion["North stand"] != northClip.ID || motion["East stand"] != eastClip.ID {
				t.Fatalf("found %+v", got)
			}
			s.north.Get(eastClip.Content()).Expect(200)
			s.east.Do("DELETE", eastStill.Path(), nil).Expect(204)
			s.east.Get(eastClip.Path()).Expect(404)
		})
	}
}

func TestTheMorePrivateHalfOfALivePhotoWins(t *testing.T) {
	s := newScene(t, hub.Config{})
	still, clip := livePhoto(t)
	halves := map[hubtest.Client][]hubtest.Item{
		s.east:  {s.north.Resumably(read(t, still)), s.north.Resumably(read(t, clip), "visibility", "private")},
		s.north: {s.east.Resumably(read(t, clip), "visibility", "private"), s.east.Resumably(read(t, still))},
	}
	for other, items := range halves {
		other.Get(items[0].Content()).Expect(404)
		other.Get(items[1].Content()).Expect(404)
	}
	if got := s.organiser.Search(s.event, ""); got.Total != 0 {
		t.Errorf("found %+v", got)
	}
}

func TestOnlyTheShortClipOfALivePhotoPairs(t *testing.T) {
	s := newScene(t, hub.Config{})
	for _, path := range []string{
		mediatest.Photo{Name: "still.jpg", LiveID: liveID}.Write(t),
		mediatest.Photo{Name: "copy.jpg", LiveID: liveID}.Write(t),
		mediatest.Photo{Name: "plain.jpg"}.Write(t),
		mediatest.Clip{Name: "film.mov", LiveID: liveID, Seconds: 8}.Write(t),
		mediatest.Clip{Name: "other.mov", LiveID: "another"}.Write(t),
		mediatest.Clip{Name: "plain.mov"}.Write(t),
	} {
		s.north.Upload(s.event, "file", path).Expect(201)
	}
	if got := s.east.Search(s.event, ""); got.Total != 6 {
		t.Errorf("found %s", got.Names())
	}
}

func TestAHalfOfAPhonesLivePhotoStandsAloneWhenTheOtherGoes(t *testing.T) {
	s := newScene(t, hub.Config{})
	stillPath, clipPath := livePhoto(t)
	still, clip := hubtest.ReadFile(t, stillPath), hubtest.ReadFile(t, clipPath)
	phone := hubtest.NewPhone(t).Connect(s.event)
	// publish tells the hub whether a file is there, and waits for the one item that the event should then list.
	publish := func(f *hubtest.File, gone bool, name string, moving bool) {
		t.Helper()
		f.Gone = gone
		phone.Publish(f)
		hubtest.Eventually(t, "only "+name+" is listed", func() bool {
			got := s.east.Search(s.event, "")
			return got.Names() == name && (got.Items[0].Motion != "") == moving
		})
	}
	publish(clip, false, "live.mov", false)
	publish(still, false, "live.jpg", true)
	publish(still, true, "live.mov", false)
	publish(still, false, "live.jpg", true)
	clip.Withdrawn = true
	publish(clip, true, "live.jpg", false)
	clip.Withdrawn = false
	publish(clip, false, "live.jpg", true)

	phone.Publish(hubtest.ReadFile(t, mediatest.Photo{Name: "edited.jpg", Start: kickOff, LiveID: liveID}.Write(t)))
	publish(still, true, "edited.jpg", true)
}
