package lending

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sealed"
)

// inUse reports whether the catalog counts a lender's copy.
func (e *event) inUse(p *lender, id media.ItemID) bool {
	it := e.items[id]
	return it != nil && slices.Contains(it.Lenders, p.ID)
}

// giveRoomBack marks enough copies to go if the lender's owner needs room.
func (s *survey) giveRoomBack(p *lender) {
	maps.DeleteFunc(p.shed, func(id media.ItemID, _ bool) bool { _, held := p.holds[id]; return !held })
	owed := -p.Status().Room
	if owed <= 0 {
		clear(p.shed)
		return
	}
	if s.now.Sub(p.erased) < s.settings.Patience { // its status may not show that yet
		return
	}
	for id, held := range p.holds {
		if p.shed[id] || !s.inUse(p, id) {
			owed -= held
		}
	}
	for id, held := range p.holds {
		if owed > 0 && !p.shed[id] && s.inUse(p, id) {
			p.shed[id], owed = true, owed-held
		}
	}
}

// tend stops the sends that a lender should not get, and has it erase what is
// of no use or, when that is due, prove that it still has a copy.
func (s *survey) tend(ctx context.Context, p *lender) {
	status, record := p.Status(), s.records.of(p.ID)
	closed := record.barred(s.now) || p.quitting() || status.Room < 0
	if closed || record.paused(s.now) || status.Withholding != "" {
		for _, send := range p.sends {
			send.stop()
		}
	}
	if p.tended || record.paused(s.now) && !record.barred(s.now) || s.now.Before(p.rest) {
		return
	}
	var useless, used []media.ItemID
	for id := range p.holds {
		switch it := s.items[id]; {
		case s.inUse(p, id):
			used = append(used, id)
		case p.sends[id] == nil && (closed || it == nil || !it.short): // otherwise a send may carry on with it
			useless = append(useless, id)
		}
	}
	switch {
	case len(useless) > 0:
		s.erase(ctx, p, useless)
	case len(used) > 0 && record.auditDue(s.now) && status.Withholding == "" && !status.Low():
		id := used[rand.IntN(len(used))]
		if s.inUse(p, record.suspect) {
			id = record.suspect
		}
		s.audit(ctx, p, s.items[id].Item)
	}
}

func (l *Lending) erase(ctx context.Context, p *lender, ids []media.ItemID) {
	p.tended = true
	for _, id := range ids {
		p.erasing[id] = true
	}
	l.work(ctx, p, func(ctx context.Context) {
		var err error
		for len(ids) > 0 && err == nil {
			id := ids[0]
			if err = l.patiently(ctx, func(ctx context.Context) error { return p.Link.EraseLoan(ctx, p.key.Name(id)) }); err == nil {
				ids = ids[1:]
				l.counters.erased.Add(1)
				l.change(func() {
					delete(p.holds, id)
					p.erased = time.Now()
				})
			}
		}
		l.change(func() {
			if clear(p.erasing); err != nil {
				p.rest = time.Now().Add(l.settings.Patience)
			}
			p.tended = false
		})
	})
}

// audit reads one piece of one copy back.
func (l *Lending) audit(ctx context.Context, p *lender, it media.Item) {
	p.tended = true
	l.work(ctx, p, func(ctx context.Context) {
		defer l.change(func() { p.tended = false })
		err := l.check(ctx, p, it, rand.Int64N(sealed.Pieces(it.Size)), airtime.Background)
		if err == nil {
			l.records.update(p.ID, func(r *record) { r.audited, r.suspect = time.Now(), "" })
		} else if ctx.Err() == nil {
			l.judge(ctx, p.Phone, err)
		}
		if isLie(err) {
			l.discredit(ctx, p.ID, it.ID)
		}
	})
}

// check proves that a lender has one piece of a copy.
func (l *Lending) check(ctx context.Context, p *lender, it media.Item, piece int64, class airtime.Class) error {
	turn, err := l.Transfers.Air.Take(ctx, airtime.Request{Class: class, Phone: p.ID, Rack: p.Rack(), Item: it.ID, Bytes: sealed.PieceSize})
	if err != nil {
		return err
	}
	defer turn.End()
	c := p.key.Copy(it)
	err = l.patiently(ctx, func(ctx context.Context) error {
		return c.Check(fetch(ctx, p.Phone, c), piece)
	})
	if errors.Is(err, media.ErrNotFound) {
		return errDenied
	} else if err == nil {
		turn.Moved(sealed.PieceSize)
	}
	return err
}
