package web

import (
	"cmp"
	"io"
	"mime/multipart"
	"net/http"
	"strings"

	"hyraxtube/internal/ingest"
	"hyraxtube/internal/media"
)

type uploadPage struct {
	Event    media.Event
	Outcomes []outcome
	Safe     int // how many of them are items now
	CutOff   bool
}

// outcome is what became of one file.
type outcome struct {
	Name    string
	Item    item
	Created bool
	Problem string
	status  int
}

// upload publishes each file of a form as it arrives, so that a bad file or a
// lost connection costs none of those before it.
func (s site) upload(v *visit) error {
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	if err != nil {
		return err
	}
	parts, err := v.MultipartReader()
	if err != nil {
		return media.Errorf(media.ErrInvalid, "the upload cannot be read: %w", err)
	}
	page := uploadPage{Event: event}
	for {
		part, err := parts.NextPart()
		if err != nil {
			page.CutOff = err != io.EOF // a body that ends early gives an error that wraps io.EOF
			break
		}
		if part.FileName() == "" {
			continue // a file input with nothing chosen
		}
		o := s.receive(v, part)
		if page.Outcomes = append(page.Outcomes, o); o.Problem == "" {
			page.Safe++
		}
	}
	switch {
	case len(page.Outcomes) == 0:
		return v.render(http.StatusBadRequest, "upload", page)
	case page.Safe == 0:
		return v.render(page.Outcomes[0].status, "upload", page)
	default:
		return v.render(http.StatusOK, "upload", page)
	}
}

func (s site) receive(v *visit, part *multipart.Part) outcome {
	name := part.FileName()
	it, created, err := s.lib.Upload(v.Context(), v.caller, v.eventID(), func(u *ingest.Upload) error { return u.File(name, part) })
	o := outcome{Name: cmp.Or(media.OneLine(name, media.MaxNameLen), "A file"), Item: item{Item: it}, Created: created}
	if err != nil {
		o.status, o.Problem = v.explain(err)
		o.Problem = strings.TrimPrefix(o.Problem, o.Name+": ")
	}
	return o
}
