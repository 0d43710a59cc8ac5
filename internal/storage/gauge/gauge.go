// Package gauge watches how full the server rack is, and how fast it fills.
package gauge

import (
	"context"
	"time"

	"hyraxtube/internal/storage"
	"hyraxtube/internal/storage/spool"
	"hyraxtube/internal/watch"
)

const (
	period = 10 * time.Second
	// The rate is that of the last window, and unknown for less than minSpan.
	window  = 15 * time.Minute
	minSpan = time.Minute
	// horizon is how far ahead a few minutes' rate may be said to reach.
	horizon = 30 * 24 * time.Hour
)

// Reading is the state of the server rack.
type Reading struct {
	// Room is as last measured, and zero if it never was.
	storage.Room
	// Rate is the bytes a second by which the free space fell over the last Span.
	// Span is 0 until the rate is known.
	Rate float64
	Span time.Duration
	// Down is why the rack could not be measured when that was last tried, or nil.
	Down error
	// Spooled counts the writes and removals that wait on the hub's own disk.
	Spooled      int
	SpooledBytes int64
}

// FullIn returns how long the free space lasts at the Rate. It reports false if
// that is unknown, or too far off to say.
func (r Reading) FullIn() (time.Duration, bool) {
	seconds := float64(r.Free) / r.Rate
	if r.Rate <= 0 || seconds > horizon.Seconds() {
		return 0, false
	}
	return time.Duration(seconds) * time.Second, true
}

// Fits reports whether files of so many bytes would fit, after those in the spool.
func (r Reading) Fits(bytes int64) bool { return (bytes+r.SpooledBytes)*int64(r.Replicas) <= r.Free }

// Gauge measures a rack while Run runs, so that reading it never waits for one.
type Gauge struct {
	rack   storage.Rack
	spool  *spool.Rack
	latest watch.Value[Reading]
}

// New returns the gauge of a rack and, if it has one, of its spool.
func New(rack storage.Rack, spool *spool.Rack) *Gauge { return &Gauge{rack: rack, spool: spool} }

// Read returns the latest reading.
func (g *Gauge) Read() Reading {
	r, _ := g.latest.Get()
	if g.spool != nil {
		r.Spooled, r.SpooledBytes = g.spool.Waiting()
	}
	return r
}

type sample struct {
	at   time.Time
	free int64
}

// Run measures until ctx ends.
func (g *Gauge) Run(ctx context.Context) {
	var r Reading
	var samples []sample
	for tick := time.Tick(period); ; {
		timed, cancel := context.WithTimeout(ctx, period)
		room, err := storage.RoomOf(timed, g.rack)
		cancel()
		if r.Down = err; err == nil {
			now := sample{time.Now(), room.Free}
			for samples = append(samples, now); now.at.Sub(samples[0].at) > window; {
				samples = samples[1:]
			}
			r = Reading{Room: room}
			if span := now.at.Sub(samples[0].at); span >= minSpan {
				r.Span, r.Rate = span, float64(samples[0].free-now.free)/span.Seconds()
			}
		}
		g.latest.Set(r)
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}
