package catalog

import (
	"context"
	"database/sql"
	"time"

	"hyraxtube/internal/media"
)

// LogDay names one day of a phone's shared sensor log.
type LogDay struct {
	Event media.EventID
	Guest media.GuestID
	Phone media.PhoneID
	Day   int64 // since 1970, in UTC
}

// LogFile is the record of a Parquet file of a shared sensor log. The file
// never changes: another key takes its place.
type LogFile struct {
	Key    string
	Size   int64
	Digest media.Digest // by package chunk
	LogDay
	Written time.Time
	// Pages says which parts of the day it holds, in package sensorarchive's form.
	Pages []byte
}

const logOwners = ` FROM log_files f JOIN phones p ON p.id = f.phone JOIN guests g ON g.id = p.guest `

func (r reads) logFiles(ctx context.Context, where string, args ...any) ([]LogFile, error) {
	return all(ctx, r, func(rows *sql.Rows) (f LogFile, err error) {
		var digest []byte
		var written int64
		err = rows.Scan(&f.Key, &f.Size, &digest, &f.Event, &f.Guest, &f.Phone, &f.Day, &written, &f.Pages)
		copy(f.Digest[:], digest)
		f.Written = fromMillis(written)
		return f, err
	}, `SELECT f.key, f.size, f.digest, g.event, g.id, f.phone, f.day, f.written, f.pages`+logOwners+where, args...)
}

// LogFiles returns the files of shared sensor logs that the server rack should
// hold, less those known to be damaged.
func (r reads) LogFiles(ctx context.Context) ([]LogFile, error) {
	return r.logFiles(ctx, `WHERE NOT f.damaged ORDER BY f.key`)
}

// DamagedLogFiles returns the files that MarkLogFileDamaged was given.
func (r reads) DamagedLogFiles(ctx context.Context) ([]LogFile, error) {
	return r.logFiles(ctx, `WHERE f.damaged`)
}

// LogFilesOf returns all of a phone's files.
func (r reads) LogFilesOf(ctx context.Context, phone media.PhoneID) ([]LogFile, error) {
	return r.logFiles(ctx, `WHERE f.phone = ?`, phone)
}

// LogFilesIn returns all the files of a day, the oldest first.
func (r reads) LogFilesIn(ctx context.Context, d LogDay) ([]LogFile, error) {
	return r.logFiles(ctx, `WHERE f.phone = ? AND f.day = ? ORDER BY f.written, f.rowid`, d.Phone, d.Day)
}

// LogKeys returns the keys of all of an event's files.
func (r reads) LogKeys(ctx context.Context, event media.EventID) ([]string, error) {
	return all(ctx, r, scanValue[string], `SELECT f.key`+logOwners+`WHERE g.event = ?`, event)
}

// ScatteredLogDays returns the days that have several files, none written since a time.
func (r reads) ScatteredLogDays(ctx context.Context, since time.Time) ([]LogDay, error) {
	return all(ctx, r, func(rows *sql.Rows) (d LogDay, err error) {
		err = rows.Scan(&d.Event, &d.Guest, &d.Phone, &d.Day)
		return d, err
	}, `SELECT g.event, g.id, f.phone, f.day`+logOwners+`GROUP BY f.phone, f.day HAVING count(*) > 1 AND max(f.written) < ?`,
		since.UnixMilli())
}

// AddLogFile records a file that is on the server rack.
func (tx *Tx) AddLogFile(ctx context.Context, f LogFile) error {
	_, err := tx.exec(ctx, `INSERT INTO log_files (key, phone, day, size, digest, written, pages) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		f.Key, f.Phone, f.Day, f.Size, f.Digest[:], f.Written.UnixMilli(), f.Pages)
	return err
}

// RemoveLogFile forgets a file.
func (tx *Tx) RemoveLogFile(ctx context.Context, key string) error {
	_, err := tx.exec(ctx, `DELETE FROM log_files WHERE key = ?`, key)
	return err
}

// MarkLogFileDamaged says that a file is damaged or missing. The hub then removes
// it, and fetches its readings again when the phone is here. A key that has been
// replaced meanwhile is passed over.
func (tx *Tx) MarkLogFileDamaged(ctx context.Context, key string) error {
	_, err := tx.exec(ctx, `UPDATE log_files SET damaged = 1 WHERE key = ?`, key)
	return err
}

// LogOffset returns the clock offset that a phone's shared log is corrected by,
// or media.ErrNotFound if the phone shares none.
func (r reads) LogOffset(ctx context.Context, phone media.PhoneID) (time.Duration, error) {
	ms, err := one(ctx, r, "shared log", scanValue[int64], `SELECT clock_offset FROM shared_logs WHERE phone = ?`, phone)
	return time.Duration(ms) * time.Millisecond, err
}

// AddSharedLog records that a phone shares its log.
func (tx *Tx) AddSharedLog(ctx context.Context, phone media.PhoneID, offset time.Duration) error {
	_, err := tx.exec(ctx, `INSERT INTO shared_logs (phone, clock_offset) VALUES (?, ?)`, phone, offset.Milliseconds())
	return err
}

// RemoveSharedLog records that it no longer does.
func (tx *Tx) RemoveSharedLog(ctx context.Context, phone media.PhoneID) error {
	_, err := tx.exec(ctx, `DELETE FROM shared_logs WHERE phone = ?`, phone)
	return err
}
