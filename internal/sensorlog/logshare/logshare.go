// Package logshare cuts a phone's sensor log into pages that a hub can mirror,
// and decides which readings may be in them.
//
// A page is one kind of reading for one minute of the hub's clock. The phone
// offers a checksum for each hour. For an hour that differs, the hub sends the
// checksums of the pages that it has, and gets the others. Neither side
// remembers what was sent, so either can crash at any point.
package logshare

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"time"

	"hyraxtube/internal/sensorlog/logstore"
)

// The limits, which a phone keeps to and a hub enforces.
const (
	MaxDays    = 14
	MaxHours   = MaxDays * 24
	MaxSamples = 500 * 60 // in a page
	MaxOthers  = 10 * 60  // rows in a page of another kind
	// MaxMessage has room for a short message, and then the largest page.
	MaxMessage = 640 << 10
)

// PagesPerHour counts an hour's pages, which are in order of minute and then kind.
const PagesPerHour = 60 * int(logstore.Kinds)

// Sum is a checksum. It is 0 for nothing at all.
type Sum uint32

func sum(data []byte) Sum {
	if len(data) == 0 {
		return 0
	}
	hash := sha256.Sum256(data)
	return max(Sum(binary.LittleEndian.Uint32(hash[:])), 1)
}

// Sums holds the checksum of each page of an hour.
type Sums [PagesPerHour]Sum

// Sum returns the checksum of the hour.
func (s Sums) Sum() Sum {
	if s == (Sums{}) {
		return 0
	}
	return sum(Marshal(s))
}

// Hour counts hours from 1970, by the hub's clock.
type Hour int32

// HourOf returns the hour that a time is in.
func HourOf(t time.Time) Hour { return Hour(t.Truncate(time.Hour).Unix() / 3600) }

// Start returns when the hour begins.
func (h Hour) Start() time.Time { return time.Unix(int64(h)*3600, 0).UTC() }

// Page is the readings of one kind in one minute.
type Page struct {
	Hour  Hour
	Index int
	Data  []byte // empty if there are none
}

// Kind returns what the page has readings of.
func (p Page) Kind() logstore.Kind { return logstore.Kind(p.Index % int(logstore.Kinds)) }

// Start returns when the page's minute begins, by the hub's clock.
func (p Page) Start() time.Time {
	return p.Hour.Start().Add(time.Duration(p.Index/int(logstore.Kinds)) * time.Minute)
}

// Sum returns the page's checksum.
func (p Page) Sum() Sum { return sum(p.Data) }

func (p Page) maxRows() int {
	if p.Kind() == logstore.Samples {
		return MaxSamples
	}
	return MaxOthers
}

// fill encodes sorted rows, timed by a clock on which the page begins at start.
// Microseconds are as fine as Hive and Spark read, and cost a byte a row less.
// Past the limit it keeps rows at an even step.
func (p *Page) fill(rows []logstore.Row, start int64) {
	step := (len(rows) + p.maxRows() - 1) / p.maxRows()
	kept := rows[:0]
	for i := 0; i < len(rows); i += step {
		kept = append(kept, logstore.Row{At: (rows[i].At - start) / 1000, Values: rows[i].Values})
	}
	p.Data = logstore.AppendRows(nil, 0, kept)
}

// Rows returns the page's readings, timed by the hub's clock, or an error if no
// honest phone would have sent them.
func (p Page) Rows() ([]logstore.Row, error) {
	rows, err := logstore.DecodeRows(nil, 0, p.Data)
	if err != nil {
		return nil, err
	}
	if len(rows) > p.maxRows() {
		return nil, fmt.Errorf("%d readings in a minute are over the limit of %d", len(rows), p.maxRows())
	}
	start, last := p.Start().UnixNano(), int64(0)
	for i, r := range rows {
		if r.At < last || r.At >= time.Minute.Microseconds() {
			return nil, fmt.Errorf("reading %d is out of order, or not in its minute", i)
		}
		if !r.Possible(p.Kind()) {
			return nil, fmt.Errorf("reading %d has the impossible values %v", i, r.Values)
		}
		last, rows[i].At = r.At, start+r.At*1000
	}
	return rows, nil
}
