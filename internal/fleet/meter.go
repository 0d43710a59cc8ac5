package fleet

import (
	"sync"
	"time"
)

const (
	// meterMemory is the weight that the past keeps at each chunk, so that a
	// rate is that of the last twenty or so.
	meterMemory = 0.95
	// meterLeast is the fewest bytes that say more of a link than its latency does.
	meterLeast = 200 << 10
)

// Meter measures a link's rate over the time in which something is being read
// from it. Reads that overlap add up. The zero Meter is ready to use.
type Meter struct {
	mu             sync.Mutex // guards what follows
	reading        int
	since          time.Time // up to when seconds is counted
	bytes, seconds float64
}

// Begin notes that a read is under way, until end is called.
func (m *Meter) Begin() (end func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.reading++; m.reading == 1 {
		m.since = time.Now()
	}
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.reading--
	}
}

// Add counts a chunk that has arrived.
func (m *Meter) Add(size int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.bytes = meterMemory*m.bytes + float64(size)
	m.seconds = meterMemory*m.seconds + now.Sub(m.since).Seconds()
	m.since = now
}

// Rate returns bytes a second, or 0 if too little has come to tell.
func (m *Meter) Rate() float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bytes < meterLeast || m.seconds == 0 {
		return 0
	}
	return m.bytes / m.seconds
}
