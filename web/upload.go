package web

import (
	"cmp"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"hyraxtube/internal/ingest"
	"hyraxtube/internal/library"
	"hyraxtube/internal/media"
)

// maxFormFiles bounds the outcomes that are held in memory for one form.
const maxFormFiles = 1000

type uploadPage struct {
	uploader
	Sent     bool // the page answers the plain form
	Outcomes []outcome
	Safe     int // how many of them are items now
	CutOff   bool
}

// outcome is what became of one file.
type outcome struct {
	Name    string
	Item    library.Item
	Created bool
	Problem string
	status  int
}

func (s site) showUpload(v *visit) error {
	u, err := s.uploader(v)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "upload", uploadPage{uploader: u})
}

// upload publishes each file of a form as it arrives, so that a bad file or a
// lost connection costs none of those before it. The choices come first.
func (s site) upload(v *visit) error {
	u, err := s.uploader(v)
	if err != nil {
		return err
	}
	parts, err := v.MultipartReader()
	if err != nil {
		return media.Errorf(media.ErrInvalid, "the upload cannot be read: %w", err)
	}
	page, details := uploadPage{uploader: u, Sent: true}, url.Values{}
	for {
		part, err := parts.NextPart()
		if err != nil {
			page.CutOff = page.CutOff || err != io.EOF // a body that ends early gives an error that wraps io.EOF
			break
		}
		switch {
		case part.FormName() != "file":
			if err := page.choose(details, part); err != nil {
				return err
			}
		case part.FileName() == "": // nothing was chosen
		case len(page.Outcomes) == maxFormFiles:
			page.CutOff = true // the rest is read and dropped, or the browser would not show the page
		default:
			o := s.receive(v, part, page.Choices)
			if page.Outcomes = append(page.Outcomes, o); o.Problem == "" {
				page.Safe++
			}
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

// choose takes a field of the form into details, and so into the page's choices.
func (p *uploadPage) choose(details url.Values, field *multipart.Part) (err error) {
	if field.FormName() != "section" {
		err = library.ReadDetail(details, field)
	} else if section := p.Section(); section != nil {
		details.Set("lat", fmt.Sprint(section.Lat))
		details.Set("lon", fmt.Sprint(section.Lon))
	}
	if err == nil {
		p.Choices, err = library.ParseDetails(details.Get)
	}
	return err
}

func (s site) receive(v *visit, part *multipart.Part, choices ingest.Details) outcome {
	name := part.FileName()
	it, created, err := s.lib.Upload(v.Context(), v.caller, v.eventID(), func(u *ingest.Upload) error {
		u.Details = choices
		return u.File(name, part)
	})
	o := outcome{Name: cmp.Or(media.OneLine(name, media.MaxNameLen), "A file"), Item: it, Created: created}
	if err != nil {
		o.status, o.Problem = v.explain(err)
		o.Problem = strings.TrimPrefix(o.Problem, o.Name+": ")
	}
	return o
}
