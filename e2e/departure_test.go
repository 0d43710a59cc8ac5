package e2e_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"hyraxtube/e2e/programs"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/operations"
	"hyraxtube/summarizer"
)

// departure is a trial in the table that Hyrax was measured by.
type departure struct {
	phonesOnly                  bool
	phones, replication, killed int
	seed                        uint64
}

func (d departure) String() string {
	where := map[bool]string{false: "server-rack", true: "phones-only"}[d.phonesOnly]
	return fmt.Sprintf("%s/n=%d/r=%d/k=%d/seed=%d", where, d.phones, d.replication, d.killed, d.seed)
}

func departures() (trials []departure) {
	if os.Getenv("HYRAX_SOAK") == "" {
		return []departure{{false, 2, 2, 1, 1}, {true, 3, 3, 2, 1}, {true, 2, 1, 1, 1}}
	}
	for seed := range uint64(5) {
		for _, phonesOnly := range []bool{false, true} {
			for phones := 1; phones <= 7; phones++ {
				for replication := 1; replication <= 3; replication++ {
					for killed := range min(phones, 3) + 1 {
						trials = append(trials, departure{phonesOnly, phones, replication, killed, seed + 1})
					}
				}
			}
		}
	}
	return trials
}

// In each trial, every phone has one clip that only its picture can rate, and
// is killed or spared in the middle of that map, with a logged clip to follow.
func TestTheDepartureTable(t *testing.T) {
	t.Parallel()
	start := time.Now().Add(-10 * time.Minute).Truncate(time.Second)
	files := map[string][]byte{}
	for _, path := range []string{
		mediatest.Clip{Name: "plain.mp4", Seconds: 1, Start: start}.Write(t),
		mediatest.Clip{Name: "logged.mp4", Seconds: 1, Start: start.Add(time.Minute), Padding: 300 << 10}.Write(t),
		mediatest.Log(t, start.Add(time.Minute), 0.1, 0.1),
	} {
		data, err := os.ReadFile(path)
		hubtest.Must(t, err)
		files[filepath.Base(path)] = data
	}
	for _, d := range departures() {
		t.Run(d.String(), func(t *testing.T) {
			t.Parallel()
			r := d.begin(t, files)
			r.settle()
			r.kill()
			r.finish()
			r.read()
			r.revive()
		})
	}
}

// trial is a departure under way.
type trial struct {
	departure
	t       *testing.T
	files   map[string][]byte
	data    string
	flags   []string
	hub     programs.Hub
	event   hubtest.Event
	seats   []*seat
	release func() // lets the maps go on
}

type seat struct {
	*programs.Phone
	name  string
	agent *programs.Process
	dead  bool
}

// holdRatings returns an environment whose ffmpeg begins no rating of a picture until release.
func holdRatings(t *testing.T) (env []string, release func()) {
	ffmpeg, err := exec.LookPath("ffmpeg")
	hubtest.Must(t, err)
	dir := t.TempDir()
	hold := filepath.Join(dir, "hold")
	script := fmt.Sprintf("case \"$*\" in *'-pix_fmt gray'*) while [ -e '%s' ]; do sleep 0.2; done ;; esac\nexec '%s' \"$@\"\n", hold, ffmpeg)
	hubtest.Must(t, os.WriteFile(hold, nil, 0o600))
	// Written by another process, so that no test's fork can inherit it while it is open.
	hubtest.Must(t, exec.Command("sh", "-c", `printf '#!/bin/sh\n%s' "$1" >"$0" && chmod +x "$0"`, filepath.Join(dir, "ffmpeg"), script).Run())
	return []string{"PATH=" + dir + string(os.PathListSeparator) + os.Getenv("PATH")}, func() { hubtest.Must(t, os.Remove(hold)) }
}

func (d departure) begin(t *testing.T, files map[string][]byte) *trial {
	env, release := holdRatings(t)
	r := &trial{departure: d, t: t, files: files, data: t.TempDir(), release: release}
	if d.phonesOnly {
		r.flags = []string{"--rack-budget", "0"}
	}
	r.hub = programs.StartHubWith(t, env, r.data, r.flags...)
	r.event = r.hub.CreateEvent(nil)
	for i := range d.phones {
		s := &seat{Phone: programs.NewPhone(t), name: fmt.Sprint("Seat ", i)}
		s.Env = env
		r.place(s, "plain.mp4", ".csv")
		r.join(s)
		r.seats = append(r.seats, s)
	}
	r.await("every phone is in the middle of a map", func(j operations.Jobs) bool {
		return len(slices.DeleteFunc(j.Attempts, func(a operations.Attempt) bool {
			return a.Phone == "" || a.Job != "quality" || a.Ending != summarizer.Running
		})) == d.phones
	})
	for _, s := range r.seats {
		r.place(s, "logged.mp4")
	}
	return r
}

