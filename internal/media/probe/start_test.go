package probe

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"hyraxtube/internal/media"
)

func TestStart(t *testing.T) {
	at := func(seconds int) time.Time { return kickOff.Add(time.Duration(seconds) * time.Second) }
	tagged := func(texts ...string) (tags [ranks]stamp) {
		for i, text := range texts {
			tags[i] = parseStamp(text)
		}
		return tags
	}
	const hour, inEventZone, minute = 3600, 7 * 3600, time.Minute
	wall := tagged("2026:06:01 20:00:00")
	local, pixel := parseName("VID_20260601_200000.mp4"), parseName("PXL_20260601_180000000.mp4")
	undated := func(h float64) time.Time { return fixTime("", []float64{h}) }

	for name, c := range map[string]struct {
		clocks
		want   time.Time
		source media.TimeSource
	}{
		"nothing":                      {},
		"a tag beats an export's date": {clocks{tags: tagged("2026-06-01T20:00:00+0200"), header: at(9e6)}, at(0), media.TimeTag},
		"a named zone beats GPS":       {clocks{tags: tagged("2026-06-01T20:00:00+02:00"), fix: at(hour)}, at(0), media.TimeTag},
		"no zone":                      {clocks{tags: wall}, at(inEventZone), media.TimeLocal},
		"a second tag lends its zone":  {clocks{tags: tagged("2026:06:01 20:00:00", "2026-06-01T20:00+02:00")}, at(0), media.TimeTag},
		"an edit's tag does not":       {clocks{tags: tagged("2026:06:01 20:00:00", "2026-06-03T09:00+02:00")}, at(inEventZone), media.TimeLocal},
		"GPS pins only the zone":       {clocks{tags: wall, fix: at(-76)}, at(0), media.TimeTagGPS},
		"GPS pins Nepal":               {clocks{tags: tagged("2026:06:01 23:45:00"), fix: at(-33)}, at(0), media.TimeTagGPS},
		"GPS half an hour stale":       {clocks{tags: wall, fix: at(-1800)}, at(inEventZone), media.TimeLocal},
		"GPS 27 hours stale":           {clocks{tags: wall, fix: at(-27 * hour)}, at(inEventZone), media.TimeLocal},
		"GPS without a date":           {clocks{tags: tagged("2026:06:02 03:00:00"), fix: undated(18)}, at(0), media.TimeTagGPS},
		"that in Hawaii":               {clocks{tags: tagged("2026:06:01 08:00:00"), fix: undated(18)}, at(0), media.TimeTagGPS},
		"that in Auckland":             {clocks{tags: tagged("2026:06:02 07:00:00"), fix: undated(18)}, at(0), media.TimeTagGPS},
		"GPS repeats the wall clock":   {clocks{tags: wall, fix: at(2 * hour), place: point(42, 12)}, at(inEventZone), media.TimeLocal},
		"rightly so in Iceland":        {clocks{tags: wall, fix: at(2 * hour), place: point(64, -22)}, at(2 * hour), media.TimeTagGPS},
		"Samsung's trailer":            {clocks{tags: wall, utc: at(1)}, at(0), media.TimeTag},
		"a Pixel's name pins the zone": {clocks{tags: wall, name: pixel}, at(0), media.TimeTag},
		"a header pins the zone":       {clocks{tags: wall, header: at(2)}, at(0), media.TimeHeader},
		"a header repeats the tag":     {clocks{tags: wall, header: at(2 * hour)}, at(inEventZone), media.TimeLocal},

		"a header is the start":     {clocks{header: at(0), duration: minute}, at(0), media.TimeHeader},
		"Android's is the end":      {clocks{header: at(60), duration: minute, android: true}, at(0), media.TimeHeader},
		"a name shows an end":       {clocks{header: at(61), duration: minute, name: local}, at(1), media.TimeHeader},
		"a name shows a start":      {clocks{header: at(0), duration: minute, android: true, name: pixel}, at(0), media.TimeHeader},
		"an end an hour on":         {clocks{header: at(hour), duration: time.Hour, android: true, name: local}, at(0), media.TimeHeader},
		"a start an hour before":    {clocks{header: at(0), duration: time.Hour, name: local}, at(0), media.TimeHeader},
		"a two-second clip":         {clocks{header: at(2), duration: 2 * time.Second, android: true, name: local}, at(0), media.TimeHeader},
		"a paused recording":        {clocks{header: at(150), duration: minute, android: true, name: local}, at(0), media.TimeName},
		"an unrelated name":         {clocks{header: at(9e6), duration: minute, android: true, name: local}, at(9e6 - 60), media.TimeHeader},
		"Google's re-encode":        {clocks{header: at(0), duration: minute, android: true, meaning: utcStart}, at(0), media.TimeHeader},
		"local time in the header":  {clocks{header: at(2 * hour), meaning: localStart}, at(inEventZone), media.TimeLocal},
		"a GPS track beats it":      {clocks{header: at(2 * hour), meaning: localStart, satellite: at(0)}, at(0), media.TimeGPS},
		"a local name":              {clocks{name: local}, at(inEventZone), media.TimeName},
		"in the device's own zone":  {clocks{name: local, zone: parseOffset("+0200")}, at(0), media.TimeName},
		"a name in UTC":             {clocks{name: pixel}, at(0), media.TimeName},
		"a name beats an edit":      {clocks{name: pixel, modified: parseStamp("2026:07:01 10:00:00")}, at(0), media.TimeName},
		"only a time of change":     {clocks{modified: wall[0]}, at(inEventZone), media.TimeLocal},
		"only a fix":                {clocks{fix: at(0)}, at(0), media.TimeGPS},
		"only a fix without a date": {clocks: clocks{fix: undated(18)}},
		"only a day":                {clocks{name: parseName("IMG-20260601-WA0001.jpg")}, at(-13 * hour), media.TimeNameDay},
	} {
		if got, source := c.start(eventZone); !got.Equal(c.want) || source != c.source {
			t.Errorf("%s: %v by %q, want %v by %q", name, got.UTC(), source, c.want, c.source)
		}
	}
}

