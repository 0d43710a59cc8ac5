package sensorlog

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
)

// The apps whose logs are read, as Log.Format names them.
const (
	plain          = "plain"
	sensorLogger   = "sensorlogger"
	phyphox        = "phyphox"
	physicsToolbox = "physicstoolbox"
)

const (
	separators = ",;\t| "
	absent     = -1 // the index of a column that is not there
)

// axisNames are what comes before x, y and z in a heading, best first.
var axisNames = []struct {
	prefix, app string
	unit        float64
}{
	{"", plain, 1},
	{"gf", physicsToolbox, gravity}, // before ax, which needs a gyroscope
	{"a", physicsToolbox, 1},
	{"acceleration", phyphox, 1},
	{"linearacceleration", phyphox, 1},
	{"accelerometer", plain, 1},
	{"accel", plain, 1},
	{"acc", plain, 1},
}

var timeUnits = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "seconds": time.Second,
	"ms": time.Millisecond, "milliseconds": time.Millisecond,
	"us": time.Microsecond, "µs": time.Microsecond, "μs": time.Microsecond,
	"ns": time.Nanosecond,
}

// header says where a table keeps what.
type header struct {
	line      int // counted from 1
	separator byte
	columns   []column
	app       string

	time, elapsed      int
	axes               [3]int
	unit               float64 // m/s² in one unit of the axes
	lat, lon, accuracy int
	signal             int
}

// column is a heading such as "Acceleration x (m/s^2)", in lower case, with
// only the letters and digits of its name.
type column struct{ name, unit string }

func parseColumn(cell []byte) column {
	name, unit := strings.ToLower(string(cell)), ""
	if i := strings.IndexAny(name, "(["); i >= 0 {
		name, unit = name[:i], strings.Trim(name[i:], "()[] ")
	} else if i := strings.LastIndexAny(name, "_ "); i >= 0 && timeUnits[name[i+1:]] != 0 {
		name, unit = name[:i], name[i+1:]
	}
	return column{unit: unit, name: strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)}
}

func parseColumns(line []byte, separator byte) []column {
	var columns []column
	for _, cell := range splitCells(nil, line, separator) {
		columns = append(columns, parseColumn(cell))
	}
	return columns
}

// findHeader looks for the first line that names a time and a reading.
func findHeader(head []byte) (header, bool) {
	lines := newLines(bytes.NewReader(head))
	for lines.next() && bytes.IndexByte(lines.text, 0) < 0 {
		// Source code and JSON can list the same words.
		if !bytes.Contains(bytes.ToLower(lines.text), []byte("time")) || bytes.ContainsAny(lines.text, "{}=") {
			continue
		}
		for _, separator := range []byte(separators) {
			if h, ok := parseHeader(lines.text, separator); ok {
				h.line = lines.number
				return h, true
			}
		}
	}
	return header{}, false
}

func parseHeader(line []byte, separator byte) (header, bool) {
	h := header{separator: separator, app: plain, axes: [3]int{absent, absent, absent}}
	h.columns = parseColumns(line, separator)
	h.time = h.find("time", "timestamp", "datetime")
	h.elapsed = h.find("secondselapsed")
	h.lat, h.lon = h.find("latitude", "lat"), h.find("longitude", "lon", "lng")
	h.accuracy = h.find("horizontalaccuracy", "accuracy")
	h.signal = h.find("rssi")
	h.findAxes()
	if h.time == absent {
		return h, false
	}
	switch {
	case h.elapsed != absent:
		h.app = sensorLogger
	case h.app == plain && h.columns[h.time].unit == "s" && h.hasUnits():
		h.app = phyphox
	}
	return h, h.hasAxes() || h.hasPlace() || h.useless() != nil
}

func (h *header) findAxes() {
	for _, n := range axisNames {
		axes := h.findXYZ(n.prefix)
		// Sensor Logger's longer names belong to a watch or to headphones.
		if slices.Contains(axes[:], absent) || n.prefix != "" && h.elapsed != absent {
			continue
		}
		switch unit := h.columns[axes[0]].unit; {
		case unit == "g":
			h.unit = gravity
		case unit == "":
			h.unit = n.unit
		case strings.HasPrefix(unit, "m/s") && unit != "m/s":
			h.unit = 1
		default:
			continue
		}
		h.axes, h.app = axes, n.app
		return
	}
}

func (h *header) find(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(h.columns, func(c column) bool { return c.name == name }); i >= 0 {
			return i
		}
	}
	return absent
}

func (h *header) findXYZ(prefix string) [3]int {
	return [3]int{h.find(prefix + "x"), h.find(prefix + "y"), h.find(prefix + "z")}
}

func (h *header) hasAxes() bool  { return h.axes[0] != absent }
func (h *header) hasPlace() bool { return h.lat != absent && h.lon != absent }

func (h *header) hasUnits() bool {
	return h.hasAxes() && h.columns[h.axes[0]].unit != "" || h.hasPlace() && h.columns[h.lat].unit != ""
}

// useless says why a table without axes or a position cannot be read, or
// returns nil if it does not look like a sensor log either.
func (h *header) useless() error {
	for _, prefix := range []string{"", "gravity", "gyroscope", "w", "magneticfield", "b"} {
		if axes := h.findXYZ(prefix); !slices.Contains(axes[:], absent) {
			return fmt.Errorf("%w: its columns are those of another sensor", ErrOtherSensor)
		}
	}
	for _, n := range axisNames {
		axes := h.findXYZ(n.prefix)
		if i := slices.Index(axes[:], absent); i >= 0 && !slices.Contains(axes[i+1:], absent) {
			return fmt.Errorf("the header has no column for the %c axis", "xyz"[i])
		}
	}
	if h.elapsed != absent {
		return fmt.Errorf("%w: it has no x, y and z, and no position", ErrOtherSensor)
	}
	return nil
}
