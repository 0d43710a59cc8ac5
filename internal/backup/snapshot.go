package backup

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/storage"
)

// snapshotEvery also bounds how long what was deleted lingers in the backup.
const snapshotEvery = 15 * time.Minute

// stretchCost is about how many bytes of snapshot cost as much as one more file.
const stretchCost = 16 << 10

// due reports whether it is time for a snapshot. The bigger they are, the more
// stretches may gather, so that their cost keeps in step with the writes.
func (s state) due(age time.Duration) bool {
	return s.stretches > 0 && age >= snapshotEvery || int64(s.stretches) >= max(256, s.snapshot.Size/stretchCost)
}

// tend checks that the rack is as it was left, and takes a snapshot if one is due.
func (k *Keeper) tend(ctx context.Context, last *time.Time) error {
	var due bool
	err := k.inTurn(ctx, func() (err error) {
		due = k.due(time.Since(*last))
		if k.surveyed, err = exists(ctx, k.rack, k.snapshot.Key); err != nil {
			return err
		}
		return checkOpen(ctx, k.rack, k.holder)
	})
	if err != nil || !due {
		return err // a flush reports what is wrong with the rack
	}
	if err = k.Snapshot(ctx); err == nil {
		*last = time.Now()
	} else if ctx.Err() == nil && !errors.Is(err, storage.ErrDown) {
		slog.ErrorContext(ctx, "taking a snapshot of the catalog failed; the journal goes on", "err", err)
	}
	return err
}

// Snapshot puts a new snapshot on the rack, and removes all that it replaces.
// Flushes go on meanwhile.
func (k *Keeper) Snapshot(ctx context.Context) error {
	k.snapshotting.Lock()
	defer k.snapshotting.Unlock()
	if err := checkOpen(ctx, k.rack, k.holder); err != nil {
		return err
	}
	snapshot, err := k.putSnapshot(ctx)
	if err != nil {
		return err
	}
	if err := k.inTurn(ctx, func() error { k.begin(snapshot); return nil }); err != nil {
		return err
	}
	if err := k.catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.TrimJournal(ctx, snapshot.through) }); err != nil {
		return err
	}
	return prune(ctx, k.rack, folderOf(k.holder), func(p piece) bool { return p.Key != snapshot.Key && p.through <= snapshot.through })
}

// prune removes those of the pieces in a folder that are spent.
func prune(ctx context.Context, rack storage.Rack, folder string, spent func(piece) bool) error {
	for entry, err := range rack.List(ctx, folder) {
		if p, ok := parsePiece(entry); err == nil && ok && spent(p) {
			err = rack.Remove(ctx, p.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// begin has the chain start from a new snapshot.
func (s *state) begin(snapshot piece) {
	s.chained, s.position, s.snapshot, s.stretches = true, max(s.position, snapshot.through), snapshot, 0
}

func (k *Keeper) putSnapshot(ctx context.Context) (p piece, err error) {
	copied := filepath.Join(k.scratch, rand.Text())
	defer os.Remove(copied)
	if p.through, err = k.catalog.Snapshot(ctx, copied); err != nil {
		return p, err
	}
	f, err := os.Open(copied)
	if err != nil {
		return p, err
	}
	defer f.Close()
	p.Entry, err = k.putPacked(ctx, func(w io.Writer) (string, error) {
		_, err := io.Copy(w, f)
		return fmt.Sprintf(snapshotName, p.through, k.catalog.Format()), err
	})
	return p, err
}

// A packer takes a megabyte, and most stretches are a few hundred bytes.
var packers = sync.Pool{New: func() any {
	packer, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
	return packer
}}

// putPacked compresses what write produces, and puts it on the rack under the
// name that write returns.
func (k *Keeper) putPacked(ctx context.Context, write func(io.Writer) (name string, err error)) (e storage.Entry, err error) {
	f, err := os.CreateTemp(k.scratch, "")
	if err != nil {
		return e, err
	}
	defer os.Remove(f.Name())
	buffered := bufio.NewWriter(f)
	packed := packers.Get().(*gzip.Writer)
	defer packers.Put(packed)
	packed.Reset(buffered)
	name, err := write(packed)
	err = errors.Join(err, packed.Close(), buffered.Flush())
	e.Size, _ = f.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, f.Close()); err != nil {
		return e, err
	}
	e.Key = k.key(name)
	return e, k.rack.Import(ctx, e.Key, f.Name())
}

// Compact is Snapshot, if anything has changed since the last.
func (k *Keeper) Compact(ctx context.Context) error {
	var changed bool
	if err := k.inTurn(ctx, func() error { changed = k.stretches > 0; return nil }); err != nil || !changed {
		return err
	}
	return k.Snapshot(ctx)
}
