package backup

import (
	"sync"

	"hyraxtube/internal/media"
)

// A Watcher hears how a restore or a verification goes, one Update at a time.
type Watcher func(Update)

// Update is the progress so far, and perhaps something that was found.
type Update struct {
	Done    int64    `json:"done"` // bytes
	Total   int64    `json:"total"`
	Finding *Finding `json:"finding,omitempty"`
}

// Finding is something that was wrong.
type Finding struct {
	Item    media.ItemID `json:"item,omitempty"`
	File    string       `json:"file"` // a key on the server rack, or media.PhoneRack
	Problem string       `json:"problem"`
	Outcome string       `json:"outcome"`
	// Mended means that it is repaired, or will be with nothing more to do.
	Mended bool `json:"mended"`
}

// tracker lets several workers share a Watcher.
type tracker struct {
	watcher Watcher

	mu          sync.Mutex // guards what follows, and the watcher
	done, total int64
	unmended    int
}

func (t *tracker) advance(size int64) { t.tell(size, nil) }

func (t *tracker) found(f Finding) { t.tell(0, &f) }

func (t *tracker) tell(size int64, f *Finding) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.done += size; f != nil && !f.Mended {
		t.unmended++
	}
	t.watcher(Update{Done: t.done, Total: max(t.done, t.total), Finding: f})
}
