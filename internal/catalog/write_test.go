package catalog

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

// together queues writes, in order, before any can run, and returns their errors.
func together(t *testing.T, c *Catalog, writes ...func(*Tx) error) []error {
	errs := make([]error, len(writes))
	var writers sync.WaitGroup
	c.writes.turn <- struct{}{}
	for i, write := range writes {
		writers.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					errs[i] = fmt.Errorf("panic: %v", fault)
				}
			}()
			errs[i] = c.Write(t.Context(), write)
		})
		for c.writes.waiting.Load() <= int64(i) {
			runtime.Gosched()
		}
	}
	<-c.writes.turn
	writers.Wait()
	return errs
}

func TestWritesThatShareACommitStandOrFallAlone(t *testing.T) {
	c, template := withItem(t)
	rapid.Check(t, func(rt *rapid.T) {
		fates := rapid.SliceOfN(rapid.SampledFrom([]string{"succeed", "fail", "panic", "break a constraint"}), 1, 8).Draw(rt, "fates")
		items, writes := make([]media.Item, len(fates)), make([]func(*Tx) error, len(fates))
		for i, fate := range fates {
			items[i] = template
			items[i].ID, items[i].Number = media.NewID[media.ItemID](), 0
			writes[i] = func(tx *Tx) error {
				switch err := tx.Save(t.Context(), &items[i]); fate {
				case "fail":
					return errors.New("no")
				case "panic":
					panic("no")
				case "break a constraint":
					return tx.AddGuest(t.Context(), media.Guest{ID: "stray", Event: "none"}, []byte{2})
				default:
					return err
				}
			}
		}
		latest, _ := c.Head()
		for i, err := range together(t, c, writes...) {
			_, missing := c.Item(t.Context(), items[i].ID)
			if want := fates[i] == "succeed"; (err == nil) != want || (missing == nil) != want {
				rt.Fatalf("write %d returned %v, and reading its item %v", i, err, missing)
			} else if want {
				latest = max(latest, items[i].Version)
			}
		}
		if head, _ := c.Head(); head != latest {
			rt.Fatalf("the head is %d, and the latest change %d", head, latest)
		}
	})
}

func TestAFullDiskLosesOnlyWritesThatAreToldSo(t *testing.T) {
	c, template := withItem(t)
	_, err := c.writer.ExecContext(t.Context(), `PRAGMA max_page_count = 200`)
	noError(t, err)
	var ids []media.ItemID
	save := func(captions ...string) func(*Tx) error {
		it := template
		it.ID, it.Number = media.NewID[media.ItemID](), 0
		ids = append(ids, it.ID)
		return func(tx *Tx) (err error) {
			for _, it.Caption = range captions {
				err = errors.Join(err, tx.Save(t.Context(), &it))
			}
			return err
		}
	}
	errs := together(t, c, save("before"), save(strings.Repeat("x", 1<<20), "heedless"), save("after"))
	if !errors.Is(errs[1], media.ErrFull) {
		t.Errorf("the large write returned %v", errs[1])
	}
	for i, err := range errs {
		if _, missing := c.Item(t.Context(), ids[i]); (err == nil) != (missing == nil) || err != nil && !errors.Is(err, media.ErrFull) {
			t.Errorf("write %d returned %v, and reading its item %v", i, err, missing)
		}
	}
}

func TestNoWriteFailsForWhatALostWriteDid(t *testing.T) {
	c, it := withItem(t)
	gone := it
	gone.State = media.Deleted
	errs := together(t, c,
		func(tx *Tx) error { return tx.Save(t.Context(), &gone) },
		func(tx *Tx) error { _, err := tx.Item(t.Context(), it.ID); return err },
		func(tx *Tx) error { tx.err = media.ErrFull; return nil }) // as a statement that fills the disk does
	if _, missing := c.Item(t.Context(), it.ID); errors.Is(errs[1], media.ErrNotFound) != (missing != nil) {
		t.Errorf("the writes returned %v, and reading the item %v", errs, missing)
	}
}
