package catalog

import (
	"context"
	"database/sql"
	"strings"
	"unicode"

	"hyraxtube/internal/media"
)

// Standing is what its owner's list needs to know of an item, to count and sift it.
type Standing struct {
	ID         media.ItemID
	Visibility media.Visibility
	Review     media.Review
	// Safe means that the server rack holds it for good, and both halves if it is a Live Photo.
	Safe bool
	// Coming means that someone has asked for it to be there.
	Coming bool
}

// Standings returns those of a guest's listed items, the latest shot first.
func (r reads) Standings(ctx context.Context, guest media.GuestID) ([]Standing, error) {
	return all(ctx, r, func(rows *sql.Rows) (s Standing, err error) {
		err = rows.Scan(&s.ID, &s.Visibility, &s.Review, &s.Safe, &s.Coming)
		return s, err
	}, `SELECT id, visibility, review, on_server AND (wanted OR asked > 1 OR uploaded OR NOT on_phone)
		AND (pair = '' OR coalesce((SELECT on_server FROM items WHERE id = i.pair), 1)), wanted OR asked > 1
		FROM items i WHERE guest = ? AND state = 'live' AND (pair = '' OR kind = 'photo') ORDER BY starts DESC, number DESC`, guest)
}

// EverDeleted reports whether a guest has had an item with a digest deleted.
func (r reads) EverDeleted(ctx context.Context, guest media.GuestID, digest media.Digest) (bool, error) {
	return one(ctx, r, "item", scanValue[bool],
		`SELECT EXISTS (SELECT 1 FROM items WHERE guest = ? AND digest = ? AND state = 'deleted')`, guest, digest[:])
}

// GuestsCalled returns up to limit of those who attend an event and have a text
// in their name, in any case. The shortest names, which match best, come first.
func (r reads) GuestsCalled(ctx context.Context, event media.EventID, text string, limit int) ([]media.Guest, error) {
	return all(ctx, r, scanGuest, `SELECT `+guestColumns+` FROM guests g WHERE event = ? AND name GLOB ? AND `+guestAttends+`
		ORDER BY length(name), name, id LIMIT ?`, event, anyCase(text), limit)
}

// anyCase returns the GLOB pattern that finds a text. LIKE would fold only ASCII.
func anyCase(text string) string {
	var pattern strings.Builder
	for _, r := range text {
		cases := string(r)
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			cases += string(other)
		}
		if cases != string(r) || strings.ContainsRune("*?[", r) {
			cases = "[" + cases + "]"
		}
		pattern.WriteString(cases)
	}
	return "*" + pattern.String() + "*"
}

func joinPhones(ids []media.PhoneID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = string(id)
	}
	return strings.Join(names, ",")
}

func splitPhones(list string) (ids []media.PhoneID) {
	for id := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		ids = append(ids, media.PhoneID(id))
	}
	return ids
}
