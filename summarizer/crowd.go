package summarizer

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"

	"hyraxtube/internal/fleet"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/crowd"
)

const (
	// The crowd is surveyed once in so many periods, and at least once a minute.
	surveyPeriods = 15
	surveyWidth   = 128
	surveyTimeout = 10 * time.Second
	// Asking a stadium's phones all at once would hold up its searches, so they are
	// asked at surveyRate a second, or faster if that would take over surveySpread.
	surveyRate   = 200
	surveyBurst  = 8
	surveySpread = 50 * time.Second // within the minute that a reading covers
	// surveyAnswers bounds what one phone adds to one survey: a day's readings.
	surveyAnswers = 6
)

// keepSurveying runs the crowd job. Its input is no item, and has no copy, so
// it needs no tasks: each phone that is here is asked what it has yet to tell.
func (s *Summarizer) keepSurveying(ctx context.Context, period time.Duration) {
	for tick := time.Tick(min(surveyPeriods*period, time.Minute)); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		byEvent := map[media.EventID][]*fleet.Phone{}
		for _, p := range s.fleet.Phones() {
			if crowd.Mappable(p.Event.Venue) && fitnessOf(p) > resting {
				byEvent[p.Event.ID] = append(byEvent[p.Event.ID], p)
			}
		}
		for event, phones := range byEvent {
			if err := s.surveyEvent(ctx, event, phones); err != nil && ctx.Err() == nil && !errors.Is(err, media.ErrNotFound) {
				slog.ErrorContext(ctx, "recording the crowd maps failed; the next survey will try again", "event", event, "err", err)
			}
		}
	}
}

// survey gathers the answers of one event's phones. They are recorded together,
// so that nothing shows when any one of them came.
type survey struct {
	event media.Event

	mu      sync.Mutex // guards what follows
	round   crowd.Round
	counted map[media.PhoneID]crowd.Counted // of those who added to it
}

func (s *Summarizer) surveyEvent(ctx context.Context, id media.EventID, phones []*fleet.Phone) error {
	event, err := s.catalog.Event(ctx, id)
	if err != nil {
		return err
	}
	v := survey{event: event, round: crowd.Round{}, counted: map[media.PhoneID]crowd.Counted{}}
	asking, stop := context.WithTimeout(ctx, surveySpread+surveyTimeout)
	defer stop()
	var asks errgroup.Group
	asks.SetLimit(surveyWidth)
	pace := rate.NewLimiter(max(surveyRate, rate.Limit(float64(len(phones))/surveySpread.Seconds())), surveyBurst)
	for _, p := range phones {
		if pace.Wait(asking) != nil {
			break
		}
		asks.Go(func() error {
			if err := s.surveyPhone(asking, &v, p); err != nil {
				slog.DebugContext(ctx, "a phone is left out of this survey", "phone", p.ID, "err", err)
			}
			return nil
		})
	}
	if err := asks.Wait(); err != nil || len(v.round) == 0 {
		return err
	}
	return s.catalog.AddSurvey(ctx, id, v.round, v.counted)
}

func (s *Summarizer) surveyPhone(ctx context.Context, v *survey, p *fleet.Phone) error {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	counted, err := s.catalog.Counted(ctx, p.ID)
	for n, more := 0, true; err == nil && more && n < surveyAnswers; n++ {
		began := time.Now()
		var answer []byte
		if answer, err = p.Link.MapCrowd(ctx, crowd.Ask{Offset: p.ClockOffset, Counted: counted}); err == nil {
			counted, more, err = v.add(p.ID, counted, answer)
		}
		if err != nil || len(answer) > 0 { // or idle phones would fill the board
			s.Board.begin(Attempt{Job: jobs.Crowd, Site: p.ID, Began: began})(endingOf(err, fitnessOf(p)), len(answer))
		}
	}
	return err
}

func (v *survey) add(phone media.PhoneID, before crowd.Counted, answer []byte) (after crowd.Counted, more bool, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if after, more, err = v.round.Add(v.event, before, answer, time.Now()); !maps.Equal(before, after) {
		v.counted[phone] = after
	}
	return after, more, err
}
