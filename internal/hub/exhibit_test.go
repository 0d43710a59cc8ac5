package hub_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/hub/hubtest"
	"hyraxtube/internal/media"
	"hyraxtube/internal/media/mediatest"
)

// exhibit is an item, and the traces by which it can be told in an answer.
type exhibit struct {
	hubtest.Item
	label         string
	traces, place map[string]string
}

// exhibit has the owner publish one of each item. None of them is ever, even
// for an instant, open to more than it ends up being.
func (p *props) exhibit(t *testing.T, named string) (all []exhibit) {
	for i, label := range strings.Fields(everyItem) {
		place := media.Point{Lat: 40.45112 + 0.0003*float64(i), Lon: -3.68712 - 0.0001*float64(i)}
		file := mediatest.Photo{Name: label + "-file.jpg", Start: time.Now(), Place: &place, Width: 48 + 8*i, Height: 48}
		visibility := "event"
		if label == "private" || label == "named" {
			visibility = "private"
		}
		editEvent(p.organiser, p.event, hubtest.Fields{"reviewed": withheld(label)}).Expect(200)
		it := p.owner.Resumably(file.Bytes(t), "filename", file.Name, "caption", label+" caption",
			"visibility", visibility, "place_hidden", fmt.Sprint(label == "unplaced"))
		switch label {
		case "named":
			p.owner.Send("PATCH", it.Path(), hubtest.Fields{"visibility": "named", "named": []string{named}}).Expect(200)
		case "hidden":
			p.organiser.Send("POST", p.api("/review"), hubtest.Fields{"decisions": []hubtest.Fields{{"id": it.ID, "review": "hidden"}}}).Expect(200)
		}
		create(p.owner, it.Path()+"/reports", hubtest.Fields{"reason": "other"})
		all = append(all, exhibit{Item: it, label: label, traces: map[string]string{
			"id": it.ID, "name": label + "-file", "caption": it.Caption,
			"preview":   string(p.owner.Get(it.Thumbnail()).Expect(200).Body),
			"rendition": string(renditionOf(p.owner, it, "").Expect(200).Body),
		}, place: map[string]string{
			"latitude": fmt.Sprintf("%.4f", place.Lat), "longitude": fmt.Sprintf("%.4f", place.Lon), "metadata": string(file.EXIF().Bytes()),
		}})
	}
	editEvent(p.organiser, p.event, hubtest.Fields{"reviewed": false}).Expect(200)
	return all
}

// leaks fails the test if an answer has more of an item than it may, and reports whether it has any.
func (e exhibit) leaks(t *testing.T, where, answer string, mayKnow, mayPlace bool) (shown bool) {
	t.Helper()
	look := func(traces map[string]string, allowed bool) {
		for name, trace := range traces {
			found := strings.Contains(answer, trace)
			if shown = shown || found; found && !allowed {
				t.Errorf("%s gives away the %s of the %s item", where, name, e.label)
			}
		}
	}
	look(e.traces, mayKnow)
	look(e.place, mayPlace)
	return shown
}

// withheld includes the private item, so that it would show in a queue that forgot to leave it out.
func withheld(label string) bool {
	return label == "pending" || label == "hidden" || label == "private"
}

func rights(who role, e exhibit) (know, place bool) {
	know = slices.Contains(strings.Fields(mayHave[who]), e.label)
	return know, know && (e.label != "unplaced" || who == asOwner)
}

func whole(r hubtest.Response) string { return fmt.Sprint(r.Header) + string(r.Body) }
