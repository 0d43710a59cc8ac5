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

func steps(v, perUnit float64) int64 { return int64(math.Round(v * perUnit)) }

func sampleRow(at int64, x, y, z float32) row {
	return row{at, [3]int64{steps(float64(x), perAcceleration), steps(float64(y), perAcceleration), steps(float64(z), perAcceleration)}}
}

func (r row) sample(origin int64) sensorlog.Sample {
	axis := func(i int) float32 { return float32(float64(r.values[i]) / perAcceleration) }
	return sensorlog.Sample{T: time.Duration(r.at - origin), X: axis(0), Y: axis(1), Z: axis(2)}
}

func fixRow(at int64, lat, lon, accuracy float64) row {
	// A receiver with no idea can claim a distance that would not fit.
	return row{at, [3]int64{steps(lat, perDegree), steps(lon, perDegree), steps(min(accuracy, 1e8), perMetre)}}
}

func (r row) fix(origin int64) sensorlog.Fix {
	return sensorlog.Fix{
		T:        time.Duration(r.at - origin),
		Lat:      float64(r.values[0]) / perDegree,
		Lon:      float64(r.values[1]) / perDegree,
		Accuracy: float64(r.values[2]) / perMetre,
	}
}

func (b Battery) row(at int64) row {
	r := row{at, [3]int64{int64(b.Percent)}}
	if b.Charging {
		r.values[1] = 1
	}
	return r
}

func (r row) battery() Battery { return Battery{Percent: int(r.values[0]), Charging: r.values[1] != 0} }

func (w WiFi) row(at int64) row {
	var address [8]byte
	mac, _ := net.ParseMAC(w.BSSID) // anything else is stored as unknown
	copy(address[:6], mac)
	return row{at, [3]int64{int64(binary.LittleEndian.Uint64(address[:])), int64(w.RSSI), int64(w.LinkSpeed)}}
}

func (r row) wifi() WiFi {
	w := WiFi{RSSI: int(r.values[1]), LinkSpeed: int(r.values[2])}
	if r.values[0] != 0 {
		w.BSSID = net.HardwareAddr(binary.LittleEndian.AppendUint64(nil, uint64(r.values[0]))[:6]).String()
	}
	return w
}
