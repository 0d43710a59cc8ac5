package spool

import (
	"context"
	"strings"
	"testing"

	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/storagetest"
)

func TestARemoteIsFullUntilItHasTakenWhatItRefused(t *testing.T) {
	ctx, remote := t.Context(), storagetest.NewRemote()
	rack, err := Open(t.TempDir(), remote)
	if err != nil {
		t.Fatal(err)
	}
	remote.OnCall(func(context.Context, storagetest.Call) error {
		return media.Errorf(media.ErrFull, "%w: a quota is used up", storage.ErrDown)
	})
	if err := rack.Put(ctx, "clip", strings.NewReader("clip")); err != nil || rack.Drain(ctx) == nil || !rack.Full() {
		t.Errorf("over its quota: %v, full %v", err, rack.Full())
	}
	remote.OnCall(func(context.Context, storagetest.Call) error { return nil })
	if err := rack.Drain(ctx); err != nil || rack.Full() {
		t.Errorf("with a higher quota: %v, full %v", err, rack.Full())
	}
}
