package hub_test

import (
	"context"
	"fmt"
	"maps"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/crowd"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/sensorlog/logstore"
)

type crowdFigures struct {
	Count          int
	Mean, Min, Max float64
}

func TestCrowdMapsShowOnlyWhatFivePhonesStandBehind(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{SummarizeEvery: 5 * time.Millisecond})
	start := time.Now().Add(-time.Hour).Truncate(time.Minute).UTC()
	fields := maps.Clone(atVenue)
	fields["start"] = start
	event := organiser.CreateEvent(fields)
	guest := organiser.Join(event, "Curious")
	north, south := media.Point{Lat: 40.4540, Lon: -3.68835}, media.Point{Lat: 40.4520, Lon: -3.68835}

	// Each arrives, and is surveyed three times: by then its first answer is recorded.
	arrive := func(at media.Point, signals ...int) {
		asked := make([]atomic.Int64, len(signals))
		for i, signal := range signals {
			store, err := logstore.Open(t.TempDir())
			hubtest.Must(t, err)
			t.Cleanup(func() { _ = store.Close() })
			for minute := range 2 {
				when := start.Add(time.Duration(minute)*time.Minute + 30*time.Second)
				hubtest.Must(t, store.AddFix(when, at.Lat, at.Lon, 5))
				hubtest.Must(t, store.AddWiFi(when, logstore.WiFi{RSSI: signal - 10*minute}))
			}
			phone, mapper := hubtest.NewPhone(t), &crowd.Mapper{Store: store}
			phone.Crowd = func(ctx context.Context, question []byte) ([]byte, error) {
				asked[i].Add(1)
				return mapper.Map(ctx, logshare.Scope{From: start.Add(-time.Hour), To: time.Now(), Venue: &media.Circle{Point: at, Radius: 50}}, question)
			}
			phone.Connect(event)
		}
		for i := range asked {
			hubtest.Eventually(t, "a phone is surveyed", func() bool { return asked[i].Load() >= 3 })
		}
	}
	path := "/api/v1/events/" + event.ID + "/crowd?"
	expect := func(query string, cells int, want crowdFigures) {
		t.Helper()
		var got struct {
			crowdFigures
			Cells []crowdFigures
		}
		if guest.Get(path + query).Expect(200).Decode(&got); got.crowdFigures != want || len(got.Cells) != cells {
			t.Errorf("%s gives %+v, want %d cells and %+v", query, got, cells, want)
		}
	}
	around := func(p media.Point) string { return fmt.Sprintf("&lat=%f&lon=%f&radius=1", p.Lat, p.Lon) }
	instant := start.Add(70 * time.Second).Format(time.RFC3339)

	arrive(north, -50, -52, -54, -56, -58)
	arrive(south, -80, -80, -80, -80)
	expect("sensor=signal", 1, crowdFigures{10, -59, -68, -50})
	expect("sensor=signal"+around(south), 0, crowdFigures{})
	expect("sensor=signal&from="+instant+"&to="+instant+around(north), 1, crowdFigures{5, -64, -68, -60})
	expect("sensor=signal&to="+start.Add(time.Minute).Format(time.RFC3339), 1, crowdFigures{5, -54, -58, -50})
	expect("sensor=jumping", 0, crowdFigures{})

	arrive(north, -99) // whom the difference would give away
	arrive(south, -80)
	expect("sensor=signal"+around(north), 1, crowdFigures{10, -59, -68, -50})
	expect("", 2, crowdFigures{20, 5, 5, 5})

	guest.Get(path+"sensor=mood").Problem(400, "sensor")
	guest.Get(path+"from=2026-01-01T00:00:00Z&to=2026-03-01T00:00:00Z").Problem(400, "24 hours")
	guest.Get(path+"radius=5").Problem(400, "lat")
	organiser.Get("/api/v1/events/"+organiser.CreateEvent(hubtest.Fields{}).ID+"/crowd").Problem(409, "venue")
}