func (r *trial) join(s *seat) { s.agent = s.Join(r.event, "--name", s.name, "--lend", "10MB") }

// place gives a phone the files with certain endings.
func (r *trial) place(s *seat, endings ...string) {
	for name, data := range r.files {
		if path := filepath.Join(r.t.TempDir(), name); slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(name, e) }) {
			if hubtest.Must(r.t, os.WriteFile(path, data, 0o600)); filepath.Ext(name) == ".csv" {
				s.Record(path)
			} else {
				s.Shoot(path)
			}
		}
	}
}

func (r *trial) await(what string, done func(operations.Jobs) bool) {
	r.t.Helper()
	hubtest.Eventually(r.t, what, func() bool {
		var report operations.Report
		r.hub.Get("/api/v1/operations").Expect(200).Decode(&report)
		return done(report.Jobs)
	})
}

// awaitItems returns the items once all are there, and each is as wanted.
func (r *trial) awaitItems(what string, wanted func(hubtest.Item, *seat) bool) (items []hubtest.Item) {
	r.t.Helper()
	hubtest.Eventually(r.t, what, func() bool {
		items = r.hub.Search(r.event, "").Items
		return len(items) == 2*r.phones && !slices.ContainsFunc(items, func(it hubtest.Item) bool { return !wanted(it, r.owner(it)) })
	})
	return items
}

func (r *trial) owner(it hubtest.Item) *seat {
	return r.seats[slices.IndexFunc(r.seats, func(s *seat) bool { return s.name == it.Guest })]
}

func (r *trial) settle() {
	for _, it := range r.awaitItems("all is published", func(hubtest.Item, *seat) bool { return true }) {
		r.hub.Send("PATCH", it.Path(), hubtest.Fields{"replication": r.replication}).Expect(200)
	}
	r.awaitItems("the copies have settled", func(it hubtest.Item, _ *seat) bool {
		if r.phonesOnly {
			return len(it.Copies) == min(r.replication, r.phones) && !it.OnServer()
		}
		return it.OnServer() == (r.replication > 1)
	})
}

func (r *trial) kill() {
	for _, i := range rand.New(rand.NewPCG(r.seed, uint64(r.phones))).Perm(r.phones)[:r.killed] {
		r.seats[i].agent.Stop(syscall.SIGKILL)
		r.seats[i].dead = true
	}
	r.release()
}

// promised reports whether a phone's items must have come through.
func (r *trial) promised(s *seat) bool {
	return !s.dead || r.killed < min(r.replication, r.phones) || !r.phonesOnly && r.replication > 1
}

func source(it hubtest.Item, s *seat) string {
	if it.Name == "logged.mp4" && !s.dead {
		return "accelerometer"
	}
	return "picture"
}

func (r *trial) finish() {
	r.awaitItems("all that came through is rated", func(it hubtest.Item, s *seat) bool { return !r.promised(s) || it.QualitySource == source(it, s) })
	r.await("a run has ended, and names the phones that were killed", func(j operations.Jobs) bool {
		return len(j.Runs) > 0 && !slices.ContainsFunc(r.seats, func(s *seat) bool {
			return s.dead != slices.ContainsFunc(j.Runs[0].Lacks, func(l operations.Lack) bool { return l.Guest == s.name })
		})
	})
}

func (r *trial) read() {
	if r.phonesOnly && r.killed > 0 && r.replication > 1 { // or the hub's cache would answer for the lenders
		r.hub.Stop(syscall.SIGTERM)
		hubtest.Must(r.t, os.RemoveAll(filepath.Join(r.data, "cache")))
		r.hub = programs.StartHub(r.t, r.data, append(r.flags, "--listen", strings.TrimPrefix(r.hub.Hub, "http://"))...)
	}
	readable := 0
	for _, it := range r.awaitItems("all that came through is available", func(it hubtest.Item, s *seat) bool { return it.Available || !r.promised(s) }) {
		got := r.hub.Get(it.Content() + "?via=hub")
		if got.Status == 200 && bytes.Equal(got.Body, r.files[it.Name]) {
			readable++
		} else if r.promised(r.owner(it)) || got.Status != 503 {
			r.t.Errorf("%s of %s gave status %d and %d bytes", it.Name, it.Guest, got.Status, len(got.Body))
		}
	}
	r.t.Logf("%d of %d items are readable", readable, 2*r.phones)
}

func (r *trial) revive() {
	for _, s := range r.seats {
		if s.dead {
			r.join(s)
			s.dead = false
		}
	}
	r.awaitItems("those that returned are taken in", func(it hubtest.Item, s *seat) bool { return it.QualitySource == source(it, s) })
}
