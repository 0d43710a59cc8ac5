package library

import (
	"context"
	"runtime"
	"sync/atomic"
)

// Line has searches take turns, in the order that they came. When a whole stand
// asks at once, those at its head are then answered at once, cheaper questions
// pass it by, and only a few pages are in memory at a time.
type Line struct {
	turns   chan struct{}
	waiting atomic.Int64
}

// NewLine returns a Line that keeps every core busy while some searches wait for the disk.
func NewLine() *Line { return &Line{turns: make(chan struct{}, 2*runtime.GOMAXPROCS(0))} }

// Long reports whether more searches are waiting than are being answered.
func (l *Line) Long() bool { return l.waiting.Load() > int64(cap(l.turns)) }

func (l *Line) wait(ctx context.Context) error {
	l.waiting.Add(1)
	defer l.waiting.Add(-1)
	select {
	case l.turns <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *Line) leave() { <-l.turns }
