package logstore_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/sensorlog"
	"hyraxtube/internal/sensorlog/logstore"
)

var kickOff = time.Date(2026, 5, 30, 19, 0, 0, 0, time.UTC)

func at(seconds float64) time.Time { return kickOff.Add(time.Duration(math.Round(seconds * 1e9))) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *logstore.Store {
	t.Helper()
	s, err := logstore.Open(dir)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// steady returns a log whose every Z is z, which shows where a sample came from.
func steady(from, to float64, rate int, z float32) *sensorlog.Log {
	log := &sensorlog.Log{Start: at(from)}
	for i := range int(to-from) * rate {
		log.Samples = append(log.Samples, sensorlog.Sample{T: time.Duration(i) * time.Second / time.Duration(rate), Z: z})
	}
	return log
}

func record(t testing.TB, s *logstore.Store, log *sensorlog.Log) {
	t.Helper()
	for _, r := range log.Samples {
		must(t, s.AddSample(log.Start.Add(r.T), r.X, r.Y, r.Z))
	}
}

// expect checks that a window holds n samples, all of them with that z.
func expect(t testing.TB, s *logstore.Store, from, to float64, n int, z float32) {
	t.Helper()
	samples, err := s.Window(at(from), at(to))
	must(t, err)
	if len(samples) != n || slices.ContainsFunc(samples, func(r sensorlog.Sample) bool { return r.Z != z }) {
		t.Errorf("[%v, %v) has %d samples, from %v; want %d with Z %v", from, to, len(samples), samples[:min(1, len(samples))], n, z)
	}
}

func TestWindowMatchesAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	log := &sensorlog.Log{Start: kickOff}
	var now time.Duration
	for range 5000 {
		axis := func() float32 { return float32(random.IntN(2560)-1280) / 16 }
		log.Samples = append(log.Samples, sensorlog.Sample{T: now, X: axis(), Y: axis(), Z: axis()})
		now += time.Duration(random.IntN(2) * random.IntN(4e7)) // half of the stamps repeat
	}
	dir := t.TempDir()
	imported, live := open(t, dir), open(t, t.TempDir())
	must(t, imported.Import("log", log))
	record(t, live, log)
	stores := []*logstore.Store{imported, live, open(t, dir)}

	rapid.Check(t, func(t *rapid.T) {
		edge := func() time.Duration {
			return rapid.SampledFrom(log.Samples).Draw(t, "sample").T + time.Duration(rapid.IntRange(-1, 1).Draw(t, "nudge"))
		}
		from, to := edge(), edge()
		var want []sensorlog.Sample
		for _, r := range log.Samples {
			if from <= r.T && r.T < to {
				r.T -= from
				want = append(want, r)
			}
		}
		for i, s := range stores {
			if got, err := s.Window(kickOff.Add(from), kickOff.Add(to)); err != nil || !slices.Equal(got, want) {
				t.Fatalf("store %d gave %d samples and %v, want %d", i, len(got), err, len(want))
			}
		}
	})
}

func TestImportReplaces(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	must(t, s.Import("../a log", steady(0, 60, 100, 1)))
	must(t, s.Import("../a log", steady(0, 20, 50, 2)))
	expect(t, s, 0, 60, 1000, 2)
	expect(t, open(t, dir), 0, 60, 1000, 2)
	if err := s.Import("undated", &sensorlog.Log{}); !errors.Is(err, logstore.ErrNoStart) {
		t.Errorf("importing an undated log gave %v", err)
	}
}

func TestSourcesAreNotMixed(t *testing.T) {
	s := open(t, t.TempDir())
	record(t, s, steady(0, 60, 20, 9.8))
	must(t, s.Import("without gravity", steady(20, 40, 100, 0)))
	expect(t, s, 25, 35, 1000, 0)  // the denser
	expect(t, s, 35, 45, 200, 9.8) // the one that covers it
	expect(t, s, 70, 80, 0, 0)
}

func TestClockSetBack(t *testing.T) {
	s := open(t, t.TempDir())
	record(t, s, steady(10, 20, 20, 1))
	record(t, s, steady(5, 20, 20, 2))
	expect(t, s, 0, 30, 300, 2)
}

func TestFixAt(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Import("track", &sensorlog.Log{Start: kickOff, Fixes: []sensorlog.Fix{{Lat: 1.2345678}, {T: time.Minute, Lat: 2}}}))
	must(t, s.AddFix(at(1000), 3, 0, 1500))
	must(t, s.AddFix(at(2005), 5, 0, 4))
	must(t, s.AddFix(at(2000), 4, 0, 80)) // an old fix that came late
	for seconds, want := range map[float64]float64{-121: 0, -120: 1.2345678, 40: 2, 180: 2, 181: 0, 1000: 0, 2000: 5} {
		if fix, ok := s.FixAt(at(seconds)); fix.Lat != want || ok != (want != 0) {
			t.Errorf("at %v s: got %v and %v, want latitude %v", seconds, fix, ok, want)
		}
	}
}

func TestBatteryAndWiFiAreKept(t *testing.T) {
	dir := t.TempDir()
	battery, wifi := logstore.Battery{Percent: 64, Charging: true}, logstore.WiFi{BSSID: "a4:2b:b0:00:11:22", RSSI: -58, LinkSpeed: 433}
	s := open(t, dir)
	must(t, errors.Join(s.AddBattery(at(0), logstore.Battery{}), s.AddBattery(at(30), battery), s.AddWiFi(at(30), wifi), s.Close()))
	s = open(t, dir)
	if got, ok := s.BatteryAt(at(20)); got != battery || !ok {
		t.Errorf("battery is %v, %v", got, ok)
	}
	if got, ok := s.WiFiAt(at(20)); got != wifi || !ok {
		t.Errorf("Wi-Fi is %v, %v", got, ok)
	}
}

func TestConcurrentUse(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Import("0", steady(1000, 1030, 100, 2)))
	var users sync.WaitGroup
	users.Go(func() { record(t, s, steady(0, 300, 20, 1)) })
	for i := range 6 {
		users.Go(func() {
			if err := s.Import(strconv.Itoa(i%2), steady(1000, 1030+float64(i), 100, 2)); err != nil {
				t.Error(err)
			}
			expect(t, s, 1005, 1025, 2000, 2)
		})
	}
	users.Wait()
	expect(t, s, 0, 300, 6000, 1)
}

// BenchmarkWindow reads ten seconds from four hours at 100 Hz.
func BenchmarkWindow(b *testing.B) {
	const length = 4 * 3600
	random := rand.New(rand.NewPCG(1, 2))
	log := steady(0, length, 100, 0)
	for i := range log.Samples {
		log.Samples[i].X, log.Samples[i].Y, log.Samples[i].Z = random.Float32(), random.Float32(), 9+random.Float32()
	}
	s := open(b, b.TempDir())
	must(b, s.Import("log", log))
	b.ReportAllocs()
	for b.Loop() {
		from := float64(random.IntN(length - 10))
		if samples, err := s.Window(at(from), at(from+10)); len(samples) != 1000 {
			b.Fatalf("got %d samples and %v", len(samples), err)
		}
	}
}
