//go:build unix

package termux

import (
	"bytes"
	"context"
	"log/slog"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/sensorlog/logstore"
)

// What the stand-ins run.
const (
	hang        = `sleep 600`
	threeValues = `[ "$1" = -c ] && exit
echo '{}'
for x in 1 2 3; do printf '{\n  "LSM6DSO Acceleration Sensor": {\n    "values": [\n      %s,\n      0.5,\n      9.81\n    ]\n  }\n}\n' $x; done
`
	oldFix = `echo '{"latitude": 40.453, "longitude": -3.688, "accuracy": 12.5, "elapsedMs": 600000, "provider": "gps"}'`
)

// phone is a folder of stand-in commands, and a recorder that calls them.
type phone struct {
	Recorder

	Store *logstore.Store
	t     *testing.T
	dir   string
	said  bytes.Buffer // read it after stop
	stop  func()
}

func newPhone(t *testing.T, scripts map[string]string) *phone {
	t.Helper()
	p := &phone{t: t, dir: t.TempDir()}
	for name, script := range scripts {
		script = "#!/bin/sh\necho \"$*\" >>\"$0.calls\"\n" + script + "\n"
		p.must(os.WriteFile(filepath.Join(p.dir, name), []byte(script), 0o700))
	}
	sleep, err := exec.LookPath("sleep")
	p.must(err)
	p.must(os.Symlink(sleep, filepath.Join(p.dir, "sleep")))
	t.Setenv("PATH", p.dir)

	p.Store, err = logstore.Open(t.TempDir())
	p.must(err)
	t.Cleanup(func() { p.must(p.Store.Close()) })
	p.Recorder.Store, p.OnBattery, p.OnWiFi = p.Store, func(logstore.Battery) {}, func(WiFi) {}
	p.Log = slog.New(slog.NewTextHandler(&p.said, nil))
	p.pace = pace{poll: time.Hour, patience: time.Minute, retry: time.Millisecond, maxRetry: 10 * time.Millisecond, denied: time.Millisecond, release: time.Minute}
	return p
}

func (p *phone) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *phone) start() {
	ctx, cancel := context.WithCancel(p.t.Context())
	var running sync.WaitGroup
	watcher := p.Recorder
	running.Go(func() { p.Run(ctx) })
	running.Go(func() { watcher.Watch(ctx) })
	p.stop = func() { cancel(); running.Wait() }
	p.t.Cleanup(p.stop)
}

// calls returns the arguments that a command has been run with.
func (p *phone) calls(name string) []string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name+".calls"))
	lines := strings.Split(string(text), "\n")
	return lines[:len(lines)-1]
}

func (p *phone) await(what string, happened func() bool) {
	p.t.Helper()
	deadline := time.After(30 * time.Second)
	for tick := time.Tick(2 * time.Millisecond); !happened(); {
		select {
		case <-tick:
		case <-deadline:
			p.t.Fatalf("still waiting for %s", what)
		}
	}
}

func (p *phone) samples() int {
	samples, err := p.Store.Window(time.Now().Add(-time.Hour), time.Now())
	p.must(err)
	return len(samples)
}

func TestAvailable(t *testing.T) {
	if newPhone(t, nil); Available() {
		t.Error("available without any command")
	}
	if newPhone(t, map[string]string{sensorCommand: ""}); !Available() {
		t.Error("not available with termux-sensor")
	}
}

func TestRecordsSamplesAndReleasesTheSensor(t *testing.T) {
	p := newPhone(t, map[string]string{sensorCommand: threeValues + "while sleep 0.05; do echo '{}'; done"})
	p.start()
	p.await("three samples", func() bool { return p.samples() == 3 })
	p.stop()

	samples, err := p.Store.Window(time.Now().Add(-time.Hour), time.Now())
	p.must(err)
	for i, s := range samples {
		if s.X != float32(i+1) || s.Y != 0.5 || s.Z != 9.81 || i > 0 && s.T <= samples[i-1].T {
			t.Errorf("sample %d is wrong in %v", i, samples)
		}
	}
	if got, want := strings.Join(p.calls(sensorCommand), "; "), "-c; -s accel -d 50; -c"; got != want {
		t.Errorf("termux-sensor ran with %q, want %q", got, want)
	}
}

func TestRestartsTheSensor(t *testing.T) {
	for name, ending := range map[string]string{"ends": "", "hangs": hang, "prints rubbish": "echo '{]'"} {
		t.Run(name, func(t *testing.T) {
			p := newPhone(t, map[string]string{sensorCommand: threeValues + ending})
			p.pace.patience = 200 * time.Millisecond
			p.start()
			p.await("samples of a later run", func() bool { return p.samples() > 3 })
		})
	}
}

