package sensorarchive

import (
	"encoding/binary"
	"time"

	"hyraxtube/internal/catalog"
	"hyraxtube/internal/sensorlog/logshare"
)

const pagesPerDay = 24 * logshare.PagesPerHour

// contents holds the checksum of each page of a day.
type contents [pagesPerDay]logshare.Sum

// placeOf returns a page's index in its day.
func placeOf(p logshare.Page) int { return int(p.Hour%24)*logshare.PagesPerHour + p.Index }

// marshal gives each page that is there two bytes of place and four of checksum.
// The form is stored data.
func (c *contents) marshal() (data []byte) {
	for place, sum := range c {
		if sum != 0 {
			data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint16(data, uint16(place)), uint32(sum))
		}
	}
	return data
}

func contentsOf(files ...catalog.LogFile) *contents {
	var c contents
	for _, f := range files {
		for data := f.Pages; len(data) > 0; data = data[6:] {
			c[binary.LittleEndian.Uint16(data)] = logshare.Sum(binary.LittleEndian.Uint32(data[2:]))
		}
	}
	return &c
}

// walk goes once through a day's pages, and only forwards, so that no phone can
// keep it going.
type walk struct {
	day     catalog.LogDay
	offered map[logshare.Hour]logshare.Sum
	have    *contents
	place   int
	room    int64 // the bytes that the day may yet grow by
}

// ask returns the question for the present place.
func (w *walk) ask(offset time.Duration) logshare.Ask {
	hour, from := w.place/logshare.PagesPerHour, w.place%logshare.PagesPerHour
	return logshare.Ask{
		Offset: offset, Hour: logshare.Hour(w.day.Day*24 + int64(hour)), From: uint8(from),
		Have: logshare.Sums(w.have[w.place-from:]),
	}
}

// done passes over the hours that are as offered, and reports whether none is left.
func (w *walk) done() bool {
	for ; w.place < pagesPerDay; w.nextHour() {
		if ask := w.ask(0); ask.Have.Sum() != w.offered[ask.Hour] {
			return false
		}
	}
	return true
}

func (w *walk) nextHour() { w.place += logshare.PagesPerHour - w.place%logshare.PagesPerHour }

// take moves past the answer to ask.
func (w *walk) take(pages []logshare.Page) {
	if len(pages) == 0 {
		w.nextHour()
	}
	for _, p := range pages {
		w.have[placeOf(p)], w.place, w.room = p.Sum(), placeOf(p)+1, w.room-int64(len(p.Data))
	}
}

// dropHour returns an empty page for each that the present hour has, and moves on.
func (w *walk) dropHour() (pages []logshare.Page) {
	ask := w.ask(0)
	for i, sum := range ask.Have {
		if sum != 0 {
			pages = append(pages, logshare.Page{Hour: ask.Hour, Index: i})
		}
	}
	w.nextHour()
	return pages
}
