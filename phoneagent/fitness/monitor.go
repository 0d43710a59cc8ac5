// Package fitness holds a phone's battery, network and use of data against its
// owner's terms, and keeps the status that its hub should know.
package fitness

import (
	"sync"
	"time"

	"hyraxtube/internal/phonelink"
	"hyraxtube/internal/sensorlog/logstore"
	"hyraxtube/internal/watch"
	"hyraxtube/phoneagent/owner"
)

// Monitor is safe for concurrent use.
type Monitor struct {
	state string
	told  watch.Value[phonelink.Status]

	mu      sync.Mutex // guards what follows
	terms   owner.Terms
	usage   usage
	battery logstore.Battery
	network network
	room    int64
	leaving bool
	toldAt  time.Time
}

// Open returns a monitor of the terms in a state directory. It knows nothing of
// the battery or the network until it is given readings.
func Open(state string) (m *Monitor, err error) {
	m = &Monitor{state: state, usage: usage{state: state}, network: network{phone: android}}
	m.update(func() {
		if m.terms, err = owner.Read(state); err == nil {
			err = m.usage.settle()
		}
	})
	return m, err
}

// Close stores the count of data.
func (m *Monitor) Close() (err error) {
	m.update(func() { err = m.usage.settle() })
	return err
}

// Get returns the status, and a channel that is closed when it next changes.
// Its terms are always current, and its readings as current as is worth the airtime.
func (m *Monitor) Get() (phonelink.Status, <-chan struct{}) { return m.told.Get() }

// Withheld returns the error with which to refuse a transfer now, or nil.
func (m *Monitor) Withheld() error {
	status, _ := m.Get()
	return status.Withholding.Err()
}

// Refresh takes in what other processes have done to the terms and the count of
// data. Whatever cannot be read stays as it was.
func (m *Monitor) Refresh() {
	m.update(func() {
		if terms, err := owner.Read(m.state); err == nil {
			m.terms = terms
		}
		m.usage.refresh()
	})
}

// Count adds to the data that the phone has moved.
func (m *Monitor) Count(bytes int) {
	m.update(func() { m.usage.add(int64(bytes), m.terms.DataCap > 0) })
}

// Moved returns what this monitor has counted.
func (m *Monitor) Moved() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.usage.moved
}

// SetBattery takes a reading.
func (m *Monitor) SetBattery(b logstore.Battery) {
	m.update(func() { m.battery = steadied(m.battery, b) })
}

// SetRoom sets the status's Room. Every change is sent to the hub.
func (m *Monitor) SetRoom(bytes int64) { m.update(func() { m.room = bytes }) }

// Leave makes the status Leaving, whatever the battery says.
func (m *Monitor) Leave() { m.update(func() { m.leaving = true }) }

func (m *Monitor) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	status := m.status()
	if told, _ := m.Get(); matters(told, status, time.Since(m.toldAt)) {
		m.toldAt = time.Now()
		m.told.Set(status)
	}
}

func (m *Monitor) status() phonelink.Status {
	t, b, w := m.terms, m.battery, m.network.wifi
	s := phonelink.Status{
		Battery: b.Percent, Charging: b.Charging, AccessPoint: w.BSSID, Signal: w.RSSI, LinkSpeed: w.LinkSpeed,
		Floor: t.BatteryFloor, Cap: t.DataCap, ChargingOnly: t.OnlyCharging, WiFiOnly: t.OnlyWiFi, Room: m.room,
		Withholding: t.Withholding(owner.Conditions{Battery: b.Percent, Charging: b.Charging, Mobile: m.network.mobile(), Used: m.usage.total()}),
	}
	s.Leaving = m.leaving || s.Low()
	return s
}
