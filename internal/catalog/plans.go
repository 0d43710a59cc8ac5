package catalog

import (
	"context"

	"hyraxtube/internal/media"
)

// Plan returns the picture of an event's plan.
func (r reads) Plan(ctx context.Context, event media.EventID) ([]byte, error) {
	return one(ctx, r, "plan", scanValue[[]byte], `SELECT picture FROM plans WHERE event = ?`, event)
}

// SavePlan records the picture of an event's plan.
func (tx *Tx) SavePlan(ctx context.Context, event media.EventID, picture []byte) error {
	_, err := tx.exec(ctx, `REPLACE INTO plans (event, picture) VALUES (?, ?)`, event, picture)
	return err
}

// RemovePlan forgets the picture of an event's plan.
func (tx *Tx) RemovePlan(ctx context.Context, event media.EventID) error {
	_, err := tx.exec(ctx, `DELETE FROM plans WHERE event = ?`, event)
	return err
}
