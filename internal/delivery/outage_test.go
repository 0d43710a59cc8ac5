package delivery

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediahttp"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/disk"
	"hyraxtube/internal/storage/storagetest"
	"hyraxtube/internal/transfer"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// uploaded returns a Delivery with one item, whose only copy is on a remote rack.
func uploaded(t *testing.T, path string) (*Delivery, *storagetest.Remote, media.Item) {
	ctx, remote := t.Context(), storagetest.NewRemote()
	c, err := catalog.Open(ctx, filepath.Join(t.TempDir(), "catalog.db"))
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	info, err := os.Stat(path)
	must(t, err)
	it := media.Item{
		ID: "item", Audience: media.Audience{Event: "event", Owner: "guest", Visibility: media.VisibleToEvent}, State: media.Live, OnServer: true, Asked: 1,
		Original: media.Original{Name: info.Name(), Size: info.Size(), Facts: media.Facts{Kind: media.Video, Format: media.MP4, Start: time.Now()}},
	}
	must(t, c.Write(ctx, func(tx *catalog.Tx) error {
		return errors.Join(tx.SaveEvent(ctx, media.Event{ID: it.Event}),
			tx.AddPhone(ctx, catalog.Phone{ID: "phone", Guest: media.Guest{ID: it.Owner, Event: it.Event}}, []byte{1}), tx.Save(ctx, &it))
	}))
	must(t, remote.Import(ctx, storage.OriginalKey(it), path))
	phones := fleet.New(c)
	transfers, err := transfer.New(t.Context(), c, remote, phones, t.TempDir(), 1<<20)
	must(t, err)
	previews, err := disk.Open(t.TempDir())
	must(t, err)
	uncounted := func(_ context.Context, it media.Item, _ access.Key) (media.Item, error) { return it, nil }
	return New(c, phones, transfers, previews, nil, uncounted), remote, it
}

// failReads makes a remote's reads fail after the first few.
func failReads(remote *storagetest.Remote, after int64) {
	var reads atomic.Int64
	remote.OnCall(func(_ context.Context, c storagetest.Call) error {
		if c.Op == "read" && reads.Add(1) > after {
			return errors.Join(storage.ErrDown, errors.New("namenode.test:8020 hung up"))
		}
		return nil
	})
}

func wantAway(t *testing.T, w *httptest.ResponseRecorder, err error) {
	t.Helper()
	if err == nil {
		t.Fatalf("answered %d with %d bytes", w.Code, w.Body.Len())
	}
	status, words := mediahttp.Explain(err)
	if status != http.StatusServiceUnavailable || !strings.HasPrefix(words, "the server rack") || strings.Contains(words, "namenode") || len(w.Header()) > 0 {
		t.Errorf("%d %q, after the headers %v", status, words, w.Header())
	}
}

func TestAnOriginalThatTheRackCannotSupplyIsAway(t *testing.T) {
	path := mediatest.Clip{}.Write(t)
	for name, spoil := range map[string]func(*storagetest.Remote, string){
		"down":             func(r *storagetest.Remote, _ string) { r.SetDown(true) },
		"first read fails": func(r *storagetest.Remote, _ string) { failReads(r, 0) },
		"missing":          func(r *storagetest.Remote, key string) { _ = r.Remove(t.Context(), key) },
		"cut short":        func(r *storagetest.Remote, key string) { _ = r.Put(t.Context(), key, bytes.NewReader([]byte("x"))) },
	} {
		t.Run(name, func(t *testing.T) {
			d, remote, it := uploaded(t, path)
			spoil(remote, storage.OriginalKey(it))
			w := httptest.NewRecorder()
			wantAway(t, w, d.Original(w, httptest.NewRequest(http.MethodGet, "/", nil), access.Key{}, it))
		})
	}
}

func TestAnOutageAtAnyReadIsNotTakenForABadFile(t *testing.T) {
	for _, path := range []string{mediatest.Clip{}.Write(t), mediatest.Photo{}.Write(t)} {
		d, remote, it := uploaded(t, path)
		for reads := int64(0); ; reads++ {
			failReads(remote, reads)
			w := httptest.NewRecorder()
			err := d.Preview(w, httptest.NewRequest(http.MethodGet, "/", nil), it)
			if err == nil && reads > 0 && w.Body.Len() > 0 {
				break
			}
			if wantAway(t, w, err); t.Failed() {
				t.Fatalf("%s, with an outage after %d reads", it.Name, reads)
			}
		}
	}
}
