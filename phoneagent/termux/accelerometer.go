package termux

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strconv"
	"time"
)

const (
	// sensorName is matched against part of each chip's name. Makers write both
	// "Accelerometer" and "Acceleration Sensor".
	sensorName = "accel"
	// delay is how often the app prints the chip's latest values. It asks Android
	// for new ones about every 60 ms, so this misses none.
	delay = 50 * time.Millisecond
	// Readings that arrive within burstGap of each other were queued in the pipe.
	burstGap = delay / 10
	maxBurst = 2048
)

func (r *Recorder) streamSamples(ctx context.Context) error {
	// The app serves one listener, and ignores a new one until the last, perhaps
	// from an agent that was killed, has been cleaned up.
	r.releaseSensor(ctx)
	defer r.releaseSensor(context.WithoutCancel(ctx))

	var b burst
	record := func() error {
		for at, v := range b.drain() {
			if err := r.Store.AddSample(at, v[0], v[1], v[2]); err != nil {
				return err
			}
		}
		return nil
	}
	err := r.listen(ctx, func(object []byte) error {
		now := time.Now().Round(0) // the monotonic clock stops while a phone sleeps
		var chips map[string]struct {
			Values []float32 `json:"values"`
		}
		if err := json.Unmarshal(object, &chips); err != nil {
			return err
		}
		if b.endsBefore(now) {
			if err := record(); err != nil {
				return err
			}
		}
		for _, chip := range chips { // none until the first values come, then one
			if len(chip.Values) >= 3 {
				b.add(now, [3]float32(chip.Values))
			}
		}
		return nil
	}, sensorCommand, "-s", sensorName, "-d", strconv.FormatInt(delay.Milliseconds(), 10))
	return errors.Join(err, record())
}

func (r *Recorder) releaseSensor(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, r.pace.release)
	defer cancel()
	_ = command(ctx, sensorCommand, "-c").Run() // if this fails so does listening, which says why
}

// burst is the readings that arrived together. They carry no time of their own.
type burst struct {
	readings [][3]float32
	arrived  time.Time // when the last of them did
	previous time.Time // the stamp of the reading before them
}

func (b *burst) add(now time.Time, reading [3]float32) {
	b.readings, b.arrived = append(b.readings, reading), now
}

func (b *burst) endsBefore(now time.Time) bool {
	return now.Sub(b.arrived).Abs() > burstGap || len(b.readings) >= maxBurst
}

// drain empties the burst and yields each reading with the time it was taken.
// They are spread back to the reading before them, unless that is so long ago
// that the sensor must have paused.
func (b *burst) drain() iter.Seq2[time.Time, [3]float32] {
	return func(yield func(time.Time, [3]float32) bool) {
		readings := b.readings
		if len(readings) == 0 {
			return
		}
		step := b.arrived.Sub(b.previous) / time.Duration(len(readings))
		if step < 0 || step > 2*delay {
			step = delay
		}
		b.readings, b.previous = readings[:0], b.arrived
		for i, reading := range readings {
			if !yield(b.arrived.Add(-step*time.Duration(len(readings)-1-i)), reading) {
				return
			}
		}
	}
}
