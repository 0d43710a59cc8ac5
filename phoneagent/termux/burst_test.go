package termux

import (
	"slices"
	"testing"
	"time"
)

func TestBurstStamps(t *testing.T) {
	for name, c := range map[string]struct{ arrivals, want []int64 }{
		"steady":          {[]int64{1000, 1052, 1103}, []int64{1000, 1052, 1103}},
		"first burst":     {[]int64{1000, 1000, 1000}, []int64{900, 950, 1000}},
		"reader stalled":  {[]int64{1000, 1179, 1180, 1180, 1240}, []int64{1000, 1060, 1120, 1180, 1240}},
		"sensor paused":   {[]int64{1000, 9000, 9000}, []int64{1000, 8950, 9000}},
		"clock set back":  {[]int64{9000, 1000, 1000}, []int64{9000, 950, 1000}},
		"faster than set": {[]int64{1000, 1020, 1020}, []int64{1000, 1010, 1020}},
	} {
		var b burst
		var got []int64
		drain := func() {
			for at := range b.drain() {
				got = append(got, at.UnixMilli())
			}
		}
		for _, ms := range c.arrivals {
			if b.endsBefore(time.UnixMilli(ms)) {
				drain()
			}
			b.add(time.UnixMilli(ms), [3]float32{})
		}
		drain()
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: stamps are %v, want %v", name, got, c.want)
		}
	}
}
