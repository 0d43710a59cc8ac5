package transfer

import (
	"os"
	"testing"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/media/preview"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/spool"
	"hyraxtube/internal/storage/storagetest"
)

func TestAFileThatLeavesTheSpoolUnderFFmpegIsExaminedAgain(t *testing.T) {
	ctx, path := t.Context(), mediatest.Clip{}.Write(t)
	info, _ := os.Stat(path)
	it := media.Item{ID: "item", OnServer: true, Original: media.Original{Size: info.Size(), Facts: media.Facts{Kind: media.Video}}}
	rack, err := spool.Open(t.TempDir(), storagetest.NewRemote())
	if err == nil {
		err = rack.Import(ctx, storage.OriginalKey(it), path)
	}
	if err != nil {
		t.Fatal(err)
	}
	err = (&Transfers{rack: rack}).Examine(ctx, it, airtime.Viewer, func(src media.Source, facts media.Facts) error {
		if err := rack.Drain(ctx); err != nil {
			return err
		}
		_, err := preview.Make(ctx, src, facts)
		return err
	})
	if err != nil {
		t.Error(err)
	}
}
