package phoneagent

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent/folder"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

const (
	// passBudget keeps a flood of old files from delaying a new one.
	passBudget = 250 * time.Millisecond
	// openQuiet is how long a file that cannot show that it is finished must be still.
	openQuiet = 5 * time.Second
)

// examineDirty brings the records of the dirty paths up to date, newest first,
// and queues the files to share. A survey does not wait for files to settle.
func (p *publisher) examineDirty(ctx context.Context, survey bool) error {
	paths, deadline := slices.SortedFunc(maps.Keys(p.dirty), p.newestFirst), time.Now().Add(passBudget)
	p.dirty, p.settling = map[string]bool{}, false
	var changed []ledger.File
	var remarks []string
	sizes := sync.OnceValue(p.sharedSizes)
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		delete(p.queued, path)
		old := p.ledger.File(path)
		f := old
		switch seen, inSight := p.watcher.Sighting(path); {
		case p.hashing[path]:
			p.dirty[path] = true
		case p.isLog(path) && !worthKeeping(old):
			f = missing(old)
		case !inSight:
			f = p.examineUnseen(old)
		case survey:
			f = p.examine(old, seen.Stamp)
		case seen.Settled && time.Now().Before(deadline):
			f, p.stirred = p.examine(old, seen.Stamp), true
			if f.Held != rules.Share && mayBeShared(f, sizes()) {
				f.Held = rules.Share // the verdict waits for its digest
			}
			if f.OpenEnded && time.Since(seen.Since) < openQuiet {
				p.dirty[path] = true
			} else if f.Held == rules.Share && !p.ledger.Item(f.Digest).Shared() {
				p.queued[path] = true
			}
		default:
			p.dirty[path], p.settling = true, true
		}
		if f != old {
			changed, p.stirred = append(changed, f), true
			// A survey's other verdicts are summed up when it is over.
			if remark := p.remark(old, f); remark != "" && (!survey || f.Held == rules.Unreadable) {
				remarks = append(remarks, remark)
			}
		}
	}
	if err := p.ledger.Record(changed...); err != nil {
		p.mark(paths)
		return err
	}
	p.say(remarks)
	return nil
}

func (p *publisher) newestFirst(a, b string) int {
	x, _ := p.watcher.Sighting(a)
	y, _ := p.watcher.Sighting(b)
	return cmp.Compare(y.Modified, x.Modified)
}

// examineUnseen returns the record of a file that is out of sight. One that
// may yet come back stays dirty.
func (p *publisher) examineUnseen(f ledger.File) ledger.File {
	if worthKeeping(f) && !p.watcher.Deleted(f.Path, f.Home) {
		p.watcher.Add(f.Path) // it may only be outside the camera folder
		p.dirty[f.Path] = true
		return f
	}
	delete(p.failing, f.Path)
	return missing(f)
}

// worthKeeping reports whether a record holds more than a glance at the file would tell.
func worthKeeping(f ledger.File) bool { return f.Hashed() || f.Chosen || f.Declined }

func missing(f ledger.File) ledger.File { return ledger.File{Path: f.Path, Was: f.Was, Missing: true} }

// examine returns the record of a file that is in sight, with its verdict.
func (p *publisher) examine(f ledger.File, stamp folder.Stamp) ledger.File {
	if f.Missing || f.Stamp != stamp {
		f = f.Next(stamp)
	}
	if worthKeeping(f) {
		f.Home = p.watcher.HomeOf(f.Path)
	}
	if p.ledger.Item(f.Digest).Shared() {
		f.Held = rules.Share
		return f
	}
	// A screenshot is not even opened.
	if (f.Zone != p.rules.Event.Zone || f.Retry) && (f.Chosen || p.mayBeWanted(f)) {
		facts, err := readFacts(f.Path, p.rules.Event.Location())
		f = p.withFacts(f, facts, err)
	}
	f.Held = p.judge(f)
	return f
}

func (p *publisher) mayBeWanted(f ledger.File) bool {
	return rules.Origin(relative(p.rules.Dir, f.Path)) == rules.Share || p.ledger.Item(f.Was).Chosen
}

// withFacts returns a record with the outcome of reading its file.
func (p *publisher) withFacts(f ledger.File, facts media.Facts, err error) ledger.File {
	f.Zone, f.Shot, f.Problem, f.Retry = p.rules.Event.Zone, rules.ShotOf(facts), "", false
	f.Screenshot, f.OpenEnded = facts.Screenshot, facts.OpenEnded
	if err != nil {
		f.Problem, f.Retry = cause(err).Error(), !media.FaultOfFile(err)
	}
	return f
}
