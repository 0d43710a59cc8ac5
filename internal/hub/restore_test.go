package hub_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hyraxtube/internal/backup"
	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// findings collects what a restore or a verification reports.
type findings []backup.Finding

func (f *findings) watch(u backup.Update) {
	if u.Finding != nil {
		*f = append(*f, *u.Finding)
	}
}

// moveTo stops the hub, restores it, and carries on with the restored one.
func (s *scene) moveTo(t *testing.T, options hub.RestoreOptions) (found findings) {
	t.Helper()
	s.restart(t, func() {
		_, err := hub.Restore(t.Context(), options, found.watch)
		hubtest.Must(t, err)
		s.data = options.Data
	})
	return found
}

// original returns the path of an item's copy on the data directory's own rack.
func (s *scene) original(t *testing.T, it hubtest.Item) string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(s.data, "rack", "*", "[pv]*", "*", it.ID+".*"))
	if len(paths) != 1 {
		t.Fatalf("the copies of %s are %q", it.Name, paths)
	}
	return paths[0]
}

// damage flips a byte, in a new file, since the old may have other names.
func damage(t *testing.T, path string) {
	t.Helper()
	content := read(t, path)
	content[len(content)/2] ^= 1
	hubtest.Must(t, errors.Join(os.Remove(path), os.WriteFile(path, content, 0o600)))
}

func photos(t *testing.T, s *scene, n int) (items []hubtest.Item) {
	for i := range n {
		items = append(items, s.upload(t, mediatest.Photo{Name: fmt.Sprint(i, ".jpg"), Width: 64 + 8*i, Height: 48}))
	}
	return items
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %v, want an error with %q", err, words)
	}
}

func TestWhatWasAnsweredIsOnTheRackAlready(t *testing.T) {
	s := newScene(t, hub.Config{})
	items := photos(t, s, 3)
	kept, private, deleted := items[0], items[1], items[2]
	content := s.east.Get(kept.Content()).Expect(200).Body
	// The rack as it would be if the machine died before anything was erased.
	image := t.TempDir()
	hubtest.Must(t, os.CopyFS(filepath.Join(image, "event="+s.event.ID, "photos"), os.DirFS(filepath.Join(s.data, "rack", "event="+s.event.ID, "photos"))))
	s.north.Send("PATCH", private.Path(), hubtest.Fields{"visibility": "private", "caption": "mine"}).Expect(200)
	s.north.Do("DELETE", deleted.Path(), nil).Expect(204)
	hubtest.Must(t, os.CopyFS(filepath.Join(image, "_catalog"), os.DirFS(filepath.Join(s.data, "rack", "_catalog"))))

	if found := s.moveTo(t, hub.RestoreOptions{Data: t.TempDir(), Rack: image}); len(found) > 0 {
		t.Errorf("found %+v", found)
	}
	if got := s.east.Search(s.event, "").Names(); got != kept.Name || !bytes.Equal(s.east.Get(kept.Content()).Expect(200).Body, content) {
		t.Errorf("another guest sees %q", got)
	}
	if got := s.north.Get(private.Path()).Expect(200).Item(); got.Caption != "mine" {
		t.Errorf("its owner sees %+v", got)
	}
	s.east.Get(kept.Thumbnail()).Expect(200)
	s.north.Get(deleted.Path()).Expect(404)
	s.organiser.Join(s.event, "West stand")
	hubtest.Eventually(t, "the deleted item's file is erased", func() bool {
		left, _ := filepath.Glob(filepath.Join(image, "*", "photos", "*", deleted.ID+"*"))
		return len(left) == 0
	})
}

func TestAPhoneCarriesOnWithARestoredHub(t *testing.T) {
	s := newScene(t, hub.Config{})
	phone, file := hubtest.NewPhone(t).Connect(s.event), hubtest.ReadFile(t, mediatest.Photo{Name: "held.jpg"}.Write(t))
	phone.Publish(file)
	it := s.east.Find(s.event, "held.jpg")
	s.moveTo(t, hub.RestoreOptions{Data: t.TempDir(), From: s.data})
	phone.Connect(s.event)
	s.east.Await(it, "available", func(it hubtest.Item) bool { return it.Available })
	if !bytes.Equal(s.east.Get(it.Content()).Expect(200).Body, read(t, file.Path)) {
		t.Error("the item is not the phone's file")
	}
}

