package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"hyraxtube/internal/watch"
)

// leastHeadroom keeps a small hub from collecting more often than Go would.
const leastHeadroom = 64 << 20

// paceCollector sets how far the heap grows between collections, until ctx ends.
// Go lets it double. But much of a large hub's is columns with no pointers, which
// cost a collection nothing, so the room to grow follows only what is scanned.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/total:bytes"}}
	for percent := 100; watch.Sleep(ctx, 250*time.Millisecond) == nil; {
		metrics.Read(heap)
		if next := growth(heap[0].Value.Uint64(), heap[1].Value.Uint64()); next != percent {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}

// growth returns the percentage by which a heap may grow, in tens.
func growth(live, scanned uint64) int {
	return 10 * int(min(max(10*max(scanned*2/3, leastHeadroom)/max(live, 1), 2), 10))
}
