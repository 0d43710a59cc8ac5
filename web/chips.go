package web

import (
	"cmp"
	"strings"
	"time"

	"hyraxtube/internal/media"
)

// chip is a link to a search that differs from the present one in one way.
type chip struct {
	Label, URL string
	On         bool // following the link turns it off
}

// shortcuts returns the searches that are one tap away. me is empty for an
// organiser who has uploaded nothing.
func (q search) shortcuts(me media.GuestID, now time.Time) []chip {
	toggle := func(label, name, value string) chip {
		if values := q.values[name]; len(values) == 1 && values[0] == value {
			return chip{label, q.link(name, ""), true}
		}
		return chip{label, q.link(name, value), false}
	}
	chips := []chip{
		{Label: "Last 5 minutes", URL: q.link("from", q.stamp(now.Add(-5*time.Minute)), "to", "")},
		toggle("Best first", "sort", "quality"),
		toggle("Videos", "kind", string(media.Video)),
		toggle("Photos", "kind", string(media.Photo)),
	}
	if me != "" {
		chips = append(chips, toggle("Mine", "guest", string(me)))
	}
	return chips
}

// guestChoice is a guest whom the search asks for, by id or by name.
type guestChoice struct{ Value, Name string }

// guests names the search's guests, as far as names knows their ids.
func (q search) guests(names map[string]string) (choices []guestChoice) {
	for _, value := range q.values["guest"] {
		choices = append(choices, guestChoice{value, cmp.Or(names[value], value)})
	}
	return choices
}

// filters puts each condition of the search in words, with a link that lifts it.
func (q search) filters(guests []guestChoice, c clock) (chips []chip) {
	add := func(label string, without ...string) { chips = append(chips, chip{label, q.link(without...), true}) }
	get := q.values.Get
	if words := get("q"); words != "" {
		add("“"+words+"”", "q", "")
	}
	if from, to := q.time("from"), q.time("to"); !from.IsZero() || !to.IsZero() {
		add(c.span(from, to), "from", "", "to", "")
	}
	if get("lat") != "" {
		label, sort := "Near ", get("sort")
		if get("radius") != "" {
			label = "Within " + get("radius") + " m of "
		}
		if sort == "distance" {
			sort = ""
		}
		add(label+get("lat")+", "+get("lon"), "lat", "", "lon", "", "radius", "", "sort", sort)
	}
	if low, high := get("min_quality"), get("max_quality"); low+high != "" {
		add("Quality "+cmp.Or(low, "0")+" to "+cmp.Or(high, "100"), "min_quality", "", "max_quality", "")
	}
	if kinds := strings.Join(q.values["kind"], ","); kinds != "" {
		add("Only "+strings.NewReplacer(",", " or ", "audio", "sound").Replace(kinds), "kind", "")
	}
	if len(guests) > 0 {
		names := make([]string, len(guests))
		for i, g := range guests {
			names[i] = g.Name
		}
		add("By "+strings.Join(names, " or "), "guest", "")
	}
	return chips
}
