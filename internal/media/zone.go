package media

import (
	"sync"
	"time"
	_ "time/tzdata" // Android, Windows and slim containers have no zone files
)

var zones sync.Map // IANA name to *time.Location; LoadLocation parses a file on every call

// LoadZone returns the time zone with an IANA name.
func LoadZone(name string) (*time.Location, error) {
	if loc, ok := zones.Load(name); ok {
		return loc.(*time.Location), nil
	}
	loc, err := time.LoadLocation(name)
	// LoadLocation accepts "" and "Local", which mean another zone on each machine.
	if err != nil || name == "" || name == "Local" {
		return nil, Errorf(ErrInvalid, "zone: %q is not an IANA time zone such as Europe/Madrid", name)
	}
	zones.Store(name, loc)
	return loc, nil
}
