//go:build unix

package engine

import (
	"math/rand/v2"
	"runtime"
	"syscall"
	"testing"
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
			b.Run("put", func(b *testing.B) {
				measure(b, func() { e.Put(c.item(r, r.IntN(items))) })
				b.ReportMetric(size/1e6, "heap-MB")
			})
		})
	}
}
