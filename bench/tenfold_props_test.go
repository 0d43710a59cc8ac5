package bench

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"time"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media/mediatest"
)

// addProps makes what the errands' {names} stand for. Some are made anew for each call.
func (h *busyHub) addProps() {
	e, inEvent := h.Event, "/api/v1/events/"+h.Event.ID
	type thing struct{ ID, URL string }
	create := func(who hubtest.Client, path string, body hubtest.Fields) (made thing) {
		who.Send("POST", path, body).Expect(201).Decode(&made)
		return made
	}
	spare := func() string { return h.guest.Upload(e, "file", h.newPhoto()).Expect(201).Item().ID }
	item := hubtest.Item{ID: spare()}
	h.hub.Await(item, "rated", hubtest.Item.Rated) // its look follows at once
	h.set("event", e.ID)
	h.set("item", item.ID)
	h.set("share", path.Base(create(h.guest, "/api/v1/items/"+spare()+"/links", hubtest.Fields{}).URL))
	h.set("long", "999999999") // seconds, to reach back to the match
	h.set("moment", slices.MinFunc(h.hub.Moments(e), func(a, b hubtest.Moment) int { return a.Rank - b.Rank }).ID)

	cuttable := h.filmMoment()
	cut := create(h.hub.Client, e.Cuts(), hubtest.Fields{"moment": cuttable}).ID
	h.hub.AwaitCut(e, cut)
	h.set("cut", cut)

	var cue string
	h.props["cue"] = func() string {
		h.hub.Do("DELETE", inEvent+"/cues/"+cue, nil) // or the queue would fill
		cue = create(h.hub.Client, inEvent+"/cues", hubtest.Fields{"cut": cut}).ID
		return cue
	}
	h.props["aired"] = func() string {
		h.hub.Do("PUT", inEvent+"/cues/"+h.props["cue"]()+"/begin", nil).Expect(204)
		return cue
	}
	h.props["spare"] = spare
	h.props["photo"] = func() string { return h.readFile(h.newPhoto()) }
	h.props["new"] = func() string { return fmt.Sprint(rand.Int64()) }
	h.props["code"] = func() string { return h.currentEvent().Code }
	h.props["newcomer"] = func() string {
		var me thing
		h.newcomer().Get(inEvent + "/me").Expect(200).Decode(&me)
		return me.ID
	}
	h.props["upload"] = func() string { return path.Base(h.guest.Begin(1000, "name", "a.jpg").Begun()) }
	h.props["link"] = func() string {
		links := "/api/v1/items/" + spare() + "/links"
		return links[len("/api/v1/items/"):] + "/" + create(h.guest, links, hubtest.Fields{}).ID
	}
	h.props["personal"] = func() string {
		return path.Base(path.Dir(create(h.guest, inEvent+"/me/links", hubtest.Fields{}).URL))
	}
	invite := func() thing {
		return create(h.hub.Client, inEvent+"/invitations", hubtest.Fields{"role": "broadcaster"})
	}
	h.props["invitation"] = func() string { return invite().ID }
	h.props["team"] = func() string { return path.Base(invite().URL) }
	h.props["wall"] = func() string {
		return path.Base(create(h.hub.Client, inEvent+"/wall/invitations", hubtest.Fields{}).URL)
	}
	h.props["mark"] = func() string { return create(h.hub.Client, inEvent+"/marks", hubtest.Fields{}).ID }
}

func (h *busyHub) currentEvent() (e hubtest.Event) {
	h.hub.Get("/api/v1/events/" + h.Event.ID).Expect(200).Decode(&e)
	return e
}

// newcomer returns a new guest, who has one item.
func (h *busyHub) newcomer() hubtest.Client {
	guest := h.hub.Join(h.currentEvent(), "Late")
	guest.Upload(h.Event, "file", h.newPhoto()).Expect(201)
	return guest
}

// filmMoment has three guests film the same seconds, a day after the match, and returns that moment.
func (h *busyHub) filmMoment() (id string) {
	at := kickOff.AddDate(0, 0, 1)
	for i := range 3 {
		clip := mediatest.Clip{Name: fmt.Sprintf("angle%d.mp4", i), Start: at, Seconds: 5}.Write(h.b)
		h.newcomer().Upload(h.Event, "file", clip).Expect(201)
	}
	hubtest.Eventually(h.b, "the clips make a moment", func() bool {
		moments := h.hub.Moments(h.Event)
		last := moments[len(moments)-1]
		id = last.ID
		return last.Start.After(at.Add(-time.Minute))
	})
	return id
}
