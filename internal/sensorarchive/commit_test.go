package sensorarchive

import (
	"context"
	"flag"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
)

// faulty is a rack that stops where a crash could: after a put, or before a removal.
type faulty struct {
	storage.Rack
	fault string
}

func (f *faulty) Put(ctx context.Context, key string, r io.Reader) error {
	if err := f.Rack.Put(ctx, key, r); err != nil || f.fault != "put" {
		return err
	}
	return storage.ErrDown
}

func (f *faulty) Remove(ctx context.Context, key string) error {
	if f.fault == "remove" {
		return storage.ErrDown
	}
	return f.Rack.Remove(ctx, key)
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheRackHoldsEachRecordedPageOnce(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	c, err := catalog.Open(ctx, filepath.Join(t.TempDir(), "catalog"))
	must(t, err)
	defer c.Close()
	base, err := disk.Open(dir)
	must(t, err)
	day := catalog.LogDay{Event: "final", Guest: "guest-1", Phone: "phone-1", Day: 20_000}
	must(t, c.Write(ctx, func(tx *catalog.Tx) error {
		must(t, tx.SaveEvent(ctx, media.Event{ID: day.Event}))
		return tx.AddPhone(ctx, catalog.Phone{ID: day.Phone, Guest: media.Guest{ID: day.Guest, Event: day.Event}}, []byte{1})
	}))
	must(t, flag.Set("rapid.checks", "20")) // each syncs dozens of times
	rapid.Check(t, func(t *rapid.T) {
		rack, levels := &faulty{Rack: base}, map[logshare.Sum]int32{}
		start := func(pace time.Duration) *Archive {
			return New(c, rack, new(airtime.Scheduler), pace, func(context.Context) {})
		}
		a := start(time.Hour)
		must(t, c.Write(ctx, func(tx *catalog.Tx) error { return tx.AddSharedLog(ctx, day.Phone, 0) }))
		defer func() { // erasing survives a crash too
			rack.fault = "remove"
			_ = a.withdraw(ctx, day.Phone)
			rack.fault = ""
			must(t, start(time.Hour).tidy(ctx))
			for entry, err := range rack.List(ctx, ".") {
				must(t, err)
				t.Fatalf("%s outlived the withdrawal", entry.Key)
			}
		}()
		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			level := rapid.Int64Range(-1, 2).Draw(t, "level") // or no page at all
			p := logshare.Page{Hour: logshare.Hour(day.Day * 24), Index: 4*rapid.IntRange(0, 3).Draw(t, "minute") + int(logstore.Batteries)}
			if level >= 0 {
				p.Data = logstore.AppendRows(nil, 0, []logstore.Row{{Values: [3]int64{level}}})
			}
			levels[p.Sum()] = int32(level)
			files, _ := c.LogFilesIn(ctx, day)
			want := contentsOf(files...)
			rack.fault = rapid.SampledFrom([]string{"", "", "put", "remove"}).Draw(t, "fault")
			if a.commit(ctx, day, logshare.Scope{To: time.Now()}, []logshare.Page{p}) == nil {
				want[placeOf(p)] = p.Sum()
			} else if rack.fault == "" {
				t.Fatal("a commit failed on a sound rack")
			}
			if rapid.Bool().Draw(t, "compact") {
				_ = start(-time.Hour).tidy(ctx)
			}
			rack.fault, a = "", start(time.Hour)
			must(t, a.tidy(ctx))

			files, _ = c.LogFilesIn(ctx, day)
			have, recorded, stored := contentsOf(files...), map[int]int32{}, map[int]int32{}
			if have[placeOf(p)] == p.Sum() { // a failed commit may have got that far
				want[placeOf(p)] = p.Sum()
			}
			for place, sum := range have {
				if sum != 0 {
					recorded[place] = levels[sum]
				}
			}
			rows := 0
			for entry, err := range rack.List(ctx, ".") {
				must(t, err)
				records, err := parquet.ReadFile[record](filepath.Join(dir, entry.Key))
				must(t, err)
				if !slices.IsSortedFunc(records, func(a, b record) int { return int(a.Time - b.Time) }) {
					t.Fatal("a file is not sorted")
				}
				for _, r := range records {
					stored[r.place()], rows = *r.Battery, rows+1
				}
			}
			if *have != *want || rows != len(recorded) || !maps.Equal(stored, recorded) {
				t.Fatalf("the rack has %d rows, %v, and the catalog %v", rows, stored, recorded)
			}
		}
	})
}

func TestADayOfMinutesIsRewrittenOnlyAFewTimes(t *testing.T) {
	var files []catalog.LogFile
	var written int64
	for minute := range 24 * 60 {
		files, written = append(files, catalog.LogFile{Key: string(rune(minute)), Size: 1}), written+1
		if old := crowded(files); len(old) > 0 {
			files = slices.DeleteFunc(files, func(f catalog.LogFile) bool {
				return slices.ContainsFunc(old, func(o catalog.LogFile) bool { return o.Key == f.Key })
			})
			files, written = append(files, catalog.LogFile{Key: old[0].Key, Size: sizeOf(old)}), written+sizeOf(old)
		}
		if len(files) > maxFiles {
			t.Fatalf("minute %d leaves %d files", minute, len(files))
		}
	}
	if t.Logf("each reading is written %.1f times", float64(written)/(24*60)); written > 8*24*60 {
		t.Fail()
	}
}
