package broadcast

import (
	"cmp"
	"net/url"
	"strconv"
	"time"

	"hyraxtube/internal/media"
)

// The shortest and the longest that a cue may be. A wall holds two in memory.
const (
	MinLength = 500 * time.Millisecond
	MaxLength = time.Minute
)

const (
	// A mark comes after what it is for, so most of its stretch lies before it.
	beforeMark, afterMark = 8 * time.Second, 4 * time.Second

	usualLength = 15 * time.Second
	photoLength = 6 * time.Second
)

// Seconds returns the duration that a user's number stands for. One that is
// absurd, or is no number, comes out negative, which no stretch allows.
func Seconds(n float64) time.Duration {
	if n >= 0 && n < 1e9 {
		return time.Duration(n * float64(time.Second)).Round(time.Millisecond)
	}
	return -1
}

// ParseSeconds is Seconds for a field of a form or a query. An empty one is 0.
func ParseSeconds(field string) time.Duration {
	n, err := strconv.ParseFloat(cmp.Or(field, "0"), 64)
	if err != nil {
		return -1
	}
	return Seconds(n)
}

// ParseStretch reads the fields in and out. Whatever takes the stretch checks it.
func ParseStretch(fields url.Values) media.Stretch {
	return media.Stretch{In: ParseSeconds(fields.Get("in")), Out: ParseSeconds(fields.Get("out"))}
}

// checkStretch returns the stretch to trim for one that was asked for, which
// may overhang the end. The zero Stretch asks for the steadiest.
func checkStretch(it media.Item, s media.Stretch) (media.Stretch, error) {
	if s == (media.Stretch{}) {
		return steadiest(it), nil
	}
	shortest := MinLength
	if it.Kind == media.Video {
		s.Out, shortest = min(s.Out, it.Duration), min(shortest, it.Duration)
	}
	switch {
	case s.In < 0 || it.Kind == media.Video && s.In >= it.Duration:
		return s, media.Errorf(media.ErrInvalid, "in: must lie within the clip")
	case s.Length() < shortest || s.Length() > MaxLength:
		return s, media.Errorf(media.ErrInvalid, "out: must be %g to %g seconds after in", MinLength.Seconds(), MaxLength.Seconds())
	}
	return s, nil
}

// around returns the seconds of a clip around an instant.
func around(it media.Item, at time.Time) media.Stretch {
	offset := at.Sub(it.Start)
	return media.Stretch{In: max(offset-beforeMark, 0), Out: min(offset+afterMark, it.Duration)}
}

// steadiest returns the best stretch of the usual length; of equals, the first.
func steadiest(it media.Item) media.Stretch {
	if it.Kind == media.Photo {
		return media.Stretch{Out: photoLength}
	}
	best := media.Stretch{Out: min(usualLength, it.Duration)}
	top := steadiness(it.Rating, best)
	measured := min(it.Duration, time.Duration(len(it.Rating.Curve))*time.Second)
	for in := time.Second; in+usualLength <= measured; in += time.Second {
		s := media.Stretch{In: in, Out: in + usualLength}
		if score := steadiness(it.Rating, s); score > top {
			best, top = s, score
		}
	}
	return best
}

// Unrated is the steadiness of an item that has no rating, and is below any other.
const Unrated = -1

// steadiness returns the mean quality of the seconds that a stretch touches.
// If none was measured, the whole item's stands in.
func steadiness(r media.Rating, s media.Stretch) float64 {
	var sum, n float64
	for i := int(s.In / time.Second); i < len(r.Curve) && time.Duration(i)*time.Second < s.Out; i++ {
		if r.Curve[i] != media.Unmeasured {
			sum, n = sum+float64(r.Curve[i]), n+1
		}
	}
	switch {
	case n > 0:
		return sum / n
	case r.Rated():
		return r.Quality
	}
	return Unrated
}
