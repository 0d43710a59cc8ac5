package phoneagent

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// returnMemory gives memory back to the system when a burst of work ends. Left
// alone an idle Go program keeps it for minutes, and Android kills the largest
// background processes first.
func returnMemory(ctx context.Context) {
	const burst, quiet = 2 << 20, 256 << 10 // bytes allocated: in all, and in the last second
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var returned, last uint64
	for pause(ctx, time.Second) {
		metrics.Read(allocated)
		now := allocated[0].Value.Uint64()
		if now-returned > burst && now-last < quiet {
			debug.FreeOSMemory()
			returned = now
		}
		last = now
	}
}
