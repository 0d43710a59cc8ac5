package probe

import (
	"math"
	"slices"
	"time"

	"hyraxtube/internal/media"
	"hyraxtube/internal/sensorlog"
)

// maxMotion is nearly six hours at a GoPro's 200 readings a second. The camera
// starts a new file long before that.
const maxMotion = 1 << 22

// Motion returns the accelerometer track that a GoPro records in a clip, in
// m/s² with gravity, timed from the clip's start. The axes are in the camera's
// order. A file without such a track gives nil, nil.
func Motion(src media.Source) ([]sensorlog.Sample, error) {
	whole := open(src)
	readings, err := readMotion(whole)
	if whole.file.err != nil {
		return nil, whole.file.err
	}
	return readings, err
}

func readMotion(s span) ([]sensorlog.Sample, error) {
	if !isMovie(s) {
		return nil, nil
	}
	t, ok := telemetry(readTracks(s.find("moov")))
	if !ok {
		return nil, nil
	}
	var readings []sensorlog.Sample
	var total int64
	for _, at := range t.samples() {
		if at.off+at.size > s.size {
			return nil, errCutOff
		}
		if total += at.size; total > s.size {
			return nil, damaged("its telemetry overlaps itself")
		}
		readings = appendMotion(readings, stream(s.slice(at.off, at.size), "ACCL"), at)
		if len(readings) > maxMotion {
			return nil, media.Errorf(media.ErrTooLarge, "the clip has more than %d accelerometer readings", maxMotion)
		}
	}
	return slices.DeleteFunc(readings, func(r sensorlog.Sample) bool {
		sum := float64(r.X + r.Y + r.Z)
		return math.IsNaN(sum) || math.IsInf(sum, 0)
	}), nil
}

// telemetry returns the track that holds GPMF.
func telemetry(tracks []track) (track, bool) {
	i := slices.IndexFunc(tracks, func(t track) bool { return t.entry.kind == "gpmd" })
	if i < 0 {
		return track{}, false
	}
	return tracks[i], true
}

// appendMotion spreads a stream's readings evenly over the time of its sample.
func appendMotion(readings []sensorlog.Sample, stream span, at sample) []sensorlog.Sample {
	values, scale := stream.record("ACCL").numbers(), divisors(stream, 3)
	n := len(values) / 3
	for i := range n {
		axis := func(a int) float32 { return float32(values[3*i+a] / scale[a]) }
		readings = append(readings, sensorlog.Sample{
			T: at.start + (at.end-at.start)/time.Duration(n)*time.Duration(i),
			X: axis(0), Y: axis(1), Z: axis(2),
		})
	}
	return readings
}
