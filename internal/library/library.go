// Package library is what people do to events, guests and items. The pages and
// the API are thin layers over it, and it checks every caller's right.
package library

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"hyraxtube/indexer"
	"hyraxtube/internal/access"
	"hyraxtube/internal/agents"
	"hyraxtube/internal/airtime"
	"hyraxtube/internal/broadcast"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/cuts"
	"hyraxtube/internal/delivery"
	"hyraxtube/internal/eraser"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/ingest"
	"hyraxtube/internal/ingest/resumable"
	"hyraxtube/internal/live"
	"hyraxtube/internal/media"
	"hyraxtube/internal/moments"
	"hyraxtube/internal/operations"
	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorarchive"
	"hyraxtube/internal/similar"
	"hyraxtube/internal/storage/gauge"
	"hyraxtube/internal/studio"
)

// Library is made by filling in all of its fields. An error that a user can act
// on is of one of package media's kinds, and begins with the name of the
// parameter at fault if there is one.
type Library struct {
	Catalog   *catalog.Catalog
	Gate      *access.Gate
	Failures  access.Failures
	Index     *indexer.Index
	Searches  *Line
	Similar   *similar.Index
	Examples  *Examples
	Cursors   Cursors
	Fleet     *fleet.Fleet
	Air       *airtime.Scheduler
	Ingest    *ingest.Ingest
	Uploads   *resumable.Store
	Delivery  *delivery.Delivery
	Downloads *Downloads
	Studio    *studio.Studio
	Live      *live.Feed
	Logs      *sensorarchive.Archive
	Shows     *broadcast.Shows
	Cuts      *cuts.Cuts
	Gauge     *gauge.Gauge
	Finder    *moments.Finder
	Eraser    *eraser.Eraser
	Monitor   *operations.Monitor

	// PublicURL is the scheme and host at which guests reach the hub.
	PublicURL string
	// SecureURL is the same for HTTPS, which recording and locating need, or ""
	// if the hub has none. A guest is signed in at both.
	SecureURL string
	// SelfSigned is whether that has a certificate that nobody vouches for.
	SelfSigned bool
	HubKey     phonelink.Fingerprint
	// MaxGuests is how many an event may have.
	MaxGuests int
	Agents    agents.Shelf
}

// Limits on names, in characters.
const (
	MaxEventName = 120
	MaxGuestName = 60
)

// invalid returns the error for a parameter's bad value.
func invalid(parameter, format string, args ...any) error {
	return media.Errorf(media.ErrInvalid, parameter+": "+format, args...)
}

// cleanName checks the name of an event or a guest.
func cleanName(name string, limit int) (string, error) {
	if utf8.RuneCountInString(name) > limit {
		return "", invalid("name", "may have up to %d characters", limit)
	}
	if name = media.OneLine(name, limit); name == "" {
		return "", invalid("name", "is needed")
	}
	return name, nil
}

// cleanCaption checks a caption, which unlike a name may have several lines.
func cleanCaption(caption string) (string, error) {
	return cleanText("caption", caption, media.MaxCaptionLen)
}

// cleanText checks a parameter that holds lines of text.
func cleanText(parameter, text string, limit int) (string, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if utf8.RuneCountInString(text) > limit {
		return "", invalid(parameter, "may have up to %d characters", limit)
	}
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		return "", invalid(parameter, "may hold only text")
	}
	return text, nil
}
