package lending_test

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/lending"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/chunk"
	"hyraxtube/internal/media/mediatest"
	"hyraxtube/internal/operations"
	"hyraxtube/internal/phonelink"
	"hyraxtube/summarizer"
)

// trailing is a lender that, once armed, falls silent halfway through any chunk's worth.
type trailing struct {
	phonelink.Lender
	armed, fell atomic.Bool
}

func (l *trailing) SendLoan(ctx context.Context, name phonelink.LoanName, span media.Extent, w io.Writer) error {
	if !l.armed.Load() || span.Size < chunk.Size {
		return l.Lender.SendLoan(ctx, name, span, w)
	}
	span.Size /= 2
	l.fell.Store(l.Lender.SendLoan(ctx, name, span, w) == nil)
	return stall(ctx, nil)
}

func TestAViewerGoesFromItsOwnerToALenderAndPastOneThatFallsSilent(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	bad, good := v.lender(1, plenty), v.lender(2, plenty)
	bad.Status.Signal, good.Status.Signal = -40, -60 // so the bad one is asked first
	silent := &trailing{Lender: bad.Lender}
	bad.Lender = silent
	bad.join(v)
	good.join(v)
	goal := v.shoot("goal.jpg", 2<<20, 3)
	v.awaitCopies(goal, 0, 1, 2)
	v.owner.Await(goal.Item, "rated, which reads it", hubtest.Item.Rated)
	awaitJobs(v, "nothing is owed", func(j operations.Jobs) bool { return len(j.Backlog) == 0 })

	v.restart(func() {})
	var reads atomic.Int64
	goal.file.BeforeRead = func() {
		if reads.Add(1) == 2 {
			v.phone.SetStatus(phonelink.Status{AccessPoint: accessPoint(0), Withholding: phonelink.Paused})
		}
	}
	v.phone.Publish(goal.file)
	v.phone.Connect(v.event)
	good.join(v)
	bad.join(v)
	v.awaitCopies(goal, 0, 1, 2)
	silent.armed.Store(true)
	if v.expectReadable(goal); reads.Load() < 2 || !silent.fell.Load() {
		t.Errorf("the owner was asked %d times; a lender fell silent: %v", reads.Load(), silent.fell.Load())
	}
}

func TestAMapThatWaitsForALenderHoldsUpNoUpload(t *testing.T) {
	v := newVenue(t, hub.Config{RackBudget: new(int64), SummarizeEvery: time.Hour})
	bad := v.lender(1, plenty).join(v)
	v.awaitCopies(v.shoot("goal.jpg", 100, 2), 0, 1)
	v.restart(func() { v.config.SummarizeEvery = 0 })
	bad.send.Store(new(conduct(stall)))
	bad.join(v)
	awaitJobs(v, "a map waits for the lender", func(j operations.Jobs) bool {
		return slices.ContainsFunc(j.Attempts, func(a operations.Attempt) bool {
			return a.Lent && a.Ending == summarizer.Running && time.Since(a.Began) > 100*time.Millisecond
		})
	})

	upload := v.owner.Upload(v.event, "file", mediatest.Photo{}.Write(t)).Expect(http.StatusCreated).Item()
	v.owner.Await(upload, "rated", hubtest.Item.Rated)
	awaitJobs(v, "the two maps overlap", func(j operations.Jobs) bool {
		own := j.Attempts[slices.IndexFunc(j.Attempts, func(a operations.Attempt) bool { return a.Site == operations.Site{} })]
		return slices.ContainsFunc(j.Attempts, func(a operations.Attempt) bool {
			return a.Lent && a.Began.Before(own.Began) && (a.Ending == summarizer.Running || a.Ended.After(own.Began))
		})
	})
}

func awaitJobs(v *venue, what string, done func(operations.Jobs) bool) {
	v.Helper()
	hubtest.Eventually(v, what, func() bool {
		var r operations.Report
		v.organiser.Get("/api/v1/operations").Expect(http.StatusOK).Decode(&r)
		return done(r.Jobs)
	})
}
