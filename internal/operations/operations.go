// Package operations gathers how the whole hub is running into one report, from
// which the operator's page and the metrics are both made. It names no item.
package operations

import (
	"context"
	"time"

	"hyraxtube/internal/airtime"
	"hyraxtube/internal/catalog"
	"hyraxtube/internal/fleet"
	"hyraxtube/internal/media"
	"hyraxtube/summarizer"
)

// Monitor is made by filling in all of its fields.
type Monitor struct {
	Catalog *catalog.Catalog
	Fleet   *fleet.Fleet
	Air     *airtime.Scheduler
	Board   *summarizer.Board
	// Panels gives the figures of the hub's other parts.
	Panels func() []Panel
}

// Report is the state of the hub at one instant.
type Report struct {
	At        time.Time  `json:"at"`
	Racks     []Rack     `json:"racks" doc:"The access points at which phones are, by name"`
	Phones    []Phone    `json:"phones" doc:"Those that are here, the least fit first"`
	Traffic   []Traffic  `json:"traffic" doc:"One for each class of transfer, the most urgent first"`
	Transfers []Transfer `json:"transfers" doc:"Those in flight, then those that wait"`
	Jobs      Jobs       `json:"jobs"`
	Panels    []Panel    `json:"panels"`
}

// Report takes time in step with the phones and the waiting tasks.
func (m *Monitor) Report(ctx context.Context) (r Report, err error) {
	r.At = time.Now()
	here := m.Fleet.Phones()
	air := m.Air.Snapshot()
	r.Phones = phonesOf(here)
	r.Racks = racksOf(r.Phones, air.Transfers)
	names := map[media.PhoneID]string{}
	for _, p := range r.Phones {
		names[p.ID] = p.Guest
	}
	r.Traffic, r.Transfers = trafficOf(air, names, r.At)
	r.Panels = m.Panels()
	r.Jobs, err = m.jobs(ctx, names)
	return r, err
}

// Panel is the figures of one part of the hub.
type Panel struct {
	Name    string   `json:"name" doc:"Its metrics begin with hyrax_ and this"`
	Title   string   `json:"title"`
	Figures []Figure `json:"figures"`
	Trouble string   `json:"trouble,omitempty" doc:"What has gone wrong with it"`
}

// Figure is a number, named as Prometheus would have it: the name ends in
// _total if it counts from the hub's start, and holds _bytes if it is a size.
type Figure struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Value int64  `json:"value"`
}
