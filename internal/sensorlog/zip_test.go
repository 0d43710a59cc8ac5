package sensorlog_test

import (
	"archive/zip"
	"io"
	"strings"
	"testing"
)

// zipOf returns a zip of names and contents, given in turn.
func zipOf(t testing.TB, files ...string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for i := 0; i < len(files); i += 2 {
		w, err := archive.Create(files[i])
		if err == nil {
			_, err = io.WriteString(w, files[i+1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func sensorLoggerTable(zyx string) string {
	return "time,seconds_elapsed,z,y,x\n1746650740000000000,0," + zyx + "\n"
}

var pausedExperiment = []string{
	"Gyroscope.csv", `"Time (s)","X (rad/s)","Y (rad/s)","Z (rad/s)"` + "\n1,7,7,7\n",
	"Location.csv", `"Time (s)";"Latitude (°)";"Longitude (°)";"Horizontal Accuracy (m)"` + "\n1;NaN;NaN;NaN\n2,5E0;4,05E1;-3,7E0;5\n",
	"Raw Data.csv", `"Time (s)";"Acceleration x (m/s^2)";"Acceleration y (m/s^2)";"Acceleration z (m/s^2)"` + "\n1;1;2;3\n3;4;5;6\n",
	"meta/time.csv", `"event";"experiment time";"system time";"system time text"
"START";0,0E0;1746650740,5;""
"PAUSE";2,0E0;1746650742,5;""
"START";2,0E0;1,7466508005E9;""
`,
}

func TestZips(t *testing.T) {
	expect(t, "phyphox with a pause", zipOf(t, pausedExperiment...),
		"phyphox-zip 2025-05-07T20:45:41.5Z | 0s 1 2 3 | 1m0s 4 5 6 | @59.5s 40.5 -3.7 5")
	expect(t, "phyphox without its times", zipOf(t, pausedExperiment[4:6]...),
		"phyphox-zip undated | 0s 1 2 3 | 2s 4 5 6")
	expect(t, "Sensor Logger", zipOf(t,
		"Gravity.csv", sensorLoggerTable("7,7,7"),
		"TotalAcceleration.csv", sensorLoggerTable("8,8,8"),
		"Headphone.csv", "time,seconds_elapsed,accelerationX,accelerationY,accelerationZ\n1746650740000000000,0,9,9,9\n",
		"Annotation.csv", "",
		"Accelerometer.csv", sensorLoggerTable("3,2,1"),
		"Location.csv", "time,seconds_elapsed,longitude,latitude\n1746650741000000000,1,-3.7,40.5\n",
	), "sensorlogger-zip 2025-05-07T20:45:40Z | 0s 1 2 3 | @1s 40.5 -3.7 0")
	expect(t, "zipped again on a Mac, with an empty table", zipOf(t,
		"__MACOSX/match/._TotalAcceleration.csv", "\x00\x05",
		"match/Accelerometer.csv", "",
		"match/TotalAcceleration.csv", sensorLoggerTable("3,2,1"),
	), "sensorlogger-zip 2025-05-07T20:45:40Z | 0s 1 2 3")
}