func TestAMoveCarriesOnWhereItStopped(t *testing.T) {
	s := newScene(t, hub.Config{})
	items := photos(t, s, 12)
	s.stop()
	options := hub.RestoreOptions{Data: t.TempDir(), From: s.data}
	ctx, interrupt := context.WithCancel(t.Context())
	_, err := hub.Restore(ctx, options, func(backup.Update) { interrupt() })
	wantError(t, err, "canceled")
	_, err = hub.Start(t.Context(), hub.Config{Data: options.Data, Listen: "127.0.0.1:0"})
	wantError(t, err, "hyraxtube restore")

	// What was copied is not read again, or this damage would be found.
	copied := strings.Fields(string(read(t, filepath.Join(options.Data, "restoring", "copied"))))[1]
	damage(t, filepath.Join(s.data, "rack", copied))
	if found := s.moveTo(t, options); len(found) > 0 {
		t.Errorf("found %+v", found)
	}
	if verified, found := s.verify(t, hub.VerifyOptions{}); verified.OnServer != int64(len(items)) || len(found) > 0 {
		t.Errorf("verified %+v, found %+v", verified, found)
	}
}

func TestAMoveNamesWhatItCouldNotBring(t *testing.T) {
	s := newScene(t, hub.Config{})
	items := photos(t, s, 3)
	s.stop()
	damaged := s.original(t, items[0])
	damage(t, damaged)
	hubtest.Must(t, os.Remove(s.original(t, items[1])))
	found := s.moveTo(t, hub.RestoreOptions{Data: t.TempDir(), From: filepath.Join(s.data, "rack")})
	if text := fmt.Sprint(found); len(found) != 2 || !strings.Contains(text, `is damaged "0.jpg"`) || !strings.Contains(text, `is missing "1.jpg"`) {
		t.Errorf("found %s", text)
	}
	if got := s.east.Search(s.event, "").Names(); got != "2.jpg" {
		t.Errorf("the restored hub has %q", got)
	}
	read(t, damaged) // the old rack is only read
}

func TestAGapInTheJournalStopsARestore(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.north.Do("DELETE", photos(t, s, 2)[0].Path(), nil).Expect(204)
	image := t.TempDir()
	hubtest.Must(t, os.CopyFS(filepath.Join(image, "_catalog"), os.DirFS(filepath.Join(s.data, "rack", "_catalog"))))
	stretches, _ := filepath.Glob(filepath.Join(image, "_catalog", "*", "journal-*"))
	damage(t, stretches[2])
	_, err := hub.Restore(t.Context(), hub.RestoreOptions{Data: t.TempDir(), Rack: image}, nil)
	wantError(t, err, filepath.Base(stretches[2]))
	hubtest.Must(t, os.Remove(stretches[2]))
	_, err = hub.Restore(t.Context(), hub.RestoreOptions{Data: t.TempDir(), Rack: image}, nil)
	wantError(t, err, "lacks positions")
}

func TestARackHasOneHub(t *testing.T) {
	rack := t.TempDir()
	s := newScene(t, hub.Config{Rack: rack})
	photos(t, s, 1)
	s.stop()
	start := func(config hub.Config) error {
		config.Listen = "127.0.0.1:0"
		h, err := hub.Start(t.Context(), config)
		if err == nil {
			err = h.Close()
		}
		return err
	}
	restore := func(options hub.RestoreOptions) error {
		_, err := hub.Restore(t.Context(), options, func(backup.Update) {})
		return err
	}
	wantError(t, start(hub.Config{Data: t.TempDir(), Rack: rack}), "another hub's events")
	wantError(t, start(hub.Config{Data: s.data, Rack: t.TempDir()}), "originals are on another rack")
	wantError(t, start(hub.Config{Data: s.data, Rack: "namenode:8020/hyrax"}), "is not a rack")
	wantError(t, restore(hub.RestoreOptions{Data: s.data, Rack: rack}), "already holds a hub")
	wantError(t, restore(hub.RestoreOptions{Data: t.TempDir(), Rack: t.TempDir()}), "no hub to restore")

	old, moved := t.TempDir(), t.TempDir()
	hubtest.Must(t, os.CopyFS(old, os.DirFS(s.data)))
	hubtest.Must(t, start(hub.Config{Data: s.data}))
	wantError(t, start(hub.Config{Data: old}), "an old copy")

	hubtest.Must(t, restore(hub.RestoreOptions{Data: t.TempDir(), From: rack, Rack: moved}))
	hubtest.Must(t, start(hub.Config{Data: s.data}))
	wantError(t, restore(hub.RestoreOptions{Data: t.TempDir(), From: moved, Rack: rack}), "already holds a hub's events")

	hubtest.Must(t, restore(hub.RestoreOptions{Data: t.TempDir(), Rack: rack}))
	wantError(t, start(hub.Config{Data: s.data}), "holds it now")
}

