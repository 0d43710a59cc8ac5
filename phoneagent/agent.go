// Package phoneagent is the phone's side of HyraxTube. It publishes what its
// owner shot at an event without uploading it, and serves the originals to the
// hub and to viewers nearby.
//
// A file goes from a folder.Watcher through examine, which applies the rules,
// and readOriginal, which hashes it, to the ledger's feed. The hub follows that
// feed over a call.
package phoneagent

import (
	"context"
	"io"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"hyraxtube/internal/media"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/phoneagent/console"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// Options say how to join an event. Hub, State, In and Out are required.
type Options struct {
	Hub   phonelink.JoinURL
	State string // the state directory
	// Terms that are zero stay as they were agreed, or take their defaults.
	rules.Terms
	Yes  bool   // agree to the terms without being asked
	Name string // the guest's
	// OffWall, if set, says whether the guest's clips stay off the big screen.
	OffWall *bool

	Sensors      string // a sensor log, or a folder of them
	SensorsStart string // when a log that names no time began; see logStart
	// WithdrawSensors ends ShareSensors, and has the hub erase what it was sent.
	WithdrawSensors bool

	Listen string // HOST:PORT for viewers; by default a free port on the way to the hub

	In  io.Reader // the owner's answers
	Out io.Writer
}

// agent is what the parts of a running agent have in common.
type agent struct {
	Options
	console *console.Console
	ledger  *ledger.Ledger
	logs    *logstore.Store
	sharer  logshare.Sharer
	fitness fitness

	// review asks the publisher to judge every file afresh.
	review chan struct{}
	// distrust asks it to check every file's stamp.
	distrust atomic.Bool
}

// Join joins an event, if the owner agrees, and shares with it until ctx ends.
func Join(ctx context.Context, o Options) error {
	if err := join(ctx, o); ctx.Err() == nil {
		return err
	}
	return nil
}

func join(ctx context.Context, o Options) (err error) {
	if err := o.check(); err != nil {
		return err
	}
	a := &agent{Options: o, console: console.New(o.In, o.Out), review: make(chan struct{}, 1)}
	if a.ledger, err = ledger.Open(ctx, a.State); err != nil {
		return err
	}
	defer a.ledger.Close()
	if a.logs, err = logstore.Open(filepath.Join(a.State, "sensors")); err != nil {
		return err
	}
	defer a.logs.Close()
	a.sharer.Store = a.logs
	link, err := newLink(ctx, a)
	if err != nil {
		return err
	}
	defer link.close()

	m, err := a.propose(ctx, link)
	if err != nil {
		return err
	}
	a.Terms = m.Rules.Terms
	importer, err := newImporter(a, m.Rules.Event.Location())
	if err != nil {
		return err
	}
	publisher := newPublisher(a, m.Rules)
	importer.survey(ctx) // first, because a location log bears on the rules
	if err := publisher.survey(ctx); err != nil {
		return err
	}
	if err := a.agree(ctx, m); err != nil {
		return err
	}

	running, ctx := errgroup.WithContext(ctx)
	running.Go(func() error { return link.run(ctx) })
	for _, run := range []func(context.Context){publisher.run, importer.run, a.sense, returnMemory} {
		running.Go(func() error {
			run(ctx)
			return nil
		})
	}
	return running.Wait()
}

// check refuses bad options, and makes the paths absolute.
func (o *Options) check() (err error) {
	if o.State == "" {
		return media.Errorf(media.ErrInvalid, "there is no home folder to keep the state in; name a folder with --state")
	}
	if o.Hours < 0 || o.Hours > rules.MaxHours {
		return media.Errorf(media.ErrInvalid, "--hours must be from 1 to %d", rules.MaxHours)
	}
	if _, err := logStart(o.SensorsStart, nil); err != nil {
		return err
	}
	for _, path := range []*string{&o.State, &o.Dir, &o.Sensors} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	return err
}

func (a *agent) askForReview() {
	select {
	case a.review <- struct{}{}:
	default: // one is already due
	}
}

// relative returns a path as seen from the camera folder, or "" if it is on another drive.
func relative(dir, path string) string {
	rel, _ := filepath.Rel(dir, path)
	return rel
}

// label returns what to call a file when talking to its owner.
func label(dir, path string) string {
	if rel := relative(dir, path); filepath.IsLocal(rel) {
		return rel
	}
	return path
}
