package phoneagent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hyraxtube/phoneagent/console"
	"hyraxtube/phoneagent/folder"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// Publish shares files whatever the rules say, through the agent of an
// event. It waits for the outcome if that agent is running. A file that
// cannot be shared stops none of the others.
func Publish(ctx context.Context, w Where, files []string, out io.Writer) error {
	place, err := w.current()
	if err != nil {
		return err
	}
	var failures []error
	var waiting []string
	choices := map[string]folder.Stamp{}
	for _, file := range files {
		if path, stamp, err := vet(file); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", file, cause(err)))
		} else {
			choices[path], waiting = stamp, append(waiting, path)
		}
	}
	if err := ledger.Choose(place.Dir, choices); err != nil {
		return err
	}
	say := console.New(nil, out).Say
	for len(waiting) > 0 {
		status, err := readStatus(w.State, place.Dir)
		if err != nil {
			return err
		}
		waiting = slices.DeleteFunc(waiting, func(path string) bool {
			switch f := status.file(path); {
			case f.State == Waiting && status.Running:
				return false
			case f.State == Waiting:
				say("%s will be shared when you next run hyrax-agent join.", filepath.Base(path))
			case f.State == Shared:
				say("Shared %s", filepath.Base(path))
			default:
				failures = append(failures, fmt.Errorf("%s: %s", path, f.Detail))
			}
			return true
		})
		if len(waiting) > 0 && !pause(ctx, 200*time.Millisecond) {
			return ctx.Err()
		}
	}
	return errors.Join(failures...)
}

// vet returns where a chosen file really is, if it can be published.
func vet(file string) (path string, stamp folder.Stamp, err error) {
	info, err := os.Lstat(file)
	if err == nil && info.Mode()&os.ModeSymlink != 0 {
		if file, err = filepath.EvalSymlinks(file); err == nil {
			info, err = os.Stat(file)
		}
	}
	if err == nil {
		_, err = readFacts(file, nil)
	}
	if err != nil {
		return "", stamp, err
	}
	path, err = filepath.Abs(file)
	return path, folder.StampOf(info), err
}

// takeChoices is the running agent's half of Publish.
func (p *publisher) takeChoices() error {
	choices, err := p.ledger.Choices()
	for path, stamp := range choices {
		f := p.ledger.File(path)
		if f.Missing || f.Stamp != stamp {
			f = f.Next(stamp)
		}
		f.Chosen, f.Declined, f.Held, f.Home = true, false, rules.Share, p.watcher.HomeOf(path)
		if err := p.ledger.TakeChoice(f); err != nil {
			return err
		}
		p.watcher.Add(path)
		p.dirty[path] = true
	}
	return err
}
