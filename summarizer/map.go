package summarizer

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
)

const mapTimeout = 5 * time.Minute

// site is a place where maps run.
type site struct {
	width int                   // how many at once
	holds func(media.Item) bool // whether an item's input lies there
	left  <-chan struct{}       // closed when it can run no more
	run   func(context.Context, media.Item) ([]byte, error)
}

// site returns the hub, or a phone if it is here.
func (s *Summarizer) site(id media.PhoneID) (site, bool) {
	if id == catalog.Hub {
		// Half the cores are left for viewers.
		return site{width: max(1, runtime.GOMAXPROCS(0)/2), holds: func(it media.Item) bool { return it.OnServer }, run: s.mapOnHub}, true
	}
	phone, here := s.fleet.Phone(id)
	if !here {
		return site{}, false
	}
	return site{
		width: 1, holds: func(it media.Item) bool { return it.HeldBy(id) }, left: phone.Link.Done(),
		run: func(ctx context.Context, it media.Item) ([]byte, error) {
			return phone.Link.Map(ctx, jobs.Quality, it.Digest)
		},
	}, true
}

func (s *Summarizer) mapOnHub(ctx context.Context, it media.Item) ([]byte, error) {
	output, err := mapStored(ctx, s.rack, it)
	if jobs.Unmeasurable(err) {
		return nil, nil
	}
	return output, err
}

// result is the outcome of a task. With neither output nor error, the task
// turned out to have nothing to measure.
type result struct {
	task   catalog.Task
	output []byte
	err    error
}

// work runs tasks at a site until they are done or it leaves.
func (s *Summarizer) work(ctx context.Context, at site, tasks []catalog.Task) {
	var maps sync.WaitGroup
	defer maps.Wait()
	running := make(chan struct{}, at.width)
	for _, task := range tasks {
		running <- struct{}{}
		if ctx.Err() != nil || at.hasLeft() {
			return
		}
		maps.Go(func() {
			defer func() { <-running }()
			output, err := s.mapOne(ctx, at, task)
			if err != nil && at.hasLeft() {
				return // no fault of the task's, which waits for the phone's return
			}
			select {
			case s.results <- result{task, output, err}:
			case <-ctx.Done():
			}
		})
	}
}

func (s *Summarizer) mapOne(ctx context.Context, at site, task catalog.Task) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, mapTimeout)
	defer cancel()
	it, err := s.catalog.Item(ctx, task.Item)
	if errors.Is(err, media.ErrNotFound) || err == nil && !at.holds(it) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return at.run(ctx, it)
}

func (at site) hasLeft() bool {
	select {
	case <-at.left:
		return true
	default:
		return false
	}
}
