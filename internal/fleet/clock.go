package fleet

import (
	"context"
	"fmt"
	"time"

	"hyraxtube/internal/phonelink"
)

const (
	clockReadings = 3
	clockTimeout  = 20 * time.Second
	// clockSlack is an offset too small to matter to a search or to be sure of.
	clockSlack = 50 * time.Millisecond
)

// reading is the phone's answer to "what time is it?".
type reading struct {
	asked time.Time // by the hub's clock
	took  time.Duration
	said  time.Time // by the phone's
}

func measureClock(ctx context.Context, link *phonelink.Client) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, clockTimeout)
	defer cancel()
	var readings []reading
	for range clockReadings {
		asked := time.Now()
		said, err := link.Clock(ctx)
		if err != nil {
			return 0, fmt.Errorf("read the phone's clock: %w", err)
		}
		took := time.Since(asked)
		if readings = append(readings, reading{asked, took, said}); took < clockSlack {
			break // no other could be better by enough to matter
		}
	}
	return clockOffset(readings), nil
}

// clockOffset trusts the quickest reading, and takes it to have been made
// halfway. A clock that could be right, for all that the reading shows, is.
func clockOffset(readings []reading) time.Duration {
	best := readings[0]
	for _, r := range readings {
		if r.took < best.took {
			best = r
		}
	}
	offset := best.said.Sub(best.asked.Add(best.took / 2))
	if offset.Abs() <= best.took/2+clockSlack {
		return 0
	}
	return offset.Round(time.Millisecond)
}
