package summarizer

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs/cliplog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/sensorlog"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
)

var (
	kickOff = time.Date(2026, 6, 1, 18, 0, 0, 0, time.UTC)
	wrong   = media.Rating{Source: media.Picture, Quality: 1.0 / 3}
	sensed  = media.Rating{Source: media.Accelerometer, Quality: 12.5, Curve: []byte{12, media.Unmeasured}}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// store is a real catalog and rack, with one event.
type store struct {
	t       *testing.T
	catalog *catalog.Catalog
	rack    storage.Rack
	guest   media.Guest
}

func newStore(t *testing.T) *store {
	c, err := catalog.Open(t.Context(), filepath.Join(t.TempDir(), "catalog.db"))
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	rack, err := disk.Open(t.TempDir())
	must(t, err)
	s := &store{t: t, catalog: c, rack: rack}
	s.newEvent("Cup final")
	return s
}

// newEvent makes the event to which items are added from now on.
func (s *store) newEvent(name string) {
	e := media.Event{ID: media.NewID[media.EventID](), Name: name}
	e.Code = string(e.ID)
	s.guest = media.Guest{ID: media.NewID[media.GuestID](), Event: e.ID, Name: "Row F"}
	must(s.t, s.catalog.Write(s.t.Context(), func(tx *catalog.Tx) error {
		return errors.Join(tx.SaveEvent(s.t.Context(), e), tx.AddGuest(s.t.Context(), s.guest, []byte(s.guest.ID)))
	}))
}

// add puts a file on the rack, as an item that has a rating.
func (s *store) add(path string, rating media.Rating) media.Item {
	f, err := media.OpenFile(path)
	must(s.t, err)
	defer f.Close()
	it := media.Item{ID: media.NewID[media.ItemID](), Rating: rating, State: media.Live, OnServer: true}
	it.Event, it.Owner, it.Name, it.Size = s.guest.Event, s.guest.ID, filepath.Base(path), f.Size()
	it.Facts, err = probe.Read(f, "", nil)
	must(s.t, err)
	must(s.t, s.rack.Put(s.t.Context(), storage.OriginalKey(it), f))
	must(s.t, s.catalog.Write(s.t.Context(), func(tx *catalog.Tx) error { return tx.Save(s.t.Context(), &it) }))
	return it
}

func (s *store) addLog(it media.Item, path string) {
	f, err := media.OpenFile(path)
	must(s.t, err)
	defer f.Close()
	log, err := sensorlog.Read(f, f.Size(), "", nil)
	must(s.t, err)
	_, err = cliplog.Store(s.t.Context(), s.rack, it, log)
	must(s.t, err)
}

func (s *store) edit(it media.Item, change func(*media.Item)) {
	_, err := s.catalog.Update(s.t.Context(), it.ID, func(it *media.Item) error { change(it); return nil })
	must(s.t, err)
}

func (s *store) now(it media.Item) media.Item {
	it, err := s.catalog.Item(s.t.Context(), it.ID)
	must(s.t, err)
	return it
}

func (s *store) list(events ...string) *Archive {
	a, err := ListArchive(s.t.Context(), s.catalog, events...)
	must(s.t, err)
	return a
}

// rerate returns an archive's verdicts by the names of their items.
func (s *store) rerate(a *Archive, engine Engine, dryRun bool) map[string]Verdict {
	verdicts, err := a.Rerate(s.t.Context(), engine, dryRun)
	must(s.t, err)
	byName := map[string]Verdict{}
	for _, v := range verdicts {
		byName[v.Item.Name] = v
	}
	return byName
}

func (s *store) embedded() Engine { return Embedded(s.rack, func(int) {}) }

// pipeline is "map | sort | reduce", with a mapper for every two lines.
func (s *store) pipeline(ctx context.Context, manifest []byte) ([]byte, error) {
	var mapped, reduced bytes.Buffer
	for split := range slices.Chunk(slices.Collect(strings.Lines(string(manifest))), 2) {
		if err := MapLines(ctx, s.rack, 2, strings.NewReader(strings.Join(split, "")), &mapped, func(bool) {}); err != nil {
			return nil, err
		}
	}
	sorted := slices.Sorted(strings.Lines(mapped.String()))
	err := ReduceLines(strings.NewReader(strings.Join(sorted, "")), &reduced)
	return reduced.Bytes(), err
}
