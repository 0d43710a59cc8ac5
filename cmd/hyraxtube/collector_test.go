package main

import "testing"

func TestTheHeapGrowsByWhatIsScanned(t *testing.T) {
	for _, c := range []struct {
		live, scanned uint64 // MiB
		want          int
	}{{0, 0, 100}, {20, 10, 100}, {128, 10, 50}, {300, 180, 40}, {1000, 1200, 80}, {5000, 10, 20}} {
		if got := growth(c.live<<20, c.scanned<<20); got != c.want {
			t.Errorf("%d MiB live and %d scanned: %d%%, want %d%%", c.live, c.scanned, got, c.want)
		}
	}
}
