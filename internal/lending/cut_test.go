package lending_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/lending"
	"hyraxtube/internal/media/mediatest"
)

func TestACutIsMadeFromALentCopy(t *testing.T) {
	v := phonesOnly(t, lending.Settings{})
	start := time.Now().Add(-time.Minute).Truncate(time.Second)
	phones := []*hubtest.Phone{v.phone, hubtest.NewPhone(t), hubtest.NewPhone(t)}
	for i, phone := range phones {
		phone.Publish(hubtest.ReadFile(t, mediatest.Clip{Name: fmt.Sprint(i, ".mp4"), Seconds: 4, Start: start}.Write(t)))
		if i > 0 {
			phone.Connect(v.event)
		}
		v.owner.Find(v.event, fmt.Sprint(i, ".mp4"))
	}
	l, lent := v.lender(1, plenty).join(v), clip{Item: v.owner.Find(v.event, "0.mp4")}
	v.ask(lent, 2)
	v.awaitCopies(lent, 0, 1)

	v.restart(func() {}) // after which only the lender calls back
	l.join(v)
	var cut hubtest.Cut
	hubtest.Eventually(t, "the moment can be cut", func() bool {
		answer := v.organiser.Send(http.MethodPost, v.event.Cuts(), hubtest.Fields{})
		if answer.Status == http.StatusCreated {
			answer.Decode(&cut)
		}
		return cut.ID != ""
	})
	if cut = v.organiser.AwaitCut(v.event, cut.ID); cut.State != "ready" || len(cut.Shots) != 1 || cut.Shots[0].Item != lent.ID {
		t.Errorf("the cut is %+v", cut)
	}
}
