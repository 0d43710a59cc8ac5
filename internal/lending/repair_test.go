package lending_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/lending"
)

// There is no scrub here, so only the making of another copy can find the damage.
func TestADamagedServerCopyIsFoundWhenItIsLentAndRepairedFromALender(t *testing.T) {
	v := newVenue(t, hub.Config{Lending: lending.Settings{Always: true}})
	v.lender(1, plenty).join(v)
	c := v.shoot("goal.jpg", 100_000, 3)
	v.awaitCopies(c, 0, server, 1)
	c.file.Gone = true
	v.phone.Publish(c.file)
	v.awaitCopies(c, server, 1)

	stored, _ := filepath.Glob(filepath.Join(v.config.Data, "rack", "*", "*", "*", c.ID+".jpg"))
	if len(stored) != 1 {
		t.Fatalf("the rack has %v", stored)
	}
	hubtest.Must(t, os.Remove(stored[0]))
	hubtest.Must(t, os.WriteFile(stored[0], make([]byte, c.Size), 0o600))
	v.lender(2, plenty).join(v)
	v.awaitCopies(c, server, 1, 2)
	if now, _ := os.ReadFile(stored[0]); !bytes.Equal(now, c.data) {
		t.Error("the server rack's copy is still damaged")
	}
}

func TestAHiddenItemIsTakenBackOnceAnotherCopyIsAtHand(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	l := v.lender(1, plenty).join(v)
	c := v.shoot("goal.jpg", 100, 2)
	v.awaitCopies(c, 0, 1)
	v.phone.HangUp()
	v.awaitCopies(c, away, 1)
	decisions := []hubtest.Fields{{"id": c.ID, "review": "hidden"}}
	v.organiser.Send(http.MethodPost, "/api/v1/events/"+v.event.ID+"/review", hubtest.Fields{"decisions": decisions}).Expect(http.StatusOK)

	// Once a later item has been lent, a pass has seen this one hidden.
	absent := v.phone
	v.phone = hubtest.NewPhone(t)
	v.phone.Status.AccessPoint = accessPoint(2)
	v.owner = v.signUp(v.phone)
	v.awaitCopies(v.shoot("later.jpg", 100, 2), 2, 1)
	v.awaitCopies(c, away, 1)

	absent.Connect(v.event)
	v.awaitCopies(c, 0)
	l.awaitFiles(t, 1)
}
