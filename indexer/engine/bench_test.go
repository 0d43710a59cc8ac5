//go:build unix

package engine

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
)

// measure runs a benchmark's loop, and reports its CPU time, which other
// programs disturb less than the time on the clock.
func measure(b *testing.B, step func()) {
	b.Helper()
	cpu := func() int64 {
		var use syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &use); err != nil {
			b.Fatal(err)
		}
		return use.Utime.Nano() + use.Stime.Nano()
	}
	before := cpu()
	for b.Loop() {
		step()
	}
	b.ReportMetric(float64(cpu()-before)/1e3/float64(b.N), "cpu-µs/op")
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkMillion(b *testing.B) {
	const items = 1_000_000
	for _, c := range crowds {
		b.Run(c.name, func(b *testing.B) {
			empty := heap()
			e, _ := c.engine(items)
			r := rand.New(rand.NewPCG(3, 4))
			size := heap() - empty
			for _, s := range shapes() {
				b.Run(s.name, func(b *testing.B) {
					total := 0
					measure(b, func() {
						page, err := e.Search(guest, s.next(r))
						if err != nil {
							b.Fatal(err)
						}
						total += page.Total
					})
					b.ReportMetric(float64(total/b.N), "matches")
				})
			}
			b.Run("nine-while-writing", func(b *testing.B) { searchWhileWriting(b, e, c, items) })
			b.Run("put", func(b *testing.B) {
				measure(b, func() { e.Put(c.item(r, r.IntN(items))) })
				b.ReportMetric(size/1e6, "heap-MB")
			})
		})
	}
}

// searchWhileWriting times the first nine shapes in turn, while 500 items a
// second are added or replaced.
func searchWhileWriting(b *testing.B, e *Engine, c crowd, items int) {
	b.Helper()
	ctx, stop := context.WithCancel(b.Context())
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		r, start := rand.New(rand.NewPCG(5, 6)), time.Now()
		for n := 0; ctx.Err() == nil; n++ {
			time.Sleep(time.Until(start.Add(time.Duration(n) * time.Second / 500)))
			e.Put(c.item(r, r.IntN(2*items)))
		}
	})
	r, nine := rand.New(rand.NewPCG(7, 8)), shapes()[:9]
	var waits []time.Duration
	measure(b, func() {
		start := time.Now()
		if _, err := e.Search(guest, nine[len(waits)%9].next(r)); err != nil {
			b.Fatal(err)
		}
		waits = append(waits, time.Since(start))
	})
	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)*99/100].Seconds()*1e3, "p99-ms")
}
