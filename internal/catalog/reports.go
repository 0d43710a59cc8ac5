package catalog

import (
	"context"
	"database/sql"

	"hyraxtube/internal/media"
)

const (
	selectReports = `SELECT r.event, r.item, r.guest, (SELECT name FROM guests WHERE id = r.guest),
		r.reason, r.words, r.made, r.settled FROM reports r WHERE `
	// A report waits for an organiser only while its item exists and its maker attends.
	reportOpen = `NOT r.settled AND (SELECT state = 'live' FROM items WHERE id = r.item)
		AND (SELECT ` + guestAttends + ` FROM guests g WHERE g.id = r.guest)`
)

func scanReport(rows *sql.Rows) (r media.Report, err error) {
	var made int64
	err = rows.Scan(&r.Event, &r.Item, &r.Guest, &r.GuestName, &r.Reason, &r.Words, &made, &r.Settled)
	r.Made = fromMillis(made)
	return r, err
}

// AddReport records a guest's first report of an item.
func (tx *Tx) AddReport(ctx context.Context, r media.Report) error {
	_, err := tx.exec(ctx, `INSERT INTO reports (item, guest, event, reason, words, made) VALUES (?, ?, ?, ?, ?, ?)`,
		r.Item, r.Guest, r.Event, r.Reason, r.Words, r.Made.UnixMilli())
	return err
}

// Report returns a guest's report of an item, settled or not.
func (r reads) Report(ctx context.Context, item media.ItemID, guest media.GuestID) (media.Report, error) {
	return one(ctx, r, "report", scanReport, selectReports+`r.item = ? AND r.guest = ?`, item, guest)
}

// OpenReportsBy counts a guest's reports that wait for the organisers.
func (r reads) OpenReportsBy(ctx context.Context, g media.Guest) (int, error) {
	return one(ctx, r, "report", scanValue[int],
		`SELECT count(*) FROM reports r WHERE r.event = ? AND r.guest = ? AND `+reportOpen, g.Event, g.ID)
}

// SettleReports records that an organiser has dealt with an item's reports.
// They are kept, so that nobody reports the same item twice.
func (tx *Tx) SettleReports(ctx context.Context, item media.ItemID) error {
	_, err := tx.exec(ctx, `UPDATE reports SET settled = 1 WHERE item = ? AND NOT settled`, item)
	return err
}