func TestAFreshFixPinsEveryZone(t *testing.T) {
	names := []string{"Pacific/Pago_Pago", "America/St_Johns", "Europe/London", "Asia/Kolkata", "Australia/Eucla", "Pacific/Chatham", "Pacific/Kiritimati"}
	rapid.Check(t, func(t *rapid.T) {
		zone, err := media.LoadZone(rapid.SampledFrom(names).Draw(t, "zone"))
		if err != nil {
			t.Fatal(err)
		}
		shot := kickOff.Add(time.Duration(rapid.IntRange(0, 365*86400).Draw(t, "seconds")) * time.Second)
		c := clocks{fix: shot.Add(-time.Duration(rapid.IntRange(0, 300).Draw(t, "stale")) * time.Second)}
		c.addTag(original, parseStamp(shot.In(zone).Format(time.DateTime)))
		if got, _ := c.start(eventZone); !got.Equal(shot) {
			t.Fatalf("start = %v, want %v", got, shot)
		}
	})
}

func TestTimesInText(t *testing.T) {
	const local, utc = "2026-06-02T01:00:00Z", "2026-06-01T20:00:00Z"
	check := func(parse func(string) stamp, cases map[string]string) {
		for text, want := range cases {
			got := ""
			if s := parse(text); s.known() {
				got = s.in(eventZone).UTC().Format(time.RFC3339Nano)
			}
			if got != want {
				t.Errorf("%q gave %q, want %q", text, got, want)
			}
		}
	}
	check(parseStamp, map[string]string{
		"2026:06:01 20:00:00": local, "2026/06/01 20:00": local, "2026-06-01T20:00:00.000000Z": utc,
		"2026-06-01T21:00:00+0100": utc, "2026-06-01 17:00:00 -03": utc, "2026-06-01T20:00:00+99:00": local,
		"1985:07:13 12:00:00": "1985-07-13T17:00:00Z",
		"0000:00:00 00:00:00": "", "    :  :     :  :  ": "", "1970:01:01 01:00:07": "", "1904-01-01T00:00:00Z": "",
		"2002:12:08 12:00:00": "", "2026:02:30 10:00:00": "", "2155:01:01 10:00:00": "", "2026": "", "2026-06-01": "",
	})
	check(parseName, map[string]string{
		"VID_20260601_200000.mp4": local, "IMG_20260601_200000_HDR.jpg": local, "20260601_200000(1).jpg": local,
		"VID20260601200000.mp4": local, "DJI_20260601200000_0001_D.MP4": local, "2026-06-01 20.00.00.jpg": local,
		"signal-2026-06-01-200000.jpg": local, "signal-2026-06-01-20-00-00-123.jpg": local,
		"Screenshot_20260601-200000.png": local, "photo_2026-06-01_20-00-00.jpg": local,
		"WhatsApp Image 2026-06-01 at 20.00.00.jpeg": local, "WhatsApp Video 2026-06-01 at 8.00.00 PM.mp4": local,
		"Screenshot 2026-06-01 at 8.00.00\u202fPM.png": local,
		"PXL_20260601_200000000.MP.jpg":                utc, "FB_IMG_1780344000000.jpg": utc,
		"PXL_20260601_200000250.mp4": "2026-06-01T20:00:00.25Z", "VID-20260601-WA0003.mp4": "2026-06-01T05:00:00Z",
		"IMG_1234.jpg": "", "DJI_0001.MP4": "", "VID_20261301_200000.mp4": "", "120260601200000.jpg": "", "20260601_2000001.jpg": "",
	})
}
