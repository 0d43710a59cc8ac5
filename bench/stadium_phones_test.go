package bench

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"net/netip"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/crowd"
)

// phonesOrder is the variable that turns this program into a stadium's phones.
// They get a process of their own, so that neither their garbage nor their
// handshakes hold up the users who are timing the hub.
const phonesOrder = "HYRAX_BENCH_PHONES"

func init() {
	var joinURL, photo string
	var n, publishers int
	if _, err := fmt.Sscanf(os.Getenv(phonesOrder), "%d %d %q %q", &n, &publishers, &joinURL, &photo); err == nil {
		fmt.Println(runPhones(context.Background(), n, publishers, joinURL, photo))
		os.Exit(1)
	}
}

// stands is what the simulated phones share.
type stands struct {
	hub   phonelink.JoinURL
	photo photo
	// These count the phones whose feed the hub is following, and those of which
	// it has had a rating and a crowd reading.
	followed, rated, surveyed atomic.Int64
}

// runPhones runs n phones, of which the first few publish a photo. It
// prints the counts whenever they change, until the process is ended.
func runPhones(ctx context.Context, n, publishers int, joinURL, photoPath string) (err error) {
	debug.SetGCPercent(400) // the hub needs the cores more
	var s stands
	if s.hub, err = phonelink.ParseJoinURL(joinURL); err != nil {
		return err
	}
	if s.photo, err = readPhoto(ctx, photoPath); err != nil {
		return err
	}
	go func() {
		const turnstiles = 50 // only a restart has them all call at once
		for i, place := range seats(n) {
			for int64(i)-s.followed.Load() >= turnstiles {
				time.Sleep(5 * time.Millisecond)
			}
			go s.newPhone(i, place, i < publishers).run(ctx)
		}
	}()
	for said := ""; ; time.Sleep(50 * time.Millisecond) {
		if now := fmt.Sprintln(s.followed.Load(), s.rated.Load(), s.surveyed.Load()); now != said {
			said = now
			fmt.Print(now)
		}
	}
}

// fan is a simulated phone. It speaks the real protocol, on the agent's schedule.
type fan struct {
	*stands
	seat           int
	cell           crowd.Cell
	credential     string
	entry          phonelink.Entry
	arrived        crowd.Minute
	told           atomic.Int64
	rating, survey sync.Once
}

func (s *stands) newPhone(seat int, place media.Point, publishes bool) *fan {
	f := &fan{stands: s, seat: seat, cell: crowd.CellAt(place), credential: credentialOf("phone", seat), arrived: crowd.MinuteOf(time.Now()) - 1}
	if !publishes {
		return f
	}
	f.entry = phonelink.Entry{Seq: 1, Original: s.photo.original, Preview: true}
	f.entry.Start, f.entry.TimeSource, f.entry.Place = kickOff.Add(mathrand.N(matchLength)), media.TimeTag, &place
	_, _ = rand.Read(f.entry.Digest[:]) // it never fails
	return f
}

func credentialOf(kind string, n int) string { return fmt.Sprintf("%s%026d", kind, n) }

func (f *fan) run(ctx context.Context) {
	for failures := 1; ; failures++ {
		kept, err := f.call(ctx)
		if kept > phonelink.MaxRetryDelay {
			failures = 1
		}
		time.Sleep(phonelink.RetryDelay(err, failures, mathrand.Float64()))
	}
}

// call returns how long the hub kept the phone.
func (f *fan) call(ctx context.Context) (time.Duration, error) {
	link, err := phonelink.Dial(ctx, f.hub, netip.Addr{})
	if err != nil {
		return 0, err
	}
	hello := phonelink.Hello{
		Code: f.hub.Code, Credential: f.credential, Name: fmt.Sprint("Seat ", f.seat),
		Head: f.entry.Seq, Told: f.told.Load(), Status: f.status(),
	}
	if _, err := link.Greet(ctx, hello); err != nil {
		return 0, err
	}
	began, c := time.Now(), &fanCall{fan: f}
	link.Serve(ctx, c)
	if c.feeds.Swap(-1<<62) > 0 { // so that no late question counts the call again
		f.followed.Add(-1)
	}
	return time.Since(began), nil
}

// status differs each time. Fifty phones share an access point.
func (f *fan) status() phonelink.Status {
	point := f.seat / 50
	return phonelink.Status{
		Battery: 30 + f.seat%70, Floor: 15, Signal: -45 - mathrand.IntN(40), LinkSpeed: 50 + mathrand.IntN(400),
		AccessPoint: fmt.Sprintf("02:00:00:00:%02x:%02x", point>>8, point&0xff),
	}
}
