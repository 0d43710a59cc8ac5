package probe

import (
	"slices"
	"time"

	"hyraxtube/internal/media"
)

// How many hours clocks run behind and ahead of the sun, outside the regions.
// The extremes are the Russian Arctic, and western Spain in summer.
const maxBehind, maxAhead = 1.5, 2.75

// region is a box on the map, and offsets from UTC, in hours, that are kept in it.
type region struct {
	south, north, west, east float64
	offsets                  []float64
}

// regions have the offsets that longitude does not explain.
var regions = []region{
	// Not whole hours.
	{-11, -7, -141, -138, []float64{-9.5}},          // the Marquesas
	{0, 13, -74, -59, []float64{-4.5}},              // Venezuela until 2016
	{46, 54, -60, -52, []float64{-3.5, -2.5}},       // Newfoundland
	{24, 40, 44, 64, []float64{3.5, 4.5}},           // Iran
	{29, 39, 60, 75, []float64{4.5}},                // Afghanistan
	{5, 37, 68, 98, []float64{5.5}},                 // India and Sri Lanka
	{26, 31, 80, 89, []float64{5.75}},               // Nepal
	{-13, 29, 92, 102, []float64{6.5}},              // Myanmar and the Cocos Islands
	{-33, -30, 125, 130, []float64{8.75}},           // Eucla
	{-39, -10, 128, 143, []float64{9.5, 10.5}},      // central Australia
	{-32, -31, 158, 160, []float64{10.5}},           // Lord Howe Island
	{-45, -43, -177, -175, []float64{12.75, 13.75}}, // the Chatham Islands

	// Far ahead of the sun.
	{30, 42, 73, 80, []float64{8}},          // western China
	{51, 72, -180, -150, []float64{-9, -8}}, // western Alaska
	{59, 80, -74, -40, []float64{-2, -1}},   // western Greenland

	// Where the date line leaves the meridian.
	{51, 54, 172, 180, []float64{-10, -9}},      // the Aleutians
	{64, 72, -180, -169, []float64{12}},         // Chukotka
	{-32, 0, -180, -171, []float64{12, 13, 14}}, // Fiji to Samoa
	{-12, 6, -163, -150, []float64{14}},         // the Line Islands
}

func (r region) keeps(offset time.Duration) bool { return slices.Contains(r.offsets, offset.Hours()) }

func (r region) contains(p media.Point) bool {
	return p.Lat >= r.south && p.Lat <= r.north && p.Lon >= r.west && p.Lon <= r.east
}

// inUse reports whether clocks anywhere keep an offset from UTC.
func inUse(offset time.Duration) bool {
	return offset%time.Hour == 0 && offset >= -11*time.Hour && offset <= 14*time.Hour ||
		slices.ContainsFunc(regions, func(r region) bool { return r.keeps(offset) })
}

// keptAt reports whether clocks at a place might keep an offset from UTC.
func keptAt(offset time.Duration, place media.Point) bool {
	if offset == 0 {
		// Some phones copy their wall clock into the GPS tags, so UTC is held to where it is kept.
		return place.Lon >= -32 && place.Lon <= 8
	}
	ahead := offset.Hours() - place.Lon/15
	return offset%time.Hour == 0 && ahead >= -maxBehind && ahead <= maxAhead ||
		slices.ContainsFunc(regions, func(r region) bool { return r.contains(place) && r.keeps(offset) })
}
