package phoneagent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent/folder"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

const (
	// passBudget keeps a flood of old files from delaying a new one.
	passBudget = 250 * time.Millisecond
	// maxRemarks keeps it from filling the screen.
	maxRemarks = 25
)

// examineDirty brings the records of the dirty paths up to date, newest first,
// and queues the files to share. A survey does not wait for files to settle.
func (p *publisher) examineDirty(ctx context.Context, survey bool) error {
	paths := slices.SortedFunc(maps.Keys(p.dirty), p.newestFirst)
	var changed []ledger.File
	var examined, remarks []string
	p.settling = false
	deadline := time.Now().Add(passBudget)
	for _, path := range paths {
		if err := ctx.Err(); err != nil {
			return err
		}
		delete(p.queued, path)
		old := p.ledger.File(path)
		f, done := old, true
		switch seen, inSight := p.watcher.Sighting(path); {
		case p.hashing[path]:
			done = false
		case p.isLog(path) && !worthKeeping(old):
			f = missing(old)
		case !inSight:
			f, done = p.examineUnseen(old)
		case survey || seen.Settled && time.Now().Before(deadline):
			f, p.stirred = p.examine(old, seen.Stamp), true
			if remark := p.remark(old, f); remark != "" && (!survey || f.Held == rules.Unreadable) {
				remarks = append(remarks, remark)
			}
			if !survey && f.Held == rules.Share && !p.ledger.Item(f.Digest).Shared() {
				p.queued[path] = true
			}
		default:
			done, p.settling = false, true
		}
		if f != old {
			changed, p.stirred = append(changed, f), true
		}
		if done {
			examined = append(examined, path)
		}
	}
	if err := p.ledger.Record(changed...); err != nil {
		return err
	}
	for _, path := range examined {
		delete(p.dirty, path)
	}
	if len(p.dirty) == 0 && len(paths) > 0 {
		p.dirty = map[string]bool{} // a map never shrinks
	}
	if more := len(remarks) - maxRemarks; more > 0 {
		remarks = append(remarks[:maxRemarks], fmt.Sprintf("And %d more; hyrax-agent status lists them.", more))
	}
	for _, remark := range remarks {
		p.console.Say("%s", remark)
	}
	return nil
}

func (p *publisher) newestFirst(a, b string) int {
	x, _ := p.watcher.Sighting(a)
	y, _ := p.watcher.Sighting(b)
	return cmp.Compare(y.Modified, x.Modified)
}

// examineUnseen returns the record of a file that is out of sight, and false
// if it may yet come back.
func (p *publisher) examineUnseen(f ledger.File) (ledger.File, bool) {
	if f.Missing {
		return f, true
	}
	if worthKeeping(f) && !folder.Deleted(f.Path, f.Home) {
		p.watcher.Add(f.Path) // it may only be outside the camera folder
		return f, false
	}
	delete(p.failing, f.Path)
	return missing(f), true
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
		f.Home = folder.HomeOf(f.Path)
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
	if err != nil {
		f.Problem, f.Retry = cause(err).Error(), !faultOfFile(err)
	}
	return f
}

// judge applies the rules to a file that is not shared.
func (p *publisher) judge(f ledger.File) rules.Reason {
	before, edit := p.predecessor(f)
	c := rules.Candidate{
		Path:       relative(p.rules.Dir, f.Path),
		Shot:       f.Shot,
		Unreadable: f.Problem != "",
		Chosen:     p.chosen(f),
		Declined:   f.Declined,
		Edit:       edit,
		Deleted:    before.Deleted() || p.ledger.Item(f.Digest).Deleted(),
	}
	if p.rules.Event.Venue != nil {
		c.Place = p.placeOf(f.Shot)
	}
	return p.rules.Judge(c, time.Now())
}

// predecessor returns the item that a file is an edit of: the last one shared
// from its path, if their capture times agree. An edit that stripped the time
// counts too, or it could bring back what was deleted or made private.
func (p *publisher) predecessor(f ledger.File) (ledger.Item, bool) {
	it := p.ledger.Item(f.Was)
	if it.Entry.Seq > 0 && (it.Entry.Start.Equal(f.Shot.Start) || f.Shot.Source == media.TimeModified) {
		return it, true
	}
	return ledger.Item{}, false
}

// chosen reports whether the owner picked a file, or what it is certainly an edit of.
func (p *publisher) chosen(f ledger.File) bool {
	before := p.ledger.Item(f.Was)
	return f.Chosen || before.Chosen && before.Entry.Start.Equal(f.Shot.Start)
}

// remark returns what the owner should hear of a change in a file's record, or "".
func (p *publisher) remark(old, f ledger.File) string {
	name := label(p.rules.Dir, f.Path)
	switch {
	case f.Held == rules.Unreadable && p.failing[f.Path] != f.Problem && (old.Problem != f.Problem || old.Stamp != f.Stamp):
		p.failing[f.Path] = f.Problem
		return fmt.Sprintf("Cannot read %s: %s", name, f.Problem)
	case f.Held == old.Held || f.Held == rules.Share || f.Held == rules.Unreadable || f.Held == rules.Unanswered:
		return ""
	}
	return fmt.Sprintf("Held back %s: %s", name, f.Held.Explain())
}
