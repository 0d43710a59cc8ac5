package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"hyraxtube/demo/footage"
)

// play sets up the event, fills it, and then keeps it going.
func (d *demo) play(ctx context.Context) (err error) {
	began := time.Now()
	kickOff := began.Add(-matchSoFar).Truncate(time.Minute)
	random, guests := rand.New(rand.NewPCG(d.seed, 0)), newGuests()
	shots := firstHalf(random, guests, kickOff)

	if d.hadoop {
		fmt.Println("Starting Hadoop…")
		if _, err := d.cluster(ctx, "up", "--yarn"); err != nil {
			return err
		}
	}
	if d.hub, err = d.startHub(ctx); err != nil {
		return err
	}
	if d.event, err = d.hub.createEvent(ctx, kickOff); err != nil {
		return err
	}
	for _, g := range guests {
		if err := d.admit(ctx, g); err != nil {
			return err
		}
	}
	if err := d.admitFans(ctx, kickOff); err != nil {
		return err
	}
	fmt.Printf("A hub is up, and %d guests are filming %d clips and photos…\n", len(guests), len(shots))
	if err := d.publish(ctx, shots); err != nil {
		return err
	}
	if err := d.await(ctx, shots, rated); err != nil {
		return err
	}
	fmt.Println("Aligning the clips by their sound, and cutting the first goal…")
	if err := d.present(ctx); err != nil {
		return err
	}
	leaver, browser := first(guests, leaves), first(guests, uploads)
	leaver.leave()
	if err := d.await(ctx, shots, reachable); err != nil {
		return err
	}

	fmt.Printf("All %d are published and rated, after %.0f s.\n", len(shots), time.Since(began).Seconds())
	if d.hadoop {
		if err := d.tourHadoop(ctx); err != nil {
			return err
		}
	}
	// A browser keeps one credential for each host name, so each role gets its own name.
	organiserLink := d.hub.url + "/signin/" + d.hub.adminToken
	guestLink := strings.Replace(d.hub.url, "127.0.0.1", "localhost", 1) + "/signin/" + browser.token
	if d.check {
		return errors.Join(showsEvent(ctx, organiserLink), showsEvent(ctx, guestLink))
	}
	fmt.Printf(welcome, organiserLink, guestLink, browser.Seat, first(guests, noLog).Seat, leaver.Seat)
	guests = slices.DeleteFunc(guests, func(g *guest) bool { return g == leaver })
	return d.keepFilming(ctx, random, guests, kickOff.Add(90*time.Minute))
}

const welcome = `
  Organiser:  %s
  Guest:      %s

Both links work side by side in one browser. The guest is %q,
who uploaded and captioned a few items. The rest are still on the phones.
%q keeps no sensor log, so those clips are rated from their picture.
%q has gone home, so those originals are away.

  Moments     The goals from every seat. The clocks are up to 3 s wrong, yet
              a clip's other angles play in step. The first goal has a cut.
  Browse      A burst is stacked. Each item offers "More like this".
  Map         Where each clip was shot, and the crowd's layers: try Jumping.
  Desk        As the organiser, open the wall: what you cue plays on it.
  Operations  As the organiser: the phones, transfers and jobs.

A new clip comes every half minute. Ctrl-C ends the demo and removes its data.
`

func first(guests []*guest, h habit) *guest {
	return guests[slices.IndexFunc(guests, func(g *guest) bool { return g.habit == h })]
}

// keepFilming has a guest film an attack now and then. It stops at full time,
// so that a demo that is left running does not fill the disk.
func (d *demo) keepFilming(ctx context.Context, random *rand.Rand, guests []*guest, fullTime time.Time) error {
	for attack := footage.Reds; ; attack = -attack {
		var next <-chan time.Time
		if time.Now().Before(fullTime) {
			next = time.After(30 * time.Second)
		}
		select {
		case <-ctx.Done():
			return nil
		case now := <-next:
			play := footage.NewPlay(random.Uint64(), now.Add(-footage.Seconds*time.Second), footage.Miss, attack)
			if err := d.publish(ctx, cover(random, play, guests, 1, 0, "")); err != nil {
				return err
			}
		}
	}
}

// publish films the shots on every core, and hands each to its guest's agent or
// browser. It returns without waiting for the agents.
func (d *demo) publish(ctx context.Context, shots []shot) error {
	crew, ctx := errgroup.WithContext(ctx)
	crew.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range shots {
		crew.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return d.shoot(ctx, s)
		})
	}
	return crew.Wait()
}

func (d *demo) shoot(ctx context.Context, s shot) error {
	if s.by.habit == logs || s.by.habit == leaves {
		if err := os.WriteFile(d.path(s.by, "sensors", s.Name()+".csv"), s.Log(), 0o600); err != nil {
			return err
		}
	}
	path := d.path(s.by, s.Name())
	if err := s.Write(ctx, path); err != nil {
		return err
	}
	if s.by.habit == uploads {
		return d.hub.upload(ctx, d.event, s, path)
	}
	return os.Rename(path, d.path(s.by, "DCIM", s.Name()))
}

// path returns a path on a guest's device.
func (d *demo) path(g *guest, elem ...string) string {
	return filepath.Join(d.dir, g.Seat.String(), filepath.Join(elem...))
}
