package bench

import (
	"encoding/binary"
	"fmt"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

// Similar photos and stacked pages through HTTP, with twenty phones whose photos
// come in bursts of five.
func BenchmarkSimilarHub(b *testing.B) {
	for _, n := range []int{1000, 20_000} {
		b.Run(fmt.Sprint(n, "-items"), func(b *testing.B) {
			data := b.TempDir()
			hub := programs.StartHub(b, data)
			event := hub.CreateEvent(nil)
			guest, c, phones := hub.Join(event, "North stand"), newSnapshots(), make([]*hubtest.Phone, 20)
			for i := range phones {
				phones[i] = hubtest.NewPhone(b)
			}
			for i := range n {
				f, burst, pan := &hubtest.File{}, i/5, float64(i%5)*0.005
				f.Name, f.Size, f.Kind, f.Format = fmt.Sprint(i, ".jpg"), 3e6, media.Photo, media.JPEG
				f.Start = kickOff.Add(time.Duration(burst)*time.Second + time.Duration(i%5)*100*time.Millisecond)
				binary.BigEndian.PutUint64(f.Digest[:], uint64(i+1))
				f.Summaries = map[string][]byte{jobs.Look: c.shoot(int64(burst), pan, 0, 0.02-pan, 0).Bytes()}
				phones[burst%len(phones)].Publish(f)
			}
			for _, phone := range phones {
				phone.Connect(event)
			}
			awaitCount(b, "items", n, func() int { return guest.Search(event, "limit=1&histogram=false").Total })
			for shown := n; shown > n/4; {
				was := shown
				hubtest.Eventually(b, "more photos stack", func() bool {
					shown = countTiles(guest, event)
					return shown < was
				})
			}

			items, figures := guest.Search(event, "limit=200").Items, map[string]float64{}
			hub.Stop(syscall.SIGTERM)
			figures["s-restart-to-similar"] = seconds(func() {
				guest.Hub = programs.StartHub(b, data).Hub
				guest.Get(items[0].Path() + "/similar").Expect(200)
			})
			figures["ms-first-stacked-page"] = 1000 * seconds(func() { guest.Get("/events/" + event.ID).Expect(200) })
			for name, path := range map[string]func(hubtest.Item) string{
				"ms-similar":        func(it hubtest.Item) string { return it.Path() + "/similar" },
				"ms-stacked-page":   func(hubtest.Item) string { return "/events/" + event.ID },
				"ms-unstacked-page": func(hubtest.Item) string { return "/events/" + event.ID + "?stack=false" },
			} {
				var took []float64
				for _, it := range items {
					took = append(took, seconds(func() { guest.Get(path(it)).Expect(200) }))
				}
				figures[name] = 1000 * median(took)
			}
			report(b, figures)
		})
	}
}

// countTiles returns how many tiles an event's stacked grid has.
func countTiles(c hubtest.Client, event hubtest.Event) (tiles int) {
	for cursor, more := "", true; more; more = cursor != "" {
		page := c.Search(event, "stack=true&limit=1000&cursor="+cursor)
		tiles, cursor = tiles+len(page.Items), page.Next
	}
	return tiles
}
