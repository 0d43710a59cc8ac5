// Demo plays a simulated football match through a real hub and real agents, on
// loopback and with temporary data. It uses only their commands and the HTTP API.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sync/errgroup"
)

func main() {
	var d demo
	flag.StringVar(&d.bin, "bin", "bin", "the `folder` that holds hyraxtube and hyrax-agent")
	flag.Uint64Var(&d.seed, "seed", 1, "chooses the plays and who films what")
	flag.BoolVar(&d.check, "check", false, "exit once the event is full and rated, and fail if it never is")
	flag.BoolVar(&d.hadoop, "hadoop", false, "keep the rack on a Hadoop cluster of its own, with the phones as DataNodes")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := d.run(ctx)
	if ctx.Err() != nil && !d.check {
		err = nil // an interrupt is how the demo is meant to end
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

type demo struct {
	bin    string
	seed   uint64
	check  bool
	hadoop bool

	dir      string          // holds everything that the demo writes
	children *errgroup.Group // waits for the hub and the agents
	hub      hub
	event    event
}

// run returns once its children have ended and their data is gone.
func (d *demo) run(ctx context.Context) (err error) {
	if d.dir, err = os.MkdirTemp("", "hyraxtube-demo-"); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	d.children, ctx = errgroup.WithContext(ctx)
	d.children.Go(func() error {
		err := d.play(ctx)
		if err == nil {
			stop()
		}
		return err
	})
	err = d.children.Wait()
	if stop(); d.hadoop {
		_, down := d.cluster(context.WithoutCancel(ctx), "down")
		err = errors.Join(err, down)
	}
	return errors.Join(err, os.RemoveAll(d.dir))
}
