package bench

import (
	"fmt"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// album has twenty phones publish n small photos between them.
func album(b *testing.B, hub programs.Hub, event hubtest.Event, n int, rating func() ([]byte, error)) {
	phones := make([]*hubtest.Phone, 20)
	for i := range phones {
		phones[i] = hubtest.NewPhone(b).Connect(event)
	}
	for i := range n {
		f := hubtest.ReadFile(b, mediatest.Photo{Device: fmt.Sprintf("%08d", i)}.Write(b))
		f.Map = rating
		phones[i%len(phones)].Publish(f)
	}
	hubtest.Eventually(b, "all are published", func() bool { return hub.Search(event, "limit=1&histogram=false").Total == n })
}

func everything(hub programs.Hub, event hubtest.Event) (items []hubtest.Item) {
	for cursor := ""; ; {
		page := hub.Search(event, "limit=1000&histogram=false&cursor="+cursor)
		if items, cursor = append(items, page.Items...), page.Next; cursor == "" {
			return items
		}
	}
}

// awaitCopies has no deadline for an item, since the first may be the last to be copied.
func awaitCopies(hub programs.Hub, items []hubtest.Item) {
	for _, it := range items {
		for len(hub.Get(it.Path()).Expect(200).Item().Copies) < 2 {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// What a copy costs apart from its bytes, with a short queue and a long one.
func BenchmarkCollectAll(b *testing.B) {
	for _, n := range []int{200, 4000} {
		b.Run(fmt.Sprint(n, "-items"), func(b *testing.B) {
			hub, rating := programs.StartHub(b, b.TempDir()), hubtest.Measured(b, 1)
			event := hub.CreateEvent(nil)
			album(b, hub, event, n, func() ([]byte, error) { return rating, nil })
			hubtest.Eventually(b, "all are rated", func() bool { return hub.Search(event, "min_quality=0&limit=1&histogram=false").Total == n })
			items := everything(hub, event)
			report(b, map[string]float64{"copies/s": float64(n) / seconds(func() {
				hub.Send("PATCH", "/api/v1/events/"+event.ID, hubtest.Fields{"collect": "all"}).Expect(200)
				awaitCopies(hub, items)
			})})
		})
	}
}

// The same with no server rack, so that five phones take the copies.
func BenchmarkLendAll(b *testing.B) {
	for _, n := range []int{200, 4000} {
		b.Run(fmt.Sprint(n, "-items"), func(b *testing.B) {
			hub := programs.StartHub(b, b.TempDir(), "--summarize-every", "1h", "--rack-budget", "0")
			event := hub.CreateEvent(nil)
			for range 5 {
				hubtest.NewPhone(b).Lend(1 << 30).Connect(event)
			}
			album(b, hub, event, n, nil)
			items := everything(hub, event)
			report(b, map[string]float64{"copies/s": float64(n) / seconds(func() {
				hub.Send("PATCH", "/api/v1/events/"+event.ID, hubtest.Fields{"collect": "all"}).Expect(200)
				awaitCopies(hub, items)
			})})
		})
	}
}

// The same on a rack that is full of what was watched, so that each copy evicts one.
func BenchmarkEviction(b *testing.B) {
	const held = 200
	size := hubtest.ReadFile(b, mediatest.Photo{Device: "00000000"}.Write(b)).Size
	hub := programs.StartHub(b, b.TempDir(), "--summarize-every", "1h", "--half-life", "10s", "--rack-budget", fmt.Sprint(held*size))
	event := hub.CreateEvent(nil)
	album(b, hub, event, 2*held, nil)
	items, viewers := everything(hub, event), []hubtest.Client{hub.Join(event, "North stand"), hub.Join(event, "East stand")}
	for _, it := range items[:held] {
		for _, viewer := range viewers {
			viewer.Get(it.Content()).Expect(200)
		}
	}
	awaitCopies(hub, items[:held])
	report(b, map[string]float64{"exchanges/s": held / seconds(func() {
		for _, it := range items[held:] {
			hub.Send("PATCH", it.Path(), hubtest.Fields{"replication": 2}).Expect(200)
		}
		awaitCopies(hub, items[held:])
	})})
}
