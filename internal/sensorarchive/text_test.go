package sensorarchive

import (
	"strings"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logshare"
	"hyraxtube/internal/sensorlog/logstore"
)

func TestAnHoursTextIsAsLongAsItsOutlineWhateverIsLeftOut(t *testing.T) {
	store, err := logstore.Open(t.TempDir())
	must(t, err)
	defer store.Close()
	at := time.Unix(1_750_000_000, 20_000_000)
	must(t, store.AddSample(at, -0.25, 0, 9.81))
	must(t, store.AddFix(at, 40.5, -3.75, 5))
	must(t, store.AddFix(at.Add(time.Second), 41, -3.75, 5)) // outside the venue, which this phone ignores
	must(t, store.AddBattery(at, logstore.Battery{Percent: 80, Charging: true}))
	sharer, ask := logshare.Sharer{Store: store}, logshare.Ask{Hour: logshare.HourOf(at)}
	scope := logshare.Scope{To: at.Add(time.Hour)}
	told, err := sharer.Outline(t.Context(), scope, ask)
	must(t, err)
	outline, err := logshare.ParseOutline(logshare.Marshal(told))
	must(t, err)
	pages, err := sharer.Pages(t.Context(), scope, ask)
	must(t, err)

	var got string
	scope.Venue = &media.Circle{Point: media.Point{Lat: 40.5, Lon: -3.75}, Radius: 300}
	for _, p := range pages {
		text, err := render(p, scope)
		if got += string(text); err != nil || len(text) != int(outline.Sizes[p.Index]) || p.Sum() != outline.Sums[p.Index] {
			t.Errorf("page %d is %q, and was outlined as %d bytes: %v", p.Index, text, outline.Sizes[p.Index], err)
		}
	}
	const fix = "1750000000.020000\tlocation\t40.5000000\t-3.7500000\t5.00"
	want := "1750000000.020000\taccelerometer\t-0.2500\t0.0000\t9.8100\n" + fix + "\n" + strings.Repeat(" ", len(fix)) + "\n" +
		"1750000000.020000\tbattery\t80\tcharging\n"
	if got != want {
		t.Errorf("the text is\n%q, want\n%q", got, want)
	}

	told.Sizes[pages[0].Index] = 1 << 30
	if _, err := logshare.ParseOutline(logshare.Marshal(told)); err == nil {
		t.Error("a page may claim a gigabyte")
	}
}
