package indexer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
)

func (f *fixture) path(part int64) string { return filepath.Join(f.dir, storage.IndexKey(match, part)) }

func TestShowsAWriteOnceAwaited(t *testing.T) {
	f := newFixture(t)
	x := f.run()
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 10 {
				it := clip(0)
				it.Caption = string(it.ID)
				for total, state := range []media.ItemState{media.Lost, media.Live} {
					it.State = state
					err := f.catalog.Write(t.Context(), func(tx *catalog.Tx) error { return tx.Save(t.Context(), &it) })
					err = errors.Join(err, x.Await(t.Context()))
					page, searchErr := x.Search(owner, Query{Event: match, Words: it.Caption})
					if err := errors.Join(err, searchErr, x.Save(t.Context())); err != nil || page.Total != total {
						t.Errorf("%s: total %d, error %v", state, page.Total, err)
					}
				}
			}
		})
	}
	writers.Wait()
}

func TestAwaitEndsWithItsContext(t *testing.T) {
	f := newFixture(t)
	x := f.open()
	f.store(clip(1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := x.Await(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSavesOnlyWhatChanged(t *testing.T) {
	f := newFixture(t)
	a, b, c := clip(catalog.PartSpan-1), clip(catalog.PartSpan), clip(2*catalog.PartSpan)
	f.store(a, b, c)
	x := f.run()
	f.save(x, 0, 1, 2)
	f.save(x)

	a.Caption, b.State = "Goal", media.Deleted
	f.store(a, b)
	f.save(x, 0)
	if _, err := os.Stat(f.path(1)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the emptied part: %v", err)
	}
	x = f.open()
	f.finds(x, Query{}, c, a)
	f.save(x)
}

func TestEveryFieldSurvivesARestart(t *testing.T) {
	f := newFixture(t)
	bare, full := clip(1), clip(2)
	bare.Kind, bare.Duration = media.Photo, 0
	full.Visibility, full.Caption, full.Place = media.Private, "¡Olé!", &media.Point{}
	full.Rating = media.Rating{Source: media.Accelerometer, Quality: 0, Curve: []byte{0, media.Unmeasured, 100}}
	f.store(bare, full)
	f.save(f.open(), 0)

	x := f.open()
	f.save(x) // so the part was used
	f.finds(x, Query{Kinds: []media.Kind{media.Photo}, Guests: []media.GuestID{rowF.ID}, To: bare.Start}, bare)
	f.finds(x, Query{From: full.End()}, full)
	f.finds(x, Query{From: full.End().Add(time.Millisecond)})
	f.finds(x, Query{Near: full.Place, Radius: 1}, full)
	f.finds(x, Query{MaxQuality: new(0.0)}, full)
	f.finds(x, Query{Words: "ole"}, full)
	if page, err := x.Search(access.Caller{Organiser: true}, Query{Event: match}); err != nil || page.Total != 1 {
		t.Errorf("the organiser sees %d items, error %v; want 1", page.Total, err)
	}
	records, err := parquet.ReadFile[record](f.path(0))
	check(t, err)
	if want := []*int32{new(int32(0)), nil, new(int32(100))}; !reflect.DeepEqual(records[1].Curve, want) {
		t.Errorf("curve %v, want %v", records[1].Curve, want)
	}
}

func TestOpenAppliesNewerChanges(t *testing.T) {
	f := newFixture(t)
	a, b, c := clip(1), clip(2), clip(catalog.PartSpan)
	f.store(a, b)
	f.save(f.open(), 0)
	a.Caption, b.State = "Goal", media.Lost
	f.store(a, b, c)
	x := f.open()
	f.finds(x, Query{}, c, a)
	f.finds(x, Query{Words: "goal"}, a)
	f.save(x, 0, 1)
}

func TestOpenLongAfterTheLastSave(t *testing.T) {
	f := newFixture(t)
	gone, kept := clip(catalog.PartSpan), clip(2*catalog.PartSpan)
	f.store(gone, kept)
	f.save(f.open(), 1, 2)
	gone.State = media.Deleted
	items := []media.Item{gone}
	for number := range int64(catalog.PartSpan - 1) {
		it := clip(number + 1)
		it.Caption = fmt.Sprintf("n%dx %s", it.Number, strings.Repeat("long ", 90)) // so the column has several pages
		items = append(items, it)
	}
	f.store(items...)
	for _, written := range [][]int64{{0}, nil} { // from the catalog, and then from the rack
		x := f.open()
		f.finds(x, Query{From: items[len(items)-1].End()}, kept, items[len(items)-1])
		f.finds(x, Query{Words: "n4000x long"}, items[4000])
		if page, err := x.Search(owner, Query{Event: match}); err != nil || page.Total != len(items) {
			t.Errorf("total %d, error %v; want %d", page.Total, err, len(items))
		}
		f.save(x, written...)
	}
}

func TestOpenMendsAnUnsoundPart(t *testing.T) {
	for name, spoil := range map[string]func(path, other string) error{
		"missing":  func(path, _ string) error { return os.Remove(path) },
		"cut off":  func(path, _ string) error { return os.Truncate(path, 100) },
		"replaced": func(path, other string) error { return errors.Join(os.Remove(path), os.Link(other, path)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			a, b := clip(1), clip(catalog.PartSpan)
			f.store(a, b)
			f.save(f.open(), 0, 1)
			check(t, spoil(f.path(0), f.path(1)))
			x := f.open()
			f.finds(x, Query{}, b, a)
			f.save(x, 0)
			f.save(x)
			f.save(f.open())
		})
	}
}

func TestSaveThatStopsHalfwayLosesNothing(t *testing.T) {
	f := newFixture(t)
	a, b := clip(1), clip(catalog.PartSpan)
	f.store(a, b)
	x := f.run()
	f.save(x, 0, 1)
	a.Caption, b.Caption = "Goal", "Goal"
	f.store(a, b)
	check(t, x.Await(t.Context()))

	puts, full := 0, errors.New("the rack is full")
	f.rack.beforePut = func(string) error {
		f.finds(x, Query{Words: "goal"}, b, a) // a search does not wait for the Save
		if puts++; puts > 1 {
			return full
		}
		return nil
	}
	if err := x.Save(t.Context()); !errors.Is(err, full) {
		t.Fatalf("got %v, want %v", err, full)
	}
	x = f.open()
	f.finds(x, Query{Words: "goal"}, b, a)
	f.save(x, 0, 1)
}
