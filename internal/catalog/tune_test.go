package catalog

import (
	"testing"

	"github.com/mattn/go-sqlite3"

	"hyraxtube/internal/media"
)

func TestAStatementIsPlannedOnce(t *testing.T) {
	c, it := withItem(t)
	conn, err := c.readers.Conn(t.Context())
	noError(t, err)
	defer conn.Close()
	consulted := 0 // SQLite asks its authorizer only while it plans
	noError(t, conn.Raw(func(driver any) error {
		driver.(*sqlite3.SQLiteConn).RegisterAuthorizer(func(int, string, string, string) int { consulted++; return sqlite3.SQLITE_OK })
		return nil
	}))
	for round := range 3 {
		consulted = 0
		_, err := reads{conn}.ItemsChangedOf(t.Context(), it.Owner+media.GuestID(rune('a'+round)), 0, 10+round)
		if noError(t, err); (consulted > 0) != (round == 0) {
			t.Errorf("in round %d the authorizer was asked %d times", round, consulted)
		}
	}
}
