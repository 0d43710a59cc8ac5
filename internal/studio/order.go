package studio

import (
	"fmt"
	"path"
	"strings"
	"time"

	"hyraxtube/internal/access"
	"hyraxtube/internal/media"
)

// Size says what a rendition is for.
type Size string

// The sizes of rendition.
const (
	Full Size = "full" // a screen, or the wall
	Low  Size = "low"  // crowded Wi-Fi
)

// maxLength is the length of the longest video or sound that gets a rendition.
const maxLength = 3 * time.Hour

// Order asks for a rendition.
type Order struct {
	Item media.Item
	Size Size
	// From and To, unless To is 0, ask for an excerpt of a video or a sound.
	// Only the ranges that it needs are read from a phone.
	From, To time.Duration
	// By is who asks. The queue limits each one's share.
	By access.Key
}

// Needed reports whether some browser of today's may fail to show an original as it is.
func Needed(f media.Facts) bool {
	switch f.Format {
	case media.HEIC, media.WebM, media.ThreeGP:
		return true
	}
	return f.Exotic || f.Kind == media.Video && (f.Codec != "h264" || f.HDR)
}

var errNoStretch = media.Errorf(media.ErrInvalid, "from: the stretch must lie within the item, and end after it begins")

// checked returns the order in the one form that all orders for its rendition have.
func (o Order) checked() (Order, error) {
	o.From, o.To = o.From.Truncate(time.Millisecond), min(o.To, o.Item.Duration).Truncate(time.Millisecond)
	switch {
	case o.Size != Full && o.Size != Low:
		return o, media.Errorf(media.ErrInvalid, "size: must be %s or %s", Full, Low)
	case o.From < 0 || o.To < 0 || o.From > 0 && o.To <= o.From:
		return o, errNoStretch
	case o.length() > maxLength:
		return o, media.Errorf(media.ErrUnreadable, "the hub converts nothing that is longer than %.0f hours", maxLength.Hours())
	}
	return o, nil
}

func (o Order) isExcerpt() bool { return o.To > 0 }

func (o Order) length() time.Duration {
	if o.isExcerpt() {
		return o.To - o.From
	}
	return o.Item.Duration
}

var formats = map[media.Kind]media.Format{media.Photo: media.JPEG, media.Video: media.MP4, media.Audio: media.M4A}

// key is the name of the rendition's file on the shelf, which begins with its item's id.
func (o Order) key() string {
	return fmt.Sprintf("%s.%s.%d-%d.%s", o.Item.ID, o.Size, o.From.Milliseconds(), o.To.Milliseconds(), formats[o.Item.Kind])
}

// name is the name that a viewer saves the rendition under.
func (o Order) name() string {
	return strings.TrimSuffix(o.Item.Name, path.Ext(o.Item.Name)) + "." + string(formats[o.Item.Kind])
}
