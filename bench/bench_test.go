// Package bench measures the real programs through the interfaces that users
// call, beside their peers where they have any. "make bench" runs it, on Linux.
// Each benchmark reports figures of its own, and asserts no timing.
package bench

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
)

func TestMain(m *testing.M) { programs.Main(m) }

// report gives figures, by their units, in place of ns/op.
func report(b *testing.B, figures map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range figures {
		b.ReportMetric(value, unit)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func seconds(fn func()) float64 {
	began := time.Now()
	fn()
	return time.Since(began).Seconds()
}

// perSecond calls fn from eight clients for two seconds, with a rising number,
// and returns how many calls they made in a second.
func perSecond(fn func(n int64)) float64 {
	var calls atomic.Int64
	took := seconds(func() {
		var clients sync.WaitGroup
		for end, i := time.Now().Add(2*time.Second), 0; i < 8; i++ {
			clients.Go(func() {
				for time.Now().Before(end) {
					fn(calls.Add(1))
				}
			})
		}
		clients.Wait()
	})
	return float64(calls.Load()) / took
}

// drain fetches a target without keeping it, and checks how long it is.
func drain(c hubtest.Client, target string, size int64, headers ...string) {
	resp := c.Open("GET", target, nil, headers...)
	defer resp.Body.Close()
	if n, err := io.Copy(io.Discard, resp.Body); n != size || err != nil {
		c.T.Errorf("%s: status %d, %d bytes of %d, %v", target, resp.StatusCode, n, size, err)
	}
}
