package bench

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/access"
	"hyraxtube/internal/capacity/load"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// askEvery is how often each user asks.
const askEvery = 5 * time.Second

// stadiumSize is the number of phones. HYRAX_BENCH_STADIUM gives another, for a trial.
func stadiumSize() int {
	n, _ := strconv.Atoi(os.Getenv("HYRAX_BENCH_STADIUM"))
	return cmp.Or(n, 10_000)
}

// BenchmarkStadiumPhones gives what a connected phone adds to an empty hub's
// resident memory, and to its work. New phones join, publish a photo and rate
// it. Known ones only call, as after a restart. All then answer a survey.
func BenchmarkStadiumPhones(b *testing.B) {
	n := stadiumSize()
	for _, kind := range []string{"new", "known"} {
		b.Run(kind, func(b *testing.B) {
			data, publishers := seed(b, 0), n
			recordHistory(b, data, 0)
			if kind == "known" {
				publishers = 0
				enrol(b, data, n, 0)
			}
			hub := data.start(b, defaults...)
			empty, figures := hub.Megabytes("VmRSS"), map[string]float64{}
			phones := startPhones(b, data.Event, n, publishers)
			figures["s-to-arrive"] = seconds(func() {
				phones.await(followed, n)
				phones.await(rated, publishers)
			})
			figures["hub-ms/arrival"] = hub.CPUSeconds() * 1000 / float64(n)
			figures["hub-cores"] = cores(hub.Process, func() {
				time.Sleep(30 * time.Second) // the time between surveys
				phones.await(surveyed, n)
			})
			figures["KB/phone"] = (hub.Megabytes("VmRSS") - empty) * 1000 / float64(n)
			figures["peak-KB/phone"] = (hub.Megabytes("VmHWM") - empty) * 1000 / float64(n)
			phones.expectAll(n)
			report(b, figures)
		})
	}
}

// defaults undoes what programs.StartHub changes for tests.
var defaults = []string{"--summarize-every", "2s", "--guest-rate", "200"}

// BenchmarkStadium has one hub hold n phones, a hundred items for each, and half
// as many users. They ask steadily, then all at once, then through a restart.
func BenchmarkStadium(b *testing.B) {
	n, figures := stadiumSize(), map[string]float64{}
	data := seed(b, 100*n)
	past, credentials := recordHistory(b, data, n), enrol(b, data, n, n/2)
	hub := data.start(b, defaults...)
	phones := startPhones(b, data.Event, n, n/20)
	phones.await(followed, n)

	asked := 0 // rounds
	steady := func(users load.Users, rounds int) load.Times {
		times, err := users.Steady(b.Context(), askEvery, rounds, func(user, round int) load.Question { return past.question(user, asked+round) })
		hubtest.Must(b, err)
		asked += rounds
		return times
	}
	users := connect(b, hub, credentials)
	var times load.Times
	figures["hub-cores"] = cores(hub.Process, func() { times = steady(users, 12) }) // a whole survey falls in it
	figures["ms-p50"], figures["ms-p99"] = milliseconds(times.Percentile(50)), milliseconds(times.Percentile(99))

	var means []float64
	before := hub.CPUSeconds()
	for range 3 {
		times, err := users.Burst(b.Context(), func(user int) load.Question { return past.question(user, asked) })
		hubtest.Must(b, err)
		means, asked = append(means, milliseconds(times.Mean())), asked+1
	}
	figures["hub-ms/question"] = (hub.CPUSeconds() - before) * 1000 / float64(len(means)*len(users))
	figures["ms-burst-mean"], figures["hub-peak-MB"] = median(means), hub.Megabytes("VmHWM")
	phones.expectAll(n)
	users.Close()

	stopped := time.Now()
	hub.Stop(syscall.SIGTERM)
	phones.await(followed, 0)
	figures["s-stop"] = time.Since(stopped).Seconds()
	figures["s-start"] = seconds(func() { hub = data.start(b, append(defaults, "--listen", strings.TrimPrefix(hub.Hub, "http://"))...) })
	back := make(chan time.Duration, 1)
	go func() {
		phones.await(followed, n)
		back <- time.Since(stopped)
	}()
	times = steady(connect(b, hub, credentials), 5)
	figures["ms-storm-p50"], figures["ms-storm-p99"] = milliseconds(times.Percentile(50)), milliseconds(times.Percentile(99))
	figures["s-all-back"] = (<-back).Seconds()
	report(b, figures)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// cores returns how many a process keeps busy while fn runs.
func cores(p *programs.Process, fn func()) float64 {
	before := p.CPUSeconds()
	took := seconds(fn)
	return (p.CPUSeconds() - before) / took
}

// enrol gives a stopped hub phones and users who have joined, and returns the users' credentials.
func enrol(b *testing.B, s seeded, phones, users int) (credentials []string) {
	guest := func(credential string) (media.Guest, []byte) {
		key := access.KeyOf(credential)
		return media.Guest{ID: media.NewID[media.GuestID](), Event: media.EventID(s.Event.ID), Name: "A fan"}, key[:]
	}
	s.inCatalog(b, func(c *catalog.Catalog) {
		hubtest.Must(b, c.Write(b.Context(), func(tx *catalog.Tx) error {
			for seat := range phones {
				g, key := guest(credentialOf("phone", seat))
				hubtest.Must(b, tx.AddPhone(b.Context(), catalog.Phone{ID: media.NewID[media.PhoneID](), Guest: g}, key))
			}
			for user := range users {
				credentials = append(credentials, credentialOf("user", user))
				g, key := guest(credentials[user])
				hubtest.Must(b, tx.AddGuest(b.Context(), g, key))
			}
			return nil
		}))
	})
	return credentials
}

func connect(b *testing.B, hub programs.Hub, credentials []string) load.Users {
	address, err := url.Parse(hub.Hub)
	hubtest.Must(b, err)
	users, err := load.Connect(b.Context(), address, credentials)
	hubtest.Must(b, err)
	b.Cleanup(users.Close)
	return users
}

// phoneProcess is the process of runPhones.
type phoneProcess struct {
	*programs.Process
	b *testing.B
}

// The counts that it prints.
const (
	followed = iota
	rated
	surveyed
)

func startPhones(b *testing.B, event hubtest.Event, n, publishers int) phoneProcess {
	order := fmt.Sprintf("%s=%d %d %q %q", phonesOrder, n, publishers, event.JoinURL, mediatest.Photo{}.Write(b))
	return phoneProcess{programs.Start(b, []string{order}, os.Args[0]), b}
}

func (p phoneProcess) counts() (counts [3]int) {
	said := strings.TrimSpace(p.Output())
	_, _ = fmt.Sscan(said[strings.LastIndexByte(said, '\n')+1:], &counts[followed], &counts[rated], &counts[surveyed]) // at first there is no line
	return counts
}

func (p phoneProcess) await(count, n int) {
	for deadline := time.Now().Add(10 * time.Minute); p.counts()[count] != n; time.Sleep(100 * time.Millisecond) {
		if p.b.Context().Err() != nil {
			return
		} else if time.Now().After(deadline) {
			p.b.Errorf("gave up waiting for %d phones: they stand at %v", n, p.counts())
			return
		}
	}
}

func (p phoneProcess) expectAll(n int) {
	if here := p.counts()[followed]; here != n {
		p.b.Errorf("%d phones of %d have stayed", here, n)
	}
}
