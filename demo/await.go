package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"time"
)

// patience is how long the hub gets for any one step, even on a busy machine.
const patience = 2 * time.Minute

// await returns once search finds an item for every shot, and each is as wanted.
func (d *demo) await(ctx context.Context, shots []shot, wanted func(shot, item) error) error {
	return poll(ctx, func() error {
		items, err := d.hub.items(ctx, d.event)
		if err != nil {
			return err
		}
		var faults []error
		for _, s := range shots {
			fault := errors.New("not published")
			if i := slices.IndexFunc(items, func(it item) bool { return it.Guest == s.Seat.String() && it.Name == s.Name() }); i >= 0 {
				fault = wanted(s, items[i])
			}
			if fault != nil {
				faults = append(faults, fmt.Errorf("%s of %s: %w", s.Name(), s.Seat, fault))
			}
		}
		return errors.Join(faults...)
	})
}

// rated wants an item rated from the best source that its guest has.
func rated(s shot, it item) error {
	want := "accelerometer"
	if s.IsPhoto() || s.by.habit == noLog {
		want = "picture"
	}
	if it.QualitySource != want {
		return fmt.Errorf("rated from %q, not %q", it.QualitySource, want)
	}
	return nil
}

// reachable wants an original available unless its phone has left.
func reachable(s shot, it item) error {
	if want := s.by.habit != leaves; it.Available != want {
		return fmt.Errorf("available is %t, not %t", it.Available, want)
	}
	return nil
}

// showsEvent follows a sign-in link as a browser would, and wants the event on the page.
func showsEvent(ctx context.Context, link string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, link, nil) // as its button does
	if err != nil {
		return err
	}
	jar, err := cookiejar.New(nil)
	if err != nil {
		return err
	}
	resp, err := (&http.Client{Jar: jar, Timeout: patience}).Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	page, err := io.ReadAll(resp.Body)
	if err == nil && !strings.Contains(string(page), eventName) {
		err = fmt.Errorf("%s leads to a page without the event (%s)", link, resp.Status)
	}
	return err
}

// poll tries until it succeeds. When patience runs out, it returns the last error.
func poll(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(patience)
	for {
		if err := try(); err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}
