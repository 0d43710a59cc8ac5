package web

import (
	"net/http"

	"hyraxtube/internal/ingest"
	"hyraxtube/internal/media"
)

// uploader is what the upload and record pages know of whoever is adding to an event.
type uploader struct {
	Head    head
	Event   media.Event
	Guest   media.Guest // zero for an organiser who has added nothing yet
	Choices ingest.Details
	// Scope names what the browser keeps for them, apart from another guest's who uses it.
	Scope string
}

func (s site) uploader(v *visit) (uploader, error) {
	event, err := s.lib.Event(v.Context(), v.caller, v.eventID())
	guest, _ := v.caller.GuestIn(event.ID)
	u := uploader{Head: s.head(v, event, "upload"), Event: event, Guest: guest, Scope: string(guest.ID)}
	if v.caller.Organiser {
		u.Scope = string(event.ID)
	}
	return u, err
}

// Section returns the one whose QR code the guest scanned, or nil.
func (u uploader) Section() *media.Section {
	for _, section := range u.Event.Sections {
		if section.ID == u.Guest.Section {
			return &section
		}
	}
	return nil
}

// Mapped reports whether the event's map has anything to drop a pin by.
func (u uploader) Mapped() bool {
	return u.Event.Venue != nil || u.Event.Plan != nil || len(u.Event.Sections) > 0
}

type recordPage struct {
	uploader
	SecureURL string // of the same page, if the hub has HTTPS
}

// record shows the page that films. Only its script can tell whether the browser will let it.
func (s site) record(v *visit) error {
	u, err := s.uploader(v)
	if err != nil {
		return err
	}
	page := recordPage{uploader: u}
	if s.lib.SecureURL != "" {
		page.SecureURL = s.lib.SecureURL + eventPath(u.Event.ID) + "/record"
	}
	return v.render(http.StatusOK, "record", page)
}
