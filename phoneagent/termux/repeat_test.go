package termux

import (
	"context"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestRepeatBacksOffAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		want := []float64{0, 1, 2, 4, 8, 16, 32, 64, 120, 120, 30, 1, 3600}
		const succeedsAt, deniedAt = 10, 12

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var waits []float64
		last := time.Now()
		r := Recorder{Log: slog.New(slog.DiscardHandler), pace: phonePace}
		r.repeat(ctx, "battery", func(context.Context) error {
			waits, last = append(waits, time.Since(last).Seconds()), time.Now()
			switch len(waits) {
			case succeedsAt:
				return nil
			case deniedAt:
				return refusal("Please grant the following permission")
			case len(want):
				stop()
			}
			return errEnded
		})
		if !slices.Equal(waits, want) {
			t.Errorf("waited %v s, want %v", waits, want)
		}
	})
}
