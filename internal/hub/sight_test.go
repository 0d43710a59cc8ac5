package hub_test

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"hyraxtube/internal/hub"
	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/live"
)

const everyItem = "hidden named open pending private unplaced"

// mayHave lists the items that each role may know of. The place of the unplaced
// one, and so its original, is for the owner alone.
var mayHave = [roleCount]string{
	asGuest:       "open unplaced",
	asNamed:       "named open unplaced",
	asBroadcaster: "open unplaced",
	asCoOrganiser: "hidden named open pending unplaced",
	asOrganiser:   "hidden named open pending unplaced",
	asOwner:       everyItem,
}

// An outlet is a path by which an item could get out. One that names an item is
// tried with each. Shows lists those that somebody gets from it, so that a path
// that is broken or misspelt does not pass for a discreet one.
type outlet struct {
	row
	shows string
	// byPlace means that merely being in the answer tells where an item was shot.
	byPlace bool
}

var outlets = []outlet{
	{row: via("GET" + inEvent + "/items"), shows: everyItem},
	{row: via("GET" + inEvent + "/items?sort=quality&guest=Row+F"), shows: everyItem},
	{row: via("GET" + inEvent + "/items?q=caption"), shows: everyItem},
	{row: via("GET" + inEvent + "/items?id={id}"), shows: everyItem},
	{row: via("GET" + inEvent + "/items?stack=true&stack_of={id}"), shows: everyItem},
	{row: via("GET" + inEvent + "/items?lat=40.453&lon=-3.688&radius=1000"), shows: "hidden named open pending private", byPlace: true},
	{row: via("GET" + inEvent + "/places"), shows: "hidden named open pending private", byPlace: true},
	{row: via("GET /events/{event}"), shows: everyItem},
	{row: via("GET /events/{event}?lat=40.453&lon=-3.688&radius=1000"), shows: "hidden named open pending private", byPlace: true},

	{row: via("GET /api/v1/items/{id}"), shows: everyItem},
	{row: via("GET /api/v1/items/{id}/content"), shows: everyItem},
	{row: via("GET /api/v1/items/{id}/content?download=1&via=hub"), shows: everyItem},
	{row: via("GET /api/v1/items/{id}/thumbnail"), shows: everyItem},
	{row: via("GET /api/v1/items/{id}/rendition"), shows: everyItem},
	{row: via("GET /items/{id}"), shows: everyItem},
	{row: via("GET /items/{id}/similar"), shows: everyItem},
	{row: via("POST /items/{id}").form("find=1&guest=stand"), shows: everyItem},
	{row: via("POST" + inEvent + "/zip").json(`{"items": ["{id}"]}`), shows: everyItem},
	{row: via("POST /events/{event}/zip").form("item={id}"), shows: everyItem},

	{row: via("GET /events/{event}/mine"), shows: everyItem},
	{row: via("GET /events/{event}/mine/edit?item={id}"), shows: everyItem},
	{row: via("GET /events/{event}/mine/delete?all=1"), shows: everyItem},

	{row: via("GET" + inEvent + "/desk"), shows: "open unplaced"},
	{row: via("GET /events/{event}/desk"), shows: "open unplaced"},
	{row: via("GET" + inEvent + "/wall"), shows: "unplaced"},
	{row: via("GET" + inEvent + "/excerpt?item={id}"), shows: "open unplaced"},
	{row: via("GET" + inEvent + "/airlog"), shows: "unplaced"},
	{row: via("GET" + inEvent + "/airlog.csv"), shows: "unplaced"},

	{row: via("GET" + inEvent + "/review?queue=waiting"), shows: "pending"},
	{row: via("GET" + inEvent + "/review?queue=hidden"), shows: "hidden"},
	{row: via("GET" + inEvent + "/review?queue=reported"), shows: "named open pending unplaced"},
	{row: via("GET /events/{event}/review?queue=reported"), shows: "named open pending unplaced"},
	{row: via("GET" + inEvent + "/export"), shows: "named open pending unplaced"},
	{row: via("GET /events/{event}/export?hidden=true&by=time"), shows: "hidden named open pending unplaced"},
	{row: via("GET" + inEvent + "/dashboard")},
	{row: via("GET /events/{event}/dashboard")},
	{row: via("GET /events/{event}/guests")},
	{row: via("GET /events/{event}/finish")},
}

func via(request string) row { return on(request, anyone, 0) }

func TestNothingOfAnItemReachesThoseWhoMayNotHaveIt(t *testing.T) {
	t.Parallel()
	organiser, _ := hubtest.Start(t, hub.Config{})
	cast := newCast(organiser)
	open, sealed := cast[asOwner].props, cast[asSealed].props
	for _, p := range []*props{open, cast[asNamed].props, sealed} {
		p.owner.Do("DELETE", p.item.Path(), nil).Expect(204)
	}
	sockets := listen(t, cast)
	items := map[string][]exhibit{
		open.event.ID:   open.exhibit(t, cast[asNamed].named),
		sealed.event.ID: sealed.exhibit(t, idOf(sealed.guest, sealed.event)), // being named does not lift the seal
	}
	// The first of these that the desk accepts goes on air.
	for _, e := range items[open.event.ID] {
		if e.label != "open" {
			organiser.Send("POST", open.api("/cues"), hubtest.Fields{"item": e.ID, "out": 60})
		}
	}
	open.desk().air()

	for _, o := range outlets {
		shown := map[string]bool{}
		for who, a := range cast {
			o.check(t, role(who), a, items[a.event.ID], shown)
		}
		if got := strings.Join(slices.Sorted(maps.Keys(shown)), " "); got != o.shows {
			t.Errorf("%s %s shows %q to somebody, want %q", o.method, o.target, got, o.shows)
		}
	}
	for who, a := range cast {
		checkCounts(t, role(who), a)
	}
	checkOrganisersCounts(t, open)
	checkShareLinks(t, open, items[open.event.ID])

	// What a socket has not told by the time of a later item, it never will.
	last := map[string]string{open.event.ID: open.publish(open.guest).ID, sealed.event.ID: sealed.publish(sealed.guest).ID}
	for who, next := range sockets {
		event, heard := cast[who].event.ID, ""
		for !strings.Contains(heard, last[event]) {
			heard += fmt.Sprint(next())
		}
		for _, e := range items[event] {
			if know, place := rights(who, e); !e.leaks(t, "the socket of "+who.String(), heard, know, place) && know {
				t.Errorf("the socket of %v says nothing of the %s item", who, e.label)
			}
		}
	}
}

