package hub_test

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/operations"
	"hyraxtube/internal/phonelink"
	"hyraxtube/summarizer"
)

func awaitReport(organiser hubtest.Client, what string, done func(operations.Report) bool) (r operations.Report) {
	organiser.T.Helper()
	hubtest.Eventually(organiser.T, what, func() bool {
		r = operations.Report{}
		organiser.Get("/api/v1/operations").Expect(200).Decode(&r)
		return done(r)
	})
	return r
}

func TestAStalledMapRunsOnAnotherCopyAndARunDoesWithoutItsPhone(t *testing.T) {
	s := newScene(t, hub.Config{})
	copied, alone := photo(t, "copied"), photo(t, "alone")
	answer := make(chan struct{})
	phone := hubtest.NewPhone(t)
	phone.Hello.Name = "Slowcoach"
	phone.Connect(s.event)
	for _, f := range []*hubtest.File{alone, copied} {
		f.Map = func() ([]byte, error) {
			select {
			case <-answer:
			case <-t.Context().Done():
			}
			return jobs.Map(t.Context(), jobs.Quality, jobs.Input{Source: bytes.NewReader(read(t, f.Path)), Facts: f.Facts})
		}
		phone.Publish(f)
	}
	it := s.north.Find(s.event, copied.Name)
	s.north.Get(it.Content()).Expect(200)
	s.east.Get(it.Content()).Expect(200)
	s.north.Await(it, "rated on the hub", hubtest.Item.Rated)
	awaitReport(s.organiser, "both maps are shown", func(r operations.Report) bool {
		return slices.ContainsFunc(r.Jobs.Attempts, func(a operations.Attempt) bool { return a.Guest == "Slowcoach" && a.Ending == summarizer.Running }) &&
			slices.ContainsFunc(r.Jobs.Attempts, func(a operations.Attempt) bool { return a.Phone == "" && a.StandIn && a.Ending == summarizer.Done })
	})

	phone.HangUp()
	r := awaitReport(s.organiser, "a run lacks the phone", func(r operations.Report) bool { return len(r.Jobs.Runs) > 0 && r.Jobs.Runs[0].Lacking == 1 })
	if lack := r.Jobs.Runs[0].Lacks[0]; lack.Guest != "Slowcoach" || lack.Why != summarizer.Away {
		t.Errorf("the run lacks %+v", lack)
	}
	if s.north.Find(s.event, alone.Name).Rated() {
		t.Error("an item with no other copy was rated")
	}

	close(answer)
	phone.Connect(s.event)
	s.north.Await(s.north.Find(s.event, alone.Name), "rated on its return", hubtest.Item.Rated)
	awaitReport(s.organiser, "nothing is owed", func(r operations.Report) bool { return len(r.Jobs.Backlog) == 0 && r.Jobs.Runs[0].Lacking == 0 })
}

func TestAPhoneThatSparesItsBatteryRatesWhatItCanAndIsAskedForNoMore(t *testing.T) {
	for name, status := range map[string]phonelink.Status{"paused": {Withholding: phonelink.Paused}, "low": {Battery: 18}} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, hub.Config{})
			phone := hubtest.NewPhone(t)
			phone.Status = status
			phone.Connect(s.event)
			refused, covered := photo(t, "refused"), hubtest.ReadFile(t, mediatest.Clip{}.Write(t))
			var sparing atomic.Bool
			sparing.Store(status.Withholding != "")
			refused.Map = func() ([]byte, error) {
				if sparing.Load() {
					return nil, status.Withholding.Err()
				}
				return jobs.Map(t.Context(), jobs.Quality, jobs.Input{Source: bytes.NewReader(read(t, refused.Path)), Facts: refused.Facts})
			}
			rating := hubtest.Measured(t, 1)
			covered.Map = func() ([]byte, error) { return rating, nil }
			phone.Publish(refused)
			phone.Publish(covered)
			s.north.Await(s.north.Find(s.event, covered.Name), "rated", hubtest.Item.Rated)
			r := awaitReport(s.organiser, "a run lacks the phone", func(r operations.Report) bool {
				return len(r.Jobs.Attempts) >= 2 && len(r.Jobs.Runs) > 0 && r.Jobs.Runs[0].Lacking == 1
			})
			if len(r.Jobs.Attempts) != 2 || r.Jobs.Runs[0].Lacks[0].Why != summarizer.Resting ||
				slices.ContainsFunc(r.Jobs.Attempts, func(a operations.Attempt) bool { return a.Ending == summarizer.Faulted }) {
				t.Errorf("the jobs are %+v", r.Jobs)
			}

			sparing.Store(false)
			phone.SetStatus(phonelink.Status{})
			awaitReport(s.organiser, "nothing is owed", func(r operations.Report) bool { return len(r.Jobs.Backlog) == 0 })
			if !s.north.Find(s.event, refused.Name).Rated() {
				t.Error("what it refused was never rated")
			}
		})
	}
}

func TestThePageAndTheMetricsShowRacksAndPhones(t *testing.T) {
	s := newScene(t, hub.Config{})
	const name = `<b>"Row" F</b>`
	for _, status := range []phonelink.Status{
		{AccessPoint: "02:00:00:00:00:01", Signal: -50, Battery: 90},
		{AccessPoint: "02:00:00:00:00:01", Signal: -60, Battery: 12},
		{AccessPoint: "02:00:00:00:00:01", Signal: -85},
		{AccessPoint: "\"}\n\xff", Withholding: phonelink.Paused},
	} {
		phone := hubtest.NewPhone(t)
		phone.Hello.Name, phone.Status = name, status
		phone.Connect(s.event)
	}
	h := s.hold(t, mediatest.Clip{})
	s.north.Get(h.Content()).Expect(200)
	r := awaitReport(s.organiser, "all have reported", func(r operations.Report) bool {
		return len(r.Racks) == 2 && r.Racks[0].Unfit() == 1 && r.Racks[1].Phones == 3 && len(r.Jobs.Runs) > 0
	})
	if rack := r.Racks[1]; rack.Signal != -60 || rack.ByState[operations.Low] != 1 || r.Phones[0].State != operations.Withholding {
		t.Errorf("the rack is %+v, and the least fit phone %+v", rack, r.Phones[0])
	}
	if viewers := r.Traffic[1]; viewers.Bytes < h.Size {
		t.Errorf("%d bytes were watched, and the traffic is %+v", h.Size, viewers)
	}

	metrics := string(s.organiser.Get("/metrics").Expect(200).Body)
	for _, line := range []string{
		"hyrax_phones_connected 5\n",
		`hyrax_rack_phones{rack="/phone-rack/020000000001",state="ready"} 2`,
		`",rack="/phone-rack/020000000001"} 0.12`,
		`hyrax_maps_total{ending="done",job="quality",site="phone"} 1`,
		"# TYPE hyrax_transfer_bytes_total counter",
	} {
		if !strings.Contains(metrics, line) {
			t.Errorf("the metrics lack %q:\n%s", line, metrics)
		}
	}
	if problems, err := promlint.New(strings.NewReader(metrics)).Lint(); err != nil || len(problems) > 0 {
		t.Errorf("Prometheus's linter says %v, %v", problems, err)
	}
	page := string(s.organiser.Get("/operations?rack=/phone-rack/020000000001").Expect(200).Body)
	if strings.Count(page, "&lt;b&gt;&#34;Row") != 3 || strings.Contains(page+metrics, name) || !strings.Contains(page, `<rect class="done"`) {
		t.Errorf("the page is:\n%s", page)
	}
}
