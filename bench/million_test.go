package bench

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/capacity/load"
	"hyraxtube/internal/hub/hubtest"
)

// BenchmarkMillion takes one hub with 1,000,000 items through restarts, searches
// and publishing. The targets are 5 s to be ready, 500 MB, and a p99 of 10 ms.
func BenchmarkMillion(b *testing.B) {
	s, figures := seed(b, 1_000_000), map[string]float64{}
	defer report(b, figures)
	var hub programs.Hub
	start := func(name string) {
		figures["s-"+name] = seconds(func() { hub = s.start(b); hub.Search(s.Event, "limit=1") })
		figures["cpu-s-"+name] = hub.CPUSeconds()
	}
	start("restart")
	guest := hub.Join(s.Event, "North stand")
	page := func() { guest.Get("/events/" + s.Event.ID).Expect(200) }
	figures["ms-first-page"] = 1000 * seconds(page)
	var moments []hubtest.Moment
	figures["s-more-to-moments"] = seconds(func() { moments = hub.Moments(s.Event) })
	awaitIdle(hub)
	figures["MB-idle"], figures["MB-peak-starting"] = hub.Megabytes("VmRSS"), hub.Megabytes("VmHWM")

	users := searchers(b, hub, s.Event)
	before := hub.CPUSeconds()
	times := askShapes(b, users, s.Event, 8*time.Millisecond, 100)
	figures["hub-cpu-ms-a-search"] = 1000 * (hub.CPUSeconds() - before) / float64(len(times))
	count := func() int { return guest.Search(s.Event, "limit=1&histogram=false").Total }
	whilePublishing(b, s.Event, func() {
		before := count()
		took := seconds(func() { times = askShapes(b, users, s.Event, 100*time.Millisecond, 150) })
		figures["published/s"] = float64(count()-before) / took
	})
	figures["ms-p50"], figures["ms-p99"] = 1000*times.Percentile(50).Seconds(), 1000*times.Percentile(99).Seconds()

	hub.Send("DELETE", hub.Moment(moments[0]).Angles[0].Item.Path(), nil).Expect(204)
	figures["ms-page-after-withdrawal"] = 1000 * seconds(page)
	figures["MB-peak"] = hub.Megabytes("VmHWM")

	whilePublishing(b, s.Event, func() { time.Sleep(time.Second); hub.Stop(syscall.SIGKILL) })
	start("restart-after-kill")
	hub.Stop(syscall.SIGKILL)
	hubtest.Must(b, os.RemoveAll(filepath.Join(s.Data, "rack", "event="+s.Event.ID)))
	start("restart-without-index")
	hub.Stop(syscall.SIGKILL)
}

func searchers(b *testing.B, hub programs.Hub, event hubtest.Event) load.Users {
	tokens := make([]string, 20)
	for i := range tokens {
		tokens[i] = hub.Join(event, fmt.Sprint("Searcher ", i)).Token
	}
	address, err := url.Parse(hub.Hub)
	hubtest.Must(b, err)
	users, err := load.Connect(b.Context(), address, tokens)
	hubtest.Must(b, err)
	b.Cleanup(users.Close)
	return users
}

// askShapes has each user send the nine shapes in turn, every search a new one, and each with its total.
func askShapes(b *testing.B, users load.Users, event hubtest.Event, period time.Duration, rounds int) load.Times {
	shapes := searchShapes()
	times, err := users.Steady(b.Context(), period, rounds, func(user, round int) load.Question {
		q := shapes[(user+round)%len(shapes)].draw(rand.New(rand.NewPCG(rand.Uint64(), 0)), "")
		return load.Question{Check: hasTotal, Path: fmt.Sprintf("%s?from=%s&to=%s&lat=%f&lon=%f&radius=%g&sort=%s&histogram=%t",
			event.Items(), q.From.Format(time.RFC3339Nano), q.To.Format(time.RFC3339Nano), q.Near.Lat, q.Near.Lon, q.Radius, q.Sort, q.Histogram)}
	})
	hubtest.Must(b, err)
	return times
}

func hasTotal(body []byte) error {
	if !bytes.Contains(body, []byte(`],"total":`)) {
		return fmt.Errorf("%.80q is not a page with a total", body)
	}
	return nil
}

// whilePublishing has fifty phones publish 500 items a second between them, and rate
// them, during do.
func whilePublishing(b *testing.B, event hubtest.Event, do func()) {
	random, phones := rand.New(rand.NewPCG(rand.Uint64(), 0)), make([]*hubtest.Phone, 50)
	for i := range phones {
		phones[i] = hubtest.NewPhone(b).Connect(event)
		defer phones[i].HangUp()
	}
	guests, rating := spectators("", 0), hubtest.Measured(b, 1)
	ctx, stop := context.WithCancel(b.Context())
	var publisher sync.WaitGroup
	began, sent := time.Now(), 0
	publisher.Go(func() {
		for ; ctx.Err() == nil; sent++ {
			time.Sleep(time.Until(began.Add(time.Duration(sent) * time.Second / 500)))
			f := &hubtest.File{Map: func() ([]byte, error) { return rating, nil }}
			f.Original = guests[sent%len(guests)].shoot(random, kickOff.Add(matchLength-time.Minute+time.Since(began))).Original
			phones[sent%len(phones)].Publish(f)
		}
	})
	do()
	stop()
	publisher.Wait()
}
