package library

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/access"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/media"
)

// MaxDecisions is the most items that can be reviewed at once.
const MaxDecisions = 200

// Decision is what an organiser makes of one item.
type Decision struct {
	Item   media.ItemID
	Review media.Review
	// Seen is SeenOf the caption that the organiser saw, and Was, if set, the
	// review. An item in which either has changed is not shown to guests.
	Seen string
	Was  *media.Review
	// Reopen is for undoing. Reports made since then wait again, whereas
	// without it approving or hiding an item settles its reports.
	Reopen time.Time
}

// SeenOf returns what stands for a caption in a Decision.
func SeenOf(caption string) string {
	if caption == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(caption))
	return hex.EncodeToString(sum[:16])
}

// Outcome is what came of a Decision: the one that undoes it, or why it was refused.
type Outcome struct {
	Item    media.ItemID
	Undo    Decision
	Refusal error
}

// refusal returns why a decision cannot be carried out on an item, or nil.
func (d Decision) refusal(it media.Item) error {
	switch {
	case d.Review.Withheld():
		return nil
	case d.Seen != SeenOf(it.Caption):
		return media.Errorf(media.ErrConflict, "its caption has changed since you saw it; look again")
	case d.Was != nil && *d.Was != it.Review && d.Review != it.Review:
		return media.Errorf(media.ErrConflict, "it has changed since you saw it; look again")
	}
	return nil
}

// ReviewOne is Review for one item, whose refusal is the error.
func (l *Library) ReviewOne(ctx context.Context, caller access.Caller, d Decision) error {
	it, err := l.visible(ctx, caller, d.Item)
	if err != nil {
		return err
	}
	outcomes, err := l.Review(ctx, caller, it.Event, []Decision{d})
	if err != nil {
		return err
	}
	return outcomes[0].Refusal
}

// Review carries out decisions in one write, and returns their outcomes in the
// same order. One that is refused holds up no other.
func (l *Library) Review(ctx context.Context, caller access.Caller, event media.EventID, decisions []Decision) ([]Outcome, error) {
	if _, err := l.Organised(ctx, caller, event); err != nil {
		return nil, err
	}
	verdicts, err := verdictsOf(decisions)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(decisions))
	var checks errgroup.Group
	for i, d := range decisions {
		checks.Go(func() error {
			outcomes[i] = Outcome{Item: d.Item, Refusal: l.checkPicture(ctx, caller, event, d)}
			return nil
		})
	}
	_ = checks.Wait() // each has noted its own refusal
	_, err = l.changeFound(ctx, func(tx *catalog.Tx) (ids []media.ItemID, err error) {
		for i, d := range decisions {
			o := &outcomes[i]
			if o.Refusal == nil {
				if *o, err = decide(ctx, tx, caller, d); err != nil {
					return nil, err
				}
			}
			if o.Refusal == nil {
				ids = append(ids, d.Item)
			}
		}
		return ids, nil
	}, func(it *media.Item) error {
		it.Review = verdicts[it.ID]
		return nil
	})
	return outcomes, err
}

func verdictsOf(decisions []Decision) (map[media.ItemID]media.Review, error) {
	if len(decisions) == 0 || len(decisions) > MaxDecisions {
		return nil, invalid("item", "choose from 1 to %d items", MaxDecisions)
	}
	verdicts := map[media.ItemID]media.Review{}
	for _, d := range decisions {
		undoing := d.Was != nil && slices.Contains([]media.Review{"", media.Pending}, d.Review)
		if d.Review != media.Approved && d.Review != media.Hidden && !undoing {
			return nil, invalid("review", "must be approved or hidden")
		} else if _, twice := verdicts[d.Item]; twice {
			return nil, invalid("item", "may be chosen only once")
		}
		verdicts[d.Item] = d.Review
	}
	return verdicts, nil
}

// checkPicture refuses an item that is not the caller's to review, and one that
// would be shown for the first time though the hub has never had sight of it.
func (l *Library) checkPicture(ctx context.Context, caller access.Caller, event media.EventID, d Decision) error {
	it, err := l.visible(ctx, caller, d.Item)
	switch {
	case err != nil:
		return err
	case it.Event != event:
		return media.NoSuch("item")
	case it.Review != media.Pending || d.Review.Withheld():
		return nil
	}
	if _, err = l.Delivery.Picture(ctx, it); errors.Is(err, media.ErrAway) {
		return errors.Join(l.Want(ctx, caller, it.ID),
			media.Errorf(media.ErrConflict, "it cannot be reached, so nobody has seen it yet; the hub will fetch it when it can"))
	}
	return err
}

// decide deals with an item's reports, unless the decision is to be refused.
func decide(ctx context.Context, tx *catalog.Tx, caller access.Caller, d Decision) (Outcome, error) {
	o := Outcome{Item: d.Item, Refusal: media.NoSuch("item")}
	it, err := tx.Item(ctx, d.Item)
	if errors.Is(err, media.ErrNotFound) || err == nil && !caller.CanSee(it.Audience) {
		return o, nil
	} else if o.Refusal = d.refusal(it); err != nil || o.Refusal != nil {
		return o, err
	}
	o.Undo = Decision{Item: it.ID, Review: it.Review, Seen: SeenOf(it.Caption), Was: &d.Review}
	if !d.Reopen.IsZero() {
		return o, tx.ReopenReports(ctx, it.ID, d.Reopen)
	}
	reports, err := tx.OpenReportsOf(ctx, it.ID)
	if err != nil || len(reports) == 0 {
		return o, err
	}
	o.Undo.Reopen = reports[0].Made
	return o, tx.SettleReports(ctx, it.ID)
}
