package hub_test

import (
	"bytes"
	"os"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
)

// flip damages a server copy without changing its size, and returns what is left.
func (s *scene) flip(t *testing.T, it hubtest.Item) []byte {
	damaged := read(t, s.stored(it))
	damaged[len(damaged)/2] ^= 1
	hubtest.Must(t, os.WriteFile(s.stored(it)+".new", damaged, 0o600))
	hubtest.Must(t, os.Rename(s.stored(it)+".new", s.stored(it)))
	return damaged
}

func (s *scene) awaitRepair(t *testing.T, it hubtest.Item, want []byte) {
	t.Helper()
	hubtest.Eventually(t, it.Name+" is repaired", func() bool {
		stored, _ := os.ReadFile(s.stored(it))
		return bytes.Equal(stored, want) && s.north.Get(it.Path()).Item().OnServer()
	})
}

func TestAFailedReadHasALostCopyMadeAgain(t *testing.T) {
	s := newScene(t, hub.Config{})
	f := shoot(t, "goal")
	it, want := s.publish(hubtest.NewPhone(t).Connect(s.event), f), read(t, f.Path)
	s.popular(it)
	hubtest.Must(t, os.Remove(s.stored(it)))
	if got := s.north.Get(it.Content()).Expect(200); !bytes.Equal(got.Body, want) {
		t.Error("the viewer did not get it from its phone")
	}
	s.awaitRepair(t, it, want)
}

func TestTheScrubRepairsWhatItCanAndDestroysNothing(t *testing.T) {
	s := newScene(t, hub.Config{ScrubRate: 100 << 20, HalfLife: brief})
	sent := shoot(t, "upload").Path
	upload := s.east.Upload(s.event, "file", sent).Expect(201).Item()
	damagedUpload := s.flip(t, upload)

	phone, f := hubtest.NewPhone(t).Connect(s.event), shoot(t, "goal")
	it := s.publish(phone, f)
	s.popular(it)
	s.flip(t, it)
	s.awaitRepair(t, it, read(t, f.Path))

	// It is damaged again while the phone is away, and that returns without the file.
	phone.HangUp()
	damaged := s.flip(t, it)
	s.north.Await(it, "known to lack its server copy", func(it hubtest.Item) bool { return !it.OnServer() })
	f.Gone = true
	hubtest.Must(t, os.Rename(f.Path, f.Path+".binned"))
	phone.Publish(f)
	phone.Connect(s.event)
	s.north.Await(it, "left with the damaged file", func(it hubtest.Item) bool { return it.Racks() == "/server-rack" })

	for it, want := range map[*hubtest.Item][]byte{&upload: damagedUpload, &it: damaged} {
		if got := s.north.Get(it.Content()).Expect(200); !bytes.Equal(got.Body, want) {
			t.Errorf("%s is not what was left of it", it.Name)
		}
	}

	f.Gone = false
	hubtest.Must(t, os.Rename(f.Path+".binned", f.Path))
	phone.Publish(f)
	s.awaitRepair(t, it, read(t, f.Path))
	s.east.Upload(s.event, "file", sent).Expect(200)
	s.awaitRepair(t, upload, read(t, sent))
}
