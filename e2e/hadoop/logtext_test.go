package hadoop_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/internal/storage/hdfs"
)

func TestALogIsListedBeforeAReadingHasMovedAndIsReadAsItGrows(t *testing.T) {
	s := newTerrace(t, hub.Config{SummarizeEvery: 20 * time.Millisecond})
	start := time.Now().Add(-2 * time.Hour).Truncate(time.Hour)
	s.event = s.organiser.CreateEvent(hubtest.Fields{"start": start})
	store, err := logstore.Open(t.TempDir())
	hubtest.Must(t, err)
	defer store.Close()
	var text []byte
	at := start
	record := func(d time.Duration) {
		for end := at.Add(d); at.Before(end); at = at.Add(5 * time.Millisecond) {
			x := float32(len(text)%64) / 8
			hubtest.Must(t, store.AddSample(at, x, 0, 9.75))
			text = fmt.Appendf(text, "%d.%06d\taccelerometer\t%.4f\t0.0000\t9.7500\n", at.Unix(), at.Nanosecond()/1000, x)
		}
	}
	record(14 * time.Minute) // more than a block

	var sending atomic.Bool
	sharer, scope, phone := logshare.Sharer{Store: store}, logshare.Scope{To: time.Now()}, hubtest.NewPhone(t)
	phone.Offer = func(ctx context.Context, w logshare.Watch) (logshare.Offer, error) {
		return sharer.Offer(ctx, scope, w)
	}
	phone.Outline = func(ctx context.Context, a logshare.Ask) (logshare.Outline, error) {
		return sharer.Outline(ctx, scope, a)
	}
	phone.Pages = func(ctx context.Context, a logshare.Ask) ([]logshare.Page, error) {
		if !sending.Load() {
			return nil, media.Errorf(media.ErrTooFast, "the battery is low")
		}
		return sharer.Pages(ctx, scope, a)
	}
	phone.Connect(s.event)
	folder, path := s.root+"/event="+s.event.ID+"/sensors/text", ""
	awaitText := func() {
		hubtest.Eventually(t, fmt.Sprint("a log of ", len(text), " bytes is listed"), func() bool {
			files, _ := s.hdfs.ReadDir(folder)
			if len(files) != 1 {
				return false
			}
			path = folder + "/" + files[0].Name()
			return files[0].Size() == int64(len(text))
		})
	}
	awaitText()
	s.awaitReplicas(path, 1, 0)

	sending.Store(true)
	random := rand.New(rand.NewPCG(1, 2))
	for _, from := range []int{0, random.IntN(hdfs.BlockSize), hdfs.BlockSize - 700, len(text) - 1400} {
		got, f := make([]byte, 1400), s.open(path)
		if _, err := f.ReadAt(got, int64(from)); err != nil || !bytes.Equal(got, text[from:from+len(got)]) {
			t.Fatalf("at %d: %.100q, %v", from, got, err)
		}
		hubtest.Must(t, f.Close())
	}

	begun, before := s.open(path), len(text)
	_, err = begun.Read(nil) // it now knows the blocks
	hubtest.Must(t, err)
	record(time.Minute)
	awaitText()
	if got, err := io.ReadAll(begun); err != nil || !bytes.Equal(got, text[:before]) {
		t.Errorf("a reader of the shorter log got %d of %d bytes, or others: %v", len(got), before, err)
	}
	s.wantBytes(held{footage: footage{original: text}, path: path})
	phone.HangUp()
	s.awaitWithdrawn(folder)
}
