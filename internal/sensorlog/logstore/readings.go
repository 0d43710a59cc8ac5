package logstore

import (
	"encoding/binary"
	"math"
	"net"
	"time"

	"hyraxtube/internal/sensorlog"
)

// Stored steps in one unit. Each is finer than a phone's sensor.
const (
	perAcceleration = 1e4 // in 1 m/s²
	perDegree       = 1e7
	perMetre        = 1e2
)

// maxAccuracy, in metres, is for a receiver with no idea, which can claim a
// distance that would not fit.
const maxAccuracy = 1e8

// Battery is a reading of the phone's battery.
type Battery struct {
	Percent  int
	Charging bool // on outside power, even if full
}

// WiFi is a reading of the phone's link. The zero WiFi means not connected.
type WiFi struct {
	BSSID     string // the access point, as aa:bb:cc:dd:ee:ff; "" if Android hides it
	RSSI      int    // dBm
	LinkSpeed int    // Mbit/s
}

const maxSteps = sensorlog.MaxAcceleration * perAcceleration

// ranges holds the least and the greatest of each value of each kind.
var ranges = [Kinds][3][2]int64{
	Samples:   {{-maxSteps, maxSteps}, {-maxSteps, maxSteps}, {-maxSteps, maxSteps}},
	Fixes:     {{-90 * perDegree, 90 * perDegree}, {-180 * perDegree, 180 * perDegree}, {0, maxAccuracy * perMetre}},
	Batteries: {{0, 100}, {0, 1}, {0, 0}},
	WiFis:     {{0, 1<<48 - 1}, {-200, 0}, {-1, 100_000}}, // Android's unknown speed is -1
}

// Possible reports whether a phone on Earth could have made the reading.
func (r Row) Possible(k Kind) bool {
	for i, v := range r.Values {
		if v < ranges[k][i][0] || v > ranges[k][i][1] {
			return false
		}
	}
	return true
}

func steps(v, perUnit float64) int64 { return int64(math.Round(v * perUnit)) }

func sampleRow(at int64, x, y, z float32) Row {
	return Row{at, [3]int64{steps(float64(x), perAcceleration), steps(float64(y), perAcceleration), steps(float64(z), perAcceleration)}}
}

// Sample reads a row of Samples, with T counted from origin.
func (r Row) Sample(origin int64) sensorlog.Sample {
	x, y, z := r.Acceleration()
	return sensorlog.Sample{T: time.Duration(r.At - origin), X: float32(x), Y: float32(y), Z: float32(z)}
}

// Acceleration reads a row of Samples in m/s², to the last stored digit.
func (r Row) Acceleration() (x, y, z float64) {
	axis := func(i int) float64 { return float64(r.Values[i]) / perAcceleration }
	return axis(0), axis(1), axis(2)
}

func fixRow(at int64, lat, lon, accuracy float64) Row {
	return Row{at, [3]int64{steps(lat, perDegree), steps(lon, perDegree), steps(min(accuracy, maxAccuracy), perMetre)}}
}

// Fix reads a row of Fixes, with T counted from origin.
func (r Row) Fix(origin int64) sensorlog.Fix {
	return sensorlog.Fix{
		T:        time.Duration(r.At - origin),
		Lat:      float64(r.Values[0]) / perDegree,
		Lon:      float64(r.Values[1]) / perDegree,
		Accuracy: float64(r.Values[2]) / perMetre,
	}
}

func (b Battery) row(at int64) Row {
	r := Row{at, [3]int64{int64(b.Percent)}}
	if b.Charging {
		r.Values[1] = 1
	}
	return r
}

// Battery reads a row of Batteries.
func (r Row) Battery() Battery { return Battery{Percent: int(r.Values[0]), Charging: r.Values[1] != 0} }

func (w WiFi) row(at int64) Row {
	var address [8]byte
	mac, _ := net.ParseMAC(w.BSSID) // anything else is stored as unknown
	copy(address[:6], mac)
	return Row{at, [3]int64{int64(binary.LittleEndian.Uint64(address[:])), int64(w.RSSI), int64(w.LinkSpeed)}}
}

// WiFi reads a row of WiFis.
func (r Row) WiFi() WiFi {
	w := WiFi{RSSI: int(r.Values[1]), LinkSpeed: int(r.Values[2])}
	if r.Values[0] != 0 {
		w.BSSID = net.HardwareAddr(binary.LittleEndian.AppendUint64(nil, uint64(r.Values[0]))[:6]).String()
	}
	return w
}
