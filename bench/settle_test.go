package bench

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// BenchmarkLentCopiesSettle has seven real agents on loopback, and no server
// rack, reach replication 3 for all their photos.
func BenchmarkLentCopiesSettle(b *testing.B) {
	const phones = 7
	for _, each := range []int{2, 20} {
		b.Run(fmt.Sprint(phones*each, "-items"), func(b *testing.B) {
			hub := programs.StartHub(b, b.TempDir(), "--rack-budget", "0")
			event := hub.CreateEvent(nil)
			for p := range phones {
				phone := programs.NewPhone(b)
				for i := range each {
					phone.Shoot(mediatest.Photo{Name: fmt.Sprintf("%d-%d.jpg", p, i), Start: time.Now().Add(-time.Minute)}.Write(b))
				}
				phone.Join(event, "--lend", "1GB")
			}
			var items []hubtest.Item
			await := func(what string, done func(hubtest.Item) bool) {
				hubtest.Eventually(b, what, func() bool {
					items = hub.Search(event, "limit=1000&histogram=false").Items
					return len(slices.DeleteFunc(slices.Clone(items), func(it hubtest.Item) bool { return !done(it) })) == phones*each
				})
			}
			await("all are rated", hubtest.Item.Rated)
			report(b, map[string]float64{"s": seconds(func() {
				for _, it := range items {
					hub.Send(http.MethodPatch, it.Path(), hubtest.Fields{"replication": 3}).Expect(http.StatusOK)
				}
				for _, it := range items {
					hub.Await(it, "on three phones", func(it hubtest.Item) bool { return len(it.Copies) == 3 })
				}
			})})
		})
	}
}
