package probe

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"hyraxtube/internal/media"
)

// maxDuration is longer than any recording. A header that claims more is wrong.
const maxDuration = 30 * 24 * time.Hour

// evidence is what a reader finds in a file. Where two parts of a file
// disagree, the one that is read first stands.
type evidence struct {
	media.Facts  // those that need no interpreting
	clocks       clocks
	maker, model string
}

func (e *evidence) checkSize() error {
	switch {
	case e.Kind != media.Audio && (e.Width <= 0 || e.Height <= 0):
		return damaged("its picture has no size")
	case float64(e.Width)*float64(e.Height) > media.MaxPixels:
		return media.Errorf(media.ErrTooLarge, "the picture has more than %.0f megapixels", media.MaxPixels/1e6)
	case e.Duration < 0 || e.Duration > maxDuration:
		return damaged("its duration is impossible")
	}
	return nil
}

func (e *evidence) facts(zone *time.Location) (media.Facts, error) {
	if err := e.checkSize(); err != nil {
		return media.Facts{}, err
	}
	f := e.Facts
	if f.Layout.Orientation >= 5 { // a quarter turn
		f.Width, f.Height = f.Height, f.Width
	}
	f.Device = deviceName(e.maker, e.model)
	f.LiveID = clean(f.LiveID)

	c := e.clocks
	c.duration, c.place = f.Duration, f.Place
	if stampsLocalTime(e.maker + " " + e.model) {
		c.meaning = cmp.Or(c.meaning, localStart)
	}
	if f.Device == "" && f.Place == nil {
		c.modified = stamp{} // no camera wrote it, so it dates an edit
	}
	f.Start, f.TimeSource = c.start(zone)
	f.Start = f.Start.UTC()
	return f, nil
}

// tag takes a named value of a movie. QuickTime keys, user data and Matroska
// tags hold the same few things under several names.
func (e *evidence) tag(key, value string) {
	key = strings.ToLower(strings.Replace(key, "\xa9", "©", 1)) // box types are Latin-1
	key = strings.TrimPrefix(key, "com.apple.quicktime.")
	if strings.HasPrefix(key, "com.android.") {
		e.clocks.android = true
	}
	switch key {
	case "creationdate":
		e.clocks.addTag(original, parseStamp(value))
	case "date", "©day", "date_recorded":
		e.clocks.addTag(created, parseStamp(value))
	case "location.iso6709", "location", "©xyz":
		e.Place = cmp.Or(e.Place, parseISO6709(value))
	case "make", "©mak", "manu", "com.android.manufacturer":
		e.setDevice(value, "")
	case "model", "©mod", "©mdl", "modl", "com.android.model":
		e.setDevice("", value)
	case "content.identifier":
		e.LiveID = value
	case "com.samsung.android.utc_offset":
		e.clocks.zone = parseOffset(value)
	case "encoder", "©too":
		if value == "Google" {
			e.clocks.meaning = utcStart
		}
	}
}

// comment takes a picture's description, which is where Apple marks a screenshot.
func (e *evidence) comment(text string) {
	e.Screenshot = e.Screenshot || strings.EqualFold(clean(text), "Screenshot")
}

func (e *evidence) setDevice(maker, model string) {
	e.maker, e.model = cmp.Or(e.maker, clean(maker)), cmp.Or(e.model, clean(model))
}

// deviceName joins a maker and a model, unless the model already names its
// maker, as "NIKON D5000" does "NIKON CORPORATION".
func deviceName(maker, model string) string {
	brand, _, _ := strings.Cut(strings.ToLower(maker), " ")
	if strings.HasPrefix(strings.ToLower(model), brand) {
		return model
	}
	return clean(maker + " " + model)
}

// clean makes a file's text fit to store and show: one short, printable line.
func clean(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	words := strings.FieldsFunc(strings.ToValidUTF8(s, ""), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	runes := []rune(strings.Join(words, " "))
	return string(runes[:min(len(runes), media.MaxNameLen)])
}

// ticks converts a count at rate per second. One that is out of range comes
// out just past maxDuration, where it cannot overflow a sum.
func ticks(n, rate int64) time.Duration {
	switch {
	case rate <= 0:
		return 0
	case n < 0 || n/rate > int64(maxDuration/time.Second):
		return maxDuration + time.Second
	}
	return time.Duration(n/rate)*time.Second + time.Duration(n%rate)*time.Second/time.Duration(rate)
}
