package operations

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"
)

// Describe makes a Report an unchecked prometheus.Collector: what it holds
// depends on which parts the hub has.
func (Report) Describe(chan<- *prometheus.Desc) {}

// Collect gives the report's figures. No label holds text that a guest wrote.
func (r Report) Collect(out chan<- prometheus.Metric) {
	family := func(name, help string, labels ...string) func(float64, ...string) {
		desc, kind := prometheus.NewDesc("hyrax_"+name, help, labels, nil), prometheus.GaugeValue
		if strings.HasSuffix(name, "_total") {
			kind = prometheus.CounterValue
		}
		return func(value float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(desc, kind, value, labels...)
		}
	}
	r.collectPhones(family)
	r.collectTraffic(family)
	r.Jobs.collect(family)
	for _, panel := range r.Panels {
		for _, f := range panel.Figures {
			family(panel.Name+"_"+f.Name, panel.Title+": "+f.Title)(float64(f.Value))
		}
	}
}

// families declares a family of metrics, and returns the function that gives one of them.
type families func(name, help string, labels ...string) func(value float64, labels ...string)

func (r Report) collectPhones(family families) {
	family("phones_connected", "Phones that are here.")(float64(len(r.Phones)))
	phones := family("rack_phones", "Phones at an access point.", "rack", "state")
	transfers := family("rack_transfers", "Transfers at an access point.", "rack", "state")
	for _, rack := range r.Racks {
		for _, state := range States {
			phones(float64(rack.ByState[state]), rack.Name, string(state))
		}
		transfers(float64(rack.InFlight), rack.Name, "in_flight")
		transfers(float64(rack.Waiting), rack.Name, "waiting")
	}
	for _, f := range []struct {
		name, help string
		of         func(Phone) float64
	}{
		{"phone_signal_dbm", "A phone's Wi-Fi signal.", func(p Phone) float64 { return float64(p.Signal) }},
		{"phone_battery_ratio", "A phone's charge.", func(p Phone) float64 { return float64(p.Battery) / 100 }},
		{"phone_uplink_bytes_per_second", "How fast originals last came from a phone.", func(p Phone) float64 { return float64(p.Rate) }},
		{"phone_room_bytes", "What a phone would still lend.", func(p Phone) float64 { return float64(p.Room) }},
	} {
		give := family(f.name, f.help, "phone", "rack")
		for _, p := range r.Phones {
			if value := f.of(p); value != 0 { // which is unknown
				give(value, string(p.ID), p.Rack)
			}
		}
	}
}

func (r Report) collectTraffic(family families) {
	transfers := family("transfers", "Transfers on the air or waiting for it.", "class", "state")
	bytes := family("transfer_bytes_total", "What has crossed the air.", "class")
	for _, t := range r.Traffic {
		transfers(float64(t.InFlight), t.Class, "in_flight")
		transfers(float64(t.Waiting), t.Class, "waiting")
		bytes(float64(t.Bytes), t.Class)
	}
}

func (j Jobs) collect(family families) {
	maps := family("maps_total", "Maps that have ended.", "job", "site", "ending")
	seconds := family("map_seconds_total", "The time that they took.", "job", "site", "ending")
	bytes := family("map_result_bytes_total", "The size of their results.", "job", "site", "ending")
	for kind, tally := range j.tallies {
		labels := []string{kind.Job, "phone", string(kind.Ending)}
		if kind.OnHub {
			labels[1] = "hub"
		}
		maps(float64(tally.Attempts), labels...)
		seconds(tally.Time.Seconds(), labels...)
		bytes(float64(tally.Bytes), labels...)
	}
	owed := map[bool]int{}
	for _, site := range j.Backlog {
		owed[site.Here] += site.Tasks
	}
	tasks := family("tasks", "Tasks that wait, by whether their site is here.", "site")
	tasks(float64(owed[true]), "here")
	tasks(float64(owed[false]), "away")
	family("runs_total", "Runs that have ended.")(float64(j.RunsEnded))
	if len(j.Runs) > 0 {
		family("run_lacking_sites", "Sites that the latest run did without.")(float64(j.Runs[0].Lacking))
	}
}
