// Package probe reads the facts of a photo, video or sound clip from the few
// ranges of the file that hold them.
//
// Each format's reader only gathers evidence. What the evidence means, above
// all for the capture time, is decided afterwards and in one place.
package probe

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

var (
	errEmpty    = media.Errorf(media.ErrUnreadable, "the file is empty")
	errCutOff   = media.Errorf(media.ErrUnreadable, "the file is cut off or still being written")
	errUnknown  = unknown("not JPEG, HEIC, PNG, WebP, MP4, MOV, 3GP, WebM or M4A")
	errNoTracks = damaged("it lists neither picture nor sound")
)

func unknown(why string) error {
	return media.Errorf(media.ErrUnreadable, "unknown format: %s", why)
}

func damaged(why string) error {
	return media.Errorf(media.ErrUnreadable, "the file is damaged: %s", why)
}

// Read returns what a file says about itself. The format is read from the
// content; name, the file's base name, matters only if it holds a time. A time
// that names no zone is read in zone, and nil means UTC.
//
// A fault in the file is media.ErrUnreadable or media.ErrTooLarge. A failure
// of src is neither, and is returned wrapped.
func Read(src media.Source, name string, zone *time.Location) (media.Facts, error) {
	switch size := src.Size(); {
	case size <= 0:
		return media.Facts{}, errEmpty
	case size > media.MaxFileSize:
		return media.Facts{}, media.Errorf(media.ErrTooLarge, "the file is larger than %d GiB", media.MaxFileSize>>30)
	}
	var e evidence
	whole := open(src)
	err := e.gather(whole)
	// After a failed read the file only looks damaged, so that failure comes first.
	if err := cmp.Or(whole.file.err, err); err != nil {
		return media.Facts{}, err
	}
	e.clocks.name = parseName(name)
	return e.facts(cmp.Or(zone, time.UTC))
}

func (e *evidence) gather(s span) error {
	switch head, brand := s.text(0, 8), brand(s); {
	case strings.HasPrefix(head, jpegMagic):
		return e.readJPEG(s)
	case head == pngMagic:
		return e.readPNG(s)
	case strings.HasPrefix(head, "RIFF") && s.text(8, 4) == "WEBP":
		return e.readWebP(s)
	case strings.HasPrefix(head, ebmlMagic):
		return e.readWebM(s)
	case slices.Contains(heifBrands, brand):
		return e.readHEIC(s)
	case brand == "avif" || brand == "avis":
		return unknown("an AVIF picture")
	case brand == "crx ":
		return unknown("a Canon raw picture")
	case isMovie(s):
		return e.readMovie(s)
	}
	return errUnknown
}
