package backup

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"hyraxtube/indexer"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/jobs/cliplog"
	"hyraxtube/internal/media"
	"hyraxtube/internal/storage"
	"hyraxtube/internal/transfer"
)

// Verify checks every copy against its digest, and repairs what it can. Unless
// told to, it destroys nothing that might be the last trace of an item.
type Verify struct {
	Catalog   *catalog.Catalog
	Keeper    *Keeper
	Index     *indexer.Index
	Fleet     *fleet.Fleet
	Transfers *transfer.Transfers
	// Rack is the server rack, and Stored the same without its cache.
	Rack, Stored storage.Rack

	// Spare, if there is one, is another rack that may have good copies.
	Spare storage.Rack
	// ForgetLost gives up items of which no good copy is left.
	ForgetLost bool
	// ServerOnly spares the phones' batteries.
	ServerOnly bool
	Watcher
}

// Verified counts what was checked.
type Verified struct {
	OnServer  int64 `json:"on_server"`
	OnPhones  int64 `json:"on_phones"`
	Unchecked int64 `json:"unchecked"` // copies on phones that were away, low or not asked
	Unmended  int   `json:"unmended"`  // findings
}

// verification is one run of a Verify.
type verification struct {
	Verify
	tracker
	onServer, onPhones, unchecked atomic.Int64
}

// Run checks everything, and stops early only if the rack is down.
func (v Verify) Run(ctx context.Context) (_ Verified, err error) {
	run := &verification{Verify: v, tracker: tracker{watcher: v.Watcher}}
	if run.total, err = v.Catalog.ServerBytes(ctx); err != nil {
		return Verified{}, err
	}
	for _, step := range []func(context.Context) error{
		func(ctx context.Context) error { return eachFile(ctx, v.Catalog, run.item, run.log) },
		run.phones, run.strays, run.index, v.Keeper.Snapshot,
	} {
		if err := step(ctx); err != nil {
			return Verified{}, err
		}
	}
	return Verified{run.onServer.Load(), run.onPhones.Load(), run.unchecked.Load(), run.unmended}, nil
}

func (v *verification) item(ctx context.Context, it media.Item) error {
	if err := v.clipLog(ctx, it); err != nil || !it.OnServer {
		return err
	}
	defer v.advance(it.Size)
	v.onServer.Add(1)
	return v.file(ctx, originalOf(it), func(fault error) (Finding, error) {
		it, err := v.Catalog.Item(ctx, it.ID)
		// What merely cannot be read now may be all that there is later.
		_, here := v.Fleet.Holder(it)
		if err == nil && (here || it.OnPhone && gone(fault) || v.ForgetLost) {
			return dropServerCopy(ctx, v.Catalog, it.ID)
		}
		return Finding{Item: it.ID, Outcome: "no good copy is at hand; give --from a rack that has one, or give the item up with --forget-lost"}, err
	})
}

func (v *verification) log(ctx context.Context, l catalog.LogFile) error {
	return v.file(ctx, file{l.Key, l.Size, l.Digest}, func(error) (Finding, error) {
		day, err := v.Catalog.LogFilesIn(ctx, l.LogDay)
		if err == nil && !slices.ContainsFunc(day, func(f catalog.LogFile) bool { return f.Key == l.Key }) {
			err = media.ErrNotFound
		}
		if err != nil {
			return Finding{}, err
		}
		return dropLog(ctx, v.Catalog, l)
	})
}

// file checks one file. If it is bad, and the spare rack has no better, file
// calls otherwise, which returns media.ErrNotFound if it is no longer wanted.
func (v *verification) file(ctx context.Context, f file, otherwise func(fault error) (Finding, error)) error {
	fault, err := blame(ctx, v.Stored, f.verify(ctx, v.Stored))
	if fault == nil {
		return err
	}
	finding := Finding{Outcome: "it was copied from the other rack", Mended: true}
	lack := fault
	if v.Spare != nil {
		lack, err = f.copy(ctx, v.Spare, v.Rack)
	}
	if lack != nil {
		finding, err = otherwise(fault)
	}
	if errors.Is(err, media.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	finding.File, finding.Problem = f.key, describe(fault)
	v.found(finding)
	return nil
}

// clipLog checks the log that was uploaded with a clip, by its own checksum.
func (v *verification) clipLog(ctx context.Context, it media.Item) error {
	if it.Kind != media.Video {
		return nil
	}
	_, err := cliplog.Load(ctx, v.Stored, it)
	fault, err := blame(ctx, v.Stored, err)
	if fault == nil {
		return err
	}
	finding := Finding{Item: it.ID, File: storage.SensorsKey(it), Problem: describe(fault),
		Outcome: "the item keeps its rating; upload it again with its log, or give the log up with --forget-lost"}
	if v.ForgetLost {
		finding.Outcome, finding.Mended, err = "it was removed, and the item keeps its rating", true, v.Rack.Remove(ctx, finding.File)
	}
	v.found(finding)
	return err
}

func (v *verification) index(ctx context.Context) error {
	faults, err := v.Index.Mend(ctx)
	for key, fault := range faults {
		v.found(Finding{File: key, Problem: describe(fault), Outcome: "it was written again from the catalog", Mended: true})
	}
	return err
}
