package replicator

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
	"hyraxtube/internal/transfer"
)

func TestAStalledWriteHoldsUpNeitherOthersNorItsOwnErasure(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx, remote, path := t.Context(), storagetest.NewRemote(), filepath.Join(t.TempDir(), "clip")
	must(os.WriteFile(path, []byte("clip"), 0o600))
	c, err := catalog.Open(ctx, filepath.Join(t.TempDir(), "catalog.db"))
	must(err)
	defer c.Close()
	stalled := media.Item{
		ID: "stalled", Audience: media.Audience{Event: "event", Owner: "guest", Visibility: media.VisibleToEvent}, State: media.Live,
		Original: media.Original{Size: 4, Facts: media.Facts{Kind: media.Video, Format: media.MP4}}, Phone: "phone", OnPhone: true, Asked: 2,
	}
	other := stalled
	other.ID, other.Digest = "other", media.Digest{1}
	must(c.Write(ctx, func(tx *catalog.Tx) error {
		return errors.Join(tx.SaveEvent(ctx, media.Event{ID: "event"}),
			tx.AddPhone(ctx, catalog.Phone{ID: "phone", Guest: media.Guest{ID: "guest", Event: "event"}}, []byte{1}),
			tx.Save(ctx, &stalled), tx.Save(ctx, &other))
	}))
	transfers, err := transfer.New(c, remote, fleet.New(c), t.TempDir(), 0)
	must(err)
	r, err := New(ctx, c, remote, storagetest.NewRemote(), transfers)
	must(err)

	written := make(chan struct{})
	remote.OnCall(func(ctx context.Context, call storagetest.Call) error {
		if call.Op == "answer" && call.Key == storage.OriginalKey(stalled) && remote.Files()[call.Key] != nil {
			close(written)
			<-ctx.Done()
		}
		return nil
	})
	var storing sync.WaitGroup
	id := stalled.ID
	storing.Go(func() { _ = r.store(ctx, id, path) })
	<-written
	must(r.store(ctx, other.ID, path))
	deleted, err := c.Update(ctx, id, func(it *media.Item) error { it.Delete(); return nil })
	must(err)
	must(r.erase(ctx, deleted))
	storing.Wait()
	if files := remote.Files(); len(files) != 1 || files[storage.OriginalKey(other)] == nil {
		t.Errorf("the rack has %q", files)
	}
}
