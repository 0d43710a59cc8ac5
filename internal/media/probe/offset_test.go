package probe

import (
	"testing"
	"time"

	"hyraxtube/internal/media"
)

func TestStaleFixYieldsToTheEventZone(t *testing.T) {
	for _, stale := range []time.Duration{57 * time.Minute, 90 * time.Minute, 225 * time.Minute, 6 * time.Hour} {
		c := clocks{fix: kickOff.Add(-stale), place: stadium}
		c.addTag(original, parseStamp("2026:06:01 20:00:00"))
		if got, source := c.start(parseOffset("+02:00")); !got.Equal(kickOff) || source != media.TimeLocal {
			t.Errorf("a fix %v stale gave %v by %s", stale, got, source)
		}
	}
}

func TestOffsetsAreKeptWhereTheyAre(t *testing.T) {
	for name, p := range map[string][2]float64{
		"Europe/Madrid": {42.9, -9.3}, "Asia/Shanghai": {39.5, 76}, "Asia/Harbin": {48.4, 134.3}, "Europe/Oslo": {70.4, 31.1},
		"Europe/Moscow": {67.5, 64}, "Europe/London": {52.5, 1.8}, "Atlantic/Azores": {39.5, -31.2}, "America/Nome": {64.5, -165.4},
		"America/Adak": {52.7, 174.1}, "America/Nuuk": {77.5, -69.2}, "America/St_Johns": {47.6, -52.7}, "Pacific/Easter": {-27.1, -109.4},
		"Asia/Tehran": {35.7, 51.4}, "Asia/Kabul": {34.5, 69.2}, "Asia/Kolkata": {27.5, 95}, "Asia/Kathmandu": {27.7, 85.3},
		"Asia/Yangon": {16.8, 96.2}, "Australia/Eucla": {-31.7, 128.9}, "Australia/Broken_Hill": {-32, 141.5},
		"Australia/Lord_Howe": {-31.6, 159.1}, "Pacific/Auckland": {-46.4, 168.4}, "Pacific/Chatham": {-44, -176.6},
		"Pacific/Tongatapu": {-21.1, -175.2}, "Pacific/Apia": {-13.8, -171.8}, "Pacific/Pago_Pago": {-14.3, -170.7},
		"Pacific/Kiritimati": {1.9, -157.4}, "Pacific/Honolulu": {21.3, -157.9}, "Pacific/Marquesas": {-8.9, -140.1},
		"Asia/Anadyr": {64.4, -173.2},
	} {
		zone, err := media.LoadZone(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, day := range []time.Time{kickOff, kickOff.AddDate(0, -5, 0)} {
			_, seconds := day.In(zone).Zone()
			if offset := time.Duration(seconds) * time.Second; !keptAt(offset, *point(p[0], p[1])) {
				t.Errorf("%v is not kept in %s", offset, name)
			}
		}
	}
	if keptAt(14*time.Hour, *point(21.3, -157.9)) || keptAt(210*time.Minute, *point(55.8, 37.6)) {
		t.Error("a fix a day stale in Honolulu, or half an hour in Moscow, settles a zone")
	}
}
