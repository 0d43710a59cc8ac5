package folder

import (
	"io/fs"
	"time"
)

// Stamp tells one version of a file from another without reading it.
type Stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"` // Unix nanoseconds
}

// StampOf returns a file's stamp.
func StampOf(info fs.FileInfo) Stamp {
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
}

// Sighting is what a Watcher last saw of a file.
type Sighting struct {
	Stamp
	// Settled means that the file has stopped changing.
	Settled bool
	// Since is when it was last written: when it was seen to change or, at
	// first sight, when it says.
	Since time.Time
}

// A file is settled when it has kept its stamp for between these times.
const (
	minQuiet = 500 * time.Millisecond
	maxQuiet = 3 * time.Second
)

type file struct {
	Sighting
	changed time.Time
	quiet   time.Duration
}

// observe notes the file's stamp at the time now, and reports whether there is news.
func (f *file) observe(stamp Stamp, now time.Time) bool {
	still := now.Sub(f.changed)
	if stamp != f.Stamp || f.changed.IsZero() {
		since := now
		if written := time.Unix(0, stamp.Modified); f.changed.IsZero() && written.Before(now) {
			since = written
		}
		*f = file{Sighting: Sighting{Stamp: stamp, Since: since}, changed: now, quiet: minQuiet}
		if still < maxQuiet {
			// A recorder that writes in bursts must miss one before it counts as finished.
			f.quiet = min(max(2*still, minQuiet), maxQuiet)
		}
		return true
	}
	if !f.Settled && still >= f.quiet {
		f.Settled = true
		return true
	}
	return false
}
