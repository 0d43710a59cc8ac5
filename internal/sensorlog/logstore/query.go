package logstore

import (
	"math"
	"time"

	"hyraxtube/internal/sensorlog"
)

// maxAge is how far from a moment a reading may be and still describe it.
const maxAge = sensorlog.MaxFixAge

// Window returns the samples in [from, to), with T counted from from. They come
// from the one source that covers the window best: mixing a log that includes
// gravity with one that does not would look like violent shaking.
func (s *Store) Window(from, to time.Time) ([]sensorlog.Sample, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var best []sensorlog.Sample
	origin := from.UnixNano()
	for _, src := range s.sources {
		rows, err := src.read(Samples, origin, to.UnixNano())
		if err != nil {
			return nil, err
		}
		if len(rows) == 0 {
			continue
		}
		samples := make([]sensorlog.Sample, len(rows))
		for i, r := range rows {
			samples[i] = r.Sample(origin)
		}
		if best == nil || better(samples, best) {
			best = samples
		}
	}
	return best, nil
}

// better prefers the samples that cover more, or if that is close, the denser.
func better(a, b []sensorlog.Sample) bool {
	coverA, coverB := sensorlog.Covered(a), sensorlog.Covered(b)
	if (coverA - coverB).Abs() > max(coverA, coverB)/20 {
		return coverA > coverB
	}
	return len(a) > len(b)
}

// FixAt returns the fix that best tells where the phone was at t, with T counted
// from t. It reports false if none is within two minutes and 100 metres' accuracy.
func (s *Store) FixAt(t time.Time) (sensorlog.Fix, bool) {
	r, ok := s.best(Fixes, t, func(r Row) float64 { return r.Fix(t.UnixNano()).Doubt(0) })
	if !ok {
		return sensorlog.Fix{}, false
	}
	return r.Fix(t.UnixNano()), true
}

// BatteryAt returns the reading nearest to t, if one is within two minutes.
func (s *Store) BatteryAt(t time.Time) (Battery, bool) {
	r, ok := s.best(Batteries, t, age(t))
	return r.Battery(), ok
}

// WiFiAt returns the reading nearest to t, if one is within two minutes.
func (s *Store) WiFiAt(t time.Time) (WiFi, bool) {
	r, ok := s.best(WiFis, t, age(t))
	return r.WiFi(), ok
}

func age(t time.Time) func(Row) float64 {
	return func(r Row) float64 { return math.Abs(float64(r.At - t.UnixNano())) }
}

// best returns the row near t with the least finite doubt.
func (s *Store) best(k Kind, t time.Time, doubt func(Row) float64) (Row, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var best Row
	least := math.Inf(1)
	for _, src := range s.sources {
		// A source that cannot be read knows nothing; Window reports the cause.
		rows, _ := src.read(k, t.Add(-maxAge).UnixNano(), t.Add(maxAge).UnixNano()+1)
		for _, r := range rows {
			if d := doubt(r); d < least {
				best, least = r, d
			}
		}
	}
	return best, !math.IsInf(least, 1)
}
