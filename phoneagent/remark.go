package phoneagent

import (
	"fmt"

	"hyraxtube/phoneagent/ledger"
	"hyraxtube/phoneagent/rules"
)

// maxRemarks keeps a flood of files from filling the screen.
const maxRemarks = 25

// remark returns what the owner should hear of a change in a file's record, or "".
func (p *publisher) remark(old, f ledger.File) string {
	name := label(p.rules.Dir, f.Path)
	switch {
	case f.Held == rules.Unreadable && p.failing[f.Path] != f.Problem && (old.Problem != f.Problem || old.Stamp != f.Stamp):
		p.failing[f.Path] = f.Problem
		return fmt.Sprintf("Cannot read %s: %s", name, f.Problem)
	case f.Held == old.Held && f.Stamp == old.Stamp || f.Held == rules.Share || f.Held == rules.Unreadable || f.Held == rules.Unanswered:
		return ""
	}
	return fmt.Sprintf("Held back %s: %s", name, f.Held.Explain())
}

func (p *publisher) say(remarks []string) {
	for _, remark := range remarks[:min(len(remarks), maxRemarks)] {
		p.console.Say("%s", remark)
	}
	if more := len(remarks) - maxRemarks; more > 0 {
		p.console.Say("And %d more; hyrax-agent status lists them.", more)
	}
}
