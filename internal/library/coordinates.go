package library

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"hyraxtube/internal/media"
)

// maxPlaceText is in bytes. A form's places are read while every other write waits.
const maxPlaceText = 4 << 10

// ParsePlace reads the named parameter's position as people have it to paste:
// two numbers, with decimal points or commas; degrees, minutes and seconds with
// N, S, E and W; or the address of a page in a maps site, which is not fetched.
func ParsePlace(name, text string) (media.Point, error) {
	if len(text) > maxPlaceText {
		return media.Point{}, invalid(name, "is too long to be a position, or a link to one")
	}
	coordinates := strings.TrimSpace(text)
	if strings.Contains(coordinates, "://") || strings.HasPrefix(coordinates, "geo:") {
		if coordinates = coordinatesIn(coordinates); coordinates == "" {
			return media.Point{}, invalid(name, "this link holds no coordinates; open it, press and hold the spot, and copy the two numbers")
		}
	}
	p, ok := readCoordinates(coordinates)
	if !ok {
		return p, invalid(name, "“%.60s” is not a position such as 51.556, -0.279", text)
	} else if !p.Valid() {
		return p, invalid(name, offGlobe)
	}
	return p, nil
}

const decimal = `(-?\d+(?:\.\d+)?)`

// inLinks finds a latitude and a longitude. Those of a pin come before those of the view.
var inLinks = []*regexp.Regexp{
	regexp.MustCompile(`.*!3d` + decimal + `!4d` + decimal),
	regexp.MustCompile(`[?&]mlat=` + decimal + `&mlon=` + decimal),
	regexp.MustCompile(`(?:[?&](?:q|query|destination|coordinate)=|/search/|/place/)` + decimal + `, *` + decimal),
	regexp.MustCompile(`(?:^geo:|/@|[?&](?:ll|center|cp)=|#map=[\d.]+/)` + decimal + `[,~/]` + decimal),
}

func coordinatesIn(link string) string {
	link, _ = url.QueryUnescape(link) // a broken link becomes empty
	if strings.HasPrefix(link, "geo:0,0?") {
		link = link[len("geo:0,0"):] // this stands for no position
	}
	for _, pattern := range inLinks {
		switch m := pattern.FindStringSubmatch(link); {
		case m == nil:
		case strings.Contains(link, "://yandex."):
			return m[2] + " " + m[1]
		default:
			return m[1] + " " + m[2]
		}
	}
	return ""
}

var (
	plainMarks   = strings.NewReplacer("−", "-", "–", "-", "º", "°", "˚", "°", "′", "'", "’", "'", "″", `"`, "”", `"`, "''", `"`, "\u00a0", " ")
	decimalComma = regexp.MustCompile(`(\d+),(\d+)`)
	token        = regexp.MustCompile(`[-+]?\d+(?:\.\d+)?|[^\s,;/()]`)

	// These match tokens, each with a space after it. Minutes need their mark
	// unless a letter shows where the latitude ends.
	signed       = `()([-+]?[\d.]+) (?:° (?:([\d.]+) ' (?:([\d.]+) " )?)?)?`
	lettered     = `([\d.]+) (?:° )?(?:([\d.]+) (?:' )?(?:([\d.]+) (?:" )?)?)?`
	withSigns    = regexp.MustCompile(`^` + signed + signed + `$`)
	withLetters  = regexp.MustCompile(`^([NSEW]) ` + lettered + `([NSEW]) ` + lettered + `$`)
	lettersAfter = regexp.MustCompile(`^([^NSEW]+)([NSEW] )([^NSEW]+)([NSEW] )$`)
)

func readCoordinates(text string) (p media.Point, ok bool) {
	if text = strings.ToUpper(plainMarks.Replace(text)); !strings.Contains(text, ".") {
		text = decimalComma.ReplaceAllString(text, "$1.$2")
	}
	text = strings.Join(token.FindAllString(text, -1), " ") + " "
	m := withSigns.FindStringSubmatch(text)
	if m == nil {
		m = withLetters.FindStringSubmatch(lettersAfter.ReplaceAllString(text, "$2$1$4$3"))
	}
	if m == nil {
		return p, false
	}
	lat, lon := m[1:5], m[5:9]
	if strings.ContainsAny(lat[0], "EW") {
		lat, lon = lon, lat
	}
	var latOK, lonOK bool
	p.Lat, latOK = readAngle("NS", lat[0], lat[1:])
	p.Lon, lonOK = readAngle("EW", lon[0], lon[1:])
	return p, latOK && lonOK
}

// readAngle adds up degrees, minutes and seconds. The letter, if there is one,
// must be one of the two sides, the second of which is negative.
func readAngle(sides, letter string, parts []string) (degrees float64, ok bool) {
	unit := 1.0
	for i, part := range parts {
		if part == "" {
			break
		}
		n, err := strconv.ParseFloat(strings.TrimPrefix(part, "-"), 64)
		if err != nil || i > 0 && (n >= 60 || strings.Contains(parts[i-1], ".")) {
			return 0, false
		}
		degrees, unit = degrees+n/unit, unit*60
	}
	if letter == sides[1:] || strings.HasPrefix(parts[0], "-") {
		degrees = -degrees
	}
	return degrees, strings.Contains(sides, letter)
}
