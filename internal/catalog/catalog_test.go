package catalog

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withItem returns a catalog that holds one item, none of whose stored fields is zero.
func withItem(t *testing.T) (*Catalog, media.Item) {
	t.Helper()
	c, err := Open(t.Context(), filepath.Join(t.TempDir(), "an odd #name?%.db"))
	noError(t, err)
	t.Cleanup(func() { noError(t, c.Close()) })
	at := time.Date(2026, 6, 1, 18, 0, 0, 5e6, time.UTC)
	it := media.Item{
		ID: "item", Audience: media.Audience{Event: "event", Owner: "guest", Visibility: media.Private, Named: "a,b", Review: media.Pending},
		Original: media.Original{Name: "'; DROP TABLE items", Size: 1 << 35, Digest: media.Digest{1, 2}, Facts: media.Facts{
			Kind: media.Video, Format: media.MOV, Start: at, TimeSource: media.TimeTag, Duration: 1500 * time.Millisecond,
			Width: 3, Height: 4, Place: &media.Point{Lat: -0.5, Lon: 179.9}, Device: "device", Codec: "hevc", HDR: true, LiveID: "live",
		}},
		GuestName: "Row F", Caption: "⚽", Rating: media.Rating{Source: media.Picture, Quality: 1.0 / 3, Curve: []byte{0, 255}},
		Published: at.Add(time.Hour), State: media.Live, Epoch: 5, Phone: "phone", OnPhone: true, OnServer: true, Asked: 3, Wanted: true,
		PlaceHidden: true, Pair: "still",
	}
	noError(t, c.Write(t.Context(), func(tx *Tx) error {
		return errors.Join(
			tx.SaveEvent(t.Context(), media.Event{ID: it.Event}),
			tx.AddPhone(t.Context(), Phone{ID: it.Phone, Guest: media.Guest{ID: it.Owner, Event: it.Event, Name: it.GuestName}}, []byte{1}),
			tx.Save(t.Context(), &it))
	}))
	return c, it
}

func TestAnItemReadsBackAsItWasSaved(t *testing.T) {
	c, want := withItem(t)
	if got, err := c.Item(t.Context(), want.ID); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestAWriteAndItsChangeStandOrFallTogether(t *testing.T) {
	c, it := withItem(t)
	head, grew := c.Head()
	it.Caption = "never"
	if err := c.Write(t.Context(), func(tx *Tx) error { return errors.Join(tx.Save(t.Context(), &it), errors.New("no")) }); err == nil {
		t.Fatal("the write succeeded")
	}
	if items, through, err := c.Changes(t.Context(), head); err != nil || len(items) > 0 || through != head {
		t.Fatalf("after a failed write: %v through %d, %v", items, through, err)
	}
	_, err := c.Update(t.Context(), it.ID, func(it *media.Item) error {
		it.Delete()
		return nil
	})
	noError(t, err)
	<-grew
	items, through, err := c.Changes(t.Context(), head)
	if err != nil || len(items) != 1 || through != head+1 {
		t.Fatalf("after a deletion: %v through %d, %v", items, through, err)
	}
	if got := items[0]; got.State != media.Deleted || got.Number != it.Number || got.Name != "" || got.Caption != "" || got.Place != nil {
		t.Errorf("what is left is %+v", got)
	}
}

func TestAnOlderRunDoesNotSettleANewerTask(t *testing.T) {
	c, it := withItem(t)
	ctx := t.Context()
	noError(t, c.Write(ctx, func(tx *Tx) error { return errors.Join(tx.AddTask(ctx, it.Phone, it.ID), tx.AddTask(ctx, Hub, it.ID)) }))
	running, err := c.Tasks(ctx, it.Phone)
	noError(t, err)
	noError(t, c.Write(ctx, func(tx *Tx) error {
		return errors.Join(tx.AddTask(ctx, it.Phone, it.ID), tx.RemoveTask(ctx, running[0]))
	}))
	if sites, err := c.TaskSites(ctx); err != nil || !slices.Equal(sites, []media.PhoneID{Hub, it.Phone}) {
		t.Errorf("tasks wait at %q, %v", sites, err)
	}
}

func TestACatalogFromANewerReleaseIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "catalog.db")
	c, err := Open(t.Context(), path)
	noError(t, err)
	_, err = c.writer.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
	noError(t, errors.Join(err, c.Close()))
	if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("Open: %v", err)
	}
}
