package phoneagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/phoneagent/folder"
	"hyraxtube/phoneagent/ledger"
)

// growingEvery is how often a log that never stops growing is read again.
const growingEvery = 10 * time.Second

// importer copies the sensor logs that other apps export into the agent's store.
type importer struct {
	*agent
	zone     *time.Location
	start    time.Time // of a log that names no time
	watcher  *folder.Watcher
	imported map[string]ledger.Import
	due      map[string]time.Time // logs that have changed, and when to read them even if unsettled
	failing  map[string]string    // what the owner has been told about each bad log
}

func newImporter(a *agent, zone *time.Location) (im *importer, err error) {
	im = &importer{
		agent: a, zone: zone, watcher: folder.Watch(a.Sensors, a.State),
		due: map[string]time.Time{}, failing: map[string]string{},
	}
	if im.start, err = logStart(a.SensorsStart, zone); err != nil {
		return nil, err
	}
	im.imported, err = a.ledger.Imports()
	return im, err
}

// logStart reads a time in RFC 3339, or as 2006-01-02 15:04:05 in zone.
func logStart(text string, zone *time.Location) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime} {
		if t, err := time.ParseInLocation(layout, text, cmp.Or(zone, time.UTC)); err == nil {
			return t, nil
		}
	}
	return time.Time{}, media.Errorf(media.ErrInvalid, "--sensors-start: %q is not a time such as \"2026-06-14 20:45:00\"", text)
}

// isLog reports whether a file is the importer's business and not the publisher's.
// Where the two watch the same folder, the extension decides.
func (a *agent) isLog(path string) bool {
	if a.Sensors == "" || !filepath.IsLocal(relative(a.Sensors, path)) {
		return false
	}
	return path == a.Sensors || !filepath.IsLocal(relative(a.Dir, path)) ||
		slices.Contains([]string{".csv", ".tsv", ".txt", ".json", ".gpx", ".zip"}, strings.ToLower(filepath.Ext(path)))
}

// survey imports the logs that are there now.
func (im *importer) survey(ctx context.Context) {
	if im.Sensors != "" {
		im.poll(ctx, 0)
	}
}

// run imports logs as they arrive or grow, until ctx ends.
func (im *importer) run(ctx context.Context) {
	for im.Sensors != "" && pause(ctx, idlePoll) {
		im.poll(ctx, growingEvery)
	}
}

// poll imports the logs that have settled, or have been changing for longer than patience.
func (im *importer) poll(ctx context.Context, patience time.Duration) {
	now := time.Now()
	for _, path := range im.watcher.Poll(now) {
		if _, waiting := im.due[path]; !waiting && im.isLog(path) {
			im.due[path] = now.Add(patience)
		}
	}
	for path, due := range im.due {
		seen, inSight := im.watcher.Sighting(path)
		if inSight && !seen.Settled && now.Before(due) {
			continue
		}
		delete(im.due, path)
		if inSight {
			im.consider(ctx, path, seen)
		}
	}
}

func (im *importer) consider(ctx context.Context, path string, seen folder.Sighting) {
	last, again := im.imported[path]
	version := ledger.Import{Stamp: seen.Stamp, Start: last.Start}
	if !im.start.IsZero() {
		version.Start = im.start.UnixNano()
	}
	if again && version == last {
		return
	}
	switch err := im.read(ctx, path, version); {
	case err == nil:
		im.imported[path] = version
		im.askForReview()
		if !again {
			im.console.Say("Read the sensor log %s", filepath.Base(path))
		}
	case errors.Is(err, sensorlog.ErrOtherSensor) && path != im.Sensors:
		// An unzipped export has a table for every sensor.
	case seen.Settled && ctx.Err() == nil && im.failing[path] != err.Error():
		im.failing[path] = err.Error()
		im.console.Say("Cannot use the sensor log %s: %v", filepath.Base(path), cause(err))
	}
}

func (im *importer) read(ctx context.Context, path string, version ledger.Import) error {
	f, err := media.OpenFile(path)
	if err != nil {
		return err
	}
	defer f.Close()
	log, err := sensorlog.Read(interruptible{ctx, f}, f.Size(), filepath.Base(path), im.zone)
	if err != nil {
		return err
	}
	if log.Start.IsZero() {
		if im.start.IsZero() {
			return fmt.Errorf("%w; give the time with --sensors-start", logstore.ErrNoStart)
		}
		log.Start = im.start
	}
	if err := im.logs.Import(path, log); err != nil {
		return err
	}
	return im.ledger.RecordImport(path, version)
}
