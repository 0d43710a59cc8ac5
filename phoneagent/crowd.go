package phoneagent

import (
	"context"

	"hyraxtube/internal/sensorlog/crowd"
	"hyraxtube/phoneagent/rules"
	"hyraxtube/phoneagent/termux"
)

// explainCrowd says what the crowd maps get under the rules. A venue may be set
// later, so it does not ask whether there is one.
func (a *agent) explainCrowd(r rules.Rules) {
	if !r.OffMap && (termux.Available() || a.Sensors != "") {
		a.console.Say("For the crowd maps, each minute inside the venue gives the hub your %d m square, speed, jumping and Wi-Fi signal.", crowd.CellSide)
		a.console.Say("  It keeps only sums, and shows none of fewer than %d phones. To send none, join with --off-map.", crowd.Fewest)
	}
}

func (c *call) MapCrowd(ctx context.Context, question []byte) ([]byte, error) {
	r := c.ledger.Membership().Rules
	if r.OffMap {
		return nil, nil
	}
	return c.surveyed.Map(ctx, r.LogScope(), question)
}
