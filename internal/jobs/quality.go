package jobs

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/media/preview"
	"hyraxtube/internal/media/probe"
	"hyraxtube/internal/sensorlog"
)

// witnesses lists the sources of a rating, the most trusted last.
var witnesses = []media.QualitySource{"", media.Picture, media.Accelerometer}

func trust(source media.QualitySource) int { return slices.Index(witnesses, source) }

// Rate is the map function of the Quality job. A clip is rated from its own
// accelerometer track, which was in the camera; failing that from the log;
// failing that, like a photo, from its picture. If nothing can be measured
// here, the rating is zero or, if the input is Strict, the error is Unmeasurable.
func Rate(ctx context.Context, in Input) (media.Rating, error) {
	if in.Facts.Kind == media.Video {
		track, err := probe.Motion(in.Source)
		if err != nil && !Unmeasurable(err) {
			return media.Rating{}, err
		}
		for _, samples := range [][]sensorlog.Sample{track, in.Motion} {
			if shake, ok := sensorlog.Measure(samples, 0, in.Facts.Duration); ok {
				return rateShake(shake), nil
			}
		}
	}
	if trust(in.Had) > trust(media.Picture) {
		return media.Rating{}, nil
	}
	rating, err := preview.Rate(ctx, in.Source, in.Facts)
	if err == nil && !rating.Rated() && in.Facts.Kind != media.Audio {
		err = media.Errorf(media.ErrUnreadable, "the picture's data ends early")
	}
	if Unmeasurable(err) && !in.Strict {
		return media.Rating{}, nil
	}
	return rating, err
}

// Unmeasurable reports whether trying again here would fail in the same way.
func Unmeasurable(err error) bool {
	return errors.Is(err, media.ErrUnsupported) || media.FaultOfFile(err)
}

func rateShake(shake sensorlog.Shake) media.Rating {
	curve := make([]byte, len(shake.PerSecond))
	for i, rms := range shake.PerSecond {
		curve[i] = media.Unmeasured
		if !math.IsNaN(rms) {
			curve[i] = byte(math.Round(sensorlog.Steadiness(rms)))
		}
	}
	return media.Rating{Source: media.Accelerometer, Quality: sensorlog.Steadiness(shake.RMS), Curve: curve}
}

// ReduceQuality returns the rating that an item has once a map's result is
// taken in. The result may be a phone's word, so an impossible one is an error.
func ReduceQuality(it media.Item, result []byte) (media.Rating, error) {
	rating, ok := decodeRating(result)
	if !ok || !possible(rating, it.Facts) {
		return it.Rating, media.Errorf(media.ErrInvalid, "the map's result is not a possible rating")
	}
	return Prevailing(it.Rating, rating), nil
}

// Prevailing returns the newer of two ratings of an item, unless its source is
// less trusted.
func Prevailing(older, newer media.Rating) media.Rating {
	if trust(newer.Source) < trust(older.Source) {
		return older
	}
	return newer
}

func possible(r media.Rating, f media.Facts) bool {
	return r.Quality >= 0 && r.Quality <= 100 &&
		len(r.Curve) <= min(int(f.Duration/time.Second)+2, media.MaxCurve) &&
		!slices.ContainsFunc(r.Curve, func(q byte) bool { return q > 100 && q != media.Unmeasured })
}

// A rating crosses the air as its source's place among the witnesses, its
// quality, and its curve at one byte a second.
const ratingHeader = 1 + 8

func encodeRating(r media.Rating) []byte {
	source := []byte{byte(trust(r.Source))}
	return append(binary.BigEndian.AppendUint64(source, math.Float64bits(r.Quality)), r.Curve[:min(len(r.Curve), media.MaxCurve)]...)
}

func decodeRating(b []byte) (r media.Rating, ok bool) {
	if len(b) < ratingHeader || int(b[0]) >= len(witnesses) {
		return r, false
	}
	if r.Source = witnesses[b[0]]; r.Rated() {
		r.Quality, r.Curve = math.Float64frombits(binary.BigEndian.Uint64(b[1:])), b[ratingHeader:]
	}
	return r, true
}
