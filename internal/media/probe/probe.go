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

// HeadSize is how much of the start of a file tells its format.
const HeadSize = 16

// Recognise returns the error that Read would give any file that starts with
// head, which has HeadSize bytes, or nil if the rest decides.
func Recognise(head media.Source) error {
	s := open(head)
	_, err := readerOf(s)
	return cmp.Or(s.file.err, err)
}

func (e *evidence) gather(s span) error {
	read, err := readerOf(s)
	if err != nil {
		return err
	}
	return read(e, s)
}

func readerOf(s span) (func(*evidence, span) error, error) {
	switch head, brand := s.text(0, 8), brand(s); {
	case strings.HasPrefix(head, jpegMagic):
		return (*evidence).readJPEG, nil
	case head == pngMagic:
		return (*evidence).readPNG, nil
	case strings.HasPrefix(head, "RIFF") && s.text(8, 4) == "WEBP":
		return (*evidence).readWebP, nil
	case strings.HasPrefix(head, ebmlMagic):
		return (*evidence).readWebM, nil
	case slices.Contains(heifBrands, brand):
		return (*evidence).readHEIC, nil
	case brand == "avif" || brand == "avis":
		return nil, unknown("an AVIF picture")
	case brand == "crx ":
		return nil, unknown("a Canon raw picture")
	case isMovie(s):
		return (*evidence).readMovie, nil
	}
	return nil, errUnknown
}
