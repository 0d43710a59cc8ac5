package library

import (
	"context"
	"errors"
	"mime/multipart"
	"net/http"
	"sync"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/jobs"
	"hyraxtube/internal/media"
	"hyraxtube/internal/similar"
)

// Limits on an example to search by.
const (
	MaxExampleSize = 200 << 20 // bytes
	exampleSending = 2 * time.Minute
	exampleReading = 30 * time.Second // a wait for its turn included
	// formOverhead is room for what surrounds the file in a form.
	formOverhead = 64 << 10
)

// Examples paces searches by example, which cost a decoder's time and memory.
type Examples struct {
	senders sync.Map      // the access.Key of each caller who has one under way
	turns   chan struct{} // holds a token for each that is being decoded
}

// NewExamples returns the Examples of a hub.
func NewExamples() *Examples { return &Examples{turns: make(chan struct{}, 2)} }

// SearchByExample finds what is like the file in a request's multipart body, among
// the items of an event that the caller may see. Nothing of the file is kept, and
// nothing is written to w.
func (l *Library) SearchByExample(w http.ResponseWriter, r *http.Request, caller access.Caller, id media.EventID) (Likeness, error) {
	ctx := r.Context()
	event, err := l.Event(ctx, caller, id)
	if err != nil {
		return Likeness{}, err
	}
	q, err := parseLike(r.URL.Query())
	if err != nil {
		return Likeness{}, err
	}
	if r.ContentLength > MaxExampleSize+formOverhead {
		return Likeness{}, media.Errorf(media.ErrTooLarge, "file: an example may be up to %d MiB; trim it, or send one frame", MaxExampleSize>>20)
	}
	if _, busy := l.Examples.senders.LoadOrStore(caller.Key, nil); busy {
		return Likeness{}, media.Errorf(media.ErrTooFast, "your last example is still being searched for")
	}
	defer l.Examples.senders.Delete(caller.Key)

	// Only a recorder in a test has no deadlines.
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(exampleSending))
	r.Body = http.MaxBytesReader(w, r.Body, MaxExampleSize+formOverhead)
	file, err := examplePart(r)
	if err != nil {
		return Likeness{}, err
	}
	var e example
	err = l.Ingest.Borrow(file.FileName(), file, MaxExampleSize, event.Location(), func(src media.Source, facts media.Facts) (err error) {
		_ = connection.SetReadDeadline(time.Time{}) // or its passing would end ctx
		if err = q.settle(facts.Kind); err == nil {
			e.start = facts.Start
			e.summary, err = l.Examples.summarize(ctx, q.by, jobs.Input{Source: src, Facts: facts})
		}
		return err
	})
	if err != nil {
		return Likeness{}, err
	}
	// Sending can take minutes, in which the caller may have been blocked.
	if caller, err = l.Gate.Recall(ctx, caller.Key); err != nil {
		return Likeness{}, err
	}
	return l.like(ctx, caller, q, similar.Query{Event: id}, e)
}

// examplePart returns the file that is a request's first part.
func examplePart(r *http.Request) (*multipart.Part, error) {
	parts, err := r.MultipartReader()
	if err != nil {
		return nil, invalid("file", "send it as multipart/form-data")
	}
	part, err := parts.NextPart()
	if err != nil || part.FormName() != "file" {
		return nil, invalid("file", "send a photo, clip or sound as the first part")
	}
	return part, nil
}

func (e *Examples) summarize(ctx context.Context, by Sense, in jobs.Input) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, exampleReading)
	defer cancel()
	select {
	case e.turns <- struct{}{}:
		defer func() { <-e.turns }()
	case <-ctx.Done():
		return nil, media.Errorf(media.ErrTooFast, "the hub is busy with other examples; try again in a moment")
	}
	summary, err := by.measure(ctx, in)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, media.Errorf(media.ErrTooLarge, "it could not be read within %v; try a shorter or smaller one", exampleReading)
	}
	return summary, err
}
