package probe

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// VID_20260601_200000, 20260601_200000, DJI_20260601200000_0001_D,
	// signal-2026-06-01-200000, WhatsApp Image 2026-06-01 at 8.00.00 PM.
	timeInName = regexp.MustCompile(`(?:^|\D)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)` +
		`(?:(?:[-_ T]| at )?(\d\d)[-_.:]?(\d\d)[-_.:]?(\d\d)(\d{3})?|(?: at | )(\d)\.(\d\d)\.(\d\d))` +
		`(?:[ \x{202f}]([AP]M)|\D|$)`)
	// IMG-20260601-WA0001.
	dayInName = regexp.MustCompile(`-(20\d{6})-WA\d`)
	// FB_IMG_1780336800000, mmexport1780336800000: milliseconds of Unix time.
	unixInName = regexp.MustCompile(`^(?:FB_IMG_|FB_VID_|mmexport|wx_camera_)(1\d{12})\D`)
)

// parseName finds the time that a camera or messenger put in a file's name.
func parseName(name string) stamp {
	if m := timeInName.FindStringSubmatch(name); m != nil {
		var zone *time.Location
		if strings.Contains(name, "PXL_") {
			zone = time.UTC
		}
		layout := "20060102 15:04:05.000"
		if m[11] != "" {
			layout = "20060102 3:04:05.000PM"
		}
		millis := (m[7] + "000")[:3]
		return newStamp(layout, m[1]+m[2]+m[3]+" "+m[4]+m[8]+":"+m[5]+m[9]+":"+m[6]+m[10]+"."+millis+m[11], zone)
	}
	if m := dayInName.FindStringSubmatch(name); m != nil {
		s := newStamp("20060102", m[1], nil)
		s.dayOnly = s.known()
		return s
	}
	if m := unixInName.FindStringSubmatch(name); m != nil {
		return stamp{wall: unixMillis(m[1]), zone: time.UTC}
	}
	return stamp{}
}

func unixMillis(text string) time.Time {
	ms, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return digital(time.UnixMilli(ms))
}
