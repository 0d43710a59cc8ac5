package airtime

import (
	"bytes"
	"io"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

func TestAPacedStreamIsTheSameStream(t *testing.T) {
	inAir(t, func(t *testing.T, a *air) {
		data := bytes.Repeat([]byte("goal"), backgroundBytes)
		paced := a.Pace(a.ctx, from(Background, 1, rack), iotest.HalfReader(bytes.NewReader(data)))
		defer paced.Close()
		got, err := io.ReadAll(paced)
		if total := a.Snapshot().Totals[Background]; err != nil || !bytes.Equal(got, data) || total != (Total{Background, 0, 0, int64(len(data))}) {
			t.Errorf("%d bytes, %v, %+v", len(got), err, total)
		}
	})
}

// trickle gives 32 KiB in each tenth of a second.
type trickle struct{}

func (trickle) Read(p []byte) (int, error) {
	time.Sleep(100 * time.Millisecond)
	return min(len(p), 32<<10), nil
}

func TestAnUploadHasHalfTheTimeBesideAViewer(t *testing.T) {
	inAir(t, func(t *testing.T, a *air) {
		paced := a.Pace(a.ctx, Request{Class: Upload, Guest: "east"}, trickle{})
		read := func() time.Duration {
			began := time.Now()
			_, _ = io.CopyN(struct{ io.Writer }{io.Discard}, paced, 100*32<<10)
			return time.Since(began)
		}
		defer paced.Close()
		alone := read()
		a.stream(from(Viewer, 1, ""))
		if beside := read(); alone != 10*time.Second || beside < 19*time.Second || beside > 21*time.Second {
			t.Errorf("%v alone, and %v beside a viewer", alone, beside)
		}
	})
}

func TestClosingAStreamEndsItsWait(t *testing.T) {
	inAir(t, func(t *testing.T, a *air) {
		a.stream(from(Viewer, 1, rack))
		paced, failed := a.Pace(a.ctx, from(Background, 2, rack), trickle{}), make(chan error)
		go func() {
			_, err := paced.Read(make([]byte, 1))
			failed <- err
		}()
		synctest.Wait()
		if paced.Close(); <-failed == nil {
			t.Error("it read out of turn")
		}
	})
}
