package sensorarchive

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
)

const (
	// A turn on the air ends when it has this many bytes, or has taken this long.
	maxBatch = 4 << 20
	maxTurn  = time.Minute
	// maxDay bounds the bytes on the rack of a phone's day.
	maxDay = 256 << 20
)

// mirror keeps the rack in line with one phone, for one call.
type mirror struct {
	*Archive
	phone  *fleet.Phone
	offset time.Duration
}

// Mirror follows a phone's log until ctx ends. If the phone shares none, it
// erases any that it shared before, and returns.
func (a *Archive) Mirror(ctx context.Context, phone *fleet.Phone) {
	m := mirror{Archive: a, phone: phone}
	offered := &a.account(phone.ID).offering
	defer offered.Set(nil)
	var watch logshare.Watch
	for backoff := a.pace; ; {
		_, lost := a.account(phone.ID).losses.Get()
		offer, err := m.await(ctx, watch, lost)
		if errors.Is(err, media.ErrNotFound) {
			if err = a.withdraw(ctx, phone.ID); err == nil {
				return
			}
		} else if err == nil {
			offered.Set(&offering{m, offer})
			err = m.catchUp(ctx, offer)
		}
		pause := a.pace
		if err == nil || errors.Is(err, media.ErrTooFast) {
			backoff = a.pace
		} else if ctx.Err() == nil && !errors.Is(err, media.ErrAway) {
			slog.WarnContext(ctx, "mirroring a sensor log failed", "phone", phone.ID, "err", err)
			pause, backoff = backoff, min(2*backoff, 16*a.pace)
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		watch = logshare.Watch{Wait: err == nil, Known: offer.Sum()}
		select {
		case <-lost:
			watch.Wait = false
		default:
		}
	}
}

// await returns the phone's offer, or gives up when one of its files is lost.
func (m *mirror) await(ctx context.Context, watch logshare.Watch, lost <-chan struct{}) (_ logshare.Offer, err error) {
	m.offset, err = m.catalog.LogOffset(ctx, m.phone.ID)
	first := errors.Is(err, media.ErrNotFound)
	if first {
		m.offset = m.phone.ClockOffset
	} else if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-lost:
			cancel()
		case <-ctx.Done():
		}
	}()
	watch.Offset = m.offset
	offer, err := m.phone.Link.LogOffer(ctx, watch)
	if err == nil && first {
		err = m.catalog.Write(ctx, func(tx *catalog.Tx) error { return tx.AddSharedLog(ctx, m.phone.ID, m.offset) })
	}
	return offer, err
}

// catchUp makes the rack hold what an offer lists, and no more.
func (m *mirror) catchUp(ctx context.Context, offer logshare.Offer) error {
	files, err := m.catalog.LogFilesOf(ctx, m.phone.ID)
	if err != nil {
		return err
	}
	days := map[int64][]catalog.LogFile{}
	for _, f := range files {
		days[f.Day] = append(days[f.Day], f)
	}
	offered, scope := map[logshare.Hour]logshare.Sum{}, scopeOf(m.phone.Event)
	for _, h := range offer {
		if day := int64(h.Hour / 24); overlaps(scope, h.Hour) {
			offered[h.Hour], days[day] = h.Sum, slices.Clip(days[day])
		}
	}
	for _, day := range slices.Sorted(maps.Keys(days)) {
		d := catalog.LogDay{Event: m.phone.Event.ID, Guest: m.phone.Guest.ID, Phone: m.phone.ID, Day: day}
		w := walk{day: d, offered: offered, have: contentsOf(days[day]...), room: maxDay - sizeOf(days[day])}
		for !w.done() {
			if err := m.turn(ctx, &w, scope); err != nil {
				return err
			}
		}
	}
	return nil
}

// scopeOf returns what any phone may share of an event, allowing for clocks.
func scopeOf(e media.Event) logshare.Scope {
	scope := logshare.Scope{From: e.Start, To: time.Now().Add(time.Hour), Venue: e.Venue}
	if !e.End.IsZero() && e.End.Before(scope.To) {
		scope.To = e.End
	}
	return scope
}

func overlaps(scope logshare.Scope, hour logshare.Hour) bool {
	return hour.Start().Before(scope.To) && (hour + 1).Start().After(scope.From)
}

// turn fetches one batch and commits it, with whatever came before a failure.
func (m *mirror) turn(ctx context.Context, w *walk, scope logshare.Scope) error {
	if err := m.senders.Acquire(ctx, 1); err != nil {
		return err
	}
	defer m.senders.Release(1)
	// Airtime is not spent on what could not be stored.
	if err := m.write(ctx, func() error { return nil }); err != nil {
		return err
	}
	pages, err := m.fetch(ctx, w)
	if len(pages) == 0 {
		return err
	}
	if err := errors.Join(m.commit(context.WithoutCancel(ctx), w.day, scope, pages), err); err != nil {
		return err
	}
	return m.compact(ctx, w.day, crowded)
}

func (m *mirror) fetch(ctx context.Context, w *walk) (batch []logshare.Page, err error) {
	ctx, cancel := context.WithTimeout(ctx, maxTurn)
	defer cancel()
	for room := w.room; room-w.room < maxBatch && !w.done(); {
		ask := w.ask(m.offset)
		if w.offered[ask.Hour] == 0 {
			batch = append(batch, w.dropHour()...)
			continue
		}
		if m.phone.Link.Busy() {
			return batch, media.Errorf(media.ErrTooFast, "the phone is sending an item")
		}
		if w.room <= 0 {
			return batch, media.Errorf(media.ErrTooLarge, "a day is over the limit of %d MiB", maxDay>>20)
		}
		if err := m.account(m.phone.ID).spend(int64(len(ask.Have)) * 4); err != nil {
			return batch, err
		}
		pages, err := m.pages(ctx, ask)
		for _, p := range pages {
			_, fault := p.Rows()
			err = errors.Join(err, fault, m.account(m.phone.ID).spend(int64(len(p.Data))))
		}
		if err != nil {
			return batch, err
		}
		w.take(pages)
		batch = append(batch, pages...)
	}
	return batch, nil
}

// pages asks for pages once nothing that matters more needs the air.
func (m *mirror) pages(ctx context.Context, ask logshare.Ask) ([]logshare.Page, error) {
	turn, err := m.air.Take(ctx, airtime.Request{Class: airtime.Background, Phone: m.phone.ID, Rack: m.phone.Rack(), Bytes: logshare.MaxMessage})
	if err != nil {
		return nil, media.Errorf(media.ErrTooFast, "the air is busy")
	}
	defer turn.End()
	pages, err := m.phone.Link.LogPages(ctx, ask)
	for _, p := range pages {
		turn.Moved(len(p.Data))
	}
	return pages, err
}
