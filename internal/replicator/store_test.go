package replicator

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
	"hyraxtube/internal/transfer"
)

// rig is a catalog and a rack, with one phone that is away.
type rig struct {
	*testing.T
	catalog *catalog.Catalog
	rack    *storagetest.Remote
	added   byte
}

func newRig(t *testing.T) *rig {
	g := &rig{T: t, rack: storagetest.NewRemote()}
	var err error
	g.catalog, err = catalog.Open(t.Context(), filepath.Join(t.TempDir(), "catalog.db"))
	g.must(err)
	t.Cleanup(func() { g.must(g.catalog.Close()) })
	g.write(func(tx *catalog.Tx) error {
		return errors.Join(tx.SaveEvent(t.Context(), media.Event{ID: "event"}),
			tx.AddPhone(t.Context(), catalog.Phone{ID: "phone", Guest: media.Guest{ID: "guest", Event: "event"}}, []byte{1}))
	})
	return g
}

func (g *rig) must(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *rig) write(fn func(*catalog.Tx) error) { g.must(g.catalog.Write(g.Context(), fn)) }

// start returns a replicator as a hub that has just started has it.
func (g *rig) start(policy Policy) *Replicator {
	phones := fleet.New(g.catalog)
	transfers, err := transfer.New(g.Context(), g.catalog, g.rack, phones, g.TempDir(), 0)
	g.must(err)
	r, err := New(g.Context(), Parts{
		Catalog: g.catalog, Fleet: phones, Transfers: transfers, Rack: g.rack, Previews: storagetest.NewRemote(), Copying: new(storage.Locks),
	}, policy)
	g.must(err)
	return r
}

// add records a clip on the phone.
func (g *rig) add(id media.ItemID, change func(*media.Item)) media.Item {
	g.added++
	it := media.Item{
		ID: id, Audience: media.Audience{Event: "event", Owner: "guest", Visibility: media.VisibleToEvent}, State: media.Live,
		Original: media.Original{Size: 4, Digest: media.Digest{g.added}, Facts: media.Facts{Kind: media.Video, Format: media.MP4}},
		Phone:    "phone", OnPhone: true, Asked: 1,
	}
	change(&it)
	g.write(func(tx *catalog.Tx) error { return tx.Save(g.Context(), &it) })
	return it
}

func (g *rig) item(id media.ItemID) media.Item {
	it, err := g.catalog.Item(g.Context(), id)
	g.must(err)
	return it
}

func asked(it *media.Item)    { it.Asked = 2 }
func onServer(it *media.Item) { it.OnServer = true }

func TestAStalledWriteHoldsUpNeitherOthersNorItsOwnErasure(t *testing.T) {
	g, ctx, path := newRig(t), t.Context(), filepath.Join(t.TempDir(), "clip")
	g.must(os.WriteFile(path, []byte("clip"), 0o600))
	stalled, other := g.add("stalled", asked), g.add("other", asked)
	r := g.start(Policy{})

	written := make(chan struct{})
	g.rack.OnCall(func(ctx context.Context, call storagetest.Call) error {
		if call.Op == "answer" && call.Key == storage.OriginalKey(stalled) && g.rack.Files()[call.Key] != nil {
			close(written)
			<-ctx.Done()
		}
		return nil
	})
	var storing sync.WaitGroup
	storing.Go(func() { _ = r.store(ctx, stalled, path) })
	<-written
	g.must(r.store(ctx, other, path))
	deleted, err := g.catalog.Update(ctx, stalled.ID, func(it *media.Item) error { it.Delete(); return nil })
	g.must(err)
	g.must(r.erase(ctx, deleted))
	storing.Wait()
	if files := g.rack.Files(); len(files) != 1 || files[storage.OriginalKey(other)] == nil {
		t.Errorf("the rack has %q", files)
	}
}

func TestEvictionsThatACrashCutShortAreFinishedUnlessTheCopyIsBack(t *testing.T) {
	g, ctx := newRig(t), t.Context()
	evicted, back := g.add("evicted", func(*media.Item) {}), g.add("back", onServer)
	damaged := g.add("damaged", func(it *media.Item) { it.Damaged = true })
	for _, it := range []media.Item{evicted, back, damaged} {
		g.must(g.rack.Put(ctx, storage.OriginalKey(it), strings.NewReader("clip")))
		g.write(func(tx *catalog.Tx) error { return tx.AddEviction(ctx, it.ID) })
	}
	g.must(g.start(Policy{}).tidy(ctx))
	left, err := g.catalog.Evictions(ctx)
	g.must(err)
	if files := g.rack.Files(); len(files) != 2 || files[storage.OriginalKey(evicted)] != nil || len(left) > 0 {
		t.Errorf("the rack has %q, and %v are still to be removed", files, left)
	}
}

func TestTheRackRefusesWhatItsBudgetOrItsRoomCannotTake(t *testing.T) {
	g, ctx := newRig(t), t.Context()
	g.add("held", onServer)
	small, large := g.add("small", asked), g.add("large", func(it *media.Item) { it.Asked, it.Size = 2, 500 })
	if r := g.start(Policy{Budget: new(int64(0))}); !r.Refused(small) || r.Snapshot().Refused != 2 {
		t.Errorf("with no budget: %+v", r.Snapshot())
	}

	r, free := g.start(Policy{}), int64(300)
	r.Scratch = func(int64) error { return nil }
	r.Measure = func(context.Context) (storage.Room, error) {
		return storage.Room{Used: 10000 - free, Free: free, Replicas: 2}, nil
	}
	// The phone is away, so an item that is given room fails for that reason.
	try := func(it media.Item) {
		if e, ok := r.queue.claim(it.ID); ok {
			r.queue.finish(e, r.try(ctx, it.ID, 0))
		}
	}
	refusals := r.Refusals()
	g.must(r.measure(ctx))
	try(small)
	try(large)
	if s := r.Snapshot(); r.Refused(small) || !r.Refused(large) || s.Budget != 4+150-100 || s.Used != 4 {
		t.Errorf("with room for the small one: %+v", s)
	}
	<-refusals

	free = 3000
	g.must(errors.Join(r.measure(ctx), r.tidy(ctx)))
	if try(large); r.Refused(large) {
		t.Error("the large one is still refused once there is room")
	}

	r.room.filled()
	g.must(r.measure(ctx))
	if try(small); !r.Refused(small) {
		t.Error("the rack's own figure outweighed a write that found it full")
	}
}

func TestTheClipsOfACutKeepTheirCopies(t *testing.T) {
	g, ctx := newRig(t), t.Context()
	seen, heard, idle := g.add("seen", onServer), g.add("heard", onServer), g.add("idle", onServer)
	g.write(func(tx *catalog.Tx) error {
		return tx.SaveCut(ctx, media.Cut{ID: "cut", Event: "event", Scenes: []media.Scene{
			{Shots: []media.Shot{{Item: seen.ID}}, Sound: []media.Shot{{Item: heard.ID}}},
		}})
	})
	keeps, err := g.start(Policy{}).keeps(ctx, g.catalog, "event")
	if g.must(err); !keeps(seen) || !keeps(heard) || keeps(idle) {
		t.Errorf("kept: seen %v, heard %v, idle %v", keeps(seen), keeps(heard), keeps(idle))
	}
}