func TestADamagedCatalogIsRestoredInPlace(t *testing.T) {
	s := newScene(t, hub.Config{})
	it := photos(t, s, 1)[0]
	s.stop()
	hubtest.Must(t, os.Remove(filepath.Join(s.data, "catalog.db")))
	s.moveTo(t, hub.RestoreOptions{Data: s.data})
	s.east.Get(it.Content()).Expect(200)
}

func TestAStoppedHubLeavesOneSnapshotWithNothingDeletedInIt(t *testing.T) {
	s := newScene(t, hub.Config{})
	s.north.Do("DELETE", s.upload(t, mediatest.Photo{Name: "regretted.jpg"}).Path(), nil).Expect(204)
	s.stop()
	pieces, _ := filepath.Glob(filepath.Join(s.data, "rack", "_catalog", "*", "*"))
	if len(pieces) != 1 {
		t.Fatalf("the rack has %q", pieces)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(read(t, pieces[0])))
	hubtest.Must(t, err)
	if content, err := io.ReadAll(unpacked); err != nil || bytes.Contains(content, []byte("regretted")) || !bytes.Contains(content, []byte("North stand")) {
		t.Errorf("the snapshot is not of the catalog as it is: %v", err)
	}
}

func TestAHubThatWasReplacedAcknowledgesNothingAndHarmsNothing(t *testing.T) {
	rack := t.TempDir()
	s := newScene(t, hub.Config{Rack: rack})
	it := photos(t, s, 1)[0]
	_, err := hub.Restore(t.Context(), hub.RestoreOptions{Data: t.TempDir(), Rack: rack}, func(backup.Update) {})
	hubtest.Must(t, err)
	s.north.Send("PATCH", it.Path(), hubtest.Fields{"visibility": "private"}).Problem(503, "replaced")
	s.moveTo(t, hub.RestoreOptions{Data: t.TempDir(), Rack: rack}) // which needs the second hub's snapshot
	s.east.Get(it.Content()).Expect(200)
}

func TestARackThatWasLeftIsNeverRestoredFrom(t *testing.T) {
	s := newScene(t, hub.Config{})
	deleted, first := photos(t, s, 1)[0], s.data
	s.stop()
	hubtest.Must(t, os.Remove(filepath.Join(first, "catalog.db")))
	s.moveTo(t, hub.RestoreOptions{Data: first, From: first, Rack: t.TempDir()})
	s.north.Do("DELETE", deleted.Path(), nil).Expect(204)
	s.upload(t, mediatest.Photo{Name: "later.jpg"})
	_, err := hub.Restore(t.Context(), hub.RestoreOptions{Data: t.TempDir(), From: first}, nil)
	wantError(t, err, "stop it first")

	s.moveTo(t, hub.RestoreOptions{Data: t.TempDir(), From: first})
	if got := s.east.Search(s.event, "").Names(); got != "later.jpg" {
		t.Errorf("the moved hub has %q", got)
	}
	empty := t.TempDir()
	_, err = hub.Restore(t.Context(), hub.RestoreOptions{Data: empty, From: filepath.Join(first, "rack")}, nil)
	wantError(t, err, "out of date")
	hubtest.Start(t, hub.Config{Data: empty}) // a mistake leaves nothing in the way
}

func TestAnEmptyMountPointIsNotTakenForTheRack(t *testing.T) {
	rack := t.TempDir()
	s := newScene(t, hub.Config{Rack: rack})
	photos(t, s, 1)
	s.restart(t, func() {
		hubtest.Must(t, os.RemoveAll(rack))
		_, err := hub.Start(t.Context(), hub.Config{Data: s.data, Listen: "127.0.0.1:0"})
		wantError(t, err, "mount its disk")
		s.verify(t, hub.VerifyOptions{ForgetLost: true})
	})
	if got := s.east.Search(s.event, ""); got.Total != 0 {
		t.Errorf("found %q", got.Names())
	}
}
