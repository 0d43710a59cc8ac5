// Package media is HyraxTube's vocabulary: events, guests, items, the facts of
// a file, and the kinds of error. It depends on nothing else in the project.
package media

import "io"

// Source is a file that can be read at any offset. Its bytes may be crossing
// the air from a phone, so readers touch only the ranges that they need.
type Source interface {
	io.ReaderAt
	Size() int64
}

// Limits on what one item may be. Input past them is refused.
const (
	MaxFileSize   = 64 << 30 // bytes in an original
	MaxPixels     = 300e6    // pixels in a photo or a frame
	MaxPreview    = 14 << 10 // bytes in a preview
	PreviewSide   = 320      // pixels along a preview's longer side
	MaxNameLen    = 255      // characters in a file's or a device's name
	MaxCaptionLen = 500      // characters in a caption
)
