package studio

import (
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"hyraxtube/internal/media"
)

func TestScreenFor(t *testing.T) {
	shot := func(width, height int, rate float64, seconds time.Duration) *piece {
		p := &piece{plan: plan{video: &videoPlan{frame: image.Pt(width, height), rate: rate}}}
		p.Out = seconds * time.Second
		return p
	}
	for want, shots := range map[screen][]*piece{
		{image.Pt(1920, 1080), 30}: {shot(1080, 1920, 59.94, 3), shot(640, 480, 25, 3)},
		{image.Pt(1280, 720), 25}:  {shot(1280, 720, 50, 3), shot(720, 720, 25, 3), shot(1280, 720, 29.97, 5)},
		{image.Pt(832, 468), 24}:   {shot(854, 480, 23.976, 2)},
		{image.Pt(320, 180), 30}:   {shot(176, 144, 15, 2)},
	} {
		if got := screenFor(shots); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestFitted(t *testing.T) {
	s := screen{Size: image.Pt(1920, 1080)}
	for frame, want := range map[image.Point]image.Point{
		{854, 480}: s.Size, {1080, 1920}: {608, 1080}, {640, 480}: {1440, 1080}, {1920, 816}: {1920, 816}, {2, 1920}: {2, 1080},
	} {
		if got := s.fitted(frame); got != want {
			t.Errorf("%v: got %v, want %v", frame, got, want)
		}
	}
}

func TestEveryoneSeenOrHeardIsCredited(t *testing.T) {
	var items []media.Item
	for _, name := range []string{"a", "b", "c"} {
		items = append(items, media.Item{ID: media.ItemID(name), Audience: media.Audience{Owner: media.GuestID(name)}, GuestName: name})
	}
	var credits [][]string
	brief, long := media.Stretch{Out: longestPiece}, media.Stretch{Out: longestPiece + time.Second}
	for _, p := range piecesOf(media.Cut{Scenes: []media.Scene{
		{Name: "Goal", Shots: []media.Shot{{Item: "a", Stretch: long}, {Item: "b", Stretch: brief}}, Sound: []media.Shot{{Item: "b"}, {Item: "c"}}},
		{Shots: []media.Shot{{Item: "c", Stretch: brief}}, Sound: []media.Shot{{Item: "c"}}},
	}}, items) {
		if !p.sound {
			credits = append(credits, p.credits)
		}
	}
	if got := fmt.Sprint(credits); got != "[[Goal a Sound: c] [a] [b] [c]]" {
		t.Error(got)
	}
}

func TestShotsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := &Studio{cores: 2, news: make(chan struct{}, 1), room: make(chan struct{})}, time.Now()
		go func() {
			for range s.news {
				s.dispatch(t.Context())
			}
		}()
		defer close(s.news)
		var shots sync.WaitGroup
		for _, patience := range []time.Duration{time.Hour, time.Hour, time.Second / 2, time.Hour} {
			shots.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				err := s.inTurn(ctx, 3*time.Second, func(context.Context, int) error {
					time.Sleep(time.Second)
					return nil
				})
				if errors.Is(err, context.DeadlineExceeded) != (patience < time.Second) {
					t.Errorf("with %v to wait: %v", patience, err)
				}
			})
			synctest.Wait()
		}
		if shots.Wait(); time.Since(began) != 3*time.Second || len(s.queue) > 0 {
			t.Errorf("three shots took %v on two cores, and left %d jobs", time.Since(began), len(s.queue))
		}
	})
}
