package catalog

import (
	"context"
	"database/sql"

	"hyraxtube/internal/media"
)

// These stand in place of a phone for the tasks that the hub runs itself.
const (
	Hub     media.PhoneID = ""        // the input is on the server rack
	Lenders media.PhoneID = "lenders" // it must be fetched from a lent copy
)

// OnHub reports whether a site is one of those.
func OnHub(site media.PhoneID) bool { return site == Hub || site == Lenders }

// Task is a map that the summarizer has yet to run.
type Task struct {
	ID   int64
	Item media.ItemID
}

// AddTask asks for an item to be mapped on a phone, or on the hub.
func (tx *Tx) AddTask(ctx context.Context, site media.PhoneID, item media.ItemID) error {
	_, err := tx.exec(ctx, `REPLACE INTO tasks (phone, item) VALUES (?, ?)`, site, item)
	return err
}

// RemoveTask settles a task. If it was asked for again meanwhile, that stands.
func (tx *Tx) RemoveTask(ctx context.Context, t Task) error {
	_, err := tx.exec(ctx, `DELETE FROM tasks WHERE id = ?`, t.ID)
	return err
}

// TaskSites returns the places where tasks are waiting. It steps from one to
// the next, so the backlog of a phone that has left costs a run one step.
func (r reads) TaskSites(ctx context.Context) ([]media.PhoneID, error) {
	return all(ctx, r, scanValue[media.PhoneID], `WITH RECURSIVE sites (phone) AS (
			SELECT min(phone) FROM tasks
			UNION ALL
			SELECT (SELECT min(phone) FROM tasks WHERE phone > sites.phone) FROM sites WHERE phone IS NOT NULL)
		SELECT phone FROM sites WHERE phone IS NOT NULL`)
}

// Tasks returns the tasks that wait at a site, the newest first.
func (r reads) Tasks(ctx context.Context, site media.PhoneID) ([]Task, error) {
	return all(ctx, r, func(rows *sql.Rows) (t Task, err error) {
		err = rows.Scan(&t.ID, &t.Item)
		return t, err
	}, `SELECT id, item FROM tasks WHERE phone = ? ORDER BY id DESC`, site)
}

// Backlog counts the tasks that wait at each site.
func (r reads) Backlog(ctx context.Context) (map[media.PhoneID]int, error) {
	backlog := map[media.PhoneID]int{}
	_, err := all(ctx, r, func(rows *sql.Rows) (site media.PhoneID, err error) {
		var tasks int
		err = rows.Scan(&site, &tasks)
		backlog[site] = tasks
		return site, err
	}, `SELECT phone, count(*) FROM tasks GROUP BY phone`)
	return backlog, err
}
