package catalog_test

import (
	"path/filepath"
	"slices"
	"testing"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

func TestPartsDivideItemsByEventAndNumber(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	c, err := catalog.Open(ctx, filepath.Join(t.TempDir(), "catalog.db"))
	check(err)
	defer c.Close()
	first, second, other := catalog.Part{Event: "match"}, catalog.Part{Event: "match", Number: 1}, catalog.Part{Event: "concert"}
	var before int64
	check(c.Write(ctx, func(tx *catalog.Tx) error {
		for _, event := range []media.EventID{"match", "concert"} {
			check(tx.SaveEvent(ctx, media.Event{ID: event, Code: string(event)}))
			check(tx.AddGuest(ctx, media.Guest{ID: media.GuestID(event), Event: event}, nil))
		}
		save := func(event media.EventID, number int64, state media.ItemState) int64 {
			it := media.Item{ID: media.NewID[media.ItemID](), Number: number, State: state}
			it.Event, it.Owner = event, media.GuestID(event)
			check(tx.Save(ctx, &it))
			return it.Version
		}
		save("match", catalog.PartSpan-1, media.Live)
		before = save("match", catalog.PartSpan, media.Live)
		save("match", 1, media.Deleted)
		save("match", 2, media.Lost)
		save("concert", 3, media.Live)
		for i, p := range []catalog.Part{first, second, first} {
			check(tx.SavePart(ctx, catalog.SavedPart{Part: p, Checksum: 1<<31 + uint32(i)}))
		}
		return tx.RemovePart(ctx, second)
	}))

	head, _ := c.Head()
	if got, err := c.ChangedParts(ctx, before, head); err != nil || len(got) != 2 || !slices.Contains(got, first) || !slices.Contains(got, other) {
		t.Errorf("changed parts %v, error %v", got, err)
	}
	for p, number := range map[catalog.Part]int64{first: catalog.PartSpan - 1, second: catalog.PartSpan, other: 3} {
		if got, err := c.ItemsIn(ctx, p); err != nil || len(got) != 1 || got[0].Number != number {
			t.Errorf("%v holds %v, error %v; want item %d alone", p, got, err, number)
		}
	}
	if got, err := c.SavedParts(ctx); err != nil || !slices.Equal(got, []catalog.SavedPart{{Part: first, Checksum: 1<<31 + 2}}) {
		t.Errorf("saved parts %v, error %v", got, err)
	}
}
