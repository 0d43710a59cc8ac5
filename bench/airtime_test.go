package bench

import (
	"fmt"
	"io"
	"net/http"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/e2e/shaped"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// A viewer's first byte and throughput from a phone, in a cell that three phones
// share: alone, and while each of them has a long clip to copy to the server rack.
func BenchmarkViewerBesideCopies(b *testing.B) {
	for _, up := range []shaped.Rate{1 * shaped.Mbit, 20 * shaped.Mbit} {
		b.Run(fmt.Sprint(up/shaped.Mbit, "-Mbit-up"), func(b *testing.B) {
			network := shaped.New(b)
			cell := network.Cell(18*shaped.Mbit, up)
			hub := programs.StartHub(b, b.TempDir(), "--listen", network.Host.String()+":0", "--summarize-every", "1h")
			event, second := hub.CreateEvent(nil), int64(up/8)
			shoot := func(phone *programs.Phone, name string, size int64) hubtest.Item {
				phone.Shoot(mediatest.Clip{Name: name, Start: time.Now().Add(-time.Minute), Padding: size + int64(len(name))}.Write(b))
				return hub.Find(event, name)
			}
			const trials = 3
			var short, long []hubtest.Item
			for i := range trials {
				phone := programs.NewPhone(b)
				phone.Cell = cell
				phone.Join(event)
				long = append(long, shoot(phone, fmt.Sprint("long-", i, ".mp4"), 30*second))
				short = append(short, shoot(phone, fmt.Sprint("alone-", i, ".mp4"), 8*second), shoot(phone, fmt.Sprint("beside-", i, ".mp4"), 8*second))
			}

			figures := map[string]float64{}
			var copying []float64
			for kind, name := range []string{"alone", "beside"} {
				var firsts, rates []float64
				for i := range trials {
					if name == "beside" {
						for _, it := range long {
							hub.Send("PATCH", it.Path(), hubtest.Fields{"replication": 2}).Expect(200)
						}
						copying = append(copying, sending(cell, 3*time.Second))
					}
					first, rate := timeView(hub.Client, short[2*i+kind])
					firsts, rates = append(firsts, first), append(rates, rate)
				}
				figures["s-first-byte-"+name], figures["Mbit/s-"+name] = median(firsts), median(rates)
			}
			figures["Mbit/s-copies-between"] = median(copying)
			report(b, figures)
		})
	}
}

// sending returns the Mbit/s that leave a cell over some time.
func sending(cell *shaped.Cell, over time.Duration) float64 {
	before := cell.Sent()
	time.Sleep(over)
	return float64(cell.Sent()-before) * 8 / 1e6 / over.Seconds()
}

// timeView fetches an item through the hub, and returns the seconds to its first byte and its Mbit/s.
func timeView(viewer hubtest.Client, it hubtest.Item) (first, rate float64) {
	began := time.Now()
	resp := viewer.Open("GET", it.Content()+"?via=hub", nil)
	defer resp.Body.Close()
	first = time.Since(began).Seconds() // the hub sends no header until it has bytes
	n, err := io.Copy(io.Discard, resp.Body)
	if err != nil || resp.StatusCode != http.StatusOK {
		viewer.T.Errorf("status %d, %d bytes, %v", resp.StatusCode, n, err)
	}
	return first, float64(n) * 8 / 1e6 / time.Since(began).Seconds()
}
