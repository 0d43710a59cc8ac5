package bench

import (
	"math/rand/v2"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/e2e/shaped"
	"hyraxtube/internal/media/mediatest"
)

// BenchmarkIdleAgent counts the Ethernet frames that leave the network
// namespaces of connected agents with nothing to do. The target is 100 bytes a second.
func BenchmarkIdleAgent(b *testing.B) {
	const window = 2 * time.Minute
	network := shaped.New(b)
	hub := programs.StartHub(b, b.TempDir(), "--listen", network.Host.String()+":0", "--summarize-every", "30s")
	event := hub.CreateEvent(nil)
	phones := map[string]*programs.Phone{"steady": programs.NewPhone(b), "jittery": programs.NewPhone(b)}
	jitter := func() {
		phones["jittery"].SetBattery(60+rand.IntN(3), false)
		phones["jittery"].SetWiFi("a4:2b:b0:00:11:22", -45-rand.IntN(40))
	}
	jitter()
	for name, phone := range phones {
		phone.Cell = network.Cell(0, 0)
		phone.Shoot(mediatest.Clip{Name: name + ".mp4", Start: time.Now()}.Write(b))
		phone.Join(event)
		hub.Find(event, name+".mp4")
	}
	time.Sleep(35 * time.Second) // for the maps of the first run
	before := map[string]int64{}
	for name, phone := range phones {
		before[name] = phone.Cell.Sent()
	}
	took := seconds(func() {
		for end := time.Now().Add(window); time.Now().Before(end); time.Sleep(time.Second) {
			jitter()
		}
	})
	figures := map[string]float64{}
	for name, phone := range phones {
		figures[name+"-B/s"] = float64(phone.Cell.Sent()-before[name]) / took
	}
	report(b, figures)
}
