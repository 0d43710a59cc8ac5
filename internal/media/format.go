package media

import (
	"path"
	"slices"
	"strings"
)

// Kind is what an item is to a viewer.
type Kind string

// The kinds of item.
const (
	Photo Kind = "photo"
	Video Kind = "video"
	Audio Kind = "audio"
)

// Format is a file's container, read from its content and never from its name.
type Format string

// The formats that can be published. Each value is the usual file extension.
const (
	JPEG    Format = "jpg"
	HEIC    Format = "heic"
	PNG     Format = "png"
	WebP    Format = "webp"
	MP4     Format = "mp4"
	MOV     Format = "mov"
	ThreeGP Format = "3gp"
	WebM    Format = "webm"
	M4A     Format = "m4a"
)

var contentTypes = map[Kind]map[Format]string{
	Photo: {JPEG: "image/jpeg", HEIC: "image/heic", PNG: "image/png", WebP: "image/webp"},
	Video: {MP4: "video/mp4", MOV: "video/quicktime", ThreeGP: "video/3gpp", WebM: "video/webm"},
	Audio: {M4A: "audio/mp4", WebM: "audio/webm"},
}

// ContentType returns the type that an original is served as, or "" if no
// file has that kind and format. None of the types can run as a page.
func ContentType(k Kind, f Format) string { return contentTypes[k][f] }

// otherExtensions are those that cameras give files of the formats.
var otherExtensions = []string{"jpeg", "jpe", "jfif", "heif", "hif", "m4v", "qt", "3gpp", "3g2", "mkv", "weba", "lrv", "360"}

// SavedName returns the name under which an original is downloaded. A system
// opens a file by its extension, so a name without a media file's gets one, and
// a photo that was named "a.html" is never opened as a page.
func (o Original) SavedName() string {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(o.Name), "."))
	for _, formats := range contentTypes {
		if formats[Format(extension)] != "" || slices.Contains(otherExtensions, extension) {
			return o.Name
		}
	}
	return o.Name + "." + string(o.Format)
}
