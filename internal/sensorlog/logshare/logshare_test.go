package logshare

import (
	"errors"
	"slices"
	"testing"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logstore"
)

var kickOff = time.Date(2020, 6, 14, 20, 0, 0, 0, time.UTC)

func TestOnlyTheScopeIsShared(t *testing.T) {
	store, err := logstore.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	minute := func(n int) time.Time { return kickOff.Add(time.Duration(n) * time.Minute) }
	for n := range 5 {
		err = errors.Join(err, store.AddSample(minute(n), 1, 2, 3), store.AddWiFi(minute(n), logstore.WiFi{RSSI: -50}))
	}
	err = errors.Join(err, store.AddFix(minute(1), 40, 0, 5), store.AddFix(minute(2), 41, 0, 5))
	scope := Scope{From: minute(1), To: minute(4), Venue: &media.Circle{Point: media.Point{Lat: 40}, Radius: 300}}
	pages, fault := (&Sharer{Store: store}).Pages(t.Context(), scope, Ask{Hour: HourOf(kickOff)})
	var got []int
	for _, p := range pages {
		got = append(got, p.Index)
	}
	// Three minutes of samples, and the position and Wi-Fi of the one at the venue.
	if want := []int{4, 5, 7, 8, 12}; err != nil || fault != nil || !slices.Equal(got, want) {
		t.Errorf("shared the pages %v, want %v: %v, %v", got, want, err, fault)
	}
}

func TestLiesAreRefused(t *testing.T) {
	rows := func(k logstore.Kind, rows ...logstore.Row) error {
		_, err := Page{Index: int(k), Data: logstore.AppendRows(nil, 0, rows)}.Rows()
		return err
	}
	pages := func(data ...byte) error { _, err := Ask{From: 1}.ParsePages(data); return err }
	offer := func(o ...HourSum) error { _, err := ParseOffer(Marshal(Offer(o))); return err }
	var days Offer
	for day := range Hour(MaxDays + 1) {
		days = append(days, HourSum{24 * day, 1})
	}
	for name, err := range map[string]error{
		"too many rows":      rows(logstore.Samples, make([]logstore.Row, MaxSamples+1)...),
		"out of order":       rows(logstore.Samples, logstore.Row{At: 2}, logstore.Row{At: 1}),
		"in another minute":  rows(logstore.Samples, logstore.Row{At: 60e6}),
		"off the globe":      rows(logstore.Fixes, logstore.Row{Values: [3]int64{91e7}}),
		"more than full":     rows(logstore.Batteries, logstore.Row{Values: [3]int64{101}}),
		"a page cut off":     pages(1, 9, 0),
		"a page passed":      pages(0, 1, 0),
		"a page of no hour":  pages(240, 1, 0),
		"a page twice":       pages(1, 1, 0, 1, 1, 0),
		"an hour twice":      offer(HourSum{1, 1}, HourSum{1, 2}),
		"more days than may": offer(days...),
	} {
		if err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestAFastLogIsThinned(t *testing.T) {
	var p Page
	p.fill(make([]logstore.Row, 2*MaxSamples), 0)
	if rows, err := p.Rows(); len(rows) != MaxSamples {
		t.Errorf("got %d rows: %v", len(rows), err)
	}
}
