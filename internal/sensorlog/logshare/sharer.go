package logshare

import (
	"context"
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logstore"
)

const (
	// shortMessage takes half a second at 1 Mbit/s.
	shortMessage = 64 << 10
	// settling is how long after its end a minute is offered. By then a log that
	// is being written has all of it, so its pages cross the air once.
	settling = 15 * time.Second
	// MaxOffset keeps a hub's numbers from overflowing.
	MaxOffset = 100 * 365 * 24 * time.Hour
)

// Sharer is the phone's side. Its scopes are by the phone's clock.
type Sharer struct {
	Store *logstore.Store

	mu    sync.Mutex // guards known
	known map[version]Sums
}

// version is all that an hour's checksums depend on.
type version struct {
	start, from, to int64
	venue           media.Circle
	stamp           uint64
}

// Offer answers a Watch.
func (s *Sharer) Offer(ctx context.Context, scope Scope, w Watch) (Offer, error) {
	for {
		changed := s.Store.Changed()
		now, next := scope.Settled(w.Offset)
		offer, err := s.offer(ctx, now, w.Offset)
		if err != nil || !w.Wait || offer.Sum() != w.Known {
			return offer, err
		}
		select {
		case <-changed:
		case <-time.After(next):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// Settled cuts a scope short at the last minute that is ready, and returns how
// soon there will be another.
func (s Scope) Settled(offset time.Duration) (Scope, time.Duration) {
	now := time.Now().Add(-settling)
	end := now.Add(-offset).Truncate(time.Minute).Add(offset)
	if end.Before(s.To) {
		s.To = end
	}
	return s, time.Minute - now.Sub(end)
}

func (s *Sharer) offer(ctx context.Context, scope Scope, offset time.Duration) (offer Offer, err error) {
	if offset.Abs() > MaxOffset {
		return nil, media.Errorf(media.ErrInvalid, "the clocks are too far apart")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	current, days := map[version]Sums{}, map[Hour]bool{}
	for t := later(scope.From, time.Unix(0, int64(offset))); t.Before(scope.To); {
		if t = time.Unix(0, s.Store.Next(t.UnixNano())); !t.Before(scope.To) {
			break
		}
		hour := HourOf(t.Add(-offset))
		if len(days) == MaxDays && !days[hour/24] {
			break
		}
		v, sums, err := s.sums(ctx, scope, offset, hour)
		if err != nil {
			return nil, err
		}
		if current[v] = sums; sums.Sum() != 0 {
			offer, days[hour/24] = append(offer, HourSum{hour, sums.Sum()}), true
		}
		t = (hour + 1).Start().Add(offset)
	}
	s.known = current
	return offer, nil
}

// sums returns an hour's checksums, and reads the log only if they may have changed.
func (s *Sharer) sums(ctx context.Context, scope Scope, offset time.Duration, hour Hour) (v version, sums Sums, err error) {
	start := hour.Start().Add(offset)
	v = version{start: start.UnixNano(), from: later(start, scope.From).UnixNano(), to: start.Add(time.Hour).UnixNano()}
	if scope.To.Before(start.Add(time.Hour)) {
		v.to = scope.To.UnixNano()
	}
	if v.stamp = s.Store.Stamp(v.start, v.to); scope.Venue != nil {
		v.venue = *scope.Venue
	}
	sums, ok := s.known[v]
	for i := 0; !ok && i < PagesPerHour; i++ {
		p, err := s.page(ctx, scope, offset, hour, i)
		if err != nil {
			return v, sums, err
		}
		sums[i] = p.Sum()
	}
	return v, sums, nil
}

// Pages answers an Ask.
func (s *Sharer) Pages(ctx context.Context, scope Scope, a Ask) (pages []Page, err error) {
	scope, _ = scope.Settled(a.Offset)
	s.mu.Lock()
	defer s.mu.Unlock()
	_, sums, err := s.sums(ctx, scope, a.Offset, a.Hour)
	for i, size := int(a.From), 0; err == nil && i < PagesPerHour && size < shortMessage; i++ {
		if sums[i] == a.Have[i] {
			continue
		}
		var p Page
		if p, err = s.page(ctx, scope, a.Offset, a.Hour, i); p.Sum() != a.Have[i] { // the log may have just changed
			pages, size = append(pages, p), size+len(p.Data)
		}
	}
	return pages, err
}

func (s *Sharer) page(ctx context.Context, scope Scope, offset time.Duration, hour Hour, index int) (Page, error) {
	p := Page{Hour: hour, Index: index}
	start := p.Start().Add(offset)
	if !start.Before(scope.To) || !start.Add(time.Minute).After(scope.From) {
		return p, nil
	}
	rows, err := scope.read(s.Store, p.Kind(), start.UnixNano())
	if err != nil {
		return p, err
	}
	p.fill(rows, start.UnixNano())
	return p, ctx.Err()
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
