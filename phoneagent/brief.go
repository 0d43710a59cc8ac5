package phoneagent

import (
	"strings"

	"hyraxtube/phoneagent/ledger"
)

// brief says who the owner will be, who will see what and for how long.
func (a *agent) brief(m ledger.Membership) {
	say, b := a.console.Say, m.Briefing
	if b.Guest != "" {
		say("You are: %s", b.Name)
	}
	for _, condition := range b.Conditions {
		say("%s", condition)
	}
	if m.OffWall != nil {
		b.OffWall = *m.OffWall
	}
	if b.OffWall {
		say("Your clips stay off the big screen.")
	} else {
		say("Your clips may be put on the big screen, unless you join with --off-wall.")
	}
	if b.Terms != "" {
		say("The organiser's terms:")
		for line := range strings.SplitSeq(b.Terms, "\n") {
			say("  | %s", line)
		}
	}
}