func TestFixIsDatedByItsAgeAndComesFromTheNetworkIndoors(t *testing.T) {
	p := newPhone(t, map[string]string{locationCommand: `[ "$2" = gps ] && ` + hang + "\n" + oldFix})
	p.pace.patience = 200 * time.Millisecond
	p.start()
	p.await("a fix ten minutes old", func() bool {
		fix, ok := p.Store.FixAt(time.Now().Add(-10 * time.Minute))
		return ok && fix.Lat == 40.453 && fix.Lon == -3.688 && fix.Accuracy == 12.5
	})
	if fix, ok := p.Store.FixAt(time.Now()); ok {
		t.Errorf("the old fix %v passes for a current one", fix)
	}
}

func TestBattery(t *testing.T) {
	for answer, want := range map[string]logstore.Battery{
		`{"health": "GOOD", "percentage": 64, "plugged": "UNPLUGGED", "status": "DISCHARGING"}`: {Percent: 64},
		`{"percentage": 100, "plugged": "PLUGGED_USB", "status": "FULL"}`:                       {Percent: 100, Charging: true},
	} {
		p := newPhone(t, map[string]string{batteryCommand: "echo '" + answer + "'"})
		var told atomic.Value
		p.OnBattery = func(b logstore.Battery) { told.Store(b) }
		p.start()
		p.await("the reading of "+answer, func() bool { return told.Load() == want })
		p.stop()
	}
}

func TestWiFi(t *testing.T) {
	for answer, want := range map[string]WiFi{
		`{"bssid": "a4:2b:b0:00:11:22", "ip": "10.0.0.7", "link_speed_mbps": 433, "rssi": -58, "supplicant_state": "COMPLETED"}`: {
			WiFi: logstore.WiFi{BSSID: "a4:2b:b0:00:11:22", RSSI: -58, LinkSpeed: 433}, Connected: true, Address: netip.MustParseAddr("10.0.0.7"),
		},
		`{"bssid": "02:00:00:00:00:00", "link_speed_mbps": 72, "rssi": -70, "supplicant_state": "COMPLETED"}`: {
			WiFi: logstore.WiFi{RSSI: -70, LinkSpeed: 72}, Connected: true,
		},
		`{"bssid": null, "link_speed_mbps": -1, "rssi": -127, "supplicant_state": "DISCONNECTED"}`: {},
		`{"API_ERROR": "No current connection"}`:                                                   {},
	} {
		p := newPhone(t, map[string]string{wifiCommand: "echo '" + answer + "'"})
		var told atomic.Value
		p.OnWiFi = func(w WiFi) { told.Store(w) }
		p.start()
		p.await("the reading of "+answer, func() bool { return told.Load() == want })
		p.stop()
	}
}

func TestSaysEachFailureOnce(t *testing.T) {
	p := newPhone(t, map[string]string{
		sensorCommand:   `echo 'No valid sensors were registered!'`,
		locationCommand: `echo '{"error": "Please grant the following permission to use this command: android.permission.ACCESS_FINE_LOCATION"}'`,
		batteryCommand:  `echo '{}'`,
	})
	p.start()
	p.await("several tries", func() bool {
		return min(len(p.calls(sensorCommand)), len(p.calls(locationCommand)), len(p.calls(batteryCommand))) > 8
	})
	p.stop()
	for _, cause := range []string{"No valid sensors", "ACCESS_FINE_LOCATION", "without a reading", "not found"} {
		if n := strings.Count(p.said.String(), cause); n != 1 {
			t.Errorf("said %q %d times in:\n%s", cause, n, &p.said)
		}
	}
}

func TestStopEndsHungCommandsAndTheirChildren(t *testing.T) {
	// The child holds a named pipe open for as long as it lives.
	pipe := filepath.Join(t.TempDir(), "alive")
	if err := exec.CommandContext(t.Context(), "mkfifo", pipe).Run(); err != nil {
		t.Fatal(err)
	}
	p := newPhone(t, map[string]string{sensorCommand: hang, batteryCommand: hang + " >'" + pipe + "'; exit"})
	p.pace.release = 50 * time.Millisecond
	p.start()
	alive, err := os.Open(pipe)
	p.must(err)
	defer alive.Close()
	p.stop()

	var ended atomic.Bool
	go func() { _, _ = alive.Read(make([]byte, 1)); ended.Store(true) }()
	p.await("the child to end", ended.Load)
}