// check asks as one role, and notes the items that were shown.
func (o outlet) check(t *testing.T, who role, a actor, items []exhibit, shown map[string]bool) {
	namesOne := strings.Contains(o.target+o.body, "{id}")
	for _, asked := range items {
		r := o.row
		r.target, r.body = strings.ReplaceAll(r.target, "{id}", asked.ID), strings.ReplaceAll(r.body, "{id}", asked.ID)
		got, where := trial{row: r, t: t}.ask(a, false), fmt.Sprintf("%s %s as %v", o.method, o.target, who)
		for _, e := range items {
			if know, place := rights(who, e); e.leaks(t, where, whole(got), know && (place || !o.byPlace), place) {
				shown[e.label] = true
			}
		}
		if !namesOne {
			return
		}
		if know, _ := rights(who, asked); !know && strings.HasPrefix(got.Header.Get("Content-Type"), "image/") {
			t.Errorf("%s gives a picture of the %s item", where, asked.label)
		}
	}
}

// listen opens a live socket for each role that can have one.
func listen(t *testing.T, cast [roleCount]actor) map[role]func() live.Message {
	sockets := map[role]func() live.Message{}
	for who, a := range cast {
		if status, next := dialLive(t, a.Client, a.event, http.Header{"Authorization": {"Bearer " + a.Token}}); status == http.StatusSwitchingProtocols {
			next() // the first message says that it is listening
			sockets[role(who)] = next
		}
	}
	return sockets
}

// checkCounts holds each total and histogram to the items that are listed with it.
func checkCounts(t *testing.T, who role, a actor) {
	if attendees[who] != yes {
		return
	}
	want := len(strings.Fields(mayHave[who]))
	if who == asCoOrganiser || who == asOrganiser {
		want-- // what they have hidden is only in its queue
	}
	found, counted := a.Search(a.event, ""), 0
	for _, n := range found.Histogram.Counts {
		counted += n
	}
	var placed struct{ Total int }
	a.Get(a.api("/places")).Expect(200).Decode(&placed)
	if len(found.Items) != want || found.Total != want || counted != want || placed.Total != max(0, want-1) {
		t.Errorf("%v finds %d items of %d, %d in the histogram and %d places; want %d items", who, len(found.Items), found.Total, counted, placed.Total, want)
	}
	_, counts, _ := strings.Cut(html.UnescapeString(string(a.Get("/events/"+a.event.ID).Expect(200).Body)), `"counts":[`)
	counts, _, _ = strings.Cut(counts, "]")
	if listed := strings.Trim(fmt.Sprint(found.Histogram.Counts), "[]"); strings.ReplaceAll(counts, ",", " ") != listed {
		t.Errorf("the timeline of %v counts %q, and their search %q", who, counts, listed)
	}
}

// checkOrganisersCounts looks for the private item, which is pending and reported too.
func checkOrganisersCounts(t *testing.T, p *props) {
	var d struct{ Backlog map[string]int }
	if p.organiser.Get(p.api("/dashboard")).Expect(200).Decode(&d); !maps.Equal(d.Backlog, map[string]int{"waiting": 1, "hidden": 1, "reported": 4}) {
		t.Errorf("the backlog is %v", d.Backlog)
	}
	if roster := p.organiser.Get(p.api("/roster?q=Row+F")).Expect(200).Body; !bytes.Contains(roster, []byte(`"items":5,`)) {
		t.Errorf("the roster is %s", roster)
	}
}

// checkShareLinks has a stranger follow a link to each item that can have one.
func checkShareLinks(t *testing.T, p *props, all []exhibit) {
	stranger := hubtest.Client{T: t, Hub: p.owner.Hub}
	for _, shared := range all {
		if made := p.organiser.Send("POST", shared.Path()+"/links", hubtest.Fields{}); (made.Status == 201) != strings.Contains(mayHave[asGuest], shared.label) {
			t.Errorf("the organiser's link to the %s item: status %d", shared.label, made.Status)
		}
		if withheld(shared.label) {
			p.owner.Send("POST", shared.Path()+"/links", hubtest.Fields{}).Problem(403)
			continue
		}
		link := "/shared/" + path.Base(create(p.owner, shared.Path()+"/links", nil).URL)
		for _, file := range []string{"", "/content", "/thumbnail", "/rendition"} {
			answer := whole(stranger.Get(link + file).Expect(200))
			for _, e := range all {
				if same := e.ID == shared.ID; e.leaks(t, "a share link's "+file, answer, same, same && e.label != "unplaced") != same {
					t.Errorf("the %s item's share link%s is wrong about the %s item", shared.label, file, e.label)
				}
			}
		}
	}
}
