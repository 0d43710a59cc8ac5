package phoneagent

import (
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// judge applies the rules to a file that is not shared.
func (p *publisher) judge(f ledger.File) rules.Reason {
	before, edit := p.predecessor(f)
	c := rules.Candidate{
		Path:       relative(p.rules.Dir, f.Path),
		Shot:       f.Shot,
		Unreadable: f.Problem != "",
		Screenshot: f.Screenshot,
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
