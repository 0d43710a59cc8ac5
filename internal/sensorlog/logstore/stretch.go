package logstore

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
)

// The methods here take the whole store as one log. Times are Unix nanoseconds.

// Rows returns the readings of a kind in [from, to), sorted. Where sources
// overlap, only the one with the most readings in the stretch is heard, so a log
// that was imported twice counts once.
func (s *Store) Rows(k Kind, from, to int64) ([]Row, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var offers [][]Row
	for _, src := range s.sources {
		rows, err := src.read(k, from, to)
		if err != nil {
			return nil, err
		}
		if slices.SortStableFunc(rows, byTime); len(rows) > 0 {
			offers = append(offers, rows)
		}
	}
	// The order of the sources changes with a restart, and must not matter.
	slices.SortFunc(offers, func(a, b []Row) int {
		if len(a) != len(b) {
			return len(b) - len(a)
		}
		return slices.CompareFunc(a, b, func(a, b Row) int { return cmp.Or(byTime(a, b), slices.Compare(a.Values[:], b.Values[:])) })
	})
	var merged []Row
	for _, rows := range slices.Backward(offers) {
		merged = slices.Replace(merged, before(merged, rows[0].At), before(merged, rows[len(rows)-1].At+1), rows...)
	}
	return merged, nil
}

func byTime(a, b Row) int { return cmp.Compare(a.At, b.At) }

// Next returns the earliest time from t on at which there may be a reading, or
// math.MaxInt64. It reads no file.
func (s *Store) Next(t int64) int64 {
	next := int64(math.MaxInt64)
	s.eachBlock(func(_ *source, b block) {
		if b.last >= t {
			next = min(next, max(b.first, t))
		}
	})
	return next
}

var stampSeed = maphash.MakeSeed()

// Stamp returns a number that changes, while the store is open, whenever the
// readings in [from, to) do. It reads no file.
func (s *Store) Stamp(from, to int64) (stamp uint64) {
	type version struct {
		serial int
		block
	}
	s.eachBlock(func(src *source, b block) {
		if b.last >= from && b.first < to {
			stamp += maphash.Comparable(stampSeed, version{src.serial, b})
		}
	})
	return stamp
}

// eachBlock visits every block, and the pending readings as if they were blocks.
func (s *Store) eachBlock(visit func(*source, block)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, src := range s.sources {
		for _, b := range src.blocks {
			visit(src, b)
		}
		for k, rows := range src.pending {
			if n := len(rows); n > 0 {
				visit(src, block{kind: Kind(k), first: rows[0].At, last: rows[n-1].At, offset: -int64(n)})
			}
		}
	}
}

// Changed returns a channel that is closed when more readings reach the disk.
func (s *Store) Changed() <-chan struct{} {
	_, changed := s.writes.Get()
	return changed
}

func (s *Store) wrote() { s.writes.Update(func(n int) int { return n + 1 }) }
