package sensorarchive

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog/logstore"
)

// record is a row of a file. Its columns are stored data, and other programs
// read them. The folders' names give the event and the day.
type record struct {
	Guest       string   `parquet:"guest,dict"`
	Time        int64    `parquet:"time,timestamp(microsecond)"`
	Sensor      string   `parquet:"sensor,dict"`
	X           *int32   `parquet:"x,decimal(4:9)"` // the steps that the phone stores
	Y           *int32   `parquet:"y,decimal(4:9)"`
	Z           *int32   `parquet:"z,decimal(4:9)"`
	Lat         *float64 `parquet:"lat"`
	Lon         *float64 `parquet:"lon"`
	Accuracy    float64  `parquet:"accuracy,optional"`
	Battery     *int32   `parquet:"battery"`
	Charging    *bool    `parquet:"charging"`
	AccessPoint string   `parquet:"access_point,optional,dict"`
	Signal      int32    `parquet:"signal,optional"`
	LinkSpeed   int32    `parquet:"link_speed,optional"`
}

// sensors names each logstore.Kind.
var sensors = []string{"accelerometer", "location", "battery", "wifi"}

func newRecord(guest media.GuestID, k logstore.Kind, row logstore.Row) record {
	r := record{Guest: string(guest), Time: row.At / 1000, Sensor: sensors[k]}
	switch k {
	case logstore.Samples:
		axes := [3]int32{int32(row.Values[0]), int32(row.Values[1]), int32(row.Values[2])}
		r.X, r.Y, r.Z = &axes[0], &axes[1], &axes[2]
	case logstore.Fixes:
		fix := row.Fix(0)
		r.Lat, r.Lon, r.Accuracy = &fix.Lat, &fix.Lon, fix.Accuracy
	case logstore.Batteries:
		b := row.Battery()
		r.Battery, r.Charging = new(int32(b.Percent)), &b.Charging
	case logstore.WiFis:
		w := row.WiFi()
		r.AccessPoint, r.Signal, r.LinkSpeed = w.BSSID, int32(w.RSSI), int32(max(w.LinkSpeed, 0))
	}
	return r
}

// place returns the index in its day of the page that the record came in.
func (r record) place() int {
	minute := r.Time / time.Minute.Microseconds() % (24 * 60)
	return int(minute)*len(sensors) + slices.Index(sensors, r.Sensor)
}
