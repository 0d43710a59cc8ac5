package watch

import "testing"

func TestOnlyAChangeWakesWaiters(t *testing.T) {
	var v Value[int]
	_, first := v.Get()
	_, second := v.Get()
	v.Set(0)
	select {
	case <-first:
		t.Fatal("setting the same value woke a waiter")
	default:
	}
	v.Update(func(n int) int { return n + 1 })
	<-first
	<-second
	if n, next := v.Get(); n != 1 || next == first {
		t.Errorf("got %d, and a channel that is closed already: %v", n, next == first)
	}
}
