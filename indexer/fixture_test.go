package indexer

import (
	"context"
	"io"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
)

const match media.EventID = "match"

var (
	kickOff = time.Date(2026, 5, 30, 19, 0, 0, 0, time.UTC)
	rowF    = media.Guest{ID: "guest-1", Event: match, Name: "Row F"}
	owner   = access.Caller{Guests: []media.Guest{rowF}}
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// watchedRack is a disk rack that tells a test of each Put, which may refuse it.
type watchedRack struct {
	storage.Rack
	beforePut func(key string) error
}

func (r *watchedRack) Put(ctx context.Context, key string, content io.Reader) error {
	if r.beforePut != nil {
		if err := r.beforePut(key); err != nil {
			return err
		}
	}
	return r.Rack.Put(ctx, key, content)
}

// fixture is a catalog with one event and one guest, and a rack.
type fixture struct {
	tb      testing.TB
	catalog *catalog.Catalog
	rack    *watchedRack
	dir     string // of the rack
}

func newFixture(tb testing.TB) *fixture {
	tb.Helper()
	ctx, dir := tb.Context(), tb.TempDir()
	c, err := catalog.Open(ctx, filepath.Join(tb.TempDir(), "catalog.db"))
	check(tb, err)
	tb.Cleanup(func() { check(tb, c.Close()) })
	rack, err := disk.Open(dir)
	check(tb, err)
	check(tb, c.Write(ctx, func(tx *catalog.Tx) error {
		check(tb, tx.SaveEvent(ctx, media.Event{ID: match, Code: "code", Zone: "UTC", Start: kickOff}))
		return tx.AddGuest(ctx, rowF, nil)
	}))
	return &fixture{tb, c, &watchedRack{Rack: rack}, dir}
}

// clip returns an item with a Number, or with the next one if that is 0.
func clip(number int64) media.Item {
	it := media.Item{ID: media.NewID[media.ItemID](), Number: number, State: media.Live, Published: kickOff}
	it.Audience = media.Audience{Event: match, Owner: rowF.ID, Visibility: media.VisibleToEvent}
	it.Name, it.Size, it.Kind, it.Format = "clip.mp4", 50<<20, media.Video, media.MP4
	it.Start, it.Duration = kickOff.Add(time.Duration(number)*time.Millisecond), 4007*time.Millisecond
	return it
}

func (f *fixture) store(items ...media.Item) {
	f.tb.Helper()
	check(f.tb, f.catalog.Write(f.tb.Context(), func(tx *catalog.Tx) error {
		for i := range items {
			check(f.tb, tx.Save(f.tb.Context(), &items[i]))
		}
		return nil
	}))
}

func (f *fixture) open() *Index {
	f.tb.Helper()
	x, err := Open(f.tb.Context(), f.catalog, f.rack)
	check(f.tb, err)
	return x
}

// run opens an index that follows the catalog until the test ends.
func (f *fixture) run() *Index {
	f.tb.Helper()
	x := f.open()
	var running sync.WaitGroup
	running.Go(func() { x.Run(f.tb.Context()) })
	f.tb.Cleanup(running.Wait)
	return x
}

// save saves an index, and checks which parts it wrote.
func (f *fixture) save(x *Index, parts ...int64) {
	f.tb.Helper()
	got, want := map[string]bool{}, map[string]bool{}
	for _, p := range parts {
		want[storage.IndexKey(match, p)] = true
	}
	f.rack.beforePut = func(key string) error { got[key] = true; return nil }
	if check(f.tb, x.Save(f.tb.Context())); !reflect.DeepEqual(got, want) {
		f.tb.Errorf("wrote %v, want %v", got, want)
	}
}

// finds checks the matches of a query, as the owner sees them.
func (f *fixture) finds(x *Index, q Query, items ...media.Item) {
	f.tb.Helper()
	q.Event, q.Limit = match, 100
	page, err := x.Search(owner, q)
	check(f.tb, err)
	var want []media.ItemID
	for _, it := range items {
		want = append(want, it.ID)
	}
	if !reflect.DeepEqual(page.IDs, want) {
		f.tb.Errorf("found %v, want %v, for %+v", page.IDs, want, q)
	}
}
