package backup

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"strings"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/storage"
)

// Attachment says how to tie a catalog to a rack.
type Attachment struct {
	Address string // as in Tie
	Scratch string // a directory for the keeper alone
	// Emptied accepts a rack that should hold the catalog's files and holds none.
	Emptied bool
}

// Attach makes sure that a rack is the catalog's, and returns its keeper. A rack
// that is new to the catalog must work now. One that it has used before may be down.
func (a Attachment) Attach(ctx context.Context, c *catalog.Catalog, rack storage.Rack) (*Keeper, error) {
	address, scratch := a.Address, a.Scratch
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil {
		return nil, err
	}
	tie, err := TieOf(ctx, c)
	if err != nil {
		return nil, err
	}
	k := newKeeper(c, rack, tie.Holder, scratch)
	if k.mayBeEmptied = a.Emptied; tie.Holder == "" || tie.Address != address {
		return k, k.adopt(ctx, address, tie)
	}
	if err := k.survey(ctx); errors.Is(err, errRefused) {
		return nil, err
	} else if err != nil {
		_ = k.note(ctx, err) // the rack may be back later
	}
	return k, nil
}

// adopt begins to use a rack at a new address: the same rack, or an empty one
// if the old holds nothing that would be missed.
func (k *Keeper) adopt(ctx context.Context, address string, old Tie) error {
	holder, err := holderOf(ctx, k.rack)
	switch {
	case err != nil:
		return err
	case holder != "" && holder != old.Holder:
		return refusal("the rack holds another hub's events; bring them back with \"hyraxtube restore\", or choose another --rack")
	case holder != "":
		if err := k.survey(ctx); err != nil {
			return err
		}
		return Tie{address, holder}.record(ctx, k.catalog)
	}
	if holds, err := holdsFiles(ctx, k.catalog); err != nil {
		return err
	} else if holds && address != old.Address {
		return refusal("this hub's originals are on another rack; leave out --rack to use that one, or move them with \"hyraxtube restore --from\"")
	}
	// An address that does not work must not be recorded, or the next start
	// would take it for a rack that is merely down.
	if err := check(ctx, k.rack); err != nil {
		return err
	}
	k.holder, k.surveyed = newHolder(), true
	if err := (Tie{address, k.holder}).record(ctx, k.catalog); err != nil {
		return err
	}
	return k.Flush(ctx)
}

func newHolder() string { return strings.ToLower(rand.Text()[:16]) }

func holdsFiles(ctx context.Context, c *catalog.Catalog) (bool, error) {
	size, err := c.ServerBytes(ctx)
	if err != nil {
		return false, err
	}
	logs, err := c.LogFiles(ctx)
	return size > 0 || len(logs) > 0, err
}

// check tries a rack out, if it is of a kind that needs that.
func check(ctx context.Context, rack storage.Rack) error {
	if r, ok := rack.(interface{ Check(context.Context) error }); ok {
		return r.Check(ctx)
	}
	return nil
}

// survey finds where the rack's copy has got to. If the journal cannot lead on
// from there, it leaves the keeper to begin with a snapshot.
func (k *Keeper) survey(ctx context.Context) error {
	holder, err := holderOf(ctx, k.rack)
	if err != nil {
		return err
	} else if holder != "" && holder != k.holder {
		return errTakenOver
	}
	if err := checkOpen(ctx, k.rack, k.holder); err != nil {
		return err
	}
	pieces, err := listPieces(ctx, k.rack, k.holder)
	if err != nil {
		return err
	}
	first, last, err := k.catalog.JournalSpan(ctx)
	if err != nil {
		return err
	}
	c, broken := link(pieces)
	if c.position > last {
		return refusal("the rack has changes that this catalog lacks, so the catalog is an old copy; bring the newer one back with \"hyraxtube restore\" on an empty --data")
	}
	if holder == "" && !k.mayBeEmptied {
		if err := k.checkNotEmptied(ctx); err != nil {
			return err
		}
	}
	k.state = state{
		claimed: holder != "", position: c.position, snapshot: c.snapshot, stretches: len(c.stretches),
		chained: broken == nil && c.position >= first && c.snapshot.format == k.catalog.Format(),
	}
	k.surveyed = true
	return nil
}

// checkNotEmptied refuses what is more likely the mount point of a missing disk,
// or another cluster, than the rack. Uploads put there would soon be out of reach.
func (k *Keeper) checkNotEmptied(ctx context.Context) error {
	for _, err := range k.rack.List(ctx, ".") {
		return err
	}
	holds, err := holdsFiles(ctx, k.catalog)
	if holds {
		return refusal("the rack is empty, and should hold this hub's originals; mount its disk or check its address. " +
			"If they are gone for good, run \"hyraxtube verify\" with --from or --forget-lost")
	}
	return err
}
