package fleet

import (
	"math"
	"testing"
	"testing/synctest"
	"time"
)

func TestAMeterCountsOnlyTheTimeSpentReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var m Meter
		read := func(readers, chunks int, each time.Duration) {
			for range readers {
				defer m.Begin()()
			}
			for range chunks {
				time.Sleep(each)
				m.Add(100_000)
			}
		}
		expect := func(when string, want float64) {
			if got := m.Rate(); math.Abs(got-want) > want/20 {
				t.Errorf("%s the rate is %.0f, want %.0f", when, got, want)
			}
		}
		read(1, 1, 100*time.Millisecond)
		expect("after a few bytes", 0)
		time.Sleep(time.Hour)
		read(3, 10, 100*time.Millisecond)
		expect("after a pause and three reads at once", 1e6)
		read(1, 80, time.Second)
		expect("once the link has slowed", 1e5)
	})
}
