package phoneagent

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/phoneagent/fitness"
)

// draining is a long file, in the middle of which the battery reaches its floor.
type draining struct {
	monitor *fitness.Monitor
	read    int64
}

func (*draining) Size() int64 { return 1 << 28 }

func (d *draining) ReadAt(p []byte, _ int64) (int, error) {
	if d.read += int64(len(p)); d.read > 1<<20 {
		d.monitor.SetBattery(logstore.Battery{Percent: 15})
		synctest.Wait()
	}
	return len(p), nil
}

func TestAMapStopsWhenTheBatteryReachesItsFloor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		monitor, err := fitness.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		monitor.SetBattery(logstore.Battery{Percent: 80})
		file := &draining{monitor: monitor}
		_, err = (&agent{fitness: monitor}).runMap(t.Context(), jobs.Digest, jobs.Input{Source: file})
		if !errors.Is(err, media.ErrAway) || !strings.Contains(err.Error(), "floor") || file.read > file.Size()/4 {
			t.Errorf("after %d bytes it ended with %v", file.read, err)
		}
	})
}
