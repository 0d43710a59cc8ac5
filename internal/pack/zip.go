// Package pack writes what people take away from the hub, zips and CSV, so that
// a name or a caption stays text in whatever opens them.
package pack

import (
	"archive/zip"
	"io"
	"time"
)

// Zip streams a zip of any size. Files are stored as they are, since photos
// and video do not compress. Until Close it has no directory, so one that is
// abandoned does not open.
type Zip struct {
	out   *zip.Writer
	names names
}

// NewZip returns a Zip that writes to w.
func NewZip(w io.Writer) *Zip { return &Zip{out: zip.NewWriter(w), names: names{}} }

// Name reserves and returns a path for a file: its folders, if any, and then
// its name. Each of them may be anything. The path is safe to extract on any
// system, and differs from every other that Name has returned.
func (z *Zip) Name(elements ...string) string { return z.names.reserve(elements) }

// Create begins a file, which ends at the next Create or Close. Its path is
// one that Name returned. Extracting programs show modified in its own zone.
func (z *Zip) Create(path string, modified time.Time) (io.Writer, error) {
	header := &zip.FileHeader{Name: path, Method: zip.Store, Modified: modified}
	header.SetMode(0o644)
	return z.out.CreateHeader(header)
}

// Close completes the zip. Do not call it after a failure.
func (z *Zip) Close() error { return z.out.Close() }
