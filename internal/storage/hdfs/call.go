package hdfs

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	"hyraxtube/internal/watch"
)

const (
	failoverPatience = 5 * time.Second // how long a call waits for a standby to take over
	probeEvery       = time.Second
)

var errClosed = fmt.Errorf("the rack: %w", fs.ErrClosed)

// call is one caller's business with whichever NameNode is active.
type call struct {
	rack    *Rack
	ctx     context.Context
	session *session
	at      int // which NameNode the session has
}

func (r *Rack) call(ctx context.Context) *call { return &call{rack: r, ctx: ctx} }

func (c *call) end() {
	if c.session != nil {
		c.session.end()
		c.session = nil
	}
}

// do runs a step, and runs it again with another NameNode if it loses one, so
// the step must bear repeating. If none is left, the rack is down.
func (c *call) do(step func(*session) error) error {
	if err := c.refused(); err != nil {
		return err
	}
	for began := time.Now(); ; {
		lost, err := c.round(step)
		if lost == nil {
			return err
		}
		if len(lost) == 1 || !slices.Contains(lost, errStandby) || time.Since(began) > failoverPatience {
			return c.rack.goDown(lost)
		}
		if err := watch.Sleep(c.ctx, probeEvery/4); err != nil {
			return err
		}
	}
}

// round offers a step to each NameNode in turn. It returns the step's error,
// or else how each NameNode was lost.
func (c *call) round(step func(*session) error) (lost []error, err error) {
	lost = make([]error, len(c.rack.location.nameNodes))
	first := int(c.rack.active.Load())
	if c.session != nil {
		if lost[c.at], err = c.try(step); lost[c.at] == nil {
			return nil, err
		}
	}
	for i := range lost {
		// An old connection may break because its NameNode has restarted, but one
		// that is silent is not worth a second wait.
		if c.at = (first + i) % len(lost); timedOut(lost[c.at]) {
			continue
		}
		if lost[c.at], err = c.try(step); lost[c.at] == nil {
			return nil, err
		}
	}
	return lost, nil
}

func (c *call) try(step func(*session) error) (lost, err error) {
	if c.session == nil {
		c.session, lost = c.rack.connect(c.ctx, c.rack.location.nameNodes[c.at])
	}
	if lost == nil {
		release := context.AfterFunc(c.ctx, c.session.cut)
		err = step(c.session)
		release()
		lost = c.session.lost(err)
	}
	switch {
	case (lost != nil || err != nil) && c.ended() != nil:
		c.end()
		return nil, c.ended()
	case lost != nil:
		c.end()
		return lost, nil
	}
	c.rack.active.Store(int32(c.at))
	return nil, err
}

// refused returns why the call is not worth trying, or nil.
func (c *call) refused() error { return cmp.Or(c.ended(), c.rack.Down()) }

func (c *call) ended() error {
	if c.rack.life.Err() != nil {
		return errClosed
	}
	return c.ctx.Err()
}

// Down returns why no NameNode could be reached when one was last tried, or
// nil. It touches no network. While it is not nil, every call fails at once.
func (r *Rack) Down() error {
	if err := r.down.Load(); err != nil {
		return *err
	}
	return nil
}

func (r *Rack) goDown(lost []error) error {
	err := r.unreachable(lost)
	if r.down.CompareAndSwap(nil, &err) {
		slog.Error("HDFS cannot be reached", "rack", r.String(), "err", err)
		go r.probe()
	}
	return err
}

// probe looks for a NameNode until one answers or the rack is closed.
func (r *Rack) probe() {
	r.probing.Lock()
	defer r.probing.Unlock()
	for watch.Sleep(r.life, probeEvery) == nil {
		c := r.call(r.life)
		lost, _ := c.round(func(s *session) error {
			_, err := s.Stat(r.location.root)
			return err
		})
		c.end()
		if lost != nil {
			r.down.Store(new(r.unreachable(lost)))
		} else if r.life.Err() == nil {
			slog.Info("HDFS can be reached again", "rack", r.String())
			r.down.Store(nil)
			return
		}
	}
}
