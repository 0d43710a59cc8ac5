package studio

import (
	"errors"
	"maps"
	"time"

	"hyraxtube/internal/media"
)

// How long a failure is the answer, before the job may be tried again. Even the
// shortest outlasts the pause between a viewer's requests. None is for good,
// since a job may have been too slow only because the hub was busy.
const (
	awayPause    = 3 * time.Second
	faultPause   = time.Minute
	badFilePause = time.Hour
)

// failures remembers why jobs failed, by their keys.
type failures map[string]failure

type failure struct {
	err   error
	until time.Time
}

func (f failures) note(key string, err error) {
	now, pause := time.Now(), faultPause
	switch {
	case errors.Is(err, media.ErrNotFound):
		return // an item that was lost can come back
	case errors.Is(err, media.ErrAway):
		pause = awayPause
	case media.FaultOfFile(err):
		pause = badFilePause
	}
	maps.DeleteFunc(f, func(_ string, old failure) bool { return now.After(old.until) })
	f[key] = failure{err, now.Add(pause)}
}

func (f failures) recall(key string) error {
	if old := f[key]; time.Now().Before(old.until) {
		return old.err
	}
	return nil
}
